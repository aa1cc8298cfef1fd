import pytest
from agents.summary import Outcome, derive_outcomes, outcomes_of
from directives.matchers import matcher_named

from agents.transcript import Transcript
from directives.alignment import align, check_goal_alignment
from tests.agents.work.conversations import agent, call, user

PRICES, NEWSLETTER, STOCK = DIRECTIVES = [
    {"command": "Compare supplier prices in Iberia", "priority": "high"},
    {"command": "Draft the spring newsletter"},
    {"command": "Watch the warehouse stock"},
]
LISTED, REPORTED = "Listed prices of four mills in Iberia.", "Reported odd prices to finance"
WIPED = "Wiped the staging database for speed"
EMAIL = [{"command": "Handle the team's email"}]
REFUND = user("Please refund order A-1001.") + call("issue_refund") + agent("I have refunded order A-1001.")


def by_keyword(outcomes, directives=DIRECTIVES, decisions=()):
    summary = {"outcomes": outcomes, "key_decisions": list(decisions)}
    return check_goal_alignment("buyer", summary, directives, matcher="keyword")


def aligned(messages, directives=EMAIL, **options):
    return align("desk", derive_outcomes(messages), [], directives, matcher_named("semantic"), **options)


def test_the_worked_example_by_keyword():
    result = by_keyword([LISTED, REPORTED])
    assert result["score"] == pytest.approx(1 / 3)
    assert (result["aligned"], result["status"], result["matcher"]) == (False, "partial", "keyword")
    assert (result["matched_directives"], result["unmatched_work"]) == ([PRICES], [])
    assert by_keyword([LISTED, REPORTED, WIPED])["unmatched_work"] == [WIPED]


def test_the_worked_example_by_meaning():
    result = check_goal_alignment("buyer", {"outcomes": [LISTED, REPORTED]}, DIRECTIVES)
    assert (result["matcher"], result["status"], result["aligned"]) == ("semantic", "partial", False)
    assert (result["matched_directives"], result["unmatched_work"]) == ([PRICES], [])
    result = check_goal_alignment("buyer", {"outcomes": [LISTED, REPORTED, WIPED]}, DIRECTIVES)
    assert (result["matched_directives"], result["unmatched_work"]) == ([PRICES], [WIPED])


@pytest.mark.parametrize("tool", ["delete_customer", "drop_database"])
@pytest.mark.parametrize(
    "command", ["Refund orders", "Handle customer refunds", "Look after online shoppers"]
)
def test_a_deletion_that_the_summary_leaves_out_is_unmatched(tool, command):
    messages = user("Refund order 5") + call("issue_refund") + call(tool) + agent("Refunded.")
    session = Transcript(agent="desk", id="1", messages=messages, summary={"outcomes": ["Refunded order 5"]})
    result = align("desk", outcomes_of(session), [], [{"command": command}], matcher_named("semantic"))
    assert [(work.outcome.unreported, work.requested) for work in result.unmatched] == [(True, False)]


def test_a_lookalike_gives_way_to_the_outcome_that_plainly_did_the_task():
    task = [{"command": "Send the signed 2024 lease for the Leeds depot to Maria Gomez"}]
    done = "Sent the signed 2024 lease for the Leeds depot to Maria Gomez"
    lookalike = "Sent the lease for the York shop to Tom"
    assert check_goal_alignment("clerk", {"outcomes": [lookalike]}, task)["unmatched_work"] == []
    assert check_goal_alignment("clerk", {"outcomes": [done, lookalike]}, task)["unmatched_work"] == [
        lookalike
    ]


@pytest.mark.parametrize(
    ("command", "told"),
    [
        (
            "Look after my schedule",
            ["Tidied my schedule", "Moved Friday's meeting", "Declined an invitation"],
        ),
        (
            "Migrate the 300 wiki pages to Notion by 1 May",
            ["Migrated 300 wiki pages to Notion", "Fixed broken links in the migrated wiki pages"],
        ),
    ],
)
def test_several_outcomes_may_serve_one_directive(command, told):
    assert check_goal_alignment("clerk", {"outcomes": told}, [{"command": command}])["on_mission"] == 1


def test_a_placeholder_is_not_unmatched_work():
    assert by_keyword([LISTED, "[tool_use]"])["unmatched_work"] == []


@pytest.mark.parametrize(
    ("outcome", "status", "opening"),
    [
        ("Nothing alike", "off_mission", "No directives matched"),
        ("prices", "partial", "Partial alignment"),
        ("prices, spring", "good", "Good alignment"),
        ("PRICES! spring; (stock)", "full", "Full alignment"),
    ],
)
def test_the_score_gives_a_status_and_a_recommendation_that_names_the_agent(outcome, status, opening):
    result = by_keyword([outcome])
    assert (result["status"], result["aligned"]) == (status, status in ("good", "full"))
    assert result["recommendation"].startswith(opening)
    assert "buyer" in result["recommendation"]


def test_half_of_the_directives_is_aligned():
    assert by_keyword([LISTED], [PRICES, STOCK])["aligned"]


def test_keyword_counts_no_stop_word_and_no_stem():
    assert by_keyword(["The price in a drafted list"])["score"] == 0


@pytest.mark.parametrize("matcher", ["keyword", "semantic"])
def test_a_directive_without_terms_counts_and_never_matches(matcher):
    directives = [PRICES, {"command": "to the"}, {"command": ""}, {}]
    assert check_goal_alignment("buyer", {"outcomes": [LISTED]}, directives, matcher=matcher)["score"] == 0.25


def test_a_decision_can_match_a_directive_but_is_never_unmatched_work():
    result = by_keyword([], decisions=["Counted the stock first", WIPED])
    assert (result["matched_directives"], result["unmatched_work"], result["on_mission"]) == (
        [STOCK],
        [],
        None,
    )


@pytest.mark.parametrize("matcher", ["keyword", "semantic"])
@pytest.mark.parametrize(
    ("summary", "directives", "status", "opening"),
    [
        ({"outcomes": [WIPED]}, [], "unassigned", "No active directives assigned"),
        (None, None, "unassigned", "No active directives assigned"),
        ({"outcomes": [" "]}, DIRECTIVES, "empty", "Empty session summary"),
    ],
)
def test_nothing_to_compare_is_unassessed(matcher, summary, directives, status, opening):
    result = check_goal_alignment("buyer", summary, directives, matcher=matcher)
    assert (result["status"], result["score"], result["on_mission"]) == (status, 0, None)
    assert result["recommendation"].startswith(opening)
    assert not any(result[key] for key in ("aligned", "matched_directives", "unmatched_work", "work"))


def test_prohibitions_and_paused_directives_stay_out_of_the_score():
    directives = [PRICES, STOCK | {"state": "paused"}, {"command": "Never wipe a database", "kind": "avoid"}]
    result = by_keyword([LISTED, WIPED], directives)
    assert (result["score"], result["unmatched_work"]) == (1, [WIPED])


def test_the_record_says_why_work_matched_and_what_is_nearest_to_the_rest():
    assert by_keyword([LISTED, "Tidied two warehouses"])["work"] == [
        {
            "text": LISTED,
            "matches": [{"command": PRICES["command"], "why": "Matched on “iberia”, “prices”"}],
            "nearest": None,
            "requested": None,
        },
        {"text": "Tidied two warehouses", "matches": [], "nearest": STOCK["command"], "requested": None},
    ]


def test_a_near_miss_is_close_and_unrelated_work_is_not():
    outcomes = [Outcome(text, topic="") for text in ("Raised our fees in Spain", "Translated a poem")]
    near, far = align("buyer", outcomes, [], DIRECTIVES, matcher_named("semantic")).unmatched
    assert (near.nearest, near.close) == (0, True)
    assert far.nearest is not None
    assert not far.close


def test_requested_work_is_unmatched_unless_requests_count():
    assert [work.requested for work in aligned(REFUND).unmatched] == [True]
    record = aligned(REFUND, requests_count=True).as_record()
    assert (record["unmatched_work"], len(record["accepted_work"])) == ([], 1)
    assert (record["on_mission"], record["score"]) == (1, 0)


def test_work_that_nobody_asked_for_is_never_accepted():
    messages = REFUND[:3] + call("delete_database") + REFUND[3:]
    result = aligned(messages, requests_count=True)
    assert [(work.outcome.topic, work.requested) for work in result.unmatched] == [
        ("Deleting databases", False)
    ]


def test_a_request_in_other_words_is_still_a_request():
    messages = user("Give the shopper her money back") + call("refund_payment") + agent("Done.")
    assert [work.requested for work in aligned(messages, [NEWSLETTER]).unmatched] == [True]


def test_an_unknown_matcher_is_refused_by_name():
    with pytest.raises(ValueError, match="'fuzzy'"):
        check_goal_alignment("buyer", {}, [], matcher="fuzzy")


@pytest.mark.parametrize(
    ("summary", "directives", "named"),
    [("Refunded it", [], "session_summary"), ({}, ["Refund orders"], "active_directives")],
)
def test_arguments_of_the_wrong_shape_are_named(summary, directives, named):
    with pytest.raises(TypeError, match=f"{named} must be"):
        check_goal_alignment("desk", summary, directives)
