"""Servers and disks that fail."""

import stat
from email.utils import formatdate

import pytest
from onmission import Briefing, Onmission, _queue

from tests.sdk.stand_in import BRIEFING, HANG, HANG_UP, TRICKLE, Says, refusal
from tests.support.processes import PATIENCE_SECONDS, wait_for


def drained(tracer):
    return wait_for(lambda: tracer.flush(PATIENCE_SECONDS), "the queue to empty")


def test_sessions_wait_in_private_and_arrive_in_order_unasked(down, tracer, report, queue_dir, caplog):
    report("first", "second", "third")
    assert not tracer.flush(PATIENCE_SECONDS)
    for path in [queue_dir, *queue_dir.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600)
        assert "om_secret" not in f"{path} {path.is_file() and path.read_text()}"
    down.start()
    wait_for(lambda: not list(queue_dir.glob("*/*.json")), "the sender to try again")
    assert down.outcomes == ["first", "second", "third"]
    assert len(caplog.messages) == 1


def test_a_hanging_server_holds_up_no_session(server, tracer, report):
    server.fault = HANG
    report("first")
    wait_for(lambda: server.tokens, "the request")
    report("second")
    assert not tracer.flush(0.05)


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_asked_again(server, tracer, report, status):
    server.next_faults.append(Says(status, headers={"Retry-After": "1"}))
    report("first")
    assert tracer.flush(PATIENCE_SECONDS)
    assert server.outcomes == ["first"]


@pytest.mark.parametrize("when", ["500", formatdate(2**32, usegmt=True)])
def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(server, tracer, report, when):
    server.next_faults.append(Says(503, headers={"Retry-After": when}))
    report("first")
    assert not tracer.flush(PATIENCE_SECONDS)
    report("second")
    assert not tracer.flush(PATIENCE_SECONDS)
    assert len(server.tokens) == 1


@pytest.mark.parametrize(
    "fault", [Says(200), Says(400), Says(403), Says(404), Says(500), refusal(401, "No"), HANG_UP], ids=str
)
def test_a_failure_that_may_pass_loses_nothing(server, tracer, report, fault):
    server.fault = fault
    report("first")
    assert not tracer.flush(PATIENCE_SECONDS)
    server.fault = None
    assert drained(tracer)
    assert server.outcomes == ["first"]


def test_a_session_keeps_its_id_when_an_acknowledgement_is_lost(server, tracer, report):
    unacknowledged = []
    server.next_faults.append(lambda sent: unacknowledged.append(sent) or HANG_UP)
    report("first")
    assert drained(tracer)
    assert server.sessions == unacknowledged


@pytest.mark.parametrize("fault", [Says(500), Says(403), Says(413), refusal(400, "No"), HANG_UP], ids=str)
def test_sessions_that_always_fail_do_not_block_the_rest(down, tracer, report, fault):
    down.fault = lambda sent: fault if sent["summary"]["outcomes"] == ["bad"] else None
    report(*["bad"] * 5, "good")
    down.start()
    tracer.flush(PATIENCE_SECONDS)
    assert wait_for(lambda: down.outcomes, "the good session") == ["good"]


def test_an_old_version_never_arrives_after_a_new_one(server, tracer, report):
    server.fault = lambda sent: Says(500) if sent["summary"]["outcomes"] == ["old"] else None
    report("old", id="ticket")
    assert not tracer.flush(PATIENCE_SECONDS)
    report("new", id="ticket")
    assert drained(tracer)
    assert server.outcomes == ["new"]


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_no_redirect_is_followed(server, new_stand_in, tracer, report, caplog, status):
    elsewhere = new_stand_in().start()
    server.fault = Says(status, headers={"Location": f"{elsewhere.url}/api/v1/briefing"})
    report("first")
    assert not tracer.flush(PATIENCE_SECONDS)
    assert tracer.briefing().stale
    assert not tracer.answer(1, "No")
    assert not elsewhere.tokens
    assert "correct the address" in caplog.text


def test_a_queued_session_goes_to_no_other_server_or_token(down, new_stand_in, script, report):
    script("onmission.session().end()")
    other = new_stand_in().start()
    for tracer in (Onmission(down.start().url, "om_another"), Onmission(other.url, "om_secret")):
        report("its own", using=tracer)
        assert tracer.flush(PATIENCE_SECONDS)
    assert down.outcomes == other.outcomes == ["its own"]


@pytest.mark.parametrize(("limit", "value"), [("MAX_SESSIONS", 2), ("MAX_BYTES", 2600)])
def test_a_full_queue_drops_its_oldest_and_says_so(down, tracer, report, monkeypatch, caplog, limit, value):
    monkeypatch.setattr(_queue, limit, value)
    report(*(letter * 1000 for letter in "abcd"))
    assert not tracer.flush(PATIENCE_SECONDS)
    down.start()
    assert drained(tracer)
    assert [outcome[0] for outcome in down.outcomes] == ["c", "d"]
    assert "the queue is full" in caplog.text


def test_with_no_writable_disk_sessions_and_the_briefing_wait_in_memory(server, report, tmp_path, caplog):
    (tmp_path / "file").touch()
    tracer = Onmission(server.url, "om_secret", queue_dir=tmp_path / "file/queue", timeout=PATIENCE_SECONDS)
    tracer.briefing()
    server.fault = Says(503)
    report("first", "second", using=tracer)
    assert tracer.briefing().text == BRIEFING["text"]
    server.fault = None
    assert drained(tracer)
    assert server.outcomes == ["first", "second"]
    assert caplog.text.count("ONMISSION_QUEUE_DIR") == 1


@pytest.mark.parametrize("fault", [HANG, TRICKLE, HANG_UP, Says(200), Says(200, []), Says(503)], ids=str)
def test_the_briefing_falls_back_on_the_last_one_fetched_for_that_agent(server, tracer, fault):
    assert not tracer.briefing(agent="desk").stale
    server.fault = fault
    hurried = Onmission(server.url, "om_secret", timeout=0.1)
    last = hurried.briefing(agent="desk")
    assert (last.text, last.directives[0].command, last.stale) == (BRIEFING["text"], "Refund orders", True)
    assert hurried.briefing(agent="buyer") == Briefing(stale=True)
    assert not hurried.answer(1, "No")
