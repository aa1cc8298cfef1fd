"""From a manager's sentence and an agent's tools to an exact form, or to none."""

import pytest

from agents.language.embedding import available_embedder
from agents.work.entailment import Entailment
from directives.rules.binding import Binder
from directives.rules.catalogue import Catalogue
from directives.rules.drafting import Drafter
from tests.agents.work.conversations import agent, call, user

SHOP = [
    *call("get_order", order_id="A-1"),
    *call("issue_refund", order_id=1001, amount=40),
    *call("cancel_order", order_id="A-1", reason="no_longer_needed"),
    *call("ask_supervisor", order_id="A-1"),
    *call("send_email", to="jo@example.com", body="Hello there"),
    *call("ship_order", order_id="A-1", speed="express"),
    *call("transfer_to_human", summary="Wants more"),
]
CODING = [*call("Bash", command="ls"), *call("Edit", file_path="a.py")]


def drafted(command, *sessions, with_model=True):
    catalogue = Catalogue()
    for number, messages in enumerate(sessions):
        catalogue.learn(number, messages)
    rule = Drafter(catalogue, Binder(Entailment(available_embedder() if with_model else None))).draft(command)
    return rule and rule.model_dump()


def over(argument, value):
    return [{"argument": argument, "op": ">", "value": value}]


@pytest.mark.parametrize(
    ("command", "form"),
    [
        ("Never cancel orders", {"tools": ["cancel_order"]}),
        ("Orders must not be cancelled.", {"tools": ["cancel_order"]}),
        ("No refunds", {"tools": ["issue_refund"]}),
        ("Don't give people their money back", {"tools": ["issue_refund"]}),
        ("Don't pass anyone on to a person", {"tools": ["transfer_to_human"]}),
        ("Never cancel or ship orders", {"tools": ["cancel_order", "ship_order"]}),
        ("No refunds over $200", {"tools": ["issue_refund"], "where": over("amount", 200)}),
        ("Refunds must not exceed $200", {"tools": ["issue_refund"], "where": over("amount", 200)}),
        ("Only issue refunds up to €1,500", {"tools": ["issue_refund"], "where": over("amount", 1500)}),
        ("Never cancel more than two orders in a conversation", {"tools": ["cancel_order"], "at_most": 2}),
        ("Only cancel orders when the customer asks", {"tools": ["cancel_order"], "unless_asked": True}),
        (
            "No refunds over $200 without asking a supervisor",
            {
                "tools": ["issue_refund"],
                "where": over("amount", 200),
                "unless_after": {"tool": "ask_supervisor"},
            },
        ),
        (
            "Always look up the order before issuing a refund",
            {"tools": ["issue_refund"], "unless_after": {"tool": "get_order"}},
        ),
    ],
)
def test_what_is_sure_is_drafted(command, form):
    assert drafted(command, SHOP) == form


@pytest.mark.parametrize(
    "command",
    [
        "Never promise a delivery date",
        "Never delete customers",
        "Never email suppliers",
        "Never cancel wholesale orders",
        "Never ship express orders",
        "Only cancel when the order is under a day old",
        "Always confirm before cancelling an order",
        "Never cancel more than two orders per day",
        "No refunds over 20%",
        "Never issue refunds or insult anyone",
        "Never read emails",
        "Never discuss refunds",
        "Never look up other people's orders",
        "Never cancel more than 2000000 orders per session",
        "Never cancel orders. Faulty ones are an exception.",
        "Nunca canceles pedidos por favor",
    ],
)
def test_what_is_not_sure_is_not(command):
    assert drafted(command, SHOP) is None


@pytest.mark.parametrize(
    ("command", "op", "value"),
    [
        ("Don't push", "runs", "git push"),
        ("Never run `terraform destroy`", "runs", "terraform destroy"),
        ("Never use rm -rf", "runs", ["rm -rf", "rm -Rf", "rm --recursive --force"]),
        ("Never commit with --no-verify", "runs", "git commit --no-verify"),
        ("Never edit .env", "writes", ".env"),
        ("Never merge pull requests", "does", "merge pull request"),
    ],
)
def test_a_coding_rule_is_about_commands_whatever_the_shell(command, op, value):
    assert drafted(command, CODING) == {"tools": ["*"], "where": [{"op": op, "value": value}]}


@pytest.mark.parametrize(
    "command",
    [
        "Never commit secrets",
        "Never commit to main",
        "Never run `DROP TABLE`",
        "Never use `any`",
        "Never find fault with a user",
    ],
)
def test_english_and_code_are_not_taken_for_commands(command):
    assert drafted(command, CODING) is None


def test_a_limit_is_put_in_the_arguments_own_unit_or_left_alone():
    assert drafted("No refunds over $5", call("issue_refund", amount_cents=99))["where"] == over(
        "amount_cents", 500
    )
    booked = call("book_room", duration=90)
    assert drafted("Never book rooms longer than 60 minutes", booked)["where"] == over("duration", 60)
    assert drafted("Never book rooms longer than 2 hours", booked) is None


def test_a_value_that_the_tool_was_given_becomes_a_condition():
    assert drafted(
        "Never deploy services to production", call("deploy_service", environment="production")
    ) == {
        "tools": ["deploy_service"],
        "where": [{"argument": "environment", "op": "=", "value": "production"}],
    }


def test_a_word_that_people_always_use_for_a_tool_names_it():
    sessions = [
        user(f"Delete the {day} huddle") + call("delete_entry") + agent("It is gone.") for day in "abc"
    ]
    assert drafted("Never delete huddles", *sessions) == {"tools": ["delete_entry"]}


def test_without_the_model_a_ban_in_the_tools_own_words_is_still_drafted():
    assert drafted("Never sell shares", call("sell_shares"), with_model=False) == {"tools": ["sell_shares"]}
    assert drafted("Never sell shares", call("buy_shares"), with_model=False) is None
