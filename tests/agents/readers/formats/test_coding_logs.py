import pytest

from tests.agents.readers.cases import (
    ANTHROPIC_USAGE,
    EVERY_FORMAT,
    RESULT,
    USE,
    as_bytes,
    claude,
    codex,
    only,
    read,
    said,
    sessions,
    text,
)

CLAUDE, CODEX = EVERY_FORMAT["claude-code"], EVERY_FORMAT["codex"]


@pytest.mark.parametrize(("log", "agent"), [(CLAUDE, "claude-code-shop"), (CODEX, "codex-shop")])
def test_a_log_is_named_for_its_tool_and_project_and_keeps_its_id_as_it_grows(log, agent):
    assert (only(log[:3]).agent, only(log[:3]).id) == (agent, only(log).id)


@pytest.mark.parametrize("log", [CLAUDE, CODEX])
def test_a_last_line_cut_short_is_named_and_the_rest_is_kept(log):
    found, (problem,) = read(as_bytes(log)[:-20])
    assert found == [only(log[:-1])]
    assert f"line {len(log)}" in problem
    assert "cut short" in problem


def test_the_lines_of_one_reply_make_one_message_even_around_a_result():
    log = (
        claude("assistant", [text("Checking stock")], 1, reply="m2"),
        claude("assistant", [USE], 2, reply="m2"),
        claude("user", [RESULT], 3),
        claude("assistant", [USE | {"id": "c2"}], 4, reply="m2"),
    )
    reply, _ = only(log).messages
    assert (reply.content, [call.id for call in reply.tool_calls]) == ("Checking stock", ["c1", "c2"])


@pytest.mark.parametrize("resumed_as", ["s1", "s2"])
@pytest.mark.parametrize("order", [1, -1])
def test_what_a_resumed_log_repeats_is_counted_once(resumed_as, order):
    more = [claude("user", "Again", 8), claude("assistant", "No.", 9, reply="m3", usage=ANTHROPIC_USAGE)]
    resumed = tuple(line | {"sessionId": resumed_as} for line in [*CLAUDE, *more])
    found = sessions(*[CLAUDE, resumed][::order])
    assert sum(one.usage.input_tokens for one in found) == 1000
    assert [message for one in found for message in said(one)] == said(only(resumed))


def test_a_sub_agent_does_not_replace_its_parent():
    helper = (claude("user", "Look around", 7, isSidechain=True, agentId="a7"),)
    assert [one.id for one in sessions(CLAUDE, helper)] == ["s1", "s1/a7"]


def test_what_claude_code_wrote_itself_is_not_taken_for_the_user_or_the_model():
    queued = {"type": "queued_command", "prompt": "And hurry"}
    log = (
        claude("user", "Caveat", 0, isMeta=True),
        claude("user", "<command-name>/fix</command-name><command-args>the tests</command-args>", 1),
        claude("assistant", "API Error: 500", 2, isApiErrorMessage=True),
        {"type": "attachment", "sessionId": "s1", "attachment": queued},
    )
    assert [role for role, _ in said(only(log))] == ["system", "user", "system", "user"]
    assert said(only(log))[1][1] == "/fix the tests"
    assert sessions(log[:2]) == []


def test_what_codex_injects_is_not_taken_for_the_user():
    def prompt(words):
        return codex("response_item", type="message", role="user", content=[text(words, "input_text")])

    typed = codex("event_msg", type="user_message", message="<b>Go</b>")
    log = (prompt("<environment_context>zsh</environment_context>"), prompt("<b>Go</b>"), typed)
    assert [role for role, _ in said(only(log))] == ["developer", "user"]


@pytest.mark.parametrize(
    ("output", "failed"),
    [
        ("Wall time: 0\nProcess exited with code 1\nOutput:\nno", True),
        ("Exit code: 0\nOutput:\nProcess exited with code 1\n", False),
        ('{"output": "no", "metadata": {"exit_code": 2}}', True),
        ("Plan updated", None),
    ],
)
def test_a_codex_command_failed_if_its_own_exit_code_says_so(output, failed):
    log = (codex("response_item", type="function_call_output", call_id="c1", output=output),)
    assert only(log).messages[0].is_error is failed


def test_a_codex_log_from_before_the_envelope_is_read():
    items = [line["payload"] for line in CODEX if line["type"] == "response_item"]
    early = (
        {"id": "r1", "timestamp": "2025-08-01T10:00:00Z", "instructions": None},
        {"record_type": "state"},
    )
    assert said(only((*early, *items))) == said(only(CODEX))


def test_what_claude_code_prints_as_a_stream_is_read_like_its_log():
    turns = [{"type": line["type"], "message": line["message"]} for line in CLAUDE if "message" in line]
    lines = [{"type": "system", "subtype": "init", "cwd": "/code/shop"}, *turns, {"type": "result"}]
    session = only(tuple(line | {"session_id": "s9"} for line in lines))
    assert (session.agent, session.id, said(session)) == ("claude-code-shop", "s9", said(only(CLAUDE)))
