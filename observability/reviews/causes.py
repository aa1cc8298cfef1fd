"""The usual causes of drift: the days on which an agent's model, prompt, release or directives changed."""

from datetime import date, datetime, timedelta
from typing import Literal

from django.utils import timezone
from pydantic import BaseModel

from agents.models import Agent
from agents.text import shorten
from directives.models import Directive, Revision

_TEXTS = {
    "model": "Its model changed from {} to {}",
    "prompt": "Its system prompt changed",
    "release": "Its release changed from {} to {}",
}


class Cause(BaseModel):
    """A change of an agent's model, prompt, release or directives: the usual causes of drift."""

    day: date
    what: Literal["model", "prompt", "release", "directives"]
    text: str


def causes_between(agent: Agent, start: datetime, end: datetime) -> list[Cause]:
    """The possible causes of drift in a period, oldest first."""
    compared = agent.comparisons.filter(at__range=(start, end)).values_list("at", "changes")
    revised = Revision.objects.filter(directive__agent=agent, created_at__range=(start, end))
    revised = revised.exclude(kind=Directive.Kind.TARGET)
    causes = [
        *(
            Cause(
                day=timezone.localdate(at),
                what=what,
                text=_TEXTS[what].format(shorten(old, 60), shorten(new, 60)),
            )
            for at, changes in compared
            for what, old, new in changes
            if what in _TEXTS
        ),
        *(
            Cause(day=day, what="directives", text="Its directives changed")
            for day in {timezone.localdate(when) for when in revised.values_list("created_at", flat=True)}
        ),
    ]
    return sorted(causes, key=lambda cause: cause.day)


def causes_near(agent: Agent, moment: datetime) -> list[Cause]:
    """The causes within two days of when a change of behaviour began, which is only an estimate."""
    found = causes_between(agent, moment - timedelta(days=14), moment + timedelta(days=4))
    return [cause for cause in found if abs((cause.day - timezone.localdate(moment)).days) <= 2]
