"""A real server whose backlog is full, and the senders that it tells to wait."""

import json
import time

from onmission import Onmission

from observability.scoring.backlog import RECOUNT_SECONDS
from tests.agents.readers.otlp.building import chat, request, user
from tests.support.cast import DESK, session
from tests.support.processes import wait_for


def test_the_tracer_and_an_import_wait_for_room_and_lose_nothing(onmission, tmp_path):
    onmission.env |= {"ONMISSION_MAX_BACKLOG": "1", "ONMISSION_QUIET_SECONDS": "3600"}
    onmission.serve().make_token()
    onmission.env["ONMISSION_TOKEN"] = onmission.token
    # It waits out its quiet period, and until then fills the backlog.
    spans = json.loads(request(chat(1, [user("Hi")], name=DESK)))
    assert onmission.request("POST", "/v1/traces", spans)[0] == 200
    time.sleep(RECOUNT_SECONDS)
    assert onmission.request("POST", "/api/v1/sessions", session(0))[0] == 429

    tracer = Onmission(onmission.url, token=onmission.token, agent=DESK, queue_dir=tmp_path / "queue")
    with tracer.session(id="traced") as traced:
        traced.outcome("Refunded order A-1001")
    importing = onmission.start("import", onmission.write("in.jsonl", session(1)), "--server", onmission.url)
    assert (tracer.flush(4), importing.poll()) == (False, None)
    onmission.query("UPDATE spans_bundle SET arrived_at = datetime('now', '-61 minutes')")
    assert importing.wait() == 0, onmission.log.read_text()
    wait_for(lambda: tracer.flush(1), "the tracer")
    assert onmission.wait_until_scored() == {"sessions": 3, "pending": 0, "failed": 0}


def test_another_agent_is_scored_while_a_huge_session_is(onmission):
    onmission.serve().make_token()
    outcomes = [f"Shipped parcel {number} to depot {number * 7}" for number in range(20_000)]
    onmission.api("POST", "/sessions", {"agent": "huge", "id": "1", "summary": {"outcomes": outcomes}})
    wait_for(lambda: onmission.query("SELECT 1 FROM scoring_lease WHERE holder IS NOT NULL"), "its shift")
    onmission.api("POST", "/sessions", session(0))
    scored = "SELECT name FROM scoring_score JOIN agents_agent ON agents_agent.id = agent_id"
    assert wait_for(lambda: onmission.query(scored), "a score") == [(DESK,)]
    onmission.server.kill()
