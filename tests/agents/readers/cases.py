"""One small conversation in every format: a user asks for a refund, and the tool fails."""

import io
import json
import os
import zipfile
from pathlib import Path

import pytest

from agents.readers.importer import read_streams
from agents.readers.native import read_session
from agents.readers.problems import Problem

SAMPLES = Path(__file__).parents[3] / "../shared/samples"
# In CI they run all the same, and fail.
needs_samples = pytest.mark.skipif(
    not SAMPLES.is_dir() and not os.environ.get("CI"), reason="../shared/samples is not beside this checkout"
)

ASK, THOUGHT, FAILURE, ANSWER = "Refund A-1", "It is late.", "No such order", "I could not."
ORDER = {"order": "A-1"}


def as_bytes(file):
    """A tuple is one record a line."""
    if isinstance(file, tuple):
        return "".join(json.dumps(line) + "\n" for line in file).encode()
    return file if isinstance(file, bytes) else (file if isinstance(file, str) else json.dumps(file)).encode()


def read(*files):
    streams = [(io.BytesIO(as_bytes(file)), f"file{number}") for number, file in enumerate(files)]
    found = list(read_streams(streams, read_session))
    problems = [str(item) for item in found if isinstance(item, Problem)]
    return [item for item in found if not isinstance(item, Problem)], problems


def sessions(*files):
    found, problems = read(*files)
    assert problems == []
    return found


def only(*files):
    (session,) = sessions(*files)
    return session


def said(session):
    return [(message.role, message.content) for message in session.messages]


def claude(kind, content, second, session="s1", reply=None, usage=None, **fields):
    message = {"role": kind, "content": content}
    if reply:
        message |= {"id": reply, "model": "claude-sonnet-4-5", "usage": usage}
    line = {"type": kind, "sessionId": session, "uuid": f"u{second}", "cwd": "C:\\code\\shop"}
    return line | {"timestamp": f"2026-03-05T14:00:{second:02}Z", "message": message} | fields


def codex(kind, **payload):
    return {"timestamp": "2026-03-05T14:00:00Z", "type": kind, "payload": payload}


def observation(kind, second, trace="t1", **fields):
    when = f"2026-03-05T14:00:{second:02}Z"
    return {"id": f"o{second}", "traceId": trace, "type": kind, "startTime": when, "endTime": when} | fields


def text(words, kind="text"):
    return {"type": kind, "text": words}


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, value in members.items():
            archive.writestr(zipfile.ZipInfo(name), json.dumps(value), zipfile.ZIP_DEFLATED)
    return data.getvalue()


CALL = {"id": "c1", "type": "function", "function": {"name": "refund", "arguments": json.dumps(ORDER)}}
CHAT = [
    {"role": "user", "content": ASK},
    {"role": "assistant", "reasoning_content": THOUGHT, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": FAILURE},
    {"role": "assistant", "content": ANSWER},
]
ITEMS = [
    {"type": "message", "role": "user", "content": [text(ASK, "input_text")]},
    {"type": "reasoning", "summary": [text(THOUGHT, "summary_text")]},
    {"type": "function_call", "id": "fc", "call_id": "c1", "name": "refund", "arguments": json.dumps(ORDER)},
    {"type": "function_call_output", "call_id": "c1", "output": FAILURE},
    {"type": "message", "role": "assistant", "content": [text(ANSWER, "output_text")]},
]
THINKING = {"type": "thinking", "thinking": THOUGHT}
USE = {"type": "tool_use", "id": "c1", "name": "refund", "input": ORDER}
RESULT = {"type": "tool_result", "tool_use_id": "c1", "content": [text(FAILURE)], "is_error": True}
BLOCKS = [
    {"role": "user", "content": ASK},
    {"role": "assistant", "content": [THINKING, USE]},
    {"role": "user", "content": [RESULT]},
    {"role": "assistant", "content": [text(ANSWER)]},
]
ANTHROPIC_USAGE = {"input_tokens": 50, "cache_read_input_tokens": 450, "output_tokens": 35}
OPENAI_USAGE = {
    "prompt_tokens": 500,
    "completion_tokens": 35,
    "prompt_tokens_details": {"cached_tokens": 450},
}
TOTALS = {"input_tokens": 500, "cached_input_tokens": 450, "output_tokens": 35}
INSPECT_RUN = {"task": "refunds", "model": "openai/gpt-4o", "eval_id": "e1"}
INSPECT_SAMPLE = {
    "id": 1,
    "epoch": 2,
    "messages": [
        {"role": "user", "content": "attachment://a1"},
        {
            "role": "assistant",
            "content": [{"type": "reasoning", "reasoning": THOUGHT}],
            "tool_calls": [{"id": "c1", "function": "refund", "arguments": ORDER}],
        },
        {"role": "tool", "tool_call_id": "c1", "content": "", "error": {"message": FAILURE}},
        {"role": "assistant", "content": ANSWER},
    ],
    "attachments": {"a1": ASK},
    "model_usage": {
        "openai/gpt-4o": {"input_tokens": 50, "input_tokens_cache_read": 450, "output_tokens": 35}
    },
}
OBSERVATIONS = [
    observation("GENERATION", 1, input=json.dumps(CHAT[:1]), output=json.dumps(CHAT[1])),
    observation("TOOL", 2, name="refund", input=ORDER, level="ERROR", statusMessage=FAILURE),
    observation(
        "GENERATION",
        3,
        input=CHAT[:3],
        output=ANSWER,
        model="gpt-4o",
        usageDetails={"input": 50, "input_cached_tokens": 450, "output": 35, "total": 535},
    ),
]

WITH_USAGE = {
    "claude-code": (
        {"type": "summary", "summary": "Refunds", "leafUuid": "x"},
        claude("user", ASK, 0),
        claude("assistant", [THINKING], 1, reply="m1", usage=ANTHROPIC_USAGE | {"output_tokens": 1}),
        claude("assistant", [USE], 2, reply="m1", usage=ANTHROPIC_USAGE),
        {"type": "a-kind-yet-to-be-invented"},
        claude("user", [RESULT], 3),
        claude("assistant", [text(ANSWER)], 4, reply="m2"),
    ),
    "codex": (
        codex("session_meta", id="r1", cwd="/code/shop"),
        codex("turn_context", model="gpt-5"),
        *(codex("response_item", **item) for item in ITEMS),
        codex("event_msg", type="agent_message", message=ANSWER),
        *[codex("event_msg", type="token_count", info={"total_token_usage": TOTALS})] * 2,
    ),
    "atif": {
        "schema_version": "ATIF-v1.6",
        "session_id": "a1",
        "agent": {"name": "desk", "model_name": "openai/gpt-4o"},
        "steps": [
            {"source": "user", "message": ASK},
            {
                "source": "agent",
                "message": "",
                "reasoning_content": THOUGHT,
                "tool_calls": [{"tool_call_id": "c1", "function_name": "refund", "arguments": ORDER}],
                "observation": {"results": [{"content": FAILURE}]},
                "metrics": {"prompt_tokens": 500, "cached_tokens": 450, "completion_tokens": 35},
            },
            {"source": "agent", "message": ANSWER},
        ],
    },
    "inspect": {"eval": INSPECT_RUN, "samples": [INSPECT_SAMPLE]},
    "inspect-eval": zipped({"header.json": {"eval": INSPECT_RUN}, "samples/1_epoch_2.json": INSPECT_SAMPLE}),
    "langfuse-download": {"trace": {"id": "t1", "name": "desk"}, "observations": OBSERVATIONS[::-1]},
    "langfuse-api": {"data": OBSERVATIONS, "meta": {}},
    "langfuse-rows": tuple(OBSERVATIONS),
    "langsmith": {
        "id": "r1",
        "run_type": "llm",
        "start_time": "2026-03-05T14:00:00",
        "inputs": {"messages": [CHAT[:3]], "model": "gpt-4o"},
        "outputs": {"generations": [[{"text": ANSWER}]]},
        "extra": {"metadata": {"thread_id": "t1"}},
        "prompt_tokens": 500,
        "prompt_token_details": {"cache_read": 450},
        "completion_tokens": 35,
    },
    "openai-chat": {
        "request": {"messages": CHAT[:3]},
        "response": {"model": "gpt-4o", "choices": [{"message": CHAT[3]}], "usage": OPENAI_USAGE},
    },
    "openai-responses": {
        "request": {"input": ITEMS[:4], "model": "gpt-5"},
        "response": {"output": ITEMS[4:], "usage": TOTALS},
    },
    "anthropic": {
        "request": {"messages": BLOCKS[:3], "model": "claude-sonnet-4-5"},
        "response": BLOCKS[3] | {"type": "message", "usage": ANTHROPIC_USAGE},
    },
}
EVERY_FORMAT = WITH_USAGE | {
    "chat-list": CHAT,
    "chat-lines": tuple(CHAT),
    "chat-request": {"model": "gpt-4o", "messages": CHAT},
    "items": ITEMS,
    "blocks": BLOCKS,
    "own-with-blocks": {"agent": "desk", "messages": BLOCKS},
    "scenario": {
        "scenario_name": "late-parcel",
        "agent_purpose": "Refunds orders.",
        "messages": [
            {"type": "Human", "content": ASK},
            {"type": "thought", "content": THOUGHT, "action": "refund", "action_input": ORDER},
            {"type": "observation", "content": FAILURE},
            {"type": "ai", "content": ANSWER},
        ],
    },
}
