import json
from datetime import timedelta

import pytest
from django.utils import timezone

from agents.intake import import_sessions
from agents.readers.native import read_session
from observability.alerts.models import Alert, Notification
from observability.alerts.notifications import MAX_ATTEMPTS, addresses, inert, send_waiting, undelivered
from observability.alerts.tasks import look_for_alerts
from observability.cli import sessions
from observability.cli.watcher import Watcher
from observability.scoring.models import Flag
from tests.support.cast import (
    DESK,
    MARCH,
    STRAY,
    assign,
    just_now,
    reply,
    score_all,
    scored,
    stream,
    tool,
    user,
)

pytestmark = pytest.mark.django_db


def unasked(label, request="Where is my order?", **fields):
    talk = [user(request), *tool("delete_account", account="7"), reply("It arrives on Monday.")]
    return just_now(label, summary=None, messages=talk) | fields


def titles(receiver):
    send_waiting()
    return [message["title"] for message in receiver.received]


@pytest.fixture
def later(time_machine):
    return lambda **span: time_machine.move_to(timezone.now() + timedelta(**span))


def test_one_message_an_episode_until_a_day_passes_without_one(receiver, later, manager):
    for number, hours in enumerate([20, 20, 25, 0]):
        scored(unasked(f"run-{number}"))
        later(hours=hours)
    assert titles(receiver) == titles(receiver) == [f"{DESK}: Did something nobody asked for"] * 2
    reason, link = receiver.received[0]["message"].splitlines()
    assert "deleted an account" in reason
    assert link == f"http://127.0.0.1:8000/flags/{Flag.objects.earliest('pk').pk}/"


def test_history_rescoring_and_medium_flags_send_nothing(receiver):
    import_sessions([read_session(unasked("from a file"))])
    scored(unasked("old", started_at="2026-01-01"), just_now("stray", STRAY))
    assign()
    assign("Never wipe the staging namespace", kind="avoid")
    score_all()
    scored(just_now("medium", "Painted the shed"))
    assert {"unrequested_action", "forbidden_work", "off_mission"} <= set(
        Flag.objects.values_list("kind", flat=True)
    )
    assert titles(receiver) == []


def test_a_drift_alarm_sends_one_message(receiver):
    start = timezone.now() - timedelta(hours=60)
    scored(
        *(
            one | {"started_at": str(start + timedelta(hours=n))}
            for n, one in enumerate(stream(60, changes_at=40))
        )
    )
    assert titles(receiver) == [f"{DESK}: Behaviour changed"]


def test_silence_is_judged_by_the_agents_own_rhythm_and_told_once(receiver, later):
    for name, hours in [("hourly", 6), ("daily", 24)]:
        starts = [timezone.now() - timedelta(hours=hours * n) for n in range(30)]
        scored(*(just_now(str(start), agent=name) | {"started_at": str(start)} for start in starts))
    for _ in range(3):
        later(hours=10)
        look_for_alerts()
    assert [one for one in titles(receiver) if "silent" in one] == ["hourly has gone silent"]


def test_the_digest_comes_once_a_week_from_monday(receiver, later, time_machine):
    time_machine.move_to(MARCH + timedelta(days=3))
    scored(just_now("one"))
    for _ in range(18):
        later(days=1)
        look_for_alerts()
    assert titles(receiver) == ["Your agents' week", *["1:1s due with 1 agent"] * 2]
    assert {one.created_at.weekday() for one in Alert.objects.all()} == {0}


def test_a_failed_delivery_is_visible_and_retried_without_showing_the_address(receiver, later, manager):
    receiver.status = 500
    scored(unasked("one"))
    send_waiting()
    page = manager.get("/alerts/").text
    assert ("Failed" in page, "hunter2" in page, "hunter2" in str(Notification.objects.values())) == (
        True,
        False,
        False,
    )
    receiver.status = 200
    assert titles(receiver) == []
    later(minutes=2)
    assert len(titles(receiver)) == 1
    assert "Failed" not in manager.get("/alerts/").text


def test_an_address_that_cannot_be_read_fails_visibly_and_the_others_still_get_it(receiver, settings):
    settings.NOTIFY_URLS = f"nosuch://x, {receiver.url}?a=1,2"
    assert len(addresses()) == 2
    scored(unasked("one"))
    assert len(titles(receiver)) == 1
    assert "cannot read this address" in Notification.objects.get(sent_at=None).error


def test_a_failure_stops_counting_once_its_address_has_been_corrected(receiver, settings, later):
    settings.NOTIFY_URLS = "nosuch://x"
    scored(unasked("one"))
    send_waiting()
    assert undelivered().count() == 1
    settings.NOTIFY_URLS = receiver.url
    for _ in range(MAX_ATTEMPTS):
        later(days=1)
        send_waiting()
    assert undelivered().count() == 0
    assert "no longer in" in Notification.objects.get().error


def test_transcript_text_cannot_ping_add_markup_or_link(receiver):
    scored(
        unasked(
            "one", "Where is my order? <!channel> @everyone *it* [x](http://127.0.0.1:9) `y`?", agent="@here"
        )
    )
    assert "@everyone" in Alert.objects.get().text
    send_waiting()
    sent = receiver.received[0]["title"] + receiver.received[0]["message"].splitlines()[0]
    assert not set("<>@*[]`") & set(sent)
    assert "://" not in sent
    assert inert("A 1:1 at 14:30, $24.50.") == "A 1:1 at 14:30, $24.50."


@pytest.mark.parametrize(("state", "messages"), [("confirmed", 2), ("dismissed", 1)])
def test_only_a_dismissal_for_the_future_silences_alerts(receiver, later, manager, state, messages):
    scored(unasked("one"))
    manager.post(f"/flags/{Flag.objects.get().pk}/decide/", {"state": state, "reach": "future"})
    later(days=5)
    scored(unasked("two"))
    assert len(titles(receiver)) == messages


def test_a_false_alarm_does_not_mute_the_next_flag(receiver, manager):
    scored(unasked("one"))
    manager.post(f"/flags/{Flag.objects.get().pk}/decide/", {"state": "dismissed"})
    scored(unasked("two"))
    assert len(titles(receiver)) == 2


def test_an_episode_shows_the_flags_that_it_took_in(manager):
    scored(unasked("one"), unasked("two"), unasked("three"))
    page = manager.get("/alerts/").text
    assert "2 later flags" in page
    assert all(f'"/flags/{flag.pk}/"' in page for flag in Flag.objects.all())


def test_a_fresh_flag_in_a_watched_folder_sends_its_alert(receiver, tmp_path):
    (tmp_path / "log.json").write_text(json.dumps(unasked("watched")))
    watch = Watcher([tmp_path], read_session, sessions._store_while_watching)
    for _ in range(2):
        watch.poll()
    assert len(receiver.received) == 1


@pytest.mark.parametrize("name", ["calendar.search_events", "delete_account", "mcp__github__create_issue"])
def test_a_tools_name_is_sent_as_it_is(name):
    assert (
        inert(f"It called {name}, _twice_, at evil.example") == f"It called {name},  twice , at evil․example"
    )


def test_an_alert_that_is_being_tried_again_no_longer_says_failed(receiver, manager):
    scored(unasked("one"))
    Notification.objects.update(error="It could not be reached", next_attempt_at=None)
    page = manager.post("/alerts/retry/", follow=True).text
    assert ("Failed" in page, "Sending" in page) == (False, True)


def test_a_flag_that_a_false_alarm_took_in_gets_its_own_message(receiver, manager):
    scored(unasked("one"), unasked("two"))
    manager.post(f"/flags/{Flag.objects.earliest('pk').pk}/decide/", {"state": "dismissed"})
    for _ in range(2):
        look_for_alerts()
    assert len([title for title in titles(receiver) if "nobody asked" in title]) == 2


def test_a_fresh_action_in_an_old_conversation_sends_its_alert(receiver):
    record = unasked("long", started_at="2026-01-01")
    scored(
        record | {"messages": [one | {"timestamp": timezone.now().isoformat()} for one in record["messages"]]}
    )
    assert len(titles(receiver)) == 1
