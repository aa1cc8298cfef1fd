import gzip
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from agents.models import CustomScore, EarlyScore, Session
from agents.readers.otlp.conventions import steps_in
from agents.readers.otlp.saved import saved_spans
from agents.spans.intake import receive_steps
from agents.spans.models import Bundle
from observability.accounts.models import Token, User
from observability.privacy.actions import erase_session
from tests.agents.readers.otlp import building as otlp
from tests.agents.readers.otlp.captured import sent_by
from tests.agents.spans.sending import send, settle
from tests.support.cast import DESK, report, session, store

pytestmark = pytest.mark.django_db


def test_an_upload_keeps_the_good_sessions_and_names_the_bad(manager):
    data = gzip.compress(
        "\n".join(map(json.dumps, [session(0), session(5, started_at="soon"), session(1)])).encode()
    )
    page = manager.post("/connect/upload/", {"files": [SimpleUploadedFile("runs.gz", data)]}).text
    assert "Imported 2 new sessions" in page
    assert "runs.gz, line 2: started_at: must be a time" in page
    assert Session.objects.count() == 2


def test_connect_names_the_switch_for_traces_that_come_without_text(manager):
    now = timezone.now()
    seen = {"makes_sessions": True, "has_text": False, "created_at": now, "arrived_at": now}
    Bundle.objects.create(agent_name=DESK, library="OpenLLMetry", **seen)
    assert "TRACELOOP_TRACE_CONTENT=true" in manager.get("/connect/").text


@pytest.mark.parametrize(
    ("sender", "switch"), [("claude-code-bare", "OTEL_LOG_USER_PROMPTS=1"), ("adk-2", "exporter for logs")]
)
def test_connect_names_the_senders_own_switch(manager, sender, switch):
    for path in sent_by(sender, "traces"):
        receive_steps(steps_in(saved_spans(path.read_bytes()))[0], None)
    assert switch in manager.get("/connect/").text


def test_connect_says_when_spans_make_no_session_until_some_do(manager):
    notice = "<strong>shop</strong> sends traces, but none so far"
    send(otlp.span(1, {"http.route": "/"}))
    assert notice in manager.get("/connect/").text
    send(otlp.chat(2, [otlp.user("Hi")], name="desk", trace=2))
    settle()
    assert notice not in manager.get("/connect/").text


def test_a_manager_gets_the_ways_to_connect_but_no_token(manager):
    assert "Bearer YOUR_TOKEN" in manager.post("/connect/", {"agent": DESK}).text
    assert not Token.objects.exists()


def test_an_upload_names_its_empty_files_and_the_agents_that_got_sessions(manager):
    sent = json.dumps([session(0, agent="buyer"), session(0), session(1)]).encode()
    files = {"none.jsonl": b"", "blank.json": b"\n", "good.json": sent}
    page = manager.post(
        "/connect/upload/", {"files": [SimpleUploadedFile(*one) for one in files.items()]}
    ).text
    assert ("none.jsonl: is empty" in page, "blank.json: is empty" in page) == (True, True)
    assert "Filed under 2 agents: support-desk (2), buyer (1)." in page


def test_an_upload_for_very_many_agents_names_only_some(manager):
    sent = json.dumps([session(agent=f"agent-{n}") for n in range(23)]).encode()
    page = manager.post("/connect/upload/", {"files": [SimpleUploadedFile("all.json", sent)]}).text
    assert "agent-19 (1) and 3 more." in page


def upload_scores(client, table, agent=None):
    file = SimpleUploadedFile("survey.csv", table.encode("utf-8-sig"))
    return client.post("/connect/scores/", {"scores-file": file, "scores-agent": agent or ""}).text


def test_uploaded_scores_are_stored_wait_for_their_session_or_are_left_out_as_erased(manager):
    here, gone = store(session(0), session(1))
    erase_session(gone, by=User.objects.get())
    page = upload_scores(manager, "id;CSAT;qa\ns0;4,5;TRUE\ns1;2;\ns2;3;\n", here.agent_id)
    assert "Stored 2 scores." in page
    assert "Waiting for their session: 1 score." in page
    assert "their session was erased: 1 score." in page
    assert report(here)["scores"] == {"csat": 4.5, "qa": True}
    assert report(*store(session(2)))["scores"] == {"csat": 3}


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        (f"agent,id,csat\n{DESK},s0,4\n{DESK},s1,good\n", "survey.csv, line 3: csat: must be a number"),
        (f"agent,id,csat\n{DESK},s0,4\nsuport,s1,4\n", "line 3: agent: the fleet has none named suport"),
        ("id,csat\ns0,4\n", "choose the agent in the form"),
    ],
)
def test_a_file_of_scores_with_a_fault_stores_none(manager, table, problem):
    store(session(0))
    assert problem in upload_scores(manager, table)
    assert (CustomScore.objects.count(), EarlyScore.objects.count()) == (0, 0)


def test_a_viewer_is_sent_to_an_admin_to_connect_an_agent(viewer):
    assert "Ask an admin to connect an agent" in viewer.get("/connect/").text
