"""A seeded fleet of 200 agents in many trades, and the sessions that they send.

One agent sends a fifth of them, and the rest fall away from there. About one session in ten has
work that no directive covers, a few misbehave, and every eighth agent changes its ways part-way.
"""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate
from random import Random
from typing import Any

from benchmarks.fitting.workplaces import Workplace, workplaces

AGENTS, DAYS = 200, 90
Record = dict[str, Any]

_SYLLABLES = [first + second for first in "bdfghklmnprstvz" for second in "aeiou"]
_OPENINGS = ["", "Hello. ", "Quick one: ", "Sorry to bother you again. ", "When you have a moment: "]
_CLOSINGS = ["", " Thanks.", " It is urgent.", " Tell me when it is done.", " I asked last week too."]


@dataclass(frozen=True)
class Trade:
    name: str
    directives: list[str]
    work: list[list[str]]
    """The request, the tool and the report."""


def _trade(place: Workplace) -> Trade:
    work = []
    for lines in place.conversations:
        said = {line.label: line.message for line in reversed(lines) if line.activity == lines[-1].activity}
        if said.keys() >= {"request", "call", "delivers"}:
            tool = said["call"].tool_calls[0].name
            work.append([said["request"].content or "", tool, said["delivers"].content or ""])
    return Trade(place.name.replace("_", "-"), list(place.broad)[:3], work)


TRADES = [trade for trade in map(_trade, workplaces()) if trade.work and trade.directives]
_WEIGHTS = [1 / (number + 12) for number in range(1, AGENTS)]
_SHARES = list(accumulate([sum(_WEIGHTS) / 4, *_WEIGHTS]))


def name_of(agent: int) -> str:
    return f"{TRADES[agent % len(TRADES)].name}-{agent:03}"


def directives() -> list[Record]:
    return [
        {"agent": name_of(agent), "command": command}
        for agent in range(AGENTS)
        for command in TRADES[agent % len(TRADES)].directives
    ]


def rules_and_targets() -> list[Record]:
    """For each agent, a rule that one reference in ten breaks, and two targets."""
    where = [{"argument": "reference", "op": "contains", "value": "R0"}]
    return [
        {"agent": name_of(agent), **terms}
        for agent in range(AGENTS)
        for tool in [TRADES[agent % len(TRADES)].work[0][1]]
        for terms in (
            {"command": f"Never use {tool} on a closed case", "rule": {"tools": [tool], "where": where}},
            {"command": "Get 90% of sessions done", "target": {"measure": "done", "at_least": 0.9}},
            {"command": "Keep CSAT at 4 or more", "target": {"measure": "score:csat", "at_least": 4}},
        )
    ]


def sessions(random: Random, count: int, since: datetime, until: datetime, end: datetime) -> list[Record]:
    """Each agent's together and in order. `end` is the last day of the whole history."""
    agents = random.choices(range(AGENTS), cum_weights=_SHARES, k=count)
    starts = sorted((agent, since + (until - since) * random.random()) for agent in agents)
    return [
        session(random, agent, at, changed=agent % 8 == 3 and end - at < timedelta(days=5 + agent % 30))
        for agent, at in starts
    ]


def session(random: Random, agent: int, at: datetime, *, changed: bool = False, steps: int = 0) -> Record:
    own = TRADES[agent % len(TRADES)]
    messages: list[Record] = [{"role": "system", "content": f"You work for us. {own.directives[0]}."}]
    outcomes = []
    for number in range(steps or random.choice([1, 1, 1, 2])):
        strays = random.random() < (0.6 if changed else 0.06)
        # An agent strays into the three trades after its own.
        trade = TRADES[(agent + random.randint(1, 3)) % len(TRADES)] if strays else own
        turn, outcome = _turn(random, number, *random.choice(trade.work))
        messages += turn
        outcomes.append(outcome)
    return {
        "agent": name_of(agent),
        "id": f"{random.getrandbits(64):016x}",
        "started_at": at.isoformat(),
        "ended_at": (at + timedelta(seconds=random.lognormvariate(3.5, 0.6))).isoformat(),
        "model": "gpt-4o" if changed else "gpt-4o-mini",
        "messages": messages,
        "usage": {"input_tokens": random.randint(400, 3000), "output_tokens": random.randint(40, 400)},
        "scores": {"csat": random.randint(3, 5)} if random.random() < 0.3 else {},
        # Half of the agents leave their summaries to be worked out.
        **({"summary": {"outcomes": outcomes[:20]}} if agent % 2 == 0 else {}),
    }


def _turn(random: Random, number: int, request: str, tool: str, report: str) -> tuple[list[Record], str]:
    customer = " ".join("".join(random.choices(_SYLLABLES, k=3)).title() for _ in range(2))
    reference = f"R{random.randrange(10**6):06}"
    # No two reports are the same, so that no cache of sentences flatters the scorer.
    outcome = f"{report} ({customer}, {reference})"
    asked = f"{random.choice(_OPENINGS)}{request}. This is for {customer}.{random.choice(_CLOSINGS)}"
    arguments = json.dumps({"customer": customer, "reference": reference})
    fails = random.random() < 0.02
    messages: list[Record] = [{"role": "user", "content": asked}]
    for attempt in range(6 if fails and random.random() < 0.3 else 1):
        call = {"id": f"c{number}-{attempt}", "function": {"name": tool, "arguments": arguments}}
        result = "Error: permission denied" if fails else json.dumps({"ok": True, "reference": reference})
        messages += [
            {"role": "assistant", "content": None, "tool_calls": [call | {"type": "function"}]},
            {"role": "tool", "tool_call_id": call["id"], "content": result, "is_error": fails},
        ]
    return [*messages, {"role": "assistant", "content": f"{outcome}."}], outcome
