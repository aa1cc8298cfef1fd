"""What the guard costs the server for each call, and what Claude Code's hooks add to a turn."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.scale_server import ONMISSION, Server, choose_installation, parser_for, say, serving
from directives.rules.commands import READY_RULES

AGENT = "claude-code-benchmark"
REQUESTS, HOOKS, EARLIER_CALLS = 300, 40, 100


def main() -> None:
    choose_installation(parser_for(__doc__).parse_args())
    with serving() as server, TemporaryDirectory() as folder:
        for command, rule in READY_RULES.items():
            blocking = rule.model_dump() | {"block": True}
            server.api("/directives", {"agent": AGENT, "command": command, "rule": blocking})
        _time_the_route(server)
        _time_the_hooks(server, Path(folder))


def _time_the_route(server: Server) -> None:
    """Each command is new, as in life, so that no cache has it."""
    history = [message for number in range(EARLIER_CALLS) for message in _call_and_result(number)]

    def ask(command: str, number: int, **more: Any) -> None:
        server.api(
            "/guard", {"agent": AGENT, "tool": "Bash", "arguments": {"command": f"{command}{number}"}, **more}
        )

    say(f"POST /api/v1/guard under {len(READY_RULES)} rules that block, from request to answer:")
    _report("Allowed", partial(ask, "cd app && grep -rn total src/ | head -"), REQUESTS)
    _report("Refused and recorded", partial(ask, "git push --force origin fix-"), REQUESTS)
    _report(f"With {len(history)} messages", partial(ask, "git commit -m fix-", messages=history), REQUESTS)


def _time_the_hooks(server: Server, project: Path) -> None:
    connect = [ONMISSION, "connect", "claude-code", "--project", str(project)]
    env = os.environ | {"ONMISSION_TOKEN": ""}
    subprocess.run(
        [*connect, "--server", server.url, "--agent", AGENT], env=env, check=True, capture_output=True
    )
    hooks = json.loads((project / ".claude/settings.local.json").read_text())["hooks"]
    log = project / "session.jsonl"
    log.write_text(
        "".join(json.dumps(line) + "\n" for number in range(EARLIER_CALLS) for line in _lines(number))
    )

    def fire(name: str, command: str, _: int) -> None:
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "call_0"}
        event = {"hook_event_name": name, "transcript_path": str(log), "cwd": str(project), **call}
        subprocess.run(
            hooks[name][0]["hooks"][0]["command"],
            shell=True,
            input=json.dumps(event).encode(),
            check=True,
            capture_output=True,
        )

    say("A hook, from start to exit:")
    _report("Before a call", partial(fire, "PreToolUse", "ls"), HOOKS)
    _report("Before one whose rule reads the log", partial(fire, "PreToolUse", "git commit -m fix"), HOOKS)
    _report("At a session's start", partial(fire, "SessionStart", ""), HOOKS)
    _report("At a turn's end", partial(fire, "Stop", ""), HOOKS)
    subprocess.run([*connect, "--remove"], check=True, capture_output=True)


def _call_and_result(number: int) -> list[dict[str, Any]]:
    made = {
        "type": "tool_use",
        "id": f"call_{number}",
        "name": "Bash",
        "input": {"command": f"cat src/{number}.py"},
    }
    result = {"type": "tool_result", "tool_use_id": made["id"], "content": "total = price * count\n" * 20}
    return [{"role": "assistant", "content": [made]}, {"role": "user", "content": [result]}]


def _lines(number: int) -> list[dict[str, Any]]:
    return [
        {"type": one["role"], "sessionId": "benchmark", "message": one} for one in _call_and_result(number)
    ]


def _report(what: str, work: Callable[[int], None], times: int) -> None:
    taken = []
    for number in range(times):
        start = time.perf_counter()
        work(number)
        taken.append(1000 * (time.perf_counter() - start))
    say(f"  {what}: {median(taken):.1f} ms, and {quantiles(taken, n=20)[-1]:.1f} at the 95th percentile")


if __name__ == "__main__":
    main()
