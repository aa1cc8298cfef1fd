"""`onmission-mcp`, through the official client."""

import asyncio
import re
import subprocess
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

from tests.sdk.stand_in import Says

COMMAND = str(Path(sys.executable).with_name("onmission-mcp"))


def converse(conversation, url, token, queue_dir):
    async def run():
        env = {"ONMISSION_URL": url, "ONMISSION_TOKEN": token, "ONMISSION_QUEUE_DIR": str(queue_dir)}
        async with Client(StdioServerParameters(command=COMMAND, env=env)) as client:

            async def call(tool, *, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == fails, result
                return result.content[0].text

            tools = {tool.name for tool in (await client.list_tools()).tools}
            assert tools == {"get_briefing", "report_session", "answer_question"}
            await conversation(call)

    asyncio.run(run())


def test_an_agent_is_briefed_answers_and_reports(real, queue_dir):
    token = real.run("token", "create", "m", "--agent", "scout").stdout.strip()
    real.api("POST", "/directives", {"agent": "scout", "command": "Compare supplier prices"})
    real.api("POST", "/directives", {"agent": "scout", "command": "Hand over under 15% of sessions"})
    real.api("POST", "/reviews", {"agent": "scout"})

    async def conversation(call):
        briefing = await call("get_briefing")
        assert "Compare supplier prices" in briefing
        assert "Your targets:\n- Hand over under 15% of sessions" in briefing
        pk = int(re.search(r"\[(\d+)\]", briefing)[1])
        await call("answer_question", pk=pk, text="Nothing yet.")
        assert f"[{pk}]" not in await call("get_briefing")
        account = {"outcomes": ["Compared prices"], "confidence": 0.5, "escalations": 2}
        told = await call("report_session", **account, ending="declined", scores={"quotes": 1, "ok": True})
        assert told.startswith("Reported")

        assert "404" in await call("answer_question", pk=999_999, text="No.", fails=True)
        assert "for scout alone" in await call("report_session", outcomes=["x"], agent="desk", fails=True)
        assert "confidence" in await call("report_session", outcomes=["x"], confidence=85, fails=True)
        assert "handed_over" in await call("report_session", outcomes=["x"], ending="fine", fails=True)
        assert "100 scores" in await call("report_session", outcomes=["x"], scores={" ": 1}, fails=True)
        assert "empty" in await call("report_session", outcomes=[" "], fails=True)

    converse(conversation, real.url, token, queue_dir)
    [report] = real.api("GET", "/sessions?agent=scout")["items"]
    summary = {"outcomes": ["Compared prices"], "confidence": 0.5, "escalations": 2}
    assert report["summary"].items() >= summary.items()
    assert (report["ending"], report["scores"]) == ("declined", {"quotes": 1, "ok": True})
    assert [type(report["scores"][name]) is bool for name in ("quotes", "ok")] == [False, True]


def test_while_the_server_is_down_the_model_is_told_and_the_report_waits(server, script, queue_dir):
    async def conversation(call):
        server.fault = Says(503)
        assert "no briefing" in await call("get_briefing", fails=True)
        server.fault = None
        await call("get_briefing")
        server.fault = Says(503)
        assert "may be out of date" in await call("get_briefing")
        assert "queued" in await call("report_session", outcomes=["Compared prices"])

    converse(conversation, server.url, "om_secret", queue_dir)
    server.fault = None
    script("")
    assert server.outcomes == ["Compared prices"]


def test_without_its_settings_it_names_the_one_that_is_missing():
    ran = subprocess.run([COMMAND], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (1, "")
    assert "ONMISSION_URL is not set" in ran.stderr
