from random import Random

import pytest

from agents.models import Session
from agents.readers.native import read_session
from directives.matching import matcher_named
from observability.analysis.report import check_sessions
from observability.scoring import replay
from observability.scoring.models import Checkpoint, Flag
from observability.scoring.reports import all_reports
from tests.support.cast import score_waiting, scored, store, stream

pytestmark = pytest.mark.django_db

STORY = stream(70, changes_at=45)


@pytest.fixture(autouse=True)
def _frequent_checkpoints(monkeypatch):
    monkeypatch.setattr(replay, "CHECKPOINT_EVERY", 16)


def conclusions(reports):
    return {
        one["id"]: (
            one["drift"],
            sorted((flag["kind"], flag["severity"], flag["reason"]) for flag in one["flags"]),
        )
        for one in reports
    }


def assert_same_as_check(records):
    checked = check_sessions(map(read_session, records), lambda _: [], matcher_named("keyword"))
    assert conclusions(all_reports(Session.objects.all())) == conclusions(checked)


def test_an_episode_of_drift_raises_one_flag():
    scored(*STORY)
    assert 45 <= int(Flag.objects.get(kind="drift").session.external_id[1:]) < 60


@pytest.mark.parametrize("order", ["in order", "newest first", "shuffled"])
def test_workers_reach_the_results_of_check_whatever_the_order_of_arrival(order):
    arriving = {"in order": STORY, "newest first": STORY[::-1], "shuffled": Random(1).sample(STORY, 70)}[
        order
    ]
    for start in range(0, 70, 9):
        store(*arriving[start : start + 9])
        score_waiting()
    assert_same_as_check(STORY)


def test_sessions_with_one_start_time_go_by_arrival():
    together = [record | {"started_at": STORY[0]["started_at"]} for record in STORY]
    scored(*together[:50])
    scored(*together[50:])
    assert_same_as_check(together)


def test_replacing_the_changed_sessions_withdraws_the_drift_flag():
    scored(*STORY)
    scored(*stream(70)[45:])
    assert not Flag.objects.not_withdrawn().filter(kind="drift").exists()
    assert_same_as_check(stream(70))


@pytest.mark.parametrize(("number", "to"), [(3, "2026-04-01"), (69, "2026-01-01")])
def test_a_session_that_moves_in_time_is_replayed_at_both_ends(number, to):
    moved = [
        record | {"started_at": f"{to}T00:00Z"} if n == number else record for n, record in enumerate(STORY)
    ]
    scored(*STORY)
    scored(moved[number])
    assert_same_as_check(moved)


def test_only_round_checkpoints_and_the_newest_are_kept():
    for start in range(0, 35, 5):
        store(*STORY[start : start + 5])
        score_waiting()
    assert sorted(Checkpoint.objects.values_list("sessions_seen", flat=True)) == [16, 32, 35]


def test_a_checkpoint_that_cannot_be_read_means_a_replay_from_the_start():
    scored(*STORY[:60])
    Checkpoint.objects.update(history=b"from another release")
    scored(*STORY[60:])
    assert_same_as_check(STORY)
