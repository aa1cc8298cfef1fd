"""How long one agent's session takes behind another's flood: python -m benchmarks.scale_fairness

Both send sessions, and then both send spans, each time to an empty installation. Then the flood is
one huge session of each shape, and the other agent sends session after session until that is scored.
"""

import json
import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import scale_fleet
from benchmarks.scale_fleet import Record
from benchmarks.scale_server import Server, choose_installation, say, serving

FLOODING, QUIET, SESSIONS_A_REQUEST = 0, 1, 200
AIM_SECONDS = 5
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


def _summary(random: Random, size: int) -> Record:
    """No two of its outcomes are alike, so nearly each is a kind of work."""
    words = sorted({word for trade in scale_fleet.TRADES for work in trade.work for word in work[2].split()})
    outcomes = [" ".join(random.sample(words, 8)) for _ in range(size)]
    return {"agent": scale_fleet.name_of(FLOODING), "id": "huge", "summary": {"outcomes": outcomes}}


def _conversation(random: Random, size: int) -> Record:
    """Each turn is a request, a call, its result and a reply."""
    return scale_fleet.session(random, FLOODING, datetime.now(UTC), steps=size)


def _send_turns_as_spans(server: Server, sessions: list[Record]) -> None:
    [session], random = sessions, Random(0)
    said = [one for one in session["messages"] if one["role"] in ("user", "assistant") and one["content"]]
    start = datetime.now(UTC) - timedelta(days=1)
    spans = [
        _span(
            session | {"messages": [{}, *said[at : at + 2]], "started_at": str(start + timedelta(seconds=at))}
        )
        | {"spanId": random.randbytes(8).hex()}
        for at in range(0, len(said), 2)
    ]
    server.fetch("/v1/traces", {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]})


def measure_huge(name: str, huge: Record, send_huge: Send, send: Send) -> float:
    """The longest that the other agent was held up, beyond its time alone."""
    random = Random(0)
    with TemporaryDirectory() as folder, ThreadPoolExecutor(1) as sender:
        choose_installation(Namespace(data=folder, database=""))
        with serving() as server:
            server.api("/directives", scale_fleet.directives()[:6])
            alone = max(_seconds_until_scored(server, send, random) for _ in range(3))
            began, sending = time.monotonic(), sender.submit(send_huge, server, [huge])
            waits = [_seconds_until_scored(server, send, random)]
            while not sending.done() or server.api("/status")["pending"]:
                waits.append(_seconds_until_scored(server, send, random))
                time.sleep(0.2)
            sending.result()
            server.wait_until_scored()
            took = time.monotonic() - began
    slowest = f"the other's slowest of {len(waits)} took {max(waits):.1f} s, against {alone:.1f} s alone"
    say(f"{name}: scored in {took:.0f} s; {slowest}")
    return max(waits) - alone


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--flood", type=int, default=20_000, help="sessions; 0 leaves this part out")
    parser.add_argument("--size", type=int, default=2000, help="outcomes or turns of a huge session")
    parser.add_argument("--times", type=int, default=5)
    options = parser.parse_args()
    os.environ["ONMISSION_QUIET_SECONDS"] = "0"
    for send in (as_sessions, as_spans) if options.flood else ():
        measure(send, options.flood, options.times)
    summary, conversation = _summary(Random(1), options.size), _conversation(Random(1), options.size)
    held_up = [
        measure_huge(f"{options.size:,} outcomes", summary, as_sessions, as_sessions),
        measure_huge(f"{options.size:,} turns", conversation, as_sessions, as_sessions),
        measure_huge(f"{options.size:,} turns as spans", conversation, _send_turns_as_spans, as_spans),
    ]
    if max(held_up) > AIM_SECONDS:
        sys.exit(f"A huge session held up the other agent for over {AIM_SECONDS} s.")


if __name__ == "__main__":
    main()
