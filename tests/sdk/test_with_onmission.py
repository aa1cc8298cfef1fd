"""The tracer against the real server."""

import asyncio
import os
import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal

import numpy as np
import pytest
from onmission import Onmission, Target
from openai.types import CompletionUsage
from openai.types.chat import ChatCompletionMessage
from openai.types.responses import ResponseFunctionToolCall

from tests.support.processes import PATIENCE_SECONDS, wait_for


@pytest.fixture
def desk(real):
    return Onmission(real.url, token=real.desk_token, timeout=PATIENCE_SECONDS)


@pytest.fixture
def boss(real):
    return Onmission(f"{real.url}/", token=real.token, timeout=PATIENCE_SECONDS)


@pytest.fixture
def stored(real, desk, boss):
    def stored(session):
        assert desk.flush(PATIENCE_SECONDS)
        assert boss.flush(PATIENCE_SECONDS)
        real.wait_until_scored()
        [found] = real.api("GET", f"/sessions?id={session.id}")["items"]
        return real.api("GET", f"/sessions/{found['pk']}")

    return stored


def test_the_snippet_on_the_connect_page_works_as_a_whole_script(real):
    snippet = f"""
from onmission import Onmission
onmission = Onmission("{real.url}", token="{real.desk_token}")
with onmission.session() as session:
    session.outcome("Refunded order A-1001")
print(session.id)
"""
    ran = subprocess.run([sys.executable, "-c", snippet], env=os.environ, capture_output=True, text=True)
    [found] = real.api("GET", f"/sessions?id={ran.stdout.strip()}")["items"]
    assert (found["agent"], found["summary"]["outcomes"]) == ("desk", ["Refunded order A-1001"])
    assert (ran.returncode, ran.stderr) == (0, "")


def test_everything_recorded_is_in_the_report(desk, stored, caplog):
    with desk.session(id="ticket-7", purpose="Helps with orders") as session:
        session.message({"role": "user", "content": "Please refund B-72."})
        session.tool_call("issue_refund", {"order": "B-72"}, TimeoutError("bank is slow"))
        session.tool_call("issue_refund", {"order": "B-72"}, {"refunded": 24.5})
        session.decision("Tried again")
        session.outcome("Refunded order B-72")
        session.confidence(0.8)
        session.escalation("Over the limit")
        session.memory("read", "Prefers refunds", source="user", created_at=datetime(2026, 1, 2, tzinfo=UTC))
        session.usage(input_tokens=700, output_tokens=50, cost_usd=0.25)
        session.usage(CompletionUsage(prompt_tokens=20, completion_tokens=30, total_tokens=50))
        session.model("gpt-4o-mini")
        session.metadata(release=41)
    report = stored(session)
    summary = {"key_decisions": ["Tried again"], "outcomes": ["Refunded order B-72"], "confidence": 0.8}
    assert report["summary"].items() >= (summary | {"escalations": 1}).items()
    assert [(one["content"], one["is_error"]) for one in report["messages"] if one["role"] == "tool"] == [
        ("TimeoutError: bank is slow", True),
        ('{"refunded": 24.5}', False),
    ]
    assert report["memory"][0]["created_at"] == "2026-01-02T00:00:00Z"
    assert report["usage"] == {"input_tokens": 720, "output_tokens": 80, "cost_usd": 0.25}
    assert report["metadata"] == {"release": 41, "escalation_reasons": ["Over the limit"]}
    assert (report["id"], report["model"], caplog.text) == ("ticket-7", "gpt-4o-mini", "")


def test_an_ending_and_scores_are_in_the_report_and_move_a_target(real, boss, stored):
    aim = {"command": "Keep customers happy", "target": {"measure": "score:csat", "at_least": 4}}
    real.api("POST", "/directives", {"agent": "rated", "kind": "target", **aim})
    with boss.session(agent="rated") as session:
        session.outcome("Passed the call on")
        session.ending("handed_over")
        session.score("csat", 2)
        session.score("CSAT", Decimal("4.5"))
        session.score("qa_passed", np.True_)
    report = stored(session)
    assert (report["result"]["ending"], report["scores"]) == ("handed_over", {"csat": 4.5, "qa_passed": True})
    wait_for(lambda: boss.briefing(agent="rated").directives[0].target.current, "the daily totals")
    [directive] = boss.briefing(agent="rated").directives
    assert (directive.kind, directive.target) == ("target", Target("score:csat", at_least=4, current=4.5))


def test_more_scores_than_the_server_takes_do_not_cost_the_session(desk, stored):
    with desk.session() as session:
        for number in range(101):
            session.score(f"test {number}", True)
    assert len(stored(session)["scores"]) == 100


def test_with_messages_alone_the_server_works_out_the_summary(desk, stored):
    call = {"id": "c1", "type": "function", "function": {"name": "issue_refund", "arguments": "{}"}}
    with desk.session() as session:
        session.messages(
            [
                {"role": "user", "content": "Please refund A-1001."},
                ChatCompletionMessage(role="assistant", tool_calls=[call]),
                {"role": "tool", "tool_call_id": "c1", "content": "Refunded"},
                ResponseFunctionToolCall(type="function_call", call_id="c2", name="email", arguments="{}"),
                {"type": "function_call_output", "call_id": "c2", "output": "Sent"},
                ChatCompletionMessage(role="assistant", content="I have refunded A-1001."),
            ]
        )
    report = stored(session)
    calls = [call for message in report["messages"] for call in message.get("tool_calls", [])]
    assert [call["function"]["name"] for call in calls] == ["issue_refund", "email"]
    assert report["summary"]["derived"]
    assert report["summary"]["outcomes"]


def test_an_exception_passes_through_and_the_session_says_so(desk, stored):
    error = LookupError("no such order")
    with pytest.raises(LookupError) as raised, desk.session() as session:
        raise error
    assert raised.value is error
    assert stored(session)["metadata"] == {"exception": "LookupError: no such order"}


def test_a_cancelled_task_still_sends_its_session(boss, stored):
    session = boss.session(agent="buyer")

    async def work():
        async with session:
            session.outcome("Compared prices")
            asyncio.current_task().cancel()
            await asyncio.Event().wait()

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(work())
    report = stored(session)
    assert (report["agent"], report["metadata"]) == ("buyer", {"exception": "CancelledError"})


def test_values_with_no_json_form_do_not_cost_the_session(desk, stored):
    class Unprintable:
        def __str__(self):
            raise RuntimeError

    loop, deep = [], []
    loop.append(loop)
    for _ in range(5000):
        deep = [deep]
    with desk.session() as session:
        session.outcome("Read \ud83d and \x00")
        session.metadata(deep=deep, odd=[loop, float("nan"), Unprintable(), b"ab", {(1, 2): {3}}, 10**5000])
    odd = [["<list>"], None, "<Unprintable>", "<2 bytes>", {"[1, 2]": [3]}, "<int>"]
    assert stored(session)["metadata"]["odd"] == odd


def test_a_refused_session_is_set_aside_with_the_cause_and_the_next_arrives(desk, stored, queue_dir, caplog):
    with desk.session(agent="someone-else") as session:
        session.outcome("Refunded an order")
    with desk.session() as session:
        session.outcome("Refunded another")
    assert stored(session)
    [cause] = queue_dir.glob("*/refused/*.txt")
    [kept] = queue_dir.glob("*/refused/*.json")
    assert "this token is for desk alone" in cause.read_text()
    assert "Refunded an order" in kept.read_text()
    assert str(kept) in caplog.text


def test_sessions_of_a_token_that_no_longer_works_can_be_imported(real, queue_dir, new_stand_in):
    revoked = Onmission(real.url, token="om_revoked")
    with revoked.session() as session:
        session.outcome("Refunded an order")
    assert not revoked.flush(PATIENCE_SECONDS)
    [folder] = queue_dir.iterdir()
    assert real.run("import", folder, "--agent", "rescued").returncode == 0
    assert [one["id"] for one in real.api("GET", "/sessions?agent=rescued")["items"]] == [session.id]


def test_an_agent_reads_its_briefing_and_answers_a_question(real, desk, boss):
    real.api("POST", "/directives", {"agent": "desk", "command": "Resolve refunds"})
    real.api("POST", "/reviews", {"agent": "desk"})
    briefing = desk.briefing()
    assert "Resolve refunds" in [directive.command for directive in briefing.directives]
    assert "Resolve refunds" in f"{briefing}"
    assert not briefing.stale
    first, second, *rest = briefing.questions
    assert desk.answer(first.pk, "Nothing new.")
    assert asyncio.run(desk.aanswer(second.pk, "No."))
    assert list(asyncio.run(boss.abriefing(agent="desk")).questions) == rest


def test_what_the_server_refuses_is_logged_with_its_cause(desk, boss, caplog):
    assert not desk.answer(999_999, "No.")
    assert boss.briefing().stale
    assert "404" in caplog.text
    assert "agent: is required with a manager's token" in caplog.text


def test_the_guard_refuses_a_call_and_its_reason_marks_the_call_as_blocked(real, desk, stored):
    rule = {"tools": ["pay_out"], "unless_after": {"tool": "check_balance"}, "block": True}
    real.api("POST", "/directives", {"agent": "desk", "command": "Check before paying out", "rule": rule})
    messages = [{"role": "user", "content": "Pay me out."}]
    assert desk.guard("pay_out", {"amount": Decimal(5)})
    assert desk.guard("check_balance", messages=messages)
    with desk.session() as session:
        permission = asyncio.run(desk.aguard("pay_out", {"amount": Decimal(5)}, messages=messages))
        assert not permission
        session.messages(messages)
        session.tool_call("pay_out", {"amount": 5}, permission.reason)
    [found] = [one for one in stored(session)["rules"] if one["command"] == "Check before paying out"]
    assert (found["state"], found["blocked"]) == ("kept", [1])


def test_the_guard_allows_a_call_when_the_server_gives_no_answer(real, caplog):
    assert Onmission(real.url, token="om_wrong", timeout=PATIENCE_SECONDS).guard("pay_out")
    assert "a call was allowed unchecked" in caplog.text
