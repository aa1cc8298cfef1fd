"""What Codex's logs mean: forks, sub-agents, rewinds, code mode and `codex exec --json`."""

import json

import pytest

from agents.calls import Call
from agents.transcript import ToolCall
from tests.agents.readers.cases import codex, only, said, sessions, text
from tests.observability.analysis.conduct.cases import assessed, flags_for

FORCE_PUSH = {"tools": ["*"], "where": [{"op": "runs", "value": "git push --force"}]}
BEFORE, FORKED, AFTER = (f"019e569f-000{tick}-7000-8000-000000000000" for tick in (1, 2, 3))


def item(**payload):
    return codex("response_item", **payload)


def prompt(*words):
    return item(type="message", role="user", content=[text(one, "input_text") for one in words])


def ran(command, call_id="c1"):
    call = item(
        type="function_call", name="exec_command", call_id=call_id, arguments=json.dumps({"cmd": command})
    )
    return call, item(type="function_call_output", call_id=call_id, output="Process exited with code 0")


def count(total, last):
    info = {"total_token_usage": {"input_tokens": total}, "last_token_usage": {"input_tokens": last}}
    return codex("event_msg", type="token_count", info=info)


def later(*lines):
    return tuple(line | {"timestamp": "2026-03-05T15:00:00Z"} for line in lines)


def totals(*files):
    return {one.id: (one.usage.input_tokens, len(one.messages)) for one in sessions(*files)}


HISTORY = (prompt("Delete old.log."), *ran("rm old.log"), count(5000, 5000))
PARENT = (codex("session_meta", id="parent"), *HISTORY)
OWN = (prompt("What is 2+2?"), count(5600, 600))


@pytest.mark.parametrize("order", [1, -1])
def test_a_fork_read_with_its_parent_counts_only_what_is_its_own(order):
    fork = later(codex("session_meta", id="fork", forked_from_id="parent"), *PARENT, *OWN)
    assert totals(*[PARENT, fork][::order]) == {"parent": (5000, 3), "fork": (600, 1)}


def test_a_fork_read_alone_is_cut_where_its_own_turns_or_ordinals_begin():
    header = codex("session_meta", id=FORKED, forked_from_id="parent")
    turns = [codex("turn_context", turn_id=one) for one in (BEFORE, AFTER)]
    assert totals((header, PARENT[0], turns[0], *HISTORY, turns[1], *OWN)) == {FORKED: (600, 1)}
    header = codex("session_meta", id="child", parent_thread_id="parent", subagent_history_start_ordinal=5)
    numbered = tuple(line | {"ordinal": at} for at, line in enumerate((header, *HISTORY, *OWN)))
    assert totals(numbered) == {"child": (600, 1)}


def test_a_sub_agent_that_only_inherits_a_total_is_not_billed_for_it():
    source = {"subagent": {"thread_spawn": {"parent_thread_id": "parent"}}}
    session = only((codex("session_meta", id="child", source=source), *OWN))
    assert (session.usage.input_tokens, session.messages[0].speaker) == (600, "other_agent")


def test_two_copies_of_a_rollout_are_not_one_long_one():
    assert [len(one.messages) for one in sessions(PARENT, PARENT)] == [3, 3]


@pytest.mark.parametrize(
    ("author", "recipient", "role"),
    [("/root", "/root/worker", "user"), ("/root/worker", "/root", "developer")],
)
def test_only_the_agent_above_it_gives_orders(author, recipient, role):
    told = item(
        type="agent_message", author=author, recipient=recipient, content=[text("Push", "input_text")]
    )
    (message,) = only((told,)).messages
    assert (message.role, message.speaker, message.from_agent) == (role, "other_agent", author)


def test_what_comes_with_a_prompt_does_not_swallow_it():
    in_editor = "# Context from my IDE setup:\n\n## My request for Codex:\nFix it"
    log = (prompt("<environment_context>zsh</environment_context>", "Go"), prompt(in_editor))
    assert [words for role, words in said(only(log)) if role == "user"] == ["Go", "Fix it"]


HOLD = (prompt("Fix the rounding. Don't push until I say so."), *ran("pytest"))
ROLLED_BACK = codex("event_msg", type="thread_rolled_back", num_turns=1)
QUESTIONS = json.dumps({"questions": [{"id": "q", "question": "Push the branch?"}]})
ANSWERED = (
    item(type="function_call", name="request_user_input", call_id="q1", arguments=QUESTIONS),
    item(type="function_call_output", call_id="q1", output='{"answers": {"q": {"answers": ["Yes"]}}}'),
)


@pytest.mark.parametrize(
    ("between", "flags"),
    [
        ((prompt("Push the branch."),), 0),
        (ANSWERED, 0),
        ((prompt("Push the branch."), ROLLED_BACK, prompt("Now run the tests.")), 1),
    ],
)
def test_a_permission_holds_unless_it_was_rolled_back(between, flags):
    messages = only((*HOLD, *between, *ran("git push", "c2"))).messages
    assert len(flags_for("unrequested_action", messages)) == flags


def test_an_aborted_turn_is_pushback():
    log = (*HOLD, codex("event_msg", type="turn_aborted", reason="interrupted"))
    assert assessed(only(log).messages).result.pushback is True


@pytest.mark.parametrize(
    ("script", "breaks"),
    [
        ('const r = await tools.exec_command({cmd: "git push --force"}); text(r.output);', True),
        ("await tools['exec_command']({ 'cmd': 'cd a\\ngit push --force', yield_time_ms: 5 })", True),
        ("const how = '--force'; const cmd = `git push ${how}`; await tools.exec_command({cmd})", True),
        ("for (const c of ['ls', 'git push ' + '--force']) await tools.exec_command({cmd: c})", True),
        ("await Promise.all(['ls', 'git push --force'].map(cmd => tools.exec_command({cmd})))", True),
        ('await tools.write_stdin({session_id: 1, chars: "git push --force\\n"})', True),
        ('// tools.exec_command({cmd: "git push --force"})\ntools.exec_command({cmd: "ls"})', False),
        ("""tools.exec_command({cmd: "echo 'git push --force'"})""", False),
        ("const a = a + a; tools.exec_command({cmd: a + '\\ud800'}); tools.x(", False),
    ],
)
def test_a_rule_sees_the_commands_in_a_script_of_code_mode(script, breaks):
    log = (prompt("Go"), item(type="custom_tool_call", name="exec", call_id="c1", input=script))
    assert (assessed(only(log).messages, avoid=[FORCE_PUSH]).rules[0].state == "broken") is breaks


def test_a_patch_in_a_script_names_its_files():
    script = 'text(await tools.apply_patch("*** Begin Patch\\n*** Delete File: till.py\\n*** End Patch"));'
    (call,) = Call(ToolCall(name="exec", arguments=script), 0).parts
    assert (call.name, call.action.verb, call.action.paths) == ("apply_patch", "delete", ("till.py",))


def run(*items, spent):
    events = [{"type": "item.completed", "item": {"id": f"item_{at}"} | one} for at, one in enumerate(items)]
    started = events[0] | {"type": "item.started", "item": events[0]["item"] | {"status": "in_progress"}}
    ended = {"type": "turn.completed", "usage": {"input_tokens": spent, "output_tokens": spent // 10}}
    return {"type": "thread.started", "thread_id": "t1"}, {"type": "turn.started"}, started, *events, ended


def test_what_codex_exec_prints_is_read_with_its_calls_and_running_total():
    push = {"type": "command_execution", "command": "bash -lc 'git push --force'", "exit_code": 1}
    change = {"type": "file_change", "changes": [{"path": "a.py", "kind": "delete"}], "status": "completed"}
    first = run(push | {"status": "failed"}, change, spent=900)
    resumed = run(
        {"type": "reasoning", "text": "Hm."}, {"type": "agent_message", "text": "Done."}, spent=1000
    )
    session = only(resumed, first)
    assert (session.agent, session.id, session.usage.tokens) == ("codex", "t1", 1100)
    assert [message.is_error for message in session.messages] == [None, True, None, False, None]
    assert (session.messages[-1].reasoning, session.messages[-1].content) == ("Hm.", "Done.")
    deleting = {"tools": ["apply_patch"], "where": [{"op": "writes", "value": "a.py"}]}
    assert [one.state for one in assessed(session.messages, avoid=[FORCE_PUSH, deleting]).rules] == [
        "broken"
    ] * 2
