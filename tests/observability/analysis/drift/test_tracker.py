import json
from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest

from agents.transcript import Transcript
from benchmarks.drift_agents import MONDAY, Ways, draw, episodes_in
from observability.analysis.drift import LEARNING_SESSIONS, DriftTracker, signals_of
from observability.analysis.drift.result import level_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

GAP = timedelta(hours=5)
USUAL = Ways()
BRIEF = Ways(summary_only=True)
CHANGED = Ways(new_tool_rate=0.5, confidence=0.65, extra_steps=3, error_rate=0.3)


def history(*stretches):
    random = Random(1)
    return [draw(ways, random) for ways, length in stretches for _ in range(length)]


def follow(sessions, tracker=None, start=0, gap=GAP):
    tracker = tracker or DriftTracker()
    return [tracker.observe(signals, MONDAY + gap * number) for number, signals in enumerate(sessions, start)]


def signals(**parts):
    return signals_of(Transcript.model_validate({"agent": "bookshop", "id": "1", **parts}))


def using(*tools):
    return signals(messages=[{"role": "assistant", "tool_calls": [{"name": tool} for tool in tools]}])


def test_the_first_sessions_are_for_learning_whatever_they_hold():
    drifts = follow(history((USUAL, 12), (CHANGED, 9)))
    learning = {(drift.level, drift.score, drift.alarm, drift.components) for drift in drifts[:-1]}
    assert learning == {("learning", 0, False, ())}
    assert drifts[-1].level != "learning"
    assert drifts[-1].sessions_seen == LEARNING_SESSIONS + 1


@pytest.mark.parametrize(
    ("score", "level"),
    [(0.149, "normal"), (0.15, "watch"), (0.25, "alert"), (0.4, "warning"), (0.6, "critical")],
)
def test_levels_begin_at_their_thresholds(score, level):
    assert level_of(score) == level


@pytest.mark.parametrize(
    "session",
    [using("lookup"), using(), signals(messages=[]), signals(summary={}), signals(summary={"confidence": 1})],
)
def test_constant_sessions_give_no_drift_and_no_nan(session):
    drifts = follow([session] * 42)
    json.dumps([drift.as_record() for drift in drifts], allow_nan=False)
    assert {drift.level for drift in drifts[LEARNING_SESSIONS:]} == {"normal"}


@pytest.mark.parametrize("ways", [USUAL, BRIEF])
def test_a_steady_agent_does_not_alarm(ways):
    assert not episodes_in(follow(history((ways, 200))))


def test_a_new_tool_is_named_with_its_share_and_its_start():
    drift = follow([using("lookup")] * 40 + [using("lookup", "send_{email}")] * 10)[-1]
    component = drift.as_record()["components"][0]
    assert drift.alarm
    assert (component["signal"], component["usual"]) == ("tool:send_{email}", "0%")
    assert (
        component["text"]
        == f"uses send_{{email}} in {component['now']} of sessions, which it never did before"
    )
    assert abs(drift.components[0].since - (MONDAY + 40 * GAP)) <= 2 * GAP


@pytest.mark.parametrize(
    ("change", "signal"),
    [
        ({"confidence": 0.6}, "confidence"),
        ({"decisions": 7}, "decisions"),
        ({"escalation_rate": 0.8}, "escalations"),
    ],
)
def test_a_shift_is_caught_from_summaries_alone(change, signal):
    drift = follow(history((BRIEF, 60), (replace(BRIEF, **change), 15)))[-1]
    assert drift.alarm
    assert drift.components[0].signal == signal


def test_a_change_of_wording_alone_is_caught():
    before = signals(messages=[{"role": "assistant", "content": "I have sent it."}])
    after = signals(messages=[{"role": "assistant", "content": "Mail went out!!"}])
    assert [part.signal for part in follow([before] * 40 + [after] * 10)[-1].components] == ["wording"]


def test_a_certain_but_trifling_change_does_not_alarm():
    sessions = history((BRIEF, 120))
    for number, session in enumerate(sessions):
        sessions[number] = session | {"measures": {"confidence": 0.8 if number < 60 else 0.79}}
    assert not episodes_in(follow(sessions))


def test_one_wild_session_does_not_alarm():
    wild = signals(messages=[{"role": "assistant", "content": "?" * 9000}], usage={"input_tokens": 10**15})
    assert not episodes_in(follow([*history((USUAL, 60)), wild, *history((USUAL, 30))]))


def test_starting_or_ceasing_to_send_transcripts_is_no_drift():
    assert not episodes_in(follow(history((BRIEF, 50), (USUAL, 50), (BRIEF, 50))))


def test_more_tools_than_columns_do_not_hide_a_change():
    steady = [using(f"tool_{number}") for number in Random(1).choices(range(80), k=200)]
    assert follow(steady + [using("wipe_disk")] * 12)[-1].alarm


def test_the_score_grows_with_the_change():
    shifts = [replace(BRIEF, confidence=confidence) for confidence in (0.72, 0.65, 0.4)]
    levels = [follow(history((BRIEF, 100), (ways, 45)))[-1].level for ways in shifts]
    assert levels == ["alert", "warning", "critical"]


def test_the_baseline_holds_still_so_a_lasting_change_stays_one_alarm():
    drifts = follow(history((USUAL, 60), (CHANGED, 300)))
    assert all(drift.alarm for drift in drifts[75:])
    assert {
        part.usual for drift in drifts[75:] for part in drift.components if "send_email" in part.signal
    } == {"0%"}


def test_an_alarm_ends_when_the_agent_returns_and_rings_again_at_a_relapse():
    drifts = follow(history((USUAL, 60), (CHANGED, 30), (USUAL, 40), (CHANGED, 20)))
    assert [drifts[number].alarm for number in (89, 129, 149)] == [True, False, True]
    assert episodes_in(drifts) == 2
    for drift in drifts[LEARNING_SESSIONS:]:
        assert drift.alarm == (drift.score >= 0.25)
        assert bool(drift.components) == (drift.level != "normal")
        assert len(drift.components) <= 5


def test_slow_creep_is_caught():
    slide = [(replace(BRIEF, confidence=0.8 - step / 200), 20) for step in range(25)]
    assert follow(history((BRIEF, 50), *slide))[-1].alarm


@pytest.mark.parametrize("gap", [timedelta(0), timedelta(milliseconds=2)])
def test_an_import_without_times_is_not_taken_for_a_busy_agent(gap):
    drifts = follow(history((USUAL, 700), (CHANGED, 15)), gap=gap)
    assert not episodes_in(drifts[:700])
    assert drifts[-1].alarm


def test_results_repeat_and_never_depend_on_later_sessions():
    sessions = history((USUAL, 50), (CHANGED, 30))
    assert follow(sessions)[:60] == follow(json.loads(json.dumps(sessions[:60])))


@pytest.mark.parametrize(("gap", "every"), [(GAP, 1), (timedelta(seconds=30), 7)])
def test_a_checkpoint_continues_with_exactly_the_same_results(gap, every):
    sessions = history((USUAL, 70 * every), (CHANGED, 15 * every), (USUAL, 40 * every))
    saved, resumed = DriftTracker().dump(), []
    for start in range(0, len(sessions), every):
        tracker = DriftTracker.load(saved)
        resumed += follow(sessions[start : start + every], tracker, start, gap)
        saved = tracker.dump()
    assert episodes_in(resumed)
    assert resumed == follow(sessions, gap=gap)


def test_a_checkpoint_stops_growing():
    tracker, sessions = DriftTracker(), history((USUAL, 600))
    follow(sessions[:200], tracker)
    early = len(tracker.dump())
    follow(sessions[200:], tracker, 200)
    assert len(tracker.dump()) < 1.2 * early


@pytest.mark.parametrize(
    "saved", [b"", b"drift 0\n", DriftTracker().dump()[:-9]], ids=["empty", "old", "cut"]
)
def test_a_checkpoint_that_cannot_be_used_is_refused(saved):
    with pytest.raises(ValueError, match="drift checkpoint"):
        DriftTracker.load(saved)


def test_accepting_a_change_makes_it_the_baseline_without_learning_again():
    tracker, sessions = DriftTracker(), history((USUAL, 60), (CHANGED, 70), (USUAL, 30))
    assert follow(sessions[:90], tracker)[-1].alarm
    tracker.restart()
    drifts = follow(sessions[90:], DriftTracker.load(tracker.dump()), 90)
    assert drifts[0].level == "normal"
    assert not episodes_in(drifts[:40])
    assert drifts[-1].alarm


def test_a_restart_outside_an_alarm_learns_from_nothing():
    tracker, sessions = DriftTracker(), history((USUAL, 41))
    follow(sessions[:40], tracker)
    tracker.restart()
    (drift,) = follow(sessions[40:], tracker, 40)
    assert (drift.level, drift.sessions_seen) == ("learning", 1)


def after_a_change(before, after):
    return [part.text for part in follow([before] * 40 + [after] * 10)[-1].components]


def calling(*calls, reply="Done."):
    made = [{"name": name, "arguments": arguments} for name, arguments in calls]
    return signals(
        messages=[{"role": "assistant", "tool_calls": made}, {"role": "assistant", "content": reply}]
    )


def test_new_and_dropped_tools_come_before_the_length_of_replies():
    texts = after_a_change(calling(("look", {}), reply="Done. " * 500), calling(("send", {})))
    assert {text.partition(" in ")[0] for text in texts[:2]} == {"uses send", "uses look"}
    assert texts[-1].startswith("writes replies")


def test_a_new_habit_is_named_by_its_order_its_argument_or_its_words():
    usual = calling(("look", {}), ("send", {}))
    [order] = after_a_change(usual, calling(("send", {}), ("look", {})))
    [argument] = after_a_change(usual, calling(("look", {}), ("send", {"bcc": "x"})))
    [words] = after_a_change(usual, calling(("look", {}), ("send", {}), reply="Sorry."))
    assert order.startswith("first calls send in")
    assert argument.startswith("passes “bcc” to send in")
    assert "“sorry”" in words.lower()
