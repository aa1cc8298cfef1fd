import json

import pytest

from tests.agents.readers.cases import ASK, ITEMS, ORDER, THOUGHT, observation, only, text

HALVES = json.dumps(ORDER)[:5], json.dumps(ORDER)[5:]


def chunk(**delta):
    return {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": delta}], "usage": None}


def block(index, start, *deltas):
    events = [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
    return [{"type": "content_block_start", "index": index, "content_block": start}, *events]


def candidate(**part):
    return {"candidates": [{"content": {"role": "model", "parts": [part]}}]}


STREAMS = {
    "openai-chat": [
        chunk(role="assistant", reasoning_content=THOUGHT),
        chunk(content="One "),
        chunk(content="moment."),
        chunk(tool_calls=[{"index": 0, "id": "c1", "function": {"name": "refund", "arguments": HALVES[0]}}]),
        chunk(tool_calls=[{"index": 0, "function": {"name": None, "arguments": HALVES[1]}}]),
        {"choices": [], "usage": {"prompt_tokens": 50, "completion_tokens": 4}},
    ],
    "anthropic": [
        {"type": "message_start", "message": {"usage": {"input_tokens": 50, "output_tokens": 1}}},
        *block(0, {"type": "thinking", "thinking": ""}, {"thinking": THOUGHT}),
        *block(1, text(""), {"text": "One "}, {"text": "moment."}),
        *block(
            2, {"type": "tool_use", "name": "refund", "input": {}}, *({"partial_json": h} for h in HALVES)
        ),
        {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 4}},
    ],
    "openai-responses": [
        {"type": "response.output_text.delta", "delta": "One "},
        {
            "type": "response.completed",
            "response": {
                "output": [ITEMS[1], ITEMS[4] | {"content": [text("One moment.", "output_text")]}, ITEMS[2]],
                "usage": {"input_tokens": 50, "output_tokens": 4},
            },
        },
    ],
    "gemini": [
        candidate(text=THOUGHT, thought=True),
        candidate(text="One "),
        candidate(text="moment."),
        candidate(functionCall={"name": "refund", "args": ORDER})
        | {"usageMetadata": {"promptTokenCount": 50, "candidatesTokenCount": 3, "totalTokenCount": 54}},
    ],
}


def as_events(chunks):
    return "".join(f"event: any\r\ndata: {json.dumps(one)}\r\n\r\n" for one in chunks) + "data: [DONE]\n\n"


def exchange(response):
    return {"request": {"messages": [{"role": "user", "content": ASK}]}, "response": response}


@pytest.mark.parametrize("chunks", STREAMS.values(), ids=STREAMS)
@pytest.mark.parametrize("saved", [list, as_events, lambda chunks: {"body": as_events(chunks)}])
def test_a_streamed_reply_is_put_together(chunks, saved):
    session = only(exchange(saved(chunks)))
    _, reply = session.messages
    assert (reply.content, reply.reasoning) == ("One moment.", THOUGHT)
    assert [(call.name, json.loads(call.arguments)) for call in reply.tool_calls] == [("refund", ORDER)]
    assert (session.usage.input_tokens, session.usage.output_tokens) == (50, 4)


def test_streamed_calls_with_one_index_stay_apart():
    calls = [{"index": 0, "id": name, "function": {"name": name, "arguments": "{}"}} for name in "ab"]
    reply = only(exchange([chunk(tool_calls=[call]) for call in calls])).messages[1]
    assert [call.name for call in reply.tool_calls] == ["a", "b"]


def test_a_stream_that_a_tracing_tool_kept_is_put_together_too():
    call = observation("GENERATION", 1, input=ASK, output=STREAMS["openai-chat"])
    assert only(call).messages[1].content == "One moment."
