"""Leads on a symptom's cause: what occurs together with it, and what changed just before it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max, Min

from agents.models import SessionQuerySet
from observability.audits.models import Audit
from observability.audits.rates import WINDOW, Rate, effect_around, rate_of, scored_sessions
from observability.reviews.causes import causes_between
from observability.reviews.days import midnight_of
from observability.reviews.evidence import sessions_about, symptom_title
from observability.scoring.models import Flag

_FEWEST_SESSIONS = 2
_TIMES_AS_OFTEN = 3
# These follow from almost any other fault, so they explain none.
_CONSEQUENCES = ("off_mission", "drift", "manual", "stopped_work")
# These are faults in what the agent was given, so nothing that it then did explains them.
_GIVEN_TO_IT = ("flagged:prompt_rewritten", "flagged:stale_memory")


@dataclass(frozen=True)
class Suggestion:
    symptom: str
    title: str
    grounds: str


def suggest_causes(audit: Audit) -> list[Suggestion]:
    span = audit.evidence.aggregate(first=Min("started_at"), last=Max("started_at"))
    if span["first"] is None:
        return []
    start, end = span["first"] - 2 * WINDOW, span["last"]
    sessions = scored_sessions(audit.agent_id).filter(started_at__range=(start, end))
    found = [
        suggestion
        for symptom in audit.symptoms
        for suggestion in (*_companions(symptom, sessions), *_changes(symptom, sessions, audit, start, end))
    ]
    taken = {(cause.symptom, cause.title) for cause in audit.causes.all()}
    return [suggestion for suggestion in found if (suggestion.symptom, suggestion.title) not in taken]


def _stands_out(rate: Rate, usual: Rate) -> bool:
    return (
        rate.showing >= _FEWEST_SESSIONS
        and usual.sessions > 0
        and rate.share >= _TIMES_AS_OFTEN * usual.share
    )


def _companions(symptom: str, sessions: SessionQuerySet) -> Iterator[Suggestion]:
    if symptom in _GIVEN_TO_IT:
        return
    showing = sessions_about(sessions, symptom)
    kinds = Flag.objects.upheld().filter(session__in=showing).exclude(kind__in=_CONSEQUENCES)
    for companion in sorted(
        {"errors", *(f"flagged:{kind}" for kind in kinds.values_list("kind", flat=True))} - {symptom}
    ):
        together = rate_of(companion, showing)
        if together.share < 0.5:
            continue
        overall = rate_of(companion, sessions)
        apart = Rate(overall.showing - together.showing, overall.sessions - together.sessions)
        if _stands_out(together, apart) and not _comes_after(companion, symptom, showing):
            grounds = f"It is in {together} sessions with “{symptom_title(symptom)}”, and in {apart} without."
            yield Suggestion(symptom, symptom_title(companion), grounds)


def _comes_after(companion: str, symptom: str, sessions: SessionQuerySet) -> bool:
    """Whether, where both cite messages, the companion mostly comes later, and so cannot be the cause."""
    if companion in _GIVEN_TO_IT:
        return False
    cited = Flag.objects.upheld().filter(session__in=sessions).values_list("session", "kind", "messages")
    last = {(pk, f"flagged:{kind}"): max(messages) for pk, kind, messages in cited if messages}
    later = [
        at > last[pk, symptom]
        for (pk, what), at in last.items()
        if what == companion and (pk, symptom) in last
    ]
    return 2 * sum(later) > len(later)


def _changes(
    symptom: str, sessions: SessionQuerySet, audit: Audit, start: datetime, end: datetime
) -> Iterator[Suggestion]:
    for change in causes_between(audit.agent, start, end):
        moment = midnight_of(change.day)
        effect = effect_around(symptom, sessions, moment)
        soon_after = sessions.filter(started_at__range=(moment, moment + WINDOW / 4))
        if _stands_out(effect.after, effect.before) and sessions_about(soon_after, symptom).exists():
            since = f"from {change.day.day} {change.day:%B} on, and in {effect.before} before"
            yield Suggestion(
                symptom, change.text, f"“{symptom_title(symptom)}” is in {effect.after} sessions {since}."
            )
