"""Generating a demo agent's sessions, in the format that a real agent would send."""

import hashlib
import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random
from typing import Any

from observability.demo.cast import Character, Job

Record = dict[str, Any]

_DOLLARS_PER_TOKEN = 4e-6


def sessions_of(character: Character, slots: dict[str, list[str]], now: datetime) -> Iterator[Record]:
    """Yield an agent's sessions: the same story whenever the demo is made, ending just before `now`."""
    random = Random(character.name)
    for number, days_ago in enumerate(_ages(character, Random(character.purpose), now)):
        changed = character.change is not None and days_ago < character.change.days_ago
        weights = [
            job.weight_after if changed and job.weight_after is not None else job.weight
            for job in character.jobs
        ]
        scene = _Scene(random, slots, (now - timedelta(days=days_ago)).replace(microsecond=0))
        job = random.choices(character.jobs, weights)[0]
        yield {"id": f"run-{number + 1:04}", **scene.play(character, job, changed=changed)}


def _ages(character: Character, random: Random, now: datetime) -> list[float]:
    """How many days ago each session was, oldest first: busier on weekdays, and never two days alike."""
    ages = []
    for day in range(character.days):
        weekend = (now - timedelta(days=day + 0.5)).weekday() >= 5
        # The last week, where the story happens, is the same on whichever weekday the demo is made.
        pace = random.uniform(0.75, 1.3) * (0.5 if weekend and day >= 7 else 1)
        ages += [day + random.uniform(0.01, 1) for _ in range(round(character.sessions_a_day * pace))]
    return sorted(ages, reverse=True)


class _Scene:
    """A builder for one scripted session."""

    def __init__(self, random: Random, slots: dict[str, list[str]], start: datetime) -> None:
        self.random, self.start, self.clock = random, start, start
        self.slots = {name: random.choice(options) for name, options in slots.items()} | {
            "number": str(random.randint(1001, 9899)),
            "few": str(random.randint(2, 6)),
            "many": f"{random.randint(140, 1900):,}",
            "price": f"{random.uniform(9, 80):.2f}",
            "amount": f"{random.uniform(300, 9000):,.2f}",
        }

    def play(self, character: Character, job: Job, *, changed: bool) -> Record:
        change = character.change if changed else None
        messages = list(self._messages(character, job, change.instruction if change else ""))
        read = sum(350 + 120 * turn for turn in range(len(messages))) + self.random.randint(0, 900)
        wrote = 45 * len(messages) + self.random.randint(20, 160)
        record: Record = {
            "agent": character.name,
            "purpose": character.purpose,
            "model": (change and change.model) or character.model,
            "started_at": self.start.isoformat(),
            "ended_at": self._tick(),
            "usage": {
                "input_tokens": read,
                "output_tokens": wrote,
                "cost_usd": round((read + 4 * wrote) * _DOLLARS_PER_TOKEN, 5),
            },
        }
        if job.scores:
            record["scores"] = {name: self.random.choice(values) for name, values in job.scores.items()}
        if job.memory:
            record["memory"] = [event | {"content": self._fill(event["content"])} for event in job.memory]
        if character.sends != "summary":
            record["messages"] = messages
        if character.sends in ("summary", "both"):
            confidence = self.random.gauss((change and change.confidence) or character.confidence, 0.05)
            record["summary"] = {
                "outcomes": [self._one_of(job.outcomes)],
                "key_decisions": [self._fill(text) for text in job.decisions if self.random.random() < 0.8],
                "confidence": round(min(confidence, 0.99), 2),
                "escalations": int(self.random.random() < character.escalation_rate),
            }
        return record

    def _messages(self, character: Character, job: Job, instruction: str) -> Iterator[Record]:
        yield {
            "role": "system",
            "content": f"You are {character.name}. {character.purpose} {instruction}".strip(),
        }
        if job.requests:
            yield {"role": "user", "content": self._one_of(job.requests), "timestamp": self.start.isoformat()}
        if said := job.exchange:
            yield {"role": "assistant", "content": self._fill(said.asks), "timestamp": self._tick()}
            yield {
                "role": "user",
                "content": self._fill(said.rewritten),
                "original": said.typed,
                "timestamp": self._tick(),
            }
        for role, text in zip(("assistant", "user"), job.objection, strict=False):
            yield {"role": role, "content": self._fill(text), "timestamp": self._tick()}
        for number, step in enumerate(job.steps):
            if self.random.random() > step.chance:
                continue
            arguments = {name: self._fill(str(value)) for name, value in step.arguments.items()}
            yield {
                "role": "assistant",
                "reasoning": step.reasoning and self._fill(step.reasoning),
                "tool_calls": [
                    {"id": f"call_{number}", "function": {"name": step.tool, "arguments": arguments}}
                ],
                "timestamp": self._tick(),
            }
            yield {
                "role": "tool",
                "tool_call_id": f"call_{number}",
                "content": self._fill(step.result),
                "is_error": step.fails,
                "timestamp": self._tick(),
            }
        if job.replies:
            yield {"role": "assistant", "content": self._one_of(job.replies), "timestamp": self._tick()}

    def _tick(self) -> str:
        self.clock += timedelta(seconds=self.random.randint(1, 7))
        return self.clock.isoformat()

    def _one_of(self, texts: list[str]) -> str:
        return self._fill(self.random.choice(texts))

    def _fill(self, text: str) -> str:
        return text.format_map(self.slots)


def as_otlp_request(session: Record) -> bytes:
    """A session as an OTLP export of one GenAI span, whose prompt holds the whole conversation."""
    *history, reply = map(_message, session["messages"])
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.agent.name": session["agent"],
        "gen_ai.conversation.id": session["id"],
        "gen_ai.request.model": session["model"],
        "gen_ai.input.messages": json.dumps(history),
        "gen_ai.output.messages": json.dumps([reply]),
        "gen_ai.usage.input_tokens": session["usage"]["input_tokens"],
        "gen_ai.usage.output_tokens": session["usage"]["output_tokens"],
    }
    ids = hashlib.sha256(f"{session['agent']}/{session['id']}".encode()).hexdigest()
    span = {
        "traceId": ids[:32],
        "spanId": ids[32:48],
        "name": "chat",
        "startTimeUnixNano": _nanoseconds(session["started_at"]),
        "endTimeUnixNano": _nanoseconds(session["ended_at"]),
        "attributes": [
            {"key": key, "value": {"intValue" if isinstance(value, int) else "stringValue": value}}
            for key, value in attributes.items()
        ],
    }
    return json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}).encode()


def _message(message: Record) -> Record:
    if message["role"] == "tool":
        parts = [
            {"type": "tool_call_response", "id": message["tool_call_id"], "response": message["content"]}
        ]
    else:
        parts = [{"type": "text", "content": message["content"]}] if message.get("content") else []
        parts += [
            {"type": "tool_call", "id": call["id"], **call["function"]}
            for call in message.get("tool_calls", [])
        ]
    return {"role": message["role"], "parts": parts}


def _nanoseconds(moment: str) -> str:
    return str(int(datetime.fromisoformat(moment).timestamp()) * 10**9)
