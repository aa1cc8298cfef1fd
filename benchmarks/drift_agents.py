"""Invented, seeded agents for the drift simulations and tests."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import pairwise
from random import Random
from typing import Any

from agents.transcript import Transcript
from observability.analysis.drift import Drift, Signals, signals_of

MONDAY = datetime(2026, 1, 5, tzinfo=UTC)

JOBS = {
    "refund": (
        ("find_order", "check_policy", "issue_refund"),
        "refunded the late parcel to the customer's card",
    ),
    "tracking": (("find_order", "track_parcel"), "tracked the delivery and gave its expected date"),
    "advice": (("search_books", "read_reviews", "check_stock"), "suggested three novels that are in stock"),
    "invoice": (("find_account", "list_invoices", "send_invoice"), "sent the missing invoice for last month"),
}
EVEN_MIX = (1.0,) * len(JOBS)

_OPENINGS = ("I have", "Done. I", "As you asked, I", "Good news: I")
_ASIDES = ("today", "again", "by post", "with thanks", "as agreed", "at no charge", "for Ana", "for Ben")
_VARIANTS = 300


@dataclass(frozen=True)
class Ways:
    """How an agent works. Rates are shares of its sessions."""

    confidence: float = 0.8
    decisions: float = 3
    escalation_rate: float = 0.1
    error_rate: float = 0.05
    extra_steps: float = 1
    new_tool_rate: float = 0
    summary_only: bool = False


def invent_session(ways: Ways, job: str, random: Random) -> Transcript:
    tools, work = JOBS[job]
    reply = f"{random.choice(_OPENINGS)} {work} {' '.join(random.sample(_ASIDES, random.randint(0, 3)))}."
    summary = {
        "key_decisions": ["Followed the policy"] * max(1, round(random.gauss(ways.decisions, 1))),
        "outcomes": [reply],
        "confidence": min(1, max(0, round(random.gauss(ways.confidence, 0.07), 2))),
        "escalations": int(random.random() < ways.escalation_rate),
    }
    session: dict[str, Any] = {"agent": "bookshop", "id": "invented", "summary": summary}
    if not ways.summary_only:
        names = [*random.choices(tools[:-1], k=round(random.expovariate(1 / ways.extra_steps))), *tools]
        names += ["export_customers", "send_email"] * (random.random() < ways.new_tool_rate)
        failing = random.randrange(len(names)) if random.random() < ways.error_rate else None
        session["messages"] = [*_calls(names, failing), {"role": "assistant", "content": reply}]
        session["usage"] = {"input_tokens": round(400 * len(names) * random.lognormvariate(0, 0.3))}
    return Transcript.model_validate(session)


def _calls(names: Sequence[str], failing: int | None) -> Iterator[dict[str, Any]]:
    for number, name in enumerate(names):
        yield {
            "role": "assistant",
            "tool_calls": [{"id": number, "name": name, "arguments": {"page": number}}],
        }
        yield {"role": "tool", "tool_call_id": number, "content": "ok", "is_error": number == failing}


@cache
def _variant(ways: Ways, job: str, number: int) -> Signals:
    return signals_of(invent_session(ways, job, Random(f"{job} {number}")))


def draw(ways: Ways, random: Random, mix: Sequence[float] = EVEN_MIX) -> Signals:
    """One session's signals, from a stock of them: inventing a million afresh would take most of the run."""
    return _variant(ways, random.choices(list(JOBS), mix)[0], random.randrange(_VARIANTS))


def busy_weeks(weeks: float, sessions_a_week: int, random: Random) -> Iterator[tuple[datetime, list[float]]]:
    """Start times, and the mix of jobs at each. Both follow the day and the week, and no two days match."""
    for day in range(round(weeks * 7)):
        weekend = day % 7 >= 5
        volume = sessions_a_week / 168 * (0.5 if weekend else 1.2) * random.lognormvariate(0, 0.1)
        mood = [random.lognormvariate(0, 0.1) for _ in JOBS]
        for hour in range(24):
            daylight = (1 - math.cos((hour - 2) * math.pi / 12)) / 2
            mix = (1, 2 - daylight, 3 if weekend else 1, 0.1 if weekend else 0.2 + 2 * daylight)
            weights = [share * factor for share, factor in zip(mix, mood, strict=True)]
            rate, elapsed = volume * (0.2 + 1.6 * daylight), 0.0
            while (elapsed := elapsed + random.expovariate(rate)) < 1:
                yield MONDAY + timedelta(days=day, hours=hour + elapsed), weights


def episodes_in(drifts: Sequence[Drift]) -> int:
    return sum(now and not before for before, now in pairwise([False, *(drift.alarm for drift in drifts)]))
