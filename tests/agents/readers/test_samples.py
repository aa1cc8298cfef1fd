"""Real logs and captures, which are kept outside the project."""

import json

import pytest

from tests.agents.readers.cases import SAMPLES, needs_samples, only, read, sessions

pytestmark = needs_samples

# Messages, calls, failed calls, input tokens, output tokens.
TOTALS = {
    "claude-code/three-turns.jsonl": (16, 6, 0, 251_832, 806),
    "claude-code/failed-tool.jsonl": (6, 2, 1, 94_274, 244),
    "codex/queued-message.jsonl": (47, 20, 0, 664_822, 1396),
    "codex/failed-tool.jsonl": (9, 2, 1, 91_191, 75),
    "atif/openhands-v1.5.json": (7, 2, 0, 220, 80),
    "atif/terminus2-v1.6.json": (9, 3, 0, 2417, 200),
    "atif/terminus2-continuation-v1.6.json": (12, 0, 0, 4250, 530),
    "inspect/bookshop.json": (9, 2, 1, 720, 80),
    "inspect/bookshop.eval": (9, 2, 1, 720, 80),
    "inspect/bookshop-deflate.eval": (9, 2, 1, 720, 80),
    "langfuse/langgraph-python-2025-08-22.json": (5, 1, 0, 168, 66),
    "langfuse/microsoft-agent-2025-12-17.json": (5, 1, 0, 293, 106),
    "langfuse/openai-agents-2025-09-30.json": (5, 1, 0, 140, 44),
    "openai-chat/bookshop-messages.json": (9, 2, 0, None, None),
    "openai-chat/tool-call.json": (5, 1, 0, 75, 15),
    "openai-responses/bookshop-items.json": (8, 2, 0, None, None),
    "openai-responses/reasoning-tool.json": (5, 1, 0, 2087, 124),
    "openai-responses/tool-call.json": (4, 1, 0, 67, 11),
    "anthropic-messages/parallel-tools.json": (8, 4, 0, 771, 77),
    "anthropic-messages/thinking-tool.json": (4, 1, 0, 566, 126),
}


def sample(name):
    return (SAMPLES / "files" / name).read_bytes()


def requests(name):
    return [path.read_bytes() for path in sorted((SAMPLES / "otlp" / name).glob("[0-9]*"))]


@pytest.mark.parametrize("name", TOTALS)
def test_a_sample_gives_its_messages_and_totals(name):
    found = sessions(sample(name))
    assert len({one.id for one in found}) == (2 if name.startswith("inspect") else 1)
    for one in found:
        calls = sum(len(message.tool_calls) for message in one.messages)
        failed = sum(bool(message.is_error) for message in one.messages)
        assert (len(one.messages), calls, failed, one.usage.input_tokens, one.usage.output_tokens) == TOTALS[
            name
        ]


@pytest.mark.parametrize("name", [*TOTALS, "claude-code/record-types.jsonl", "codex/record-types.jsonl"])
def test_a_sample_exports_and_imports_as_itself(name):
    records = [one.as_record() for one in sessions(sample(name))]
    assert [one.as_record() for one in sessions(tuple(records))] == records != []


@pytest.mark.parametrize(
    ("name", "first", "required"),
    [
        ("atif/openhands-v1.5.json", "execute_bash", "command"),
        ("inspect/bookshop.eval", "lookup_order", "order_id"),
        ("langfuse/langgraph-python-2025-08-22.json", "Web-Search", "query"),
        ("langfuse/microsoft-agent-2025-12-17.json", "get_weather", "location"),
        ("langfuse/openai-agents-2025-09-30.json", "get_weather", "city"),
        ("openai-chat/tool-call.json", "get_temperature", "city"),
        ("openai-responses/tool-call.json", "get_capital", "country"),
        ("anthropic-messages/parallel-tools.json", "retrieve_entity_info", "name"),
    ],
)
def test_a_sample_gives_its_tools(name, first, required):
    tool = sessions(sample(name))[0].tools[0]
    assert (tool.name, tool.parameters["required"][0]) == (first, required)


@pytest.mark.parametrize("name", ["pydantic-ai", "langgraph", "vercel-ai-6"])
def test_saved_otlp_is_assembled_across_files(name):
    session = only(*requests(name)[::-1])
    assert (session.id, session.usage.tokens, len(session.messages)) == ("sess-0001", 800, 9)


def test_the_collectors_files_are_read_as_json_lines_and_as_framed_protobuf():
    lines = (*map(json.loads, requests("vercel-ai-6")), {"resourceMetrics": []})
    assert only(lines) == only(*requests("vercel-ai-6"))
    framed = b"".join(len(body).to_bytes(4) + body for body in requests("pydantic-ai"))
    assert only(framed) == only(*requests("pydantic-ai"))


@pytest.mark.parametrize("damage", [lambda body: body[:-9], lambda _: {"resourceSpans": [{"scopeSpans": 4}]}])
def test_a_bad_otlp_request_costs_only_itself(damage):
    good = requests("pydantic-ai")
    found, (problem,) = read(damage(good[0]), *good)
    assert (found, problem[:5]) == (sessions(*good), "file0")
