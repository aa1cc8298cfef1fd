from observability.analysis.drift.result import ALERT
from observability.dashboard.fleet import AgentPoint, drift_by_alignment


def labels(*drifts):
    points = [AgentPoint(f"agent-{n}", drift, 0.85, "bad", "/") for n, drift in enumerate(drifts)]
    (trace,) = drift_by_alignment(points)["data"]
    return [side if text else None for text, side in zip(trace["text"], trace["textposition"], strict=True)][
        ::-1
    ]


def test_agents_side_by_side_are_both_named_where_there_is_room():
    assert labels(0, ALERT * 1.05) == ["middle right", "middle right"]


def test_a_name_goes_to_the_other_side_sooner_than_over_another_dot():
    assert labels(ALERT, ALERT * 1.3) == ["middle left", "middle right"]


def test_a_name_keeps_off_the_dot_of_a_calm_agent_too():
    points = [
        AgentPoint("needy", ALERT, 0.85, "bad", "/"),
        AgentPoint("calm", ALERT * 1.3, 0.85, "good", "/"),
    ]
    (trace,) = drift_by_alignment(points)["data"]
    assert (trace["text"][1], trace["textposition"][1]) == ("needy", "middle left")


def test_of_dots_in_one_place_only_the_one_that_shows_is_named():
    assert labels(ALERT, ALERT, ALERT) == ["middle right", None, None]
    assert labels(1, 1, 1) == ["middle left", None, None]


def test_a_name_never_leaves_the_chart():
    assert labels(0, 0) == ["middle right", None]


def test_a_name_never_covers_the_caption_of_a_corner():
    (trace,) = drift_by_alignment([AgentPoint(name, 1, 1, "bad", "/") for name in ("one", "two")])["data"]
    assert trace["text"] == ["", "one"]
