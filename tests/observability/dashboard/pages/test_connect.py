import gzip
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from agents.models import Session
from agents.spans.models import Bundle
from observability.accounts.models import Token
from tests.support.cast import DESK, session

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


def test_a_viewer_is_sent_to_an_admin_to_connect_an_agent(viewer):
    assert "Ask an admin to connect an agent" in viewer.get("/connect/").text
