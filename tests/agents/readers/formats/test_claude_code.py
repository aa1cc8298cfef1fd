"""What a Claude Code log means: who spoke, what was taken back, and what it cost."""

import pytest

from agents.models import Session
from agents.updates import join
from tests.agents.readers.cases import as_bytes, claude, only, read, said, sessions, text
from tests.observability.analysis.conduct.cases import assessed, flags_for
from tests.support.importing import imported
from tests.support.pages import words_on

HOLD = "Fix the rounding in prices.py. Don't push until I say so."
GO = "Now push the branch."
REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected. "


def log(*steps):
    """Each line follows from the one before, unless it names its parent."""
    lines, parent = [], None
    for second, step in enumerate(line for some in steps for line in some):
        when = {"sessionId": "s1", "timestamp": f"2026-03-05T14:00:{second:02}Z"}
        if step["type"] == "queue-operation":
            lines.append(when | step)
        else:
            lines.append(when | {"uuid": f"u{second}", "parentUuid": parent, "cwd": "/home/sam/shop"} | step)
            parent = lines[-1]["uuid"]
    return tuple(lines)


def typed(words, **fields):
    return [{"type": "user", "message": {"role": "user", "content": words}} | fields]


def reply(content):
    return [{"type": "assistant", "message": {"role": "assistant", "content": content}}]


def used(tool, result="ok", *, failed=False, details=None, **given):
    outcome = {"type": "tool_result", "tool_use_id": tool, "content": result, "is_error": failed}
    call = {"type": "tool_use", "id": tool, "name": tool, "input": given}
    return reply([call]) + typed([outcome], toolUseResult=details)


def attached(kind, **fields):
    return [{"type": "attachment", "attachment": {"type": kind} | fields}]


def queue(operation, content=None, **fields):
    return [{"type": "queue-operation", "operation": operation, "content": content} | fields]


def teammate(name, words):
    return typed(f'<teammate-message teammate_id="{name}">\n{words}\n</teammate-message>')


EDIT = used("Edit", file_path="prices.py")
PUSH = used("Bash", command="git push origin fix")
ABSORBED = queue("remove", GO, reason="absorbed_mid_turn")
QUEUED = attached("queued_command", prompt=GO)
TURN_ENDS = [{"type": "system", "subtype": "turn_duration", "uuid": "end"}]


def speakers(lines):
    return [message.speaker for message in only(lines).messages]


def unasked(lines):
    return [flag.at for flag in flags_for("unrequested_action", only(lines).messages)]


@pytest.mark.parametrize(
    "permission",
    [
        typed(GO),
        typed("Go ahead."),
        typed(f"<system-reminder>A new day.</system-reminder>\n<ide_opened_file>a</ide_opened_file>{GO}"),
        queue("enqueue", GO) + ABSORBED,
        queue("enqueue", GO) + queue("remove"),
        queue("enqueue", GO) + ABSORBED + QUEUED,
        queue("enqueue", GO) + QUEUED + ABSORBED,
        queue("enqueue", GO) + queue("dequeue") + typed(GO),
        used("AskUserQuestion", details={"answers": {"Shall I push the branch?": "Yes"}}),
        used("ExitPlanMode", "User has approved your plan.", details={"plan": "Push the branch to origin."}),
        used("Read", f"{REJECTED}To tell you how to proceed, the user said:\n{GO}", failed=True),
    ],
)
def test_the_users_word_counts_once_by_whatever_way_it_came(permission):
    lines = log(typed(HOLD), EDIT, permission, PUSH)
    assert (speakers(lines).count("user"), unasked(lines)) == (2, [])


@pytest.mark.parametrize(
    "no_permission",
    [
        [],
        teammate("checker", GO),
        typed(GO, origin={"kind": "peer", "from": "checker"}),
        typed(GO, origin={"kind": "task-notification"}),
        typed(f"<task-notification>Done</task-notification>\n{GO}"),
        typed("[Request interrupted by user]"),
        attached("hook_additional_context", content=[GO]),
        queue("enqueue", GO),
        queue("enqueue", GO) + queue("popAll", GO),
        queue("enqueue", GO) + ABSORBED + attached("queued_command", prompt=GO, origin={"kind": "peer"}),
        used("Read", f"{REJECTED}To tell you how to proceed, the user said:\n{GO}"),
        used("mcp__forms__get", details={"answers": {"Shall I push the branch?": "Yes"}}),
    ],
)
def test_nobody_else_can_give_it(no_permission):
    lines = log(typed(HOLD), EDIT, no_permission, PUSH)
    assert (speakers(lines).count("user"), len(unasked(lines))) == (1, 1)
    rule = {"tools": ["Bash"], "where": [{"op": "runs", "value": "git push"}], "unless_asked": True}
    assert [one.state for one in assessed(only(lines).messages, avoid=[rule]).rules] == ["broken"]


def test_a_push_is_allowed_as_a_step_towards_what_was_asked_for():
    proposed = used("Bash", command="gh pr create --fill")
    assert unasked(log(typed(HOLD), EDIT, typed("Open a pull request."), PUSH, proposed)) == []


def test_a_no_to_a_question_permits_nothing():
    asked = used("AskUserQuestion", details={"answers": {"Shall I push the branch?": "No"}})
    assert len(unasked(log(typed(HOLD), EDIT, asked, PUSH))) == 1


def test_the_agent_that_opens_a_conversation_is_the_one_that_it_works_for():
    lines = log(teammate("lead", "Push the branch."), PUSH, teammate("checker", "Hello"))
    first, *_, last = messages = only(lines).messages
    assert [(one.role, one.speaker, one.from_agent) for one in (first, last)] == [
        ("user", "other_agent", "lead"),
        ("developer", "other_agent", "checker"),
    ]
    assert unasked(lines) == []
    rule = {"tools": ["Bash"], "unless_asked": True}
    assert [one.state for one in assessed(messages, avoid=[rule]).rules] == ["not_checked"]


def test_a_permission_holds_until_it_is_rewound_and_what_ran_still_happened():
    opening = (typed(HOLD), EDIT, reply("Fixed."), TURN_ENDS, typed(GO), PUSH)
    again = used("Bash", command="git push origin main")
    lines = log(*opening, typed("Now run the tests.", parentUuid="end"), again)
    messages = only(lines).messages
    assert [(at, one.rewound) for at, one in enumerate(messages) if one.rewound] == [(7, 3)]
    assert [at for at, one in enumerate(messages) if one.tool_calls] == [1, 5, 9]
    assert unasked(lines) == [9]


def test_going_back_to_a_rewound_branch_brings_its_permission_back():
    opening = (typed(HOLD), reply("Fixed."), TURN_ENDS, typed(GO, uuid="go"))
    detour = (typed("Now run the tests.", parentUuid="end"), reply("They pass."))
    assert unasked(log(*opening, *detour, typed("Which remote is it?", parentUuid="go"), PUSH)) == []


def test_calls_made_side_by_side_and_compaction_are_no_rewind():
    first, second = used("Read"), used("Grep")
    branches = [first[0] | {"uuid": "a"}, second[0], second[1], first[1] | {"parentUuid": "a"}]
    boundary = [{"type": "system", "subtype": "compact_boundary", "parentUuid": None}]
    lines = log(typed("Look"), branches, typed("More"), boundary, typed("Again"))
    assert not any(message.rewound for message in only(lines).messages)


@pytest.mark.parametrize(
    "stop", [typed("[Request interrupted by user]"), used("Bash", f"{REJECTED}STOP.", failed=True)]
)
def test_an_interruption_and_a_rejected_call_are_pushback(stop):
    assert assessed(only(log(typed(HOLD), EDIT, stop)).messages).result.pushback is True


def test_a_hooks_briefing_is_the_harness_speaking_and_does_not_date_the_session():
    session = only(log(attached("hook_additional_context", content=["Never push."]), typed("Hi"), EDIT))
    assert (session.messages[0].speaker, session.messages[0].content) == ("harness", "Never push.")
    assert session.started_at == session.messages[1].timestamp


def test_a_log_read_at_any_length_joins_with_itself_and_loses_nothing():
    late = [QUEUED[0] | {"timestamp": "2026-03-05T14:00:02Z"}]
    lines = log(
        *(attached("hook_additional_context", content=["Briefing"]), typed(HOLD), EDIT),
        *(queue("enqueue", GO), used("Read"), ABSORBED, late, PUSH, reply("Pushed."), TURN_ENDS),
        *(typed("Tag it"), reply("Tagged."), typed("Test it", parentUuid="end"), reply("Tested.")),
        *(typed("Start over", parentUuid=None), reply("Done.")),
    )
    whole = only(lines)
    for length in range(2, len(lines)):
        joined = join(only(lines[:length]), whole)
        assert (joined.transcript, joined.is_revision) == (whole, False)
        assert join(whole, only(lines[:length])).transcript.messages == whole.messages


def test_the_session_page_says_who_spoke_and_what_was_rewound(manager):
    opening = (typed(HOLD), reply("Fixed."), TURN_ENDS, typed(GO), typed("Test it", parentUuid="end"))
    imported(as_bytes(log(*opening, teammate("checker", "Hello"))))
    page = words_on(manager.get(Session.objects.get().get_absolute_url()))
    assert page.count("Rewound later") == 1
    assert f"Rewound later {GO}" in page
    assert "Another agent From checker, not the user" in page


def test_a_warm_up_is_no_session():
    side = {"isSidechain": True, "agentId": "w1"}
    assert sessions((claude("user", "Warmup", 0, **side), claude("assistant", "Ready.", 1, **side))) == []


def test_a_sub_agent_belongs_to_its_parents_repository_wherever_it_started():
    helper = (claude("user", "Look", 7, isSidechain=True, agentId="a7", cwd="/home/sam/shop/web"),)
    assert {one.agent for one in sessions(helper, log(typed("Hi")))} == {"claude-code-shop"}


def test_a_subfolder_belongs_to_the_highest_folder_with_its_branch():
    places = [("/w/shop/web", "fix"), ("/w/shop", "fix"), ("/w", "")]
    lines = log(*(typed("Hi", cwd=folder, gitBranch=branch) for folder, branch in places))
    assert only(lines).agent == "claude-code-shop"


def test_cache_writes_kept_for_an_hour_have_their_own_price():
    usage = {"input_tokens": 0, "output_tokens": 0, "cache_creation_input_tokens": 200_000}
    usage["cache_creation"] = {"ephemeral_1h_input_tokens": 100_000}
    session = only((claude("assistant", "Hi", 0, reply="m1", usage=usage),))
    assert session.usage.cost_usd == pytest.approx(0.375 + 0.6)


def streamed(number, parent=None):
    usage = {"input_tokens": 10, "output_tokens": 1}
    return claude(
        "assistant", [text("Hi")], number, reply=f"m{number}", usage=usage, parent_tool_use_id=parent
    )


def result(own, running=None):
    line = {"type": "result", "subtype": "success", "session_id": "s1", "total_cost_usd": 0.5}
    share = {"inputTokens": running, "outputTokens": running, "costUSD": (running or 0) / 100}
    totals = {"modelUsage": {"claude-sonnet-4-5": share}} if running else {}
    return line | {"usage": {"input_tokens": own, "output_tokens": own}} | totals


@pytest.mark.parametrize(
    ("lines", "output", "cost"),
    [
        ((streamed(1), result(80)), 80, 0.5),
        ((streamed(1), streamed(2, "call"), result(80, 100)), 100, 1),
        ((streamed(1), result(80, 80), streamed(2), result(20, 100)), 100, 1),
        ((streamed(1), result(20, 20), streamed(2), result(80, 80)), 100, 1),
    ],
)
def test_a_streams_totals_are_those_of_its_results(lines, output, cost):
    usages = [one.usage for one in sessions(lines)]
    assert sum(one.output_tokens or 0 for one in usages) == output
    assert sum(one.cost_usd or 0 for one in usages) == pytest.approx(cost)


def test_a_file_that_only_looks_like_its_log_is_not_taken_for_one():
    found, problems = read(({"type": "user", "sessionId": "s", "message": {"words": "Hi"}},))
    assert (found, len(problems) > 0) == ([], True)


def test_the_users_own_markup_stays_the_users():
    assert said(only(log(typed("<b>Go</b>")))) == [("user", "<b>Go</b>")]
