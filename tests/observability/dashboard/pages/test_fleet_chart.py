from observability.analysis.drift.result import ALERT
from observability.dashboard.pages.fleet.chart import AgentPoint, drift_by_alignment


def labels(*drifts):
    points = [AgentPoint(f"agent-{n}", drift, 0.85, "bad", "/") for n, drift in enumerate(drifts)]
    (trace,) = drift_by_alignment(points)["data"]
    return [side if text else None for text, side in zip(trace["text"], trace["textposition"], strict=True)][
        ::-1
    ]


def test_agents_side_by_side_are_both_named_where_there_is_room():
    assert labels(0, ALERT * 1.05) == ["middle right", "middle right"]


def test_a_name_goes_to_the_other_side_before_it_is_left_out():
    assert labels(ALERT, ALERT, ALERT) == ["middle right", "middle left", None]
    assert labels(1, 1, 1) == ["bottom left", "top left", None]


def test_a_name_never_leaves_the_chart():
    assert labels(0, 0) == ["middle right", None]


def test_a_name_never_covers_the_caption_of_a_corner():
    (trace,) = drift_by_alignment([AgentPoint(name, 1, 1, "bad", "/") for name in ("one", "two")])["data"]
    assert trace["text"] == ["", "one"]
