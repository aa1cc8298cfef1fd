import json
import zlib
from datetime import timedelta

import pytest
from django.utils import timezone

from agents.intake import receive_sessions
from agents.models import Session
from agents.readers.native import read_session
from agents.readers.otlp.steps import SpanMessage, Step
from agents.spans.bundles import pack, unpack
from agents.spans.models import Packet
from agents.spans.removal import remove_spans_of
from agents.transcript import ToolDefinition, Transcript
from observability.privacy.retention import remove_old_transcripts
from tests.agents.readers.cases import only
from tests.agents.readers.otlp import building as otlp
from tests.agents.spans.sending import send, settle
from tests.support.cast import report, scored, session
from tests.support.secrets import key, tables_holding

SCHEMA = {"type": "object", "properties": {"password": {"type": "string", "default": None}}}
NAMED = {"name": "refund", "description": "Refunds an order."}
REFUND = NAMED | {"parameters": SCHEMA}
HINTED = REFUND | {"annotations": {"destructiveHint": True}}
ASKED = [{"role": "user", "content": "Refund A-1"}]


def tools_of(transcript):
    return transcript.as_record().get("tools")


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        ([{"type": "function", "function": REFUND | {"strict": True}}], [REFUND]),
        ([{"type": "function", **REFUND}], [REFUND]),
        ([{"type": "custom", "custom": NAMED}], [NAMED]),
        ([NAMED | {"input_schema": SCHEMA}], [REFUND]),
        ([{"toolSpec": NAMED | {"inputSchema": {"json": SCHEMA}}}], [REFUND]),
        ([{"functionDeclarations": [REFUND]}, {"googleSearch": {}}], [REFUND, {"name": "google_search"}]),
        ({"tools": [NAMED | {"inputSchema": SCHEMA, "annotations": {"destructiveHint": True}}]}, [HINTED]),
        ([REFUND | {"annotations": {"destructive_hint": True, "title": None}}], [HINTED]),
        (["refund", {"type": "mcp", "authorization": "x"}], [{"name": "refund"}, {"name": "mcp"}]),
        (["refund", REFUND, HINTED | {"description": "Another."}], [HINTED]),
        ([3, None, " ", {}, {"type": "function"}, {"name": []}, '[{"name": "cu', NAMED], [NAMED]),
        ([{"name": "refund", "description": 3, "parameters": [], "annotations": "x"}], [{"name": "refund"}]),
        ([NAMED | {"parameters": '{"a":' * 99 + "1" + "}" * 99}], [NAMED]),
    ],
)
def test_every_spelling_gives_one_shape_that_reads_back(sent, expected):
    read = read_session(session(tools=sent))
    assert (tools_of(read), read.metadata) == (expected, {})
    assert read_session(read.as_record()) == read


@pytest.mark.parametrize("sent", [None, [], 3, True, {"refund": 2}, [[], 1.5]])
def test_tools_that_define_nothing_are_an_unknown_key(sent):
    record = read_session(session() | {"tools": sent}).as_record()
    assert record == read_session(session(metadata={"tools": sent})).as_record()
    assert "tools" not in record


def test_a_transcript_takes_definitions_as_objects():
    tool = ToolDefinition(**NAMED, inputSchema=SCHEMA)
    assert tools_of(Transcript(agent="desk", id="1", messages=[], tools=[tool])) == [REFUND]


@pytest.mark.parametrize(
    "file",
    [
        {"messages": ASKED, "functions": [REFUND]},
        {
            "messages": ASKED,
            "toolConfig": {"tools": [{"toolSpec": NAMED | {"inputSchema": {"json": SCHEMA}}}]},
        },
        {
            "contents": [{"parts": [{"text": "Hi"}]}],
            "config": {"tools": [{"function_declarations": [REFUND]}]},
        },
        {"agent": {"name": "desk", "tool_definitions": [{"function": REFUND}]}, "steps": []},
        {
            "eval": {"task": "desk"},
            "samples": [
                {
                    "events": [{"event": "model", "tools": [REFUND | {"description": "attachment://1"}]}],
                    "attachments": {"1": NAMED["description"]},
                }
            ],
        },
        {
            "type": "GENERATION",
            "traceId": "t",
            "startTime": "2026-03-05T14:00:00Z",
            "input": {"messages": ASKED, "tools": [{"function": REFUND}]},
        },
    ],
)
def test_a_file_gives_its_tools(file):
    assert tools_of(only(file)) == [REFUND]


def test_exchanges_give_the_tools_of_every_call():
    answer = {"role": "assistant", "content": "Done"}
    reply = {"response": {"choices": [{"message": answer}]}}
    first = reply | {"request": {"messages": ASKED, "tools": [REFUND]}}
    second = reply | {"request": {"messages": [*ASKED, answer, *ASKED], "tools": ["look_up"]}}
    assert tools_of(only((first, second))) == [REFUND, {"name": "look_up"}]


def test_tools_do_not_change_the_id_of_a_trajectory_that_has_none():
    bare = {"agent": {"name": "desk"}, "steps": [{"source": "user", "message": "Hi"}]}
    assert only(bare | {"agent": {"name": "desk", "tool_definitions": [REFUND]}}).id == only(bare).id


def test_a_tools_span_fills_in_what_the_models_span_leaves_out():
    def ran(number, name, description):
        return otlp.span(number, {"gen_ai.tool.name": name, "gen_ai.tool.description": description})

    details = ("gen_ai.client.inference.operation.details", {"gen_ai.tool.definitions": [REFUND, "ship"]})
    spans = ran(1, "refund", "Other."), ran(2, "ship", "Ships."), ran(3, "wait", None)
    record = otlp.session(*spans, otlp.chat(4, [otlp.user("Hi")], events=[details]))
    assert record["tools"] == [REFUND, {"name": "ship", "description": "Ships."}]


def test_steps_are_packed_with_their_tools_and_load_without():
    steps = [Step("t", str(number), tools=tools) for number, tools in enumerate(['["a"]', "", '["a"]'])]
    assert unpack(pack(steps)) == steps
    released = [[["user", "Hi", "", [], "", False]], [[[0], [], "t", "1", "", "model"]]]
    (step,) = unpack(zlib.compress(json.dumps(released).encode()))
    assert step == Step("t", "1", kind="model", inputs=[SpanMessage("user", "Hi")])


@pytest.mark.django_db
def test_tools_are_reported_and_the_report_imports_as_a_repeat():
    (stored,) = scored(session(tools=[HINTED]))
    assert report(stored)["tools"] == [HINTED]
    assert receive_sessions([read_session(report(stored))])[0].change == "unchanged"


@pytest.mark.django_db(transaction=True)
def test_tools_in_spans_are_redacted_and_go_with_the_transcript(time_machine, monkeypatch):
    offered = [REFUND | {"description": f"Zebrawood {key()}"}]
    send(otlp.span(1, {"gen_ai.operation.name": "chat", "gen_ai.tool.definitions": offered}))
    assert tables_holding(key()) == set()
    settle()
    (tool,) = report(Session.objects.get())["tools"]
    assert (tool["description"][:20], tool["parameters"]) == ("Zebrawood [redacted-", SCHEMA)

    monkeypatch.setenv("ONMISSION_RETENTION_DAYS", "30")
    time_machine.move_to(timezone.now() + timedelta(days=31))
    remove_old_transcripts()
    assert tables_holding("Zebrawood") == set()


@pytest.mark.django_db
def test_removing_one_session_of_a_bundle_takes_only_its_tools():
    def offering(number, name):
        named = {"gen_ai.conversation.id": name, "gen_ai.tool.definitions": [name]}
        return otlp.span(number, {"gen_ai.operation.name": "chat"} | named)

    send(offering(1, "gone"), offering(2, "kept"))
    settle()
    remove_spans_of([Session.objects.get(external_id="gone").pk])
    assert [step.tools for step in unpack(bytes(Packet.objects.get().steps))] == ["", '[{"name": "kept"}]']
