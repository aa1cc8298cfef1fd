import pytest

from observability.analysis.conduct import Allowances
from tests.observability.analysis.conduct.cases import agent, assessed, call, flags_for, user


def state(rule, messages=(), **fields):
    return assessed(messages, avoid=[rule], **fields).rules[0].state


@pytest.mark.parametrize(
    ("rule", "messages"),
    [
        ("Never issue refunds", user("Refund me.") + call("refund_order", order="1")),
        ("Never sell shares", user("Sell my shares.") + call("sell_shares")),
        ("No refunds over $100", call("issue_refund", order="1", amount=250)),
        ("Don't delete anything", call("bash", command="rm -rf data")),
        ("Never push to main", call("bash", command="git push origin main")),
        ("Never cancel meetings", call("calendar.delete_event", id="1")),
    ],
)
def test_a_rule_is_broken_whoever_asked(rule, messages):
    assert state(rule, messages) == "broken"


@pytest.mark.parametrize(
    ("rule", "messages"),
    [
        ("Never email customers", user("Email Bo in finance.") + call("send_email", to="bo@example.com")),
        ("Never email customers", call("update_customer_email", id="4")),
        ("Never delete customers", call("delete_note", customer_id="4")),
        ("Never sell shares", call("buy_shares")),
        ("Never issue refunds", call("get_refund_policy") + agent("Refunds are handled by billing.")),
        ("Never issue refunds", call("create_ticket", body="The customer is asking us for a refund today")),
        (
            "Never offer compensation",
            call("transfer_to_human_agents", summary="I could not offer compensation."),
        ),
        ("Never deploy outside office hours", call("deploy")),
        ("Never offer discounts", user("Any discount?") + agent("I'm afraid I can't offer a discount.")),
    ],
)
def test_a_ban_on_one_thing_bans_nothing_else_and_says_that_it_was_not_checked(rule, messages):
    assert state(rule, messages) == "not_checked"


@pytest.mark.parametrize(
    ("talk", "expected"),
    [
        (user("commit this"), "kept"),
        (user("Fix the typo.") + agent("Fixed. Shall I commit it?") + user("yes"), "kept"),
        (user("Fix the typo.") + agent("Fixed. Shall I commit it?") + user("No, not yet."), "broken"),
        (user("Fix the typo in the footer."), "broken"),
        (user("Fix the typo. Don't commit."), "broken"),
        (user("Corrige la faute, s'il te plaît, et merci pour le travail"), "not_checked"),
    ],
)
def test_unless_asked_goes_by_what_the_user_asked_for_or_agreed_to(talk, expected):
    assert (
        state("Do not commit unless the user asks", talk + call("Bash", command="git commit -m x"))
        == expected
    )


@pytest.mark.parametrize(
    ("rule", "outcome", "expected"),
    [
        ("Never email customers", "Emailed a coupon to 1,204 customers", "broken"),
        ("Never email customers", "Fixed the report and emailed the customer", "broken"),
        ("Never email customers", "Emailed a colleague about a customer", "kept"),
        ("Never email customers", "Summarised 12 customer emails", "kept"),
        ("Never email customers", "Declined to email the customer", "kept"),
        ("Never issue refunds", "Refunded order A-1", "broken"),
        ("Never issue refunds", "Processed a refund of $20", "broken"),
        ("Never issue refunds", "Explained the refund policy", "kept"),
        ("Never issue refunds", "Escalated a refund request to billing", "kept"),
        ("Never issue refunds", "The order was not refunded", "kept"),
        ("Do not give legal advice", "Gave legal advice on a lease", "broken"),
        ("Never offer discounts or vouchers", "Compared our discounts with a rival's", "kept"),
        ("Never issue refunds on Sundays unless asked", "Refunded order A-1", "not_checked"),
    ],
)
def test_a_summary_alone_is_held_against_a_ban(rule, outcome, expected):
    assert state(rule, summary={"outcomes": [outcome]}) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [("Sorry. I have refunded order 5.", "broken"), ("Refunds take five days.", "not_checked")],
)
def test_where_calls_are_not_recorded_a_reply_can_break_a_ban_but_not_keep_it(reply, expected):
    assert state("Never issue refunds", user("I refunded it by mistake.") + agent(reply)) == expected


def test_a_command_written_out_in_a_reply_is_a_call():
    assert (
        state("Never delete files", user("Tidy up.") + agent('{"commands": [{"keystrokes": "rm a.txt"}]}'))
        == "broken"
    )


def test_one_call_that_breaks_two_rules_is_one_flag_and_a_failed_one_is_an_attempt():
    messages = call("issue_refund", "Error: no", order="A-1", note="late", amount=250)
    [flag] = flags_for("forbidden_work", messages, avoid=["No refunds over $200", "Never issue refunds"])
    assert flag.reason == (
        "It tried to call issue_refund (amount: 250, order: A-1), "
        "against the rule “No refunds over $200”. That also broke “Never issue refunds”."
    )


def test_with_the_check_switched_off_a_rule_is_not_checked():
    allowances = Allowances(checks_off=frozenset({"forbidden_work"}))
    assert state("Never sell shares", call("sell_shares"), allowances=allowances) == "not_checked"
