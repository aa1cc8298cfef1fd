from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from agents.intake import import_sessions
from agents.models import Session
from agents.readers.native import read_session
from tests.support.cast import report, scored, session, store, user

pytestmark = pytest.mark.django_db

FUTURE = "2286-11-20T17:46:00Z"


def imported(*records):
    return str(import_sessions(map(read_session, records)))


def test_a_clock_that_is_hours_ahead_is_believed():
    start = timezone.now() + timedelta(hours=14)
    (stored,) = store(session(started_at=start.isoformat()))
    assert (stored.started_at, report(stored)["metadata"]) == (start, {})


def test_a_session_from_the_future_is_dated_by_its_arrival_and_keeps_its_pace():
    sent = session(
        started_at=FUTURE,
        ended_at="2286-11-20T17:46:40Z",
        messages=[user("Hello") | {"timestamp": "2286-11-20T17:46:05Z"}],
        memory=[{"op": "wipe", "at": "2286-11-20T17:46:10Z"}],
    )
    (stored,) = scored(sent)
    told = report(stored)
    times = (told["messages"][0]["timestamp"], told["memory"][0]["at"], told["ended_at"])
    assert stored.started_at == stored.received_at
    assert [(datetime.fromisoformat(time) - stored.started_at).total_seconds() for time in times] == [
        5,
        10,
        40,
    ]
    assert told["metadata"] == {"started_at_as_sent": FUTURE, "ended_at_as_sent": sent["ended_at"]}


def test_the_next_session_is_still_the_latest():
    store(session(0, started_at=FUTURE))
    (latest,) = store(session(1, started_at=None))
    assert Session.objects.newest_first().first() == latest


def test_a_slip_in_the_start_alone_gives_way_to_the_sessions_other_times():
    (stored,) = store(session(started_at="2206-03-05T14:02:00Z", ended_at="2026-03-05T14:03:00Z"))
    assert stored.started_at == stored.ended_at == datetime(2026, 3, 5, 14, 3, tzinfo=UTC)


def test_an_end_in_the_future_is_not_known():
    (stored,) = store(session(started_at="2026-03-05T14:02:00Z", ended_at=FUTURE))
    assert (stored.started_at.year, stored.ended_at) == (2026, None)
    assert report(stored)["metadata"]["ended_at_as_sent"] == FUTURE


def test_an_import_says_so_once_and_its_report_imports_as_a_repeat():
    assert imported(session(started_at=FUTURE)) == "1 new session, 1 dated in the future and set back"
    again = imported(session(started_at=FUTURE), report(Session.objects.get()))
    assert again == "0 new sessions, 2 already stored"


def test_it_is_still_a_repeat_when_its_day_has_come(monkeypatch):
    next_week = timezone.now() + timedelta(days=7)
    sent = session(started_at=next_week.isoformat())
    imported(sent)
    monkeypatch.setattr(timezone, "now", lambda: next_week)
    assert imported(sent) == "0 new sessions, 1 already stored"


def test_a_session_that_was_set_back_stays_so_when_only_its_end_is_still_ahead(time_machine):
    start = timezone.now() + timedelta(hours=30)
    sent = session(started_at=start.isoformat(), ended_at=(start + timedelta(hours=3)).isoformat())
    (first,) = store(sent)
    time_machine.move_to(timezone.now() + timedelta(hours=7))
    (again,) = store(sent)
    assert (again.started_at, again.received_at) == (first.started_at, first.received_at)
