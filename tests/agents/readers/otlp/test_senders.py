"""What real programs sent while they talked to a scripted model.

Each call took 180 tokens and gave 20. Details of the machine, and the harnesses' own prompts, are left out.
"""

import io
import json
import random

import pytest

from agents.readers.importer import read_streams
from agents.readers.native import read_session
from agents.readers.otlp.conventions import steps_in
from agents.readers.otlp.saved import saved_spans, sessions_in_requests
from tests.agents.readers.otlp.building import event, logs, request, script, span, user
from tests.agents.readers.otlp.captured import sent_by

ORDERS = [
    *("user: Where is A-1?", "assistant: lookup_order()", "tool", "assistant: It has shipped."),
    *("user: Refund it.", "assistant: issue_refund()", "tool", "assistant: I could not refund it."),
]
OF_ORDERS = (
    *("openai-message-events", "openai-details-events", "adk-1-events", "adk-1-spans", "adk-2"),
    *("litellm", "litellm-v2", "agent-framework"),
)
HARNESSES = ("claude-code", "claude-code-logs", "gemini-cli")


def read(sender, signal=""):
    return list(sessions_in_requests(path.read_bytes() for path in sent_by(sender, signal)))


def spoken(record):
    """Without the system's messages, and the text of results."""
    lines = [line for line in script(record) if not line.startswith("system")]
    return [line.partition(":")[0] if line.startswith("tool") else line for line in lines]


def tokens(*records):
    return [sum(one["usage"][f"{way}_tokens"] for one in records) for way in ("input", "output")]


def arguments(record):
    return [json.loads(call["arguments"]) for one in record["messages"] for call in one.get("tool_calls", [])]


@pytest.mark.parametrize("sender", OF_ORDERS)
def test_a_library_gives_its_conversation_and_counts_each_call_once(sender):
    records = read(sender)
    assert (spoken(records[-1]), tokens(*records)) == (ORDERS, [720, 80])
    assert arguments(records[-1]) == [{"order_id": "A-1"}] * 2
    assert script(records[-1])[0].startswith("system: Help with orders.")
    assert "Too late" in records[-1]["messages"][-2]["content"]


@pytest.mark.parametrize(
    "sender", ["openai-message-events", "openai-details-events", "adk-1-events", "adk-2"]
)
def test_events_whose_spans_never_come_still_give_the_conversation(sender):
    assert spoken(read(sender, "logs")[-1]) == ORDERS


@pytest.mark.parametrize("sender", [*OF_ORDERS, *HARNESSES])
def test_saved_files_read_alike_in_any_order_and_twice(sender):
    paths = sent_by(sender) * 2
    random.Random(sender).shuffle(paths)
    found = read_streams([(io.BytesIO(path.read_bytes()), path.name) for path in paths], read_session)
    assert list(found) == list(map(read_session, read(sender)))


def test_litellm_gives_its_cost_and_a_call_that_no_later_prompt_repeats():
    first = read("litellm")[0]
    assert (spoken(first), first["usage"]["cost_usd"]) == (ORDERS[:2], 0.00065)
    assert read("litellm-v2")[0]["usage"]["cost_usd"] == 0.0026


def test_litellms_embeddings_make_no_session():
    sent = {"gen_ai.operation.name": "aembedding", "llm.request.type": "aembedding"}
    sent |= {"gen_ai.request.model": "small", "gen_ai.input.messages": [user("rye")]}
    assert not list(sessions_in_requests([request(span(1, sent), scope="litellm")]))


def test_the_anthropic_sdk_gives_its_cache_writes():
    [record] = read("anthropic")
    assert (tokens(record), record["usage"]["cache_write_tokens"]) == ([360, 40], 60)


def test_claude_codes_spans_and_events_make_one_account():
    [record] = read("claude-code")
    assert script(record) == [
        *("user: Check the notes", "assistant: I will look.", "assistant: Bash()", "tool: hello"),
        *("assistant: Bash()", "tool!: Shell command failed", "assistant: The file is missing."),
        *("user: Write the notes", "assistant: Write()", "tool: ", "assistant: Agent()"),
        *("assistant: Bash()", "tool: four", "assistant: Four.", "tool: ", "assistant: I wrote it."),
    ]
    assert arguments(record)[2] == {"file_path": "/srv/shop/notes.txt", "content": "Rye"}
    assert [one["content"] for one in record["messages"] if one.get("agent")] == [None, "Four."]


@pytest.mark.parametrize(
    ("sender", "signal"), [("claude-code", ""), ("claude-code", "traces"), ("claude-code-logs", "")]
)
def test_claude_codes_spans_or_events_alone_give_its_calls_and_tokens(sender, signal):
    [record] = read(sender, signal)
    assert (record["agent"], tokens(record), record["usage"]["cost_usd"]) == (
        "claude-code",
        [1440, 160],
        0.00388,
    )
    commands = [one.get("command") for one in arguments(record)]
    assert commands == ["echo hello", "cat missing.txt", None, None, "echo four"]
    assert [spoken(record).count(line) for line in ("tool!", "user: Check the notes")] == [1, 1]


def test_a_call_that_claude_code_was_not_allowed_is_not_taken_for_done():
    [record] = read("claude-code-bare")
    assert script(record)[4:6] == ["assistant: Write()", "tool!: Not run: permission was refused."]
    assert "REDACTED" not in json.dumps(record)


def of_claude_code(*events):
    records = [
        event(f"claude_code.{name}", at, sent | {"session.id": "s"}) for at, (name, sent) in enumerate(events)
    ]
    [record] = sessions_in_requests([logs(*records)])
    return record


def test_claude_codes_own_errands_and_notices_are_not_the_conversation():
    record = of_claude_code(
        ("user_prompt", {"prompt": "yes", "prompt.id": "1"}),
        ("assistant_response", {"response": "Pushed.", "query_source": "repl_main_thread", "prompt.id": "1"}),
        ("assistant_response", {"response": "A title", "query_source": "compact", "prompt.id": "1"}),
        ("user_prompt", {"prompt": "yes", "prompt.id": "2"}),
        ("user_prompt", {"prompt": "<task-notification>Done", "prompt.id": "3"}),
        ("user_prompt", {"prompt": '<teammate-message teammate_id="a">Push', "prompt.id": "4"}),
    )
    assert script(record)[:3] == ["user: yes", "assistant: Pushed.", "user: yes"]
    assert [one["role"] for one in record["messages"][3:]] == ["system", "developer"]


@pytest.mark.parametrize(("source", "by_user"), [("user_reject", True), ("hook", False)])
def test_only_a_persons_refusal_is_marked_as_theirs(source, by_user):
    record = of_claude_code(("tool_decision", {"decision": "reject", "source": source, "tool_name": "Bash"}))
    assert record["messages"][-1].get("stopped_by_user", False) == by_user


@pytest.mark.parametrize("signal", ["", "logs", "traces"])
def test_gemini_cli_gives_whole_replies_and_keeps_its_own_words_from_the_users(signal):
    [record] = read("gemini-cli", signal)
    assert spoken(record)[:7] == [
        *("user: Check the notes", "assistant: I will look. run_shell_command()", "tool"),
        *(
            "assistant: run_shell_command()",
            "tool!",
            "assistant: The file is missing.",
            "user: Write the notes",
        ),
    ]
    assert (len(arguments(record)), spoken(record)[-1]) == (6, "assistant: I wrote it.")
    assert "developer: Count the loaves" in spoken(record)
    # Only its events count thinking.
    assert tokens(record) == [1440, 120 if signal == "traces" else 160]


def llm_call(number, prompt):
    sent = {"gen_ai.operation.name": "llm_call", "gen_ai.conversation.id": "s", "gen_ai.prompt.name": "p"}
    return span(number, sent | {"gen_ai.input.messages": prompt}, trace=number)


def test_gemini_clis_event_makes_up_for_a_prompt_that_its_span_cut():
    whole = json.dumps([{"role": "user", "parts": [{"text": "Count the loaves, and then the rolls."}]}])
    spans = request(llm_call(1, f"{whole[:55]}...[TRUNCATED: original length 77]"), scope="gemini-cli")
    events = logs(event("gemini_cli.api_request", 1, {"request_text": whole, "session.id": "s"}, within=1))
    [cut], [mended] = (list(sessions_in_requests(sent)) for sent in ([spans], [spans, events]))
    assert (spoken(cut), spoken(mended)) == (
        ["user: Count the loaves,"],
        ["user: Count the loaves, and then the rolls."],
    )


def test_gemini_clis_own_questions_cost_tokens_and_are_not_the_users():
    spans = request(llm_call(1, [user("Who speaks next?")]), llm_call(5, [user("Hi")]), scope="gemini-cli")
    sent = {"session.id": "s", "prompt_id": "p", "role": "utility_router", "input_token_count": 7}
    [record] = sessions_in_requests([spans, logs(event("gemini_cli.api_response", 1.1, sent))])
    assert (script(record), tokens(record)) == (["user: Hi"], [7, 0])


@pytest.mark.parametrize(
    ("sender", "library"),
    [
        ("claude-code", "Claude Code"),
        ("gemini-cli", "Gemini CLI"),
        ("adk-2", "Google ADK"),
        ("litellm", "LiteLLM"),
        ("anthropic", "Anthropic SDK"),
        ("agent-framework", "Microsoft Agent Framework"),
        ("openai-message-events", "OpenTelemetry GenAI"),
    ],
)
def test_each_sender_is_known_by_its_spans_and_its_events(sender, library):
    steps = [step for path in sent_by(sender) for step in steps_in(saved_spans(path.read_bytes()))[0]]
    assert {step.library for step in steps if step.kind == "model"} == {library}
