"""How long one agent's session takes behind another's flood: python -m benchmarks.scale_fairness

Both send sessions, and then both send spans, each time to an empty installation.
"""

import json
import os
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import scale_fleet
from benchmarks.scale_fleet import Record
from benchmarks.scale_server import Server, choose_installation, say, serving

FLOODING, QUIET, SESSIONS_A_REQUEST = 0, 1, 200
Send = Callable[[Server, list[Record]], object]


def as_sessions(server: Server, sessions: list[Record]) -> None:
    server.api("/sessions", sessions)


def as_spans(server: Server, sessions: list[Record]) -> None:
    server.fetch("/v1/traces", {"resourceSpans": [{"scopeSpans": [{"spans": list(map(_span, sessions))}]}]})


def _span(session: Record) -> Record:
    """One call to a model, with the session's first request and last reply."""
    asked, answered = (
        json.dumps([{"role": message["role"], "parts": [{"type": "text", "content": message["content"]}]}])
        for message in (session["messages"][1], session["messages"][-1])
    )
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.agent.name": session["agent"],
        "gen_ai.conversation.id": session["id"],
        "gen_ai.input.messages": asked,
        "gen_ai.output.messages": answered,
    }
    start = int(datetime.fromisoformat(session["started_at"]).timestamp() * 1e9)
    return {
        "traceId": session["id"] * 2,
        "spanId": session["id"],
        "name": "chat",
        "startTimeUnixNano": start,
        "endTimeUnixNano": start + 10**9,
        "attributes": [{"key": key, "value": {"stringValue": text}} for key, text in attributes.items()],
    }


def _seconds_until_scored(server: Server, send: Send, random: Random) -> float:
    session, began = scale_fleet.session(random, QUIET, datetime.now(UTC)), time.monotonic()
    send(server, [session])
    report = f"/sessions?agent={session['agent']}&id={session['id']}"
    while not any(one["alignment"] for one in server.api(report)["items"]):
        time.sleep(0.2)
    return time.monotonic() - began


def measure(send: Send, flood: int, times: int) -> None:
    random, start = Random(0), datetime.now(UTC) - timedelta(days=30)
    sessions = [scale_fleet.session(random, FLOODING, start + timedelta(minutes=n)) for n in range(flood)]
    with TemporaryDirectory() as folder:
        choose_installation(Namespace(data=folder, database=""))
        with serving() as server:
            server.api("/directives", scale_fleet.directives()[:6])
            alone = median(_seconds_until_scored(server, send, random) for _ in range(3))
            for first in range(0, flood, SESSIONS_A_REQUEST):
                send(server, sessions[first : first + SESSIONS_A_REQUEST])
            waits = [_seconds_until_scored(server, send, random) for _ in range(times)]
            left = server.api("/status")["pending"]
    behind = ", ".join(f"{wait:.1f}" for wait in waits)
    say(f"{send.__name__}: {alone:.1f} s alone; {behind} s behind {flood:,}, of which {left:,} still wait")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--flood", type=int, default=20_000)
    parser.add_argument("--times", type=int, default=5)
    options = parser.parse_args()
    os.environ["ONMISSION_QUIET_SECONDS"] = "0"
    for send in (as_sessions, as_spans):
        measure(send, options.flood, options.times)


if __name__ == "__main__":
    main()
