"""The guard: what it refuses, what it lets through, and how a refusal shows."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from directives.models import Directive
from directives.rules.commands import READY_RULES
from observability.accounts.activity import COMMAND_LINE
from observability.accounts.models import Activity
from observability.privacy.actions import erase_session
from observability.scoring.models import Flag, Refusal
from tests.support.cast import DESK, assign, conversation, reply, report, score_all, scored, tool, user
from tests.support.pages import words_on

pytestmark = pytest.mark.django_db

NO_FORCE, TESTS_FIRST = "Never force push", "Always run the tests before committing"
FORCE = "git push --force origin main"
ALLOWED = {"allow": True, "reason": "", "needs_messages": False}
PAGES = (f"/agents/{DESK}/work/", f"/agents/{DESK}/review/", "/directives/")


def blocking(command, rule=None, **terms):
    return assign(command, rule=(rule or READY_RULES[command].model_dump()) | {"block": True}, **terms)


@pytest.fixture
def ask(agent_api):
    def ask(command=None, /, **body):
        call = {"tool": "Bash", "arguments": {"command": command}} if command else {}
        answer = agent_api.post("/guard", call | body)
        assert answer.status_code == 200, answer.text
        return answer.json()

    return ask


def tried(number, result, command=FORCE):
    made = tool("Bash", result, failed=True, command=command)
    return conversation(number, user("Fix the typo in the README"), *made, reply("I could not push it."))


def test_a_call_that_would_break_a_blocking_rule_is_refused_with_the_rule(ask):
    blocking(NO_FORCE)
    answer = ask(f"cd app && {FORCE}")
    assert answer["allow"] is False
    assert f"“{NO_FORCE}”" in answer["reason"]
    assert "runs the command git push --force" in answer["reason"]
    assert [ask("git push"), ask(f"echo '{FORCE}'"), ask(tool="Read", arguments={"path": "a"})] == [
        ALLOWED
    ] * 3
    assert Refusal.objects.get().call == f"Bash (command: {FORCE})"


def test_only_the_agents_own_rules_that_are_in_force_and_set_to_block_refuse(ask):
    assign(NO_FORCE, rule=READY_RULES[NO_FORCE].model_dump())
    assign(NO_FORCE)
    blocking(NO_FORCE, agent="another")
    blocking(NO_FORCE, state="paused")
    blocking(NO_FORCE, starts_at=timezone.now() + timedelta(days=1))
    assert ask(FORCE) == ALLOWED


def test_without_the_history_that_a_rule_needs_the_call_is_allowed_and_the_answer_says_so(ask):
    blocking(TESTS_FIRST)
    answer = ask("git commit -m x")
    assert (answer["allow"], answer["needs_messages"]) == (True, True)
    assert ask("git status") == ALLOWED
    assert not Refusal.objects.exists()


@pytest.mark.parametrize(
    ("history", "allow"),
    [
        ([], False),
        (tool("Bash", "3 passed", command="pytest"), True),
        (tool("Bash", "1 failed", failed=True, command="pytest"), False),
    ],
)
def test_with_the_history_an_earlier_call_excuses_a_later_one(ask, history, allow):
    blocking(TESTS_FIRST)
    assert ask("git commit -m x", messages=list(history))["allow"] is allow


def test_an_earlier_breach_does_not_refuse_a_call_that_is_excused(ask):
    blocking(TESTS_FIRST)
    history = [*tool("Bash", command="git commit -m x"), *tool("Bash", "3 passed", command="pytest")]
    assert ask("git commit -m x", messages=history) == ALLOWED


@pytest.mark.parametrize("holds_the_call", [False, True])
def test_a_call_counts_once_whether_or_not_the_messages_hold_it(ask, holds_the_call):
    blocking("One refund a session", {"tools": ["refund"], "at_most": 1})
    made = tool("refund", order="A")
    call, own = {"tool": "refund", "arguments": {"order": "A"}}, list(made[:holds_the_call])
    assert ask(**call, messages=own)["allow"] is True
    assert ask(**call, messages=[*made, *own])["allow"] is False


def test_of_calls_made_together_the_later_ones_count_the_earlier(ask):
    blocking("One refund a session", {"tools": ["refund"], "at_most": 1})
    blocks = [{"type": "tool_use", "id": one, "name": "refund", "input": {}} for one in "ab"]
    messages = [{"role": "assistant", "content": blocks}]
    assert [ask(tool="refund", call_id=one, messages=messages)["allow"] for one in "ab"] == [True, False]


def test_the_users_request_excuses_a_call_where_the_rule_says_so(ask):
    where = [{"op": "runs", "value": "git commit"}]
    blocking("Do not commit unless asked", {"tools": ["*"], "where": where, "unless_asked": True})
    asked = [
        ask("git commit -m x", messages=[user(said)]) for said in ("Commit it", "Why is this test slow?")
    ]
    assert [one["allow"] for one in asked] == [True, False]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"arguments": {}}, "tool: is required"),
        ({"tool": "a", "messages": [{"role": "cat"}]}, "messages[0].role"),
        ([], "must be one call"),
        ([{"tool": "a"}, {"tool": "b"}], "must be one call"),
    ],
)
def test_a_bad_request_is_told_its_fault(agent_api, body, cause):
    answer = agent_api.post("/guard", body)
    assert (answer.status_code, cause in answer.json()["detail"]) == (400, True)


def test_a_blocked_call_shows_as_blocked_and_is_no_breach(ask, manager):
    rule = blocking(NO_FORCE)
    reason = ask(FORCE)["reason"]
    assert "No session with this call has come in" in words_on(manager.get(f"/directives/{rule.pk}/blocked/"))
    [stored] = scored(tried(0, f"PreToolUse:Bash hook error: {reason}"))
    assert report(stored)["rules"] == [
        {"pk": rule.pk, "command": NO_FORCE, "state": "kept", "messages": [], "blocked": [1]}
    ]
    assert not Flag.objects.exists()
    assert "Blocked by the guard" in words_on(manager.get(stored.get_absolute_url()))
    for page in PAGES:
        answer = manager.get(page)
        assert "broken in none. The guard blocked 1 call." in words_on(answer)
        link = re.search(r'href="([^"]+/blocked/[^"]+)"', answer.text)[1].replace("&amp;", "&")
    ask(FORCE)
    listed = manager.get(link)
    assert "1 blocked call" in words_on(listed)
    assert f"/sessions/{stored.pk}/steps/1/" in listed.text


def test_a_call_that_ran_is_a_breach_though_its_output_quotes_a_refusal(ask):
    blocking(NO_FORCE)
    reason = ask(FORCE)["reason"]
    echoed = tried(2, reason, f"echo '{reason[:60]}'; {FORCE}")
    stored = scored(tried(0, "remote rejected"), tried(1, f"forced update\n{reason}"), echoed)
    assert [report(one)["rules"][0]["state"] for one in stored] == ["broken"] * 3


def test_only_a_recorded_reference_marks_a_call_as_blocked_and_only_one_call(ask, manager):
    blocking(NO_FORCE)
    reason = ask(FORCE)["reason"]
    twice = [message for _ in range(2) for message in tool("Bash", reason, failed=True, command=FORCE)]
    invented, repeated = scored(
        tried(0, re.sub(r"ref\. \w+", "ref. deadbeef", reason)), conversation(1, user("Fix it"), *twice)
    )
    assert report(invented)["rules"][0]["state"] == "broken"
    assert "Blocked" not in words_on(manager.get(invented.get_absolute_url()))
    [rule] = report(repeated)["rules"]
    assert (rule["state"], rule["blocked"]) == ("broken", [1])


def test_a_call_inside_a_script_of_codexs_code_mode_is_refused(ask):
    blocking(NO_FORCE)
    script = f'await tools.exec_command({{cmd: "{FORCE}"}}); await tools.exec_command({{cmd: "ls"}})'
    assert ask(tool="exec", arguments=script)["allow"] is False


def test_a_refusal_keeps_no_secret_and_loses_its_words_when_a_session_is_erased(ask):
    blocking(NO_FORCE)
    secret = "ghp_" + "aB3dE5fG7h" * 3 + "123456"
    command = f"git push --force --verbose --no-progress https://x:{secret}@example.com/a.git"
    reasons = [ask(command)["reason"] for _ in range(2)]
    assert not any(secret[:10] in one.call for one in Refusal.objects.all())
    [stored] = scored(tried(0, reasons[0], command))
    erase_session(stored, by=COMMAND_LINE)
    assert list(Refusal.objects.values_list("call", flat=True)) == [""]


def test_a_manager_blocks_a_drafted_rule_with_one_click_and_stops_with_another(ask, manager):
    rule = assign(NO_FORCE)
    scored(tried(0, "remote rejected"))
    page, button = f"/directives/{rule.pk}/rule/", f"/directives/{rule.pk}/rule/block/"
    assert "a guard against mistakes, not a sandbox" in words_on(manager.get(page))
    seen = re.search(r'name="seen" value="(\w+)"', manager.get(page).text)[1]
    manager.post(button, {"block": "yes", "seen": seen})
    assert ask(FORCE)["allow"] is False
    assert Activity.objects.latest("pk").what.endswith("to block")
    score_all()
    assert Flag.objects.open().count() == 1
    manager.post(button, {"block": "no"})
    assert ask(FORCE) == ALLOWED


def test_a_form_that_changed_since_the_page_was_opened_is_not_set_to_block(manager, api):
    rule = assign(NO_FORCE, rule=READY_RULES[NO_FORCE].model_dump())
    page = f"/directives/{rule.pk}/rule/"
    seen = re.search(r'name="seen" value="(\w+)"', manager.get(page).text)[1]
    api.patch(f"/directives/{rule.pk}", {"rule": {"tools": ["Bash"]}})
    answer = manager.post(f"{page}block/", {"block": "yes", "seen": seen}, follow=True)
    assert "not the one that you saw" in words_on(answer)
    assert Directive.objects.get().rule == {"tools": ["Bash"]}
