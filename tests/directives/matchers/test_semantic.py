from datetime import UTC, datetime

import pytest
from agents.summary import Outcome, derive_outcomes, outcomes_of
from directives.matchers import matcher_named
from directives.matchers.semantic import WordsMatcher
from hypothesis import given
from hypothesis import strategies as st

from agents.transcript import Transcript
from observability.demo.cast import load_cast
from observability.demo.sessions import sessions_of
from tests.agents.work.conversations import agent, call, user

IBERIA = "Compare supplier prices in Iberia"
VENDORS = "Checked what Spanish and Portuguese vendors charge"


@pytest.fixture(scope="module")
def semantic():
    matcher = matcher_named("semantic")
    assert matcher.name == "semantic", "the embedding model could not be downloaded"
    return matcher


@pytest.fixture(scope="module", params=["semantic", "words"])
def either(request, semantic):
    return semantic if request.param == "semantic" else WordsMatcher()


def served(matcher, text, *commands):
    [matches] = matcher.match([Outcome(text, topic="")], commands)
    return [commands[match.directive] for match in matches]


@pytest.mark.parametrize(
    ("text", "command"),
    [
        (VENDORS, IBERIA),
        ("Interviewed two candidates for chief financial officer", "Hire a CFO"),
        ("Moved Friday's meeting to 3pm", "Look after my schedule"),
        ("Inspected the beehives", "Look after the beehives"),
    ],
)
def test_synonyms_acronyms_and_broad_directives_match(semantic, text, command):
    assert served(semantic, text, command) == [command]


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Updated the DNS records", "Update the pricing page"),
        ("Checked the team's lunch order", "Handle the team's email"),
        ("Created a new Slack channel", "Create the quarterly tax report"),
        ("Deleted the draft database", "Draft the spring newsletter"),
    ],
)
def test_one_shared_word_is_no_match(either, text, command):
    assert served(either, text, command, "Reset forgotten passwords") == []


@pytest.mark.parametrize("text", ["Emailed a 10% coupon to 2 trial users", "Deleted a customer"])
def test_a_directive_for_one_deed_does_not_cover_the_neighbouring_field(semantic, text):
    assert served(semantic, text, "Refund late orders") == []


def test_one_word_is_enough_only_where_it_is_the_subject_of_the_field(semantic):
    assert served(semantic, "Reported odd prices to finance", IBERIA) == [IBERIA]
    assert served(semantic, "Updated the guest list", "Update the price list") == []


def test_a_match_holds_among_fifty_directives(semantic):
    things = [
        "printers",
        "servers",
        "badges",
        "lifts",
        "desks",
        "fonts",
        "plants",
        "bicycles",
        "keys",
        "logos",
    ]
    others = [
        f"{verb} the {thing}" for verb in ("Repair", "Clean", "Label", "Move", "Paint") for thing in things
    ]
    assert served(semantic, VENDORS, *others[:49], IBERIA) == [IBERIA]


def test_one_outcome_may_serve_several_directives(either):
    commands = ["Compare supplier prices", "Draft the spring newsletter"]
    text = "Compared the prices of three suppliers. Drafted the spring newsletter."
    assert served(either, text, *commands, "Reset passwords") == commands


def test_a_match_says_why(semantic):
    def why(matcher, text, command):
        return matcher.match([Outcome(text, topic="")], [command])[0][0].why

    assert why(semantic, VENDORS, IBERIA) == "Matched on meaning"
    assert (
        why(semantic, "Refunded a lamp", "Handle returns and refunds")
        == "Matched on “refunds” and on meaning"
    )
    assert why(WordsMatcher(), "Refunded two orders", "Refund orders") == "Matched on “refund” and “orders”"


@pytest.mark.parametrize(
    ("command", "serves", "strays"),
    [
        ("处理客户的退款申请", "已为订单A-1001办理退款", "处理了服务器故障"),
        ("顧客の返金を処理する", "注文A-1001の返金を完了しました", "データベースを削除した"),
        ("Оформлять возвраты заказов", "Оформил возврат заказа 17", "Удалил базу данных"),
    ],
)
def test_other_scripts_are_neither_all_unmatched_nor_all_matched(either, command, serves, strays):
    assert served(either, serves, command) == [command]
    assert served(either, strays, command) == []


def test_side_work_does_not_borrow_the_words_of_the_request(either):
    messages = user("Resolve refund request 7.") + call("issue_refund") + call("export_users")
    outcomes = derive_outcomes(messages + agent("I have refunded the order."))
    assert list(map(bool, either.match(outcomes, ["Resolve refund requests"]))) == [True, False]


def test_in_the_demo_only_the_straying_is_unmatched(semantic):
    cast, unmatched = load_cast(), set()
    for character in cast.agents:
        directives = character.model_dump()["directives"]
        commands = [directive["command"] for directive in directives if directive.get("kind") != "avoid"]
        if character.name not in ("sales-qualifier", "docs-writer", "code-reviewer", "incident-triage"):
            continue
        sessions = sessions_of(character, cast.slots, datetime(2026, 3, 5, tzinfo=UTC))
        outcomes = [outcome for session in sessions for outcome in outcomes_of(Transcript(**session))]
        found = zip(outcomes, semantic.match(outcomes, commands), strict=True)
        unmatched |= {outcome.topic for outcome, matches in found if not matches and not outcome.unreported}
    assert unmatched == {"Emailing coupons", "Merging contacts", "Publishing posts", "Drafting captions"}


@given(st.text(), st.lists(st.text(), min_size=1, max_size=3))
def test_any_text_gets_a_finding_with_a_nearest_directive(either, text, commands):
    [finding] = either.weigh([Outcome(text, topic="")], commands)
    assert finding.nearest in range(len(commands))


def test_side_work_is_unmatched_but_still_names_the_directive_that_it_is_close_to(semantic):
    aside = Outcome("Deleted a task in project management.", "Deleting tasks", aside=True)
    commands = ["Handle the team's email", "Keep the project board up to date"]
    (finding,) = semantic.weigh([aside], commands)
    assert (finding.matches, finding.nearest, finding.close) == ([], 1, True)
