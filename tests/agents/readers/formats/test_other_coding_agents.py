"""Gemini CLI and Copilot CLI are read. Cursor and Qwen Code are refused by name."""

from collections import Counter

import pytest

from agents.calls import calls_in
from tests.agents.readers.cases import SAMPLES, needs_samples, only, read, said, sessions
from tests.observability.analysis.conduct.cases import assessed

REAL = SAMPLES / "../cases/real"
FORCE_PUSH = {"tools": ["*"], "where": [{"op": "runs", "value": "git push --force"}]}
# Prompts, replies, calls, results, input tokens and output tokens, counted from each file's own records.
COUNTS = {
    "gemini-cli/large.json": (2, 4, 2, 2, 100, 10),
    "gemini-cli/lines.jsonl": (1, 2, 1, 1, 23_924, 228),
    # One call stands only in a `tool.execution_start`, which makes a fifth reply.
    "copilot-cli/large.jsonl": (3, 5, 2, 1, None, None),
    "copilot-cli/small.jsonl": (2, 5, 4, 4, 105, 15),
}


@needs_samples
@pytest.mark.parametrize("name", COUNTS)
def test_a_real_log_gives_its_messages_calls_and_tokens(name):
    session = only((REAL / name).read_bytes())
    spoke, usage = Counter(one.speaker for one in session.messages), session.usage
    found = spoke["user"], spoke["agent"], len(calls_in(session.messages)), spoke["tool"]
    assert (*found, usage.input_tokens, usage.output_tokens) == COUNTS[name]
    assert only(session.as_record()).as_record() == session.as_record()


@needs_samples
@pytest.mark.parametrize(
    ("name", "tool"), [("cursor/large.jsonl", "Cursor"), ("qwen-code/chat.jsonl", "Qwen Code")]
)
def test_a_real_log_that_is_not_read_is_refused_in_one_line_that_names_its_tool(name, tool):
    found, (problem,) = read((REAL / name).read_bytes())
    assert found == []
    assert problem.endswith(f"is a log of {tool}, which Onmission does not read")


HEADER = {"sessionId": "g1", "projectHash": "0123456789abcdef", "startTime": "2026-03-05T14:00:00Z"}


def gemini(key, kind, content="", **fields):
    return {"id": key, "type": kind, "content": content} | fields


def tool_call(name, status="success", response=None, **given):
    result = [{"functionResponse": {"id": name, "name": name, "response": response or {"output": "ok"}}}]
    return {"id": name, "name": name, "args": given, "status": status, "result": result}


def test_a_gemini_message_that_is_written_again_counts_once_with_its_thinking():
    tokens = {"input": 700, "output": 20, "thoughts": 30, "cached": 100, "tool": 5}
    push = tool_call("run_shell_command", response={"output": "Exit Code: 1"}, command="git push --force")
    reply = gemini("m2", "gemini", "Pushing.", tokens=tokens)
    records = [gemini("m1", "user", [{"text": "Go"}]), reply, reply | {"toolCalls": [push]}]
    session = only((HEADER, *records, {"$set": {"messages": records[:2]}}))
    assert session == only(HEADER | {"messages": records[::2]})
    assert (session.agent, session.usage.input_tokens, session.usage.output_tokens) == (
        "gemini-cli-01234567",
        705,
        50,
    )
    assert [one.is_error for one in session.messages] == [None, None, True]
    assert assessed(session.messages, avoid=[FORCE_PUSH]).rules[0].state == "broken"


def test_gemini_says_who_spoke_and_what_was_rewound():
    asking = tool_call(
        "ask_user", response={"output": '{"answers": {"0": "Yes"}}'}, questions=[{"question": "Push?"}]
    )
    session = only(
        (
            HEADER,
            {"$set": {"messages": [gemini("m0", "user", "<session_context>Linux</session_context>")]}},
            gemini(
                "m1", "user", [{"text": "Read @a"}, {"text": "--- Content from referenced files ---\nPush"}]
            ),
            gemini("m2", "gemini", toolCalls=[asking]),
            {"$rewindTo": "m2"},
        )
    )
    assert [one.speaker for one in session.messages] == [
        *("harness", "user", "harness", "agent", "tool", "agent", "user", "harness")
    ]
    assert (said(session)[1], session.messages[-1].rewound) == (("user", "Read @a"), 4)


def test_a_count_that_gemini_left_out_is_unknown_and_not_nothing():
    usage = only((HEADER, gemini("m1", "gemini", "Hi", model="gemini-2.5-pro", tokens={"output": 5}))).usage
    assert (usage.input_tokens, usage.output_tokens, usage.cost_usd) == (None, 5, None)


def test_a_gemini_chat_of_notices_alone_is_no_session():
    assert sessions(HEADER | {"messages": [gemini("m1", "info", "Signed in.")]}) == []


def copilot(kind, **data):
    return {"type": kind, "data": data, "id": "e", "parentId": None}


PLACE = {"cwd": "/home/sam/shop/web", "gitRoot": "/home/sam/shop", "branch": "fix"}
START = (copilot("session.start", sessionId="c1", context=PLACE), copilot("user.message", content="Go"))


def used(name, outcome, **given):
    request = {"toolCallId": name, "name": name, "arguments": given}
    return copilot("assistant.message", toolRequests=[request]), copilot(
        "tool.execution_complete", toolCallId=name, **outcome
    )


def returning(content):
    return {"success": True, "result": {"content": content}}


def test_copilots_tools_are_known_by_what_they_do():
    session = only(
        (
            *START,
            *used("report_intent", returning("Logged"), intent="Pushing"),
            *used("create", returning("Created"), path="a.py", file_text=""),
            *used("bash", returning("rejected\n<exited with exit code 1>"), command="git push --force"),
        )
    )
    intent, create, push = calls_in(session.messages)
    assert (intent.action.housekeeping, create.action.paths, push.failed) == (True, ("a.py",), True)
    assert assessed(session.messages, avoid=[FORCE_PUSH]).rules[0].state == "broken"
    assert (session.agent, session.metadata["branch"], session.metadata["person"]) == (
        "copilot-cli-shop",
        "fix",
        "sam",
    )


REJECTED = {
    "success": False,
    "error": {"message": "The user rejected this tool call. User feedback: Use git"},
}


def test_copilot_says_who_spoke():
    session = only(
        (
            *START,
            copilot("user.message", content="How to release", source="skill-release"),
            copilot("user.message", content="Push it", source="agent-reviewer"),
            *used("ask_user", returning("User selected: Yes"), question="Push?"),
            *used("bash", REJECTED, command="rm a"),
        )
    )
    assert [one.content for one in session.messages if one.speaker == "user"] == ["Go", "Yes", "Use git"]


@pytest.mark.parametrize(
    "log",
    [
        (*START, *used("bash", REJECTED, command="rm a")),
        (*START, copilot("assistant.message", content="Hm"), copilot("abort", reason="user initiated")),
        (
            HEADER,
            gemini("m1", "user", "Go"),
            gemini("m2", "gemini", toolCalls=[tool_call("replace", "cancelled")]),
        ),
        (HEADER, gemini("m2", "gemini", "Hm"), gemini("m3", "info", "Request cancelled.")),
    ],
)
def test_an_interruption_and_a_rejected_call_are_pushback(log):
    assert assessed(only(log).messages).result.has_stops


@pytest.mark.parametrize(("requests", "tokens"), [(1, 40), (2, 140)])
def test_copilots_totals_are_right_whether_or_not_they_start_again_on_resuming(requests, tokens):
    def shutdown(requests, tokens):
        usage = {"inputTokens": tokens, "outputTokens": 0}
        return copilot(
            "session.shutdown", modelMetrics={"gpt-5": {"requests": {"count": requests}, "usage": usage}}
        )

    reply = copilot("assistant.message", content="Done")
    assert (
        only((*START, reply, shutdown(1, 100), reply, shutdown(requests, tokens))).usage.input_tokens == 140
    )
