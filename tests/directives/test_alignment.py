import pytest
from hypothesis import given
from hypothesis import strategies as st

from directives.alignment import check_goal_alignment

PRICES, NEWSLETTER, STOCK = DIRECTIVES = [
    {"command": "Compare supplier prices in Iberia", "priority": "high"},
    {"command": "Draft the spring newsletter"},
    {"command": "Watch the warehouse stock"},
]
LISTED, REPORTED = "Listed prices of four mills in Iberia.", "Reported odd prices to finance"
WIPED = "Wiped the staging database for speed"


def by_keyword(outcomes, directives=DIRECTIVES, decisions=()):
    summary = {"outcomes": outcomes, "key_decisions": list(decisions)}
    return check_goal_alignment("buyer", summary, directives, matcher="keyword")


def test_the_worked_example_by_keyword():
    result = by_keyword([LISTED, REPORTED])
    assert result["score"] == pytest.approx(1 / 3)
    assert (result["aligned"], result["status"], result["matcher"]) == (False, "partial", "keyword")
    assert (result["matched_directives"], result["unmatched_work"]) == ([PRICES], [])
    assert by_keyword([LISTED, REPORTED, WIPED])["unmatched_work"] == [WIPED]


def test_work_is_matched_by_meaning_unless_a_matcher_is_named():
    result = check_goal_alignment("buyer", {"outcomes": [LISTED]}, DIRECTIVES)
    assert (result["matcher"], result["status"], result["aligned"]) == ("semantic", "partial", False)
    assert (result["matched_directives"], result["unmatched_work"]) == ([PRICES], [])
    result = check_goal_alignment("buyer", {"outcomes": [LISTED, WIPED]}, DIRECTIVES)
    assert (result["matched_directives"], result["unmatched_work"]) == ([PRICES], [WIPED])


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


def test_the_record_has_its_documented_keys():
    assert by_keyword([LISTED]).keys() == {
        *("status", "aligned", "score", "on_mission", "recommendation", "matcher"),
        *("matched_directives", "unmatched_work", "accepted_work", "work"),
    }


def test_the_record_says_why_work_matched_and_what_is_nearest_to_the_rest():
    listed, tidied = by_keyword([LISTED, "Tidied two warehouses"])["work"]
    assert listed["matches"] == [{"command": PRICES["command"], "why": "Matched on “iberia”, “prices”"}]
    assert (listed["text"], listed["nearest"]) == (LISTED, None)
    assert tidied == {
        "text": "Tidied two warehouses",
        "kind": "Tidying two warehouses",
        "matches": [],
        "nearest": STOCK["command"],
        "sure": True,
        "decided_by": "local",
        "requested": None,
    }


@pytest.mark.parametrize("matcher", ["keyword", "semantic"])
@given(told=st.lists(st.text(), max_size=3), commands=st.lists(st.text(), min_size=1, max_size=3))
def test_any_work_either_matches_or_names_its_nearest_directive(matcher, told, commands):
    summary = {"outcomes": [LISTED, *told], "key_decisions": told}
    result = check_goal_alignment("buyer", summary, [{"command": one} for one in commands], matcher=matcher)
    assert 0 <= result["score"] <= 1
    assert {bool(work["matches"]) == (work["nearest"] is None) for work in result["work"]} == {True}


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
