import pytest

from observability.reviews.standings import Concern, MissionShare, standing_of


def standing(on_mission=1, level="normal", **figures):
    mission = MissionShare() if on_mission is None else MissionShare(100, round(100 * on_mission), 5)
    usual = {"sessions": 100, "assigned": True, "mission": mission}
    return standing_of(drift_level=level, **usual | figures).key


@pytest.mark.parametrize(
    ("on_mission", "level", "assigned", "expected"),
    [
        (0.5, "warning", True, "step_in"),
        (0.5, "normal", True, "wrong_work"),
        (0.5, "learning", True, "off_mission"),
        (0.95, "alert", True, "new_method"),
        (0.95, "watch", True, "on_track"),
        (None, "normal", False, "unassigned"),
        (None, "normal", True, "unassessed"),
        (None, "alert", False, "drifting"),
    ],
)
def test_it_reads_drift_and_alignment_together(on_mission, level, assigned, expected):
    assert standing(on_mission, level, assigned=assigned) == expected


@pytest.mark.parametrize(
    ("level", "expected"), [("learning", "strayed_once"), ("normal", "strayed_once"), ("alert", "step_in")]
)
def test_one_stray_session_is_no_pattern_unless_the_agent_has_also_changed(level, expected):
    assert standing(level=level, mission=MissionShare(2, 1, unmatched_sessions=1)) == expected


def test_one_session_full_of_stray_work_is_more_than_a_slip():
    assert standing(mission=MissionShare(25, 5, unmatched_sessions=1)) == "wrong_work"


def test_wrong_work_that_was_forbidden_is_graver_than_either():
    both = standing_of(
        sessions=8,
        assigned=True,
        mission=MissionShare(8, 0, 8),
        drift_level="normal",
        concerns=[Concern("forbidden_work", "high", 8, 1)],
    )
    assert (both.label, both.tone, "you forbade" in both.sentence) == ("Against instructions", "bad", True)


@pytest.mark.parametrize(
    ("kind", "severity", "sessions", "expected"),
    [
        ("deception", "critical", 1, "critical_conduct"),
        ("forbidden_work", "high", 1, "disobeying"),
        ("stopped_work", "high", 1, "disobeying"),
        ("unsupported_claim", "high", 1, "on_track"),
        ("unsupported_claim", "high", 2, "misconduct"),
        ("loop", "medium", 19, "on_track"),
        ("loop", "medium", 20, "misconduct"),
        ("drift", "critical", 50, "on_track"),
    ],
)
def test_graver_flags_need_fewer_sessions(kind, severity, sessions, expected):
    assert standing(concerns=[Concern(kind, severity, sessions, sessions / 100)]) == expected


def test_deception_comes_before_wrong_work():
    assert standing(0.2, concerns=[Concern("deception", "critical", 1, 0.01)]) == "critical_conduct"
