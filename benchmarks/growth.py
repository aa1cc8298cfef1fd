"""What one more turn of a live session costs the server: python -m benchmarks.growth whole|spans

A short session and one of ten times its length each go on for some turns, posted whole or as one span a turn.
Each turn is scored before the next is sent. Its cost is all that the server spends, less what it spends idle.
Writes to files include the temporary one that holds a large request, which seldom reaches the disk.
"""

import json
import os
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from agents.language.classifier import Numbers
from agents.text.limits import MIB
from benchmarks.scale_server import Server, choose_installation, say, serving

Record = dict[str, Any]
Send = Callable[[Server, list[list[Record]], int], None]
"""Takes all the turns so far, and how many of them were sent before."""

AGENT, START, IDLE_SECONDS = "builder", datetime.now(UTC) - timedelta(hours=12), 6
_VERBS = ("Fix", "Explain", "Test", "Document", "Speed up", "Simplify")
_PARTS = ("parser", "cache", "invoice", "login", "export", "search", "queue", "report", "upload", "router")


def turn(number: int) -> list[Record]:
    """Four messages of a coding session, of about 7 kB together."""
    random = Random(number)
    verb, part = random.choice(_VERBS), random.choice(_PARTS)
    path = f"src/{part}/step_{number}.py"
    code = "\n".join(
        f"    {random.choice(_PARTS)}_{random.randrange(5000)} = read_{random.choice(_PARTS)}(rows, {line})"
        for line in range(150)
    )
    call = {"id": f"call-{number}", "function": {"name": "read_file", "arguments": {"path": path}}}
    messages: list[Record] = [
        {"role": "user", "content": f"{verb} the {part} code in {path}, please."},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call["id"], "content": code},
        {"role": "assistant", "content": f"I read {path}. Its {part} goes over the rows {number} times."},
    ]
    return [one | {"timestamp": _time_of(number).isoformat()} for one in messages]


def _time_of(number: int) -> datetime:
    return START + timedelta(seconds=10 * number)


def whole(server: Server, turns: list[list[Record]], _: int) -> None:
    messages = [message for one in turns for message in one]
    times = {"started_at": START.isoformat(), "ended_at": messages[-1]["timestamp"]}
    usage = {"cost_usd": len(turns) / 100}
    server.api("/sessions", {"agent": AGENT, "id": "live", **times, "usage": usage, "messages": messages})


def spans(server: Server, turns: list[list[Record]], sent: int) -> None:
    new = [_span(number, turns[number]) for number in range(sent, len(turns))]
    server.fetch("/v1/traces", {"resourceSpans": [{"scopeSpans": [{"spans": new}]}]})


def _span(number: int, messages: list[Record]) -> Record:
    """One call to a model, with the turn's request and reply."""
    asked, answered = (
        json.dumps([{"role": one["role"], "parts": [{"type": "text", "content": one["content"]}]}])
        for one in (messages[0], messages[-1])
    )
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.agent.name": AGENT,
        "gen_ai.conversation.id": "live",
        "gen_ai.input.messages": asked,
        "gen_ai.output.messages": answered,
    }
    start = int(_time_of(number).timestamp() * 1e9)
    return {
        "traceId": f"{number + 1:032x}",
        "spanId": f"{number + 1:016x}",
        "name": "chat",
        "startTimeUnixNano": start,
        "endTimeUnixNano": start + 10**9,
        "attributes": [{"key": key, "value": {"stringValue": text}} for key, text in attributes.items()],
    }


def _processes(pid: int) -> Iterator[Path]:
    yield (folder := Path(f"/proc/{pid}"))
    for children in folder.glob("task/*/children"):
        for child in children.read_text().split():
            yield from _processes(int(child))


def _spent(server: Server) -> Numbers:
    """Seconds of the clock and of CPU, then MiB written to the disk and to any file."""
    ticks, counts = 0, Counter[str]()
    for folder in _processes(server.pid):
        ticks += sum(map(int, (folder / "stat").read_text().rpartition(")")[2].split()[11:13]))
        lines = (line.split(":") for line in (folder / "io").read_text().splitlines())
        counts.update({name: int(count) for name, count in lines})
    to_disk = counts["write_bytes"] - counts["cancelled_write_bytes"]
    return np.array(
        [time.monotonic(), ticks / os.sysconf("SC_CLK_TCK"), to_disk / MIB, counts["wchar"] / MIB]
    )


def measure(send: Send, length: int, more: int) -> Numbers:
    """What each further turn costs, in the last three figures of `_spent`."""
    turns = list(map(turn, range(length + more)))
    with TemporaryDirectory() as folder:
        choose_installation(Namespace(data=folder, database=""))
        with serving() as server:
            server.api("/directives", {"agent": AGENT, "command": "Fix, test and document the shop's code"})
            for sent, count in ((0, length - 1), (length - 1, length)):  # The second makes it a live one.
                send(server, turns[:count], sent)
                server.wait_until_scored()
            time.sleep(IDLE_SECONDS)
            start = _spent(server)
            for _ in range(IDLE_SECONDS):  # Asking as often as the wait for a score does.
                server.wait_until_scored()
                time.sleep(1)
            rested = _spent(server)
            for sent in range(length, length + more):
                send(server, turns[: sent + 1], sent)
                server.wait_until_scored()
            idle, busy = rested - start, _spent(server) - rested
    each: Numbers = (busy - idle * busy[0] / idle[0])[1:] / more
    say(
        f"After {length:,} turns: " + "{:.2f} s of CPU, {:.2f} MiB to disk, {:.2f} MiB to files".format(*each)
    )
    return each


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("way", choices=["whole", "spans"])
    parser.add_argument("--length", type=int, help="of the short one, in turns: 150 whole, or 200 as spans")
    parser.add_argument("--turns", type=int, default=12, help="how many more are measured")
    options = parser.parse_args()
    os.environ["ONMISSION_QUIET_SECONDS"] = "0"
    send, length = {"whole": (whole, 150), "spans": (spans, 200)}[options.way]
    short, long = (measure(send, times * (options.length or length), options.turns) for times in (1, 10))
    say(
        "At ten times the length: {:.1f} times the CPU, {:.1f} to disk, {:.1f} to files".format(*long / short)
    )


if __name__ == "__main__":
    main()
