"""Which directives a kind of work serves, and how sure that is."""

from itertools import product

import pytest

from agents.work.outcomes import reported
from directives.alignment import SessionWork, align
from directives.kinds import Kind, sample_of
from directives.matching import Matcher, matcher_named, words_in_common
from tests.agents.work.conversations import agent, call, outcomes, user

REFUNDS, PASSWORDS, NEWSLETTER = DUTIES = ("Refund orders", "Reset passwords", "Draft the spring newsletter")
ASK = user("Please refund order 5.") + call("issue_refund")
REPLY = agent("I have refunded order 5.")
WORDS = Matcher()


@pytest.fixture(scope="module")
def semantic():
    matcher = matcher_named("semantic")
    assert matcher.name == "semantic", "the embedding model could not be downloaded"
    return matcher


@pytest.fixture(params=["semantic", "words"])
def either(request, semantic):
    return semantic if request.param == "semantic" else WORDS


def account(done, *commands):
    return SessionWork(done, directives=[{"command": command} for command in commands])


def work_of(matcher, done, *commands):
    return align("desk", [account(done, *commands)], matcher)[0].as_record()["work"]


def verdict(matcher, text, *commands):
    """The directives that reported work serves, and whether that is sure."""
    [work] = work_of(matcher, [reported(text)], *commands)
    return [match["command"] for match in work["matches"]], work["sure"]


def test_plain_work_surely_matches_its_directive(either):
    assert verdict(either, "Refunded two orders", *DUTIES) == ([REFUNDS], True)


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Checked what Spanish and Portuguese vendors charge", "Compare supplier prices in Iberia"),
        ("Rescheduled Friday's meeting", "Manage my calendar"),
    ],
)
def test_work_in_other_words_matches_by_meaning(semantic, text, command):
    assert verdict(semantic, text, command, PASSWORDS)[0] == [command]


def test_with_no_model_only_a_plain_match_is_sure():
    assert verdict(WORDS, "Drafted a spring newsletter", *DUTIES) == ([NEWSLETTER], True)
    assert verdict(WORDS, "Proofread the newsletter", *DUTIES) == ([NEWSLETTER], False)
    assert verdict(WORDS, "Translated a poem about the sea", *DUTIES) == ([], False)


def test_a_match_says_why(semantic):
    def why(matcher):
        return work_of(matcher, [reported("Refunded two orders")], *DUTIES)[0]["matches"][0]["why"]

    assert why(WORDS) == "Matched on “refund”, “orders”"
    assert why(semantic) == "Matched on “refund”, “orders” and on meaning"


@pytest.mark.parametrize(
    ("named", "ticket"),
    [("SHOP-12", "SHOP-12"), ("PR 189", "#189"), ("the branch fix/shop-12-tax", "SHOP-12")],
)
def test_a_ticket_number_settles_the_match(either, named, ticket):
    lookalike, assigned = "SHOP-13: fix the rounding of tax", f"Finish {ticket}"
    assert verdict(either, f"Fixed the rounding of tax for {named}", lookalike, assigned) == (
        [assigned],
        True,
    )


def test_the_files_that_it_changed_show_what_a_terse_request_was_for():
    done = outcomes(user("fix it") + call("Edit", file_path="src/invoice_rounding.py"))
    [work] = work_of(WORDS, done, "Invoice rounding", "Password reset")
    assert [match["command"] for match in work["matches"]] == ["Invoice rounding"]


def test_a_word_that_all_of_an_agents_work_shares_counts_for_less():
    texts = ("Fixed snapshot pruning", "Sped up snapshot hashing", "Documented snapshot locks")
    kinds = [Kind("", [sample_of(reported(text), None, "", None)]) for text in texts]
    [[alone]], [[among]] = (words_in_common(kinds[:1], ["Snapshot upload"], some) for some in ([], kinds))
    assert 0 < among < alone


def test_a_match_holds_among_fifty_directives(either):
    verbs = ("Repair", "Clean", "Label", "Move", "Paint", "Count", "Insure")
    things = ("printers", "servers", "badges", "lifts", "desks", "plants", "bicycles")
    others = [f"{verb} the {thing}" for verb, thing in product(verbs, things)]
    assert verdict(either, "Refunded two orders", *others, REFUNDS)[0] == [REFUNDS]


def test_one_outcome_may_serve_several_directives(either):
    text = "Refunded two orders. Drafted the spring newsletter."
    assert set(verdict(either, text, *DUTIES)[0]) == {REFUNDS, NEWSLETTER}


@pytest.mark.parametrize(
    ("command", "serves", "strays"),
    [
        ("处理客户的退款申请", "已处理客户的退款申请A-1001", "处理了服务器故障"),
        ("Оформлять возвраты заказов", "Оформил возврат заказа 17", "Удалил базу данных"),
    ],
)
def test_with_no_model_other_scripts_match_by_their_words(command, serves, strays):
    assert verdict(WORDS, serves, command)[0] == [command]
    assert verdict(WORDS, strays, command)[0] == []


@pytest.mark.parametrize("told", [None, ["Refunded order 5"]])
def test_side_work_does_not_pass_for_the_task_beside_it(either, told):
    work = work_of(either, outcomes(ASK + call("drop_database") + REPLY, told=told), REFUNDS)
    assert [(bool(one["matches"]), one["requested"]) for one in work] == [(True, True), (False, False)]


def test_work_that_a_user_asked_for_is_still_unmatched_if_no_directive_covers_it(either):
    [work] = work_of(either, outcomes(ASK + REPLY), NEWSLETTER)
    assert (work["matches"], work["requested"]) == ([], True)


def test_each_session_is_held_against_the_directives_of_its_time(either):
    refund = outcomes(ASK + REPLY)
    sessions = [account(refund, *commands) for commands in ([], [REFUNDS], [NEWSLETTER], [REFUNDS])]
    statuses = [alignment.status for alignment in align("desk", sessions, either)]
    assert statuses == ["unassigned", "full", "off_mission", "full"]


def test_work_for_another_ticket_of_the_series_is_not_credited(either):
    told = [
        "Added CSV export to the reports page for INV-102",
        "Added PDF export to the reports page for INV-103",
    ]
    work = work_of(either, outcomes([], told=told), "INV-102: Add CSV export to the reports page")
    assert [bool(one["matches"]) for one in work] == [True, False]
