"""The usual causes of drift: the days on which an agent's model, system prompt or directives changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Literal

from django.db.models import Count
from django.utils import timezone
from pydantic import BaseModel

from agents.models import Agent, Session
from agents.text import shorten
from directives.models import Revision
from observability.reviews.days import DayOf

# A value that fewer sessions share is a one-off, such as a prompt made anew for each of them.
_SESSIONS_TO_SETTLE = 3


class Cause(BaseModel):
    day: date
    what: Literal["model", "prompt", "directives"]
    text: str


def causes_between(agent: Agent, start: datetime, end: datetime) -> list[Cause]:
    """Oldest first."""
    sessions = Session.objects.filter(agent=agent, started_at__range=(start, end))
    models: dict[date, Counter[str]] = defaultdict(Counter)
    prompts: dict[date, Counter[str]] = defaultdict(Counter)
    rows = sessions.annotate(day=DayOf("started_at", start, end)).values_list("day", "model", "prompt_digest")
    for day, model, prompt, count in rows.annotate(Count("pk")):
        models[day][model] += count
        prompts[day][prompt] += count
    revised = Revision.objects.filter(directive__agent=agent, created_at__range=(start, end))
    causes = [
        *(
            Cause(
                day=day, what="model", text=f"Its model changed from {shorten(old, 60)} to {shorten(new, 60)}"
            )
            for day, old, new in _switches(models)
        ),
        *(Cause(day=day, what="prompt", text="Its system prompt changed") for day, *_ in _switches(prompts)),
        *(
            Cause(day=day, what="directives", text="Its directives changed")
            for day in {timezone.localdate(when) for when in revised.values_list("created_at", flat=True)}
        ),
    ]
    return sorted(causes, key=lambda cause: cause.day)


def causes_near(agent: Agent, moment: datetime) -> list[Cause]:
    """Those within two days of when a change of behaviour began, which is only an estimate."""
    found = causes_between(agent, moment - timedelta(days=14), moment + timedelta(days=4))
    return [cause for cause in found if abs((cause.day - timezone.localdate(moment)).days) <= 2]


def _switches(by_day: dict[date, Counter[str]]) -> Iterator[tuple[date, str, str]]:
    """The days on which one settled value gave way to another. Values used side by side are no switch."""
    totals = sum(by_day.values(), Counter[str]())
    settled = {value for value, count in totals.items() if value and count >= _SESSIONS_TO_SETTLE}
    days = sorted(by_day)
    first = {value: day for day in reversed(days) for value in by_day[day]}
    last = {value: day for day in days for value in by_day[day]}
    current = None
    for value in sorted(settled, key=lambda value: (first[value], last[value], value)):
        # A roll-out may overlap by a day; an old value that carries on was not replaced.
        if current and last[current] < last[value] and (last[current] - first[value]).days <= 1:
            yield first[value], current, value
        current = value
