import json

import pytest

from agents.calls import calls_in
from tests.agents.readers.cases import (
    ANSWER,
    ASK,
    CALL,
    CHAT,
    FAILURE,
    ORDER,
    SAMPLES,
    needs_samples,
    observation,
    only,
    said,
)

WHOLE = [("user", ASK), ("assistant", None), ("tool", FAILURE), ("assistant", ANSWER)]

# Counted in the files: each message's role, the calls, and the tokens that the provider reported.
REAL = {
    "agno-2025-06-11": ("suata", ["duckduckgo_search"], 163 + 663, 20 + 225),
    "google-adk-2025-08-28": ("suata", ["say_hello"], 28 + 39, 3 + 6),
    "koog-2025-08-26": ("suaatta", ["HelloTool", "ByeTool"], 47 + 168, 106 + 19),
    "langgraph-js-2025-10-30": ("uata", ["get_weather"], 142 + 179, 24 + 35 + 64),
    "vercel-aisdk-2025-11-17": ("uat", ["getWeather"], 62, 85),
    "vertex-ai-2025-08-01": ("ua", [], 5, 2023 - 5),
}


@needs_samples
@pytest.mark.parametrize("name", REAL)
def test_a_real_trace_gives_its_messages_calls_and_tokens(name):
    session = only((SAMPLES / f"../cases/real/langfuse/{name}.json").read_bytes())
    calls, usage = calls_in(session.messages), session.usage
    roles = "".join(message.role[0] for message in session.messages)
    assert (roles, [call.name for call in calls], usage.input_tokens, usage.output_tokens) == REAL[name]
    assert all(len(call.answer) > len("{}") for call in calls)
    assert not any(text.startswith(("{", "[")) for role, text in said(session) if text and role != "tool")


def two_calls(reply, history, *between):
    first = observation("GENERATION", 1, input=CHAT[:1], output=reply)
    return (first, *between, observation("GENERATION", 5, input=[CHAT[0], *history], output=ANSWER))


AS_TEXT = {"content": json.dumps([CALL])}
GEMINI_CALL = {"role": "model", "parts": [{"function_call": {"name": "refund", "args": ORDER}}]}
SHAPES = {
    "the tool's name as a role": (CHAT[1], [CHAT[1], {"role": "refund", "content": FAILURE}]),
    "calls as text": (
        [AS_TEXT | {"role": "assistant"}],
        [AS_TEXT | {"role": "tool"}, {"role": "tool", "content": FAILURE}],
    ),
    "bare calls": ([{"toolCallId": "c1", "toolName": "refund", "input": json.dumps(ORDER)}], CHAT[1:3]),
    "an envelope and no ids": ({"content": GEMINI_CALL}, [GEMINI_CALL, {"role": "tool", "content": FAILURE}]),
    "printed models": (
        CHAT[1],
        [
            f"role='assistant' content=None tool_calls={[CALL]!r} metrics=Metrics(a=0, b=None)",
            f"Message(role='tool', content={FAILURE!r}, tool_call_id='c1')",
        ],
    ),
}


@pytest.mark.parametrize(("reply", "history"), SHAPES.values(), ids=SHAPES)
@pytest.mark.parametrize("output", [None, {}, FAILURE])
def test_a_call_and_its_result_are_read_once_however_they_were_written(reply, history, output):
    tool = observation("SPAN", 2, name="tool.refund", input=ORDER, output=output)
    session = only(two_calls(reply, history, tool))
    assert said(session) == WHOLE
    assert [(call.arguments, call.answer) for call in calls_in(session.messages)] == [(ORDER, FAILURE)]


def test_of_two_records_of_one_call_the_one_with_messages_is_read_and_the_inner_is_counted():
    outer = observation("GENERATION", 1, input=CHAT[:1], output=CHAT[1], usage={"input": 90, "output": 9})
    inner = observation("GENERATION", 2, input=f"user: {ASK}", usage={"input": 10, "output": 1})
    session = only((outer, inner | {"parentObservationId": "o1"}))
    assert (said(session), session.usage.tokens) == (WHOLE[:2], 11)


def test_a_reply_that_only_the_trace_has_is_kept():
    trace = {"id": "t1", "input": ASK, "output": ANSWER, "timestamp": "2026-03-05T14:00:00Z"}
    session = only({"trace": trace, "observations": [observation("GENERATION", 1, input=CHAT[:1])]})
    assert said(session) == [("user", ASK), ("assistant", ANSWER)]


def test_a_reply_in_json_stays_as_it_is():
    reply = json.dumps([{"name": "Ann", "input": "her form"}])
    assert said(only(observation("GENERATION", 1, input=ASK, output=reply)))[1] == ("assistant", reply)


def test_thinking_that_only_the_total_holds_is_output_and_is_paid_for():
    figures = {"usageDetails": {"input": 100, "output": 50, "total": 1050}, "model": "gemini-2.5-flash"}
    costs = {"costDetails": {"input": 0.00003, "output": 0.000125, "total": 0.000155}}
    usage = only(observation("GENERATION", 1, input=ASK, output=ANSWER, **figures, **costs)).usage
    assert (usage.input_tokens, usage.output_tokens, usage.cost_usd) == (100, 950, pytest.approx(0.002405))
