"""`/v1/logs` and `/v1/metrics`."""

import gzip
import random

import pytest
from django.utils import timezone

from agents.models import Session
from agents.readers.native import read_session
from agents.readers.otlp.saved import sessions_in_requests
from agents.spans.bundles import IDLE_TIME, drop_idle_bundles
from agents.spans.models import Bundle, Packet
from agents.spans.notices import content_notices
from observability.accounts.activity import COMMAND_LINE
from observability.privacy.actions import erase_session
from tests.agents.readers.otlp.building import agent, chat, event, logs, request, script, user
from tests.agents.readers.otlp.captured import sent_by
from tests.agents.spans.sending import settle, stored
from tests.support.marked import MARKER, expire_all
from tests.support.secrets import tables_holding

JSON, PROTOBUF = "application/json", "application/x-protobuf"


def post(api, signal, body, content_type=JSON, **headers):
    headers["Content-Type"] = content_type
    return api.client.generic("POST", f"/v1/{signal}", body, content_type, headers=headers)


def replay(api, path):
    kind = JSON if path.suffix == ".json" else PROTOBUF
    body = gzip.compress(path.read_bytes())
    response = post(api, path.stem.partition("-")[2], body, kind, **{"Content-Encoding": "gzip"})
    assert (response.status_code, response.content) == (200, b"{}" if kind == JSON else b"")


def said(text, **options):
    return logs(event("gen_ai.user.message", 1, body={"content": text}, **{"within": 1} | options))


@pytest.mark.parametrize("sender", ["claude-code", "gemini-cli", "openai-message-events", "adk-2"])
@pytest.mark.parametrize("first", ["logs", "traces", "any"])
def test_events_join_their_spans_in_whichever_order_they_arrive(api, sender, first):
    paths = sent_by(sender)
    random.Random(sender).shuffle(paths)
    for path in sorted(paths, key=lambda path: first not in path.name):
        replay(api, path)
        settle()
    [whole] = map(read_session, sessions_in_requests(path.read_bytes() for path in paths))
    [found] = map(read_session, stored())
    assert (found.agent, found.id, found.messages) == (whole.agent, whole.id, whole.messages)
    assert (found.usage.tokens, content_notices()) == (whole.usage.tokens, [])


def test_an_event_is_redacted_before_it_is_stored(api):
    post(api, "logs", said(f"Use DB_PASSWORD=x9{MARKER}7Q now"))
    assert (Packet.objects.count(), tables_holding(MARKER)) == (1, set())


@pytest.mark.parametrize("removal", ["erasing", "retention"])
def test_an_event_goes_with_its_session_and_stays_gone(api, monkeypatch, removal):
    for _ in range(2):
        post(api, "traces", request(chat(1, session="s")))
        post(api, "logs", said(MARKER))
        settle()
        if removal == "retention":
            expire_all(monkeypatch)
        elif found := Session.objects.first():
            assert "spans_packet" in tables_holding(MARKER)
            erase_session(found, by=COMMAND_LINE)
        assert not Packet.objects.exists()
    assert tables_holding(MARKER) == set()


def test_erasing_one_session_of_a_trace_takes_its_events_and_leaves_the_others(api):
    post(api, "traces", request(chat(1, session="going"), chat(2, session="staying")))
    post(api, "logs", said(MARKER))
    post(api, "logs", said("Hi", within=2))
    settle()
    erase_session(Session.objects.get(external_id="going"), by=COMMAND_LINE)
    post(api, "traces", request(chat(3, [user("More")], session="staying")))
    settle()
    assert ([script(one) for one in stored()], tables_holding(MARKER)) == (
        [["user: Hi", "user: More"]],
        set(),
    )


def test_an_event_that_makes_no_session_expires(api, time_machine):
    details = {"gen_ai.input.messages": [user(MARKER)]}
    sent = event("gen_ai.client.inference.operation.details", 1, details, within=1)
    post(api, "logs", logs(sent, scope="gemini-cli"))
    assert tables_holding(MARKER)
    time_machine.move_to(timezone.now() + 2 * IDLE_TIME)
    drop_idle_bundles()
    assert not tables_holding(MARKER)


def test_records_that_are_not_about_a_model_are_dropped_with_no_warning(api):
    others = [event(name, 1, {"session.id": "s"}, MARKER, within=1) for name in ("", "claude_code.hook")]
    assert post(api, "logs", logs(*others)).json() == {}
    assert not Bundle.objects.exists()


def test_a_message_that_nothing_ties_to_a_conversation_is_refused_with_the_cause(api):
    answer = post(api, "logs", said("Hi", within=0)).json()["partialSuccess"]
    assert (answer["rejectedLogRecords"], "traceId" in answer["errorMessage"]) == ("1", True)


def test_an_agents_events_never_join_anothers_spans(api, agent_api):
    post(api, "traces", request(agent(9, "buyer"), chat(1, parent=9)))
    post(agent_api, "logs", said("Hi"))
    settle()
    assert {one["agent"]: script(one) for one in stored()} == {"buyer": [], "support-desk": ["user: Hi"]}


@pytest.mark.parametrize(
    ("body", "kind", "status"),
    [
        (b"\n\xff", PROTOBUF, 400),
        (b'{"resourceLogs": 3}', JSON, 400),
        (b"\n\0" * 2**23, PROTOBUF, 413),
        (b"{}", "text/plain", 415),
    ],
    ids=range(4),
)
def test_logs_are_refused_as_spans_are(api, body, kind, status):
    assert post(api, "logs", body, kind).status_code == status


@pytest.mark.parametrize(("kind", "answer"), [(JSON, b"{}"), (PROTOBUF, b"")])
def test_metrics_get_a_plain_success(api, kind, answer):
    response = post(api, "metrics", b"anything", kind)
    assert (response.status_code, response["Content-Type"], response.content) == (200, kind, answer)


@pytest.mark.parametrize("signal", ["traces", "logs", "metrics"])
def test_a_header_that_was_never_decoded_is_understood(api, signal):
    header = api.client.defaults["HTTP_AUTHORIZATION"].replace(" ", "%20")
    assert post(api, signal, b"{}", Authorization=header).status_code == 200
    refused = post(api, signal, b"{}", Authorization="Bearer%20om_wrong")
    assert (refused.status_code, refused["Content-Type"]) == (401, JSON)
