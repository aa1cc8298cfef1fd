"""Clients that are not among the captures, in the shapes that their conventions give."""

import json

import pytest

from agents.readers.native import read_session
from agents.readers.otlp.steps import CUT
from tests.agents.readers.dialects import CONVERSATIONS
from tests.agents.readers.otlp.building import calls, chat, reply, script, session, span, user

LLM = {"openinference.span.kind": "LLM"}
CHAT = {"gen_ai.operation.name": "chat"}
OPENAI_CALL = {"id": "a", "type": "function", "function": {"name": "run", "arguments": "{}"}}


def under(prefix, attributes):
    return {f"{prefix}.{key}": value for key, value in attributes.items()}


REASONING = {
    "openinference": LLM
    | under("llm.input_messages.0.message", {"role": "user", "content": "Go"})
    | under("llm.output_messages.0.message", {"role": "assistant", "content": "Done"})
    | under("llm.output_messages.0.message.contents.0.message_content", {"type": "reasoning", "text": "Hm"})
    | under("llm.output_messages.0.message.contents.1.message_content", {"type": "text", "text": "Done"}),
    "genai": CHAT
    | {
        "gen_ai.input.messages": [user("Go")],
        "gen_ai.output.messages": [
            {"role": "assistant", "parts": [{"type": "reasoning", "content": "Hm"}]},
            reply("Done"),
        ],
    },
    "openllmetry": under("gen_ai.prompt.0", {"role": "user", "content": [{"type": "text", "text": "Go"}]})
    | under("gen_ai.completion.0", {"role": "thinking", "content": "Hm"})
    | under("gen_ai.completion.1", {"role": "assistant", "content": "Done"}),
    "vercel-streaming": {
        "ai.operationId": "ai.streamText.doStream",
        "ai.prompt.messages": [{"role": "user", "content": [{"type": "text", "text": "Go"}]}],
        "ai.response.reasoning": "Hm",
        "ai.response.text": "Done",
    },
}

EVENTS = {
    "attributes": [
        ("gen_ai.user.message", {"content": "Go"}),
        ("gen_ai.assistant.message", {"tool_calls": [OPENAI_CALL]}),
        ("gen_ai.tool.message", {"id": "a", "content": "Ran"}),
        ("gen_ai.choice", {"index": 0, "message": {"role": "assistant", "content": "Done"}}),
    ],
    "azure": [
        ("gen_ai.user.message", {"gen_ai.event.content": {"content": "Go"}}),
        ("gen_ai.assistant.message", {"gen_ai.event.content": {"tool_calls": [OPENAI_CALL]}}),
        ("gen_ai.tool.message", {"gen_ai.event.content": {"id": "a", "content": "Ran"}}),
        ("gen_ai.choice", {"gen_ai.event.content": {"message": {"content": "Done"}}}),
    ],
    "strands": [
        ("gen_ai.user.message", {"content": [{"text": "Go"}]}),
        (
            "gen_ai.assistant.message",
            {"content": [{"toolUse": {"toolUseId": "a", "name": "run", "input": {}}}]},
        ),
        (
            "gen_ai.tool.message",
            {"content": [{"toolResult": {"toolUseId": "a", "content": [{"text": "Ran"}]}}]},
        ),
        ("gen_ai.choice", {"message": [{"text": "Done"}]}),
    ],
    "content": [
        (
            "gen_ai.content.prompt",
            {
                "gen_ai.prompt": [
                    {"role": "user", "content": "Go"},
                    {"role": "assistant", "tool_calls": [OPENAI_CALL]},
                    {"role": "tool", "tool_call_id": "a", "content": "Ran"},
                ]
            },
        ),
        ("gen_ai.client.inference.operation.details", {"gen_ai.output.messages": [reply("Done")]}),
    ],
}


@pytest.mark.parametrize("name", REASONING)
def test_reasoning_is_kept_apart_from_the_reply(name):
    found = session(span(1, REASONING[name]))
    assert script(found) == ["user: Go", "assistant: Done"]
    assert found["messages"][1]["reasoning"] == "Hm"


@pytest.mark.parametrize("name", EVENTS)
def test_messages_are_read_from_span_events(name):
    found = session(span(1, CHAT, events=EVENTS[name]))
    assert script(found) == ["user: Go", "assistant: run()", "tool: Ran", "assistant: Done"]


def test_vercel_7_names_its_agent_and_session_on_the_root_alone():
    root = {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": "desk",
        "ai.settings.context.chatId": "s",
        "gen_ai.usage.input_tokens": 30,
        "gen_ai.input.messages": [user("Go")],
    }
    step = span(2, {"gen_ai.operation.name": "agent_step", "gen_ai.usage.input_tokens": 30}, parent=1)
    found = session(span(1, root), step, chat(3, [user("Go")], reply("Done"), parent=2, tokens=30))
    assert (found["agent"], found["id"], found["usage"]) == ("desk", "s", {"input_tokens": 30})
    assert script(found) == ["user: Go", "assistant: Done"]


def test_an_agents_own_span_stands_in_where_there_is_no_model_span():
    root = {"openinference.span.kind": "AGENT", "input.value": "Go", "output.value": "Done"}
    ran = {"openinference.span.kind": "TOOL", "tool.name": "run", "output.value": "Ran"}
    found = session(span(1, root, until=5, name="Refund an order"), span(2, ran, parent=1))
    assert found["agent"] == "shop"
    assert script(found) == ["user: Go", "assistant: run()", "tool: Ran", "assistant: Done"]


@pytest.mark.parametrize("reported", [500, 50])
def test_input_tokens_hold_the_cached_ones_once(reported):
    usage = under("gen_ai.usage", {"input_tokens": reported, "cache_read.input_tokens": 450})
    assert session(span(1, CHAT | usage))["usage"] == {"input_tokens": 500, "cached_input_tokens": 450}


def test_tokens_written_to_the_cache_cost_what_they_do_in_a_file():
    model, counts = "claude-sonnet-4-5", {"input_tokens": 50, "output_tokens": 9}
    usage = under("gen_ai.usage", counts | {"cache_creation.input_tokens": 4000})
    traced = session(span(1, CHAT | usage | {"gen_ai.request.model": model}))
    filed = traced | {"usage": counts | {"cache_creation_input_tokens": 4000}}
    assert read_session(traced).usage == read_session(filed).usage
    assert read_session(traced).usage.cost_usd


def test_escaped_text_and_long_numbers_survive():
    found = session(chat(1, [user("在庫を確認")], calls(("a", "run", {"order": 30000000000000000007}))))
    assert found["messages"][0]["content"] == "在庫を確認"
    assert "30000000000000000007" in found["messages"][1]["tool_calls"][0]["arguments"]


def test_messages_cut_short_by_the_exporter_are_read_as_far_as_they_go():
    cut = json.dumps([user("Go"), reply("Done"), user("And then some more")])[:-12]
    assert script(session(span(1, CHAT | {"gen_ai.input.messages": cut}))) == [
        "user: Go",
        "assistant: Done",
        "user: And then so",
        f"system: {CUT.content}",
    ]


def test_hidden_content_is_not_taken_for_a_message():
    hidden = {"input.value": "__REDACTED__", "output.value": "__REDACTED__", "llm.token_count.prompt": 5}
    assert session(span(1, LLM | hidden))["messages"] == []


@pytest.mark.parametrize("unit", [10**9, 10**6, 10**3], ids=["seconds", "milliseconds", "microseconds"])
def test_times_in_a_coarser_unit_than_nanoseconds_are_not_put_in_1970(unit):
    sent = chat(1, [user("Go")], reply("Done"), until=61)
    sent |= {key: str(int(sent[key]) // unit) for key in ("startTimeUnixNano", "endTimeUnixNano")}
    found = session(sent)
    assert (found["started_at"][:19], found["ended_at"][:19]) == (
        "2026-03-02T09:00:01",
        "2026-03-02T09:01:01",
    )


@pytest.mark.parametrize("dialect", ["bedrock", "anthropic"])
def test_a_failure_that_only_the_raw_request_shows_is_kept(dialect):
    flattened = under(
        "llm.input_messages.0.message.tool_calls.0.tool_call", {"id": "c1", "function.name": "run"}
    )
    flattened |= {"llm.input_messages.0.message.role": "assistant"}
    flattened |= under(
        "llm.input_messages.1.message", {"role": "tool", "tool_call_id": "c1", "content": "Hm"}
    )
    found = session(span(1, LLM | flattened | {"input.value": {"messages": CONVERSATIONS[dialect][:3]}}))
    assert script(found) == ["assistant: run()", "tool!: Hm"]
