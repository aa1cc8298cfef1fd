"""Whatever is sent, the reader gives sessions or says what is wrong."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.readers.native import read_session
from agents.readers.otlp.conventions import steps_in
from agents.readers.otlp.saved import is_protobuf_request, saved_spans, sessions_in_requests
from agents.readers.problems import BadInputError
from agents.spans.bundles import pack, unpack
from tests.agents.readers.otlp.building import chat, event, logs, request, session, sessions, span, tool, user
from tests.agents.readers.otlp.captured import CLIENTS, requests_of, sent_by

WORDS = """role parts content type text id name arguments tool_calls function message messages data kwargs
user assistant tool system tool_call tool_call_response tool-result toolCallId toolUse toolResult reasoning
output response summary choices input input_str tool_call_id args 0 1"""
KEYS = """gen_ai.input.messages gen_ai.output.messages gen_ai.system_instructions gen_ai.tool.name events
gen_ai.tool.call.id gen_ai.tool.call.result gen_ai.usage.input_tokens gen_ai.agent.name session.id metadata
input.value output.value llm.prompts llm.input_messages.0.message.role llm.input_messages.0.message
llm.input_messages.0.message.contents llm.output_messages.0.message.tool_calls llm.cost.total message
llm.output_messages.0.message.contents.0.message_content.type gen_ai.prompt.0 gen_ai.prompt.0.content
traceloop.entity.input traceloop.entity.output ai.prompt ai.prompt.messages ai.response.toolCalls"""
KINDS = [
    *({"gen_ai.operation.name": name} for name in ("chat", "execute_tool", "invoke_agent")),
    *({"openinference.span.kind": name} for name in ("LLM", "TOOL", "AGENT")),
    *({"traceloop.span.kind": name} for name in ("tool", "agent")),
    *({"ai.operationId": name} for name in ("ai.toolCall", "ai.streamText", "ai.streamText.doStream")),
    {},
]

words = st.sampled_from(WORDS.split())
values = st.recursive(
    words
    | st.sampled_from([None, True, -1, 7, 10**30, 0.5, float("nan"), "", "\x00", "\ud83e", "[{", "x" * 600]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=4),
    max_leaves=10,
)
attributes = st.dictionaries(st.sampled_from(KEYS.split()), values, max_size=5)
numbers = st.integers(1, 5)
spans = st.builds(
    lambda number, parent, kind, sent, events: span(number, kind | sent, parent=parent, events=events),
    numbers,
    numbers,
    st.sampled_from(KINDS),
    attributes,
    st.lists(st.tuples(st.sampled_from(["gen_ai.choice", "gen_ai.tool.message"]), attributes), max_size=1),
)
BODIES = [body for client in CLIENTS for body, _ in requests_of(client)]
BODIES += [path.read_bytes() for sender in ("adk-1-events", "gemini-cli") for path in sent_by(sender)]

EVENTS = """gen_ai.user.message gen_ai.tool.message gen_ai.choice gen_ai.client.inference.operation.details
claude_code.user_prompt claude_code.api_request claude_code.assistant_response claude_code.tool_result
claude_code.tool claude_code.tool.execution gemini_cli.api_request gemini_cli.api_response
gemini_cli.tool_call gemini_cli.user_prompt"""
EVENT_KEYS = """session.id prompt prompt_id response request_id tool_name tool_use_id tool_input duration_ms
tool_parameters success input_tokens request_text response_text function_name function_args role agent_id
input_token_count gen_ai.input.messages gen_ai.output.messages gen_ai.tool.name gcp.vertex.agent.llm_request
gcp.vertex.agent.llm_response"""
operations = st.sampled_from([None, "chat", "llm_call", "tool_call", "execute_tool", "invoke_agent"])
told = st.tuples(
    st.sampled_from(EVENTS.split()),
    st.builds(
        lambda sent, operation: sent | {"session.id": "s", "gen_ai.operation.name": operation},
        st.dictionaries(st.sampled_from(EVENT_KEYS.split()), values, max_size=6),
        operations,
    ),
    values,
    st.integers(0, 3),
)


def read_or_refuse(body):
    is_protobuf_request(body)
    with suppress(BadInputError):
        list(map(read_session, sessions_in_requests([body])))


@settings(max_examples=100)
@given(st.lists(spans, max_size=5))
def test_any_attributes_give_valid_sessions_and_can_be_stored(sent):
    list(map(read_session, sessions(*sent)))
    steps, _ = steps_in(saved_spans(request(*sent)))
    assert pack(unpack(pack(steps))) == pack(steps)


@settings(max_examples=100)
@given(st.lists(told, max_size=5), st.sampled_from(["tests", "gemini-cli", "litellm", "gcp.vertex.agent"]))
def test_any_events_beside_their_spans_give_valid_sessions(sent, scope):
    events = [event(name, 1, given, body, within=number) for name, given, body, number in sent]
    made = [span(number, given, at=1, name=name) for name, given, _, number in sent if number]
    list(map(read_session, sessions_in_requests([logs(*events, scope=scope), request(*made, scope=scope)])))


@settings(max_examples=300)
@given(st.sampled_from(BODIES), st.integers(0, 10**6), st.integers(0, 8), st.binary(max_size=8))
def test_a_damaged_capture_is_read_or_refused(body, place, length, patch):
    place %= len(body)
    read_or_refuse(body[:place] + patch + body[place + length :])
    read_or_refuse(patch + body[:place])


@given(st.sampled_from([*span(1, {})]), values)
def test_a_field_of_any_type_is_read_or_refused(field, sent):
    read_or_refuse(request(chat(1, [user("Hi")]) | {field: sent}))


@pytest.mark.parametrize("depth", [90, 400, 950, 100_000])
def test_deep_nesting_is_read_or_refused(depth):
    nest = "[" * depth + "]" * depth
    read_or_refuse(f'{{"resourceSpans": {nest}}}'.encode())
    read_or_refuse(
        request(tool(1, "run", returned=nest, arguments=nest), span(2, {"gen_ai.input.messages": nest}))
    )


def test_a_long_chain_or_a_circle_of_parents_is_read():
    chain = [tool(number, f"t{number}", parent=number % 3000 + 1) for number in range(1, 3001)]
    assert len(session(*chain)["messages"]) == 6000


@pytest.mark.parametrize("sent", ["000102030405060708090A0B0C0D0E0F", "AAECAwQFBgcICQoLDA0ODw=="])
def test_an_id_is_the_same_in_hex_and_base64(sent):
    assert session(chat(1) | {"traceId": sent})["id"] == "000102030405060708090a0b0c0d0e0f"


def test_a_collectors_file_holds_one_request_a_line():
    assert len(list(sessions_in_requests([request(chat(1)) + b"\n" + request(chat(1, trace=2))]))) == 2


@pytest.mark.parametrize("body", [b"", b"\n\n", b"\nagent,date", json.dumps({"messages": []}).encode()])
def test_other_files_are_not_taken_for_otlp(body):
    assert not is_protobuf_request(body)
