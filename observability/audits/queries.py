"""How often a symptom occurs, and its possible causes: what comes with it or just before it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db.models import Max, Min

from agents.models import Session, SessionQuerySet
from observability.audits.models import Audit, RootCause
from observability.results.selections import Selection
from observability.results.tallies import SESSIONS
from observability.reviews.queries import About, causes_between, midnight_of, sessions_about, symptom_title
from observability.scoring.models import Flag, Work

WINDOW = timedelta(days=14)


_FEWEST_SESSIONS = 2
_TIMES_AS_OFTEN = 3
_MOST_READ = 5000
# Flags that follow from almost any other fault, and so explain none.
_CONSEQUENCES = ("off_mission", "drift", "manual", "stopped_work")
# Faults in what the agent was given, which nothing that it then did can explain.
_GIVEN_TO_IT = ("flagged:prompt_rewritten", "flagged:stale_memory")


@dataclass(frozen=True)
class SymptomRate:
    """How many of some sessions show a symptom."""

    showing: int
    sessions: int

    @property
    def share(self) -> float:
        return self.showing / self.sessions if self.sessions else 0

    def __str__(self) -> str:
        return f"{self.showing:,} of {self.sessions:,}"


@dataclass(frozen=True)
class RateChange:
    """A symptom's rate before and after some moment."""

    since: datetime
    before: SymptomRate
    after: SymptomRate


def scored_sessions(agent_pk: int) -> SessionQuerySet:
    return Session.objects.filter(agent=agent_pk, score__isnull=False)


def rate_of(symptom: str, sessions: SessionQuerySet) -> SymptomRate:
    return SymptomRate(sessions_about(sessions, symptom).count(), sessions.count())


def effect_around(symptom: str, sessions: SessionQuerySet, moment: datetime) -> RateChange:
    """Compare a symptom's rate in the two weeks before a moment with its rate ever since."""
    before = sessions.filter(started_at__gte=moment - WINDOW, started_at__lt=moment)
    return RateChange(
        moment - WINDOW, rate_of(symptom, before), rate_of(symptom, sessions.filter(started_at__gte=moment))
    )


def effect_of_fix(cause: RootCause) -> RateChange | None:
    if not (cause.symptom and cause.applied_at):
        return None
    return effect_around(cause.symptom, scored_sessions(cause.audit.agent_id), cause.applied_at)


@dataclass(frozen=True)
class Suggestion:
    """A possible cause of a symptom, with its grounds."""

    symptom: str
    title: str
    grounds: str


def suggest_causes(audit: Audit) -> list[Suggestion]:
    span = audit.evidence.aggregate(first=Min("started_at"), last=Max("started_at"))
    if span["first"] is None:
        return []
    start, end = span["first"] - 2 * WINDOW, span["last"]
    sessions = scored_sessions(audit.agent_id).filter(started_at__range=(start, end))
    one_in = Selection([audit.agent_id], start, end).total(SESSIONS, "scored")["scored"] // _MOST_READ + 1
    sessions, caveat = sessions.sample(one_in), f" One session in {one_in} was counted." * (one_in > 1)
    found = [
        replace(suggestion, grounds=suggestion.grounds + caveat)
        for symptom in audit.symptoms
        for suggestion in (*_companions(symptom, sessions), *_changes(symptom, sessions, audit, start, end))
    ]
    taken = {(cause.symptom, cause.title) for cause in audit.causes.all()}
    return [suggestion for suggestion in found if (suggestion.symptom, suggestion.title) not in taken]


def _stands_out(rate: SymptomRate, usual: SymptomRate) -> bool:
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
        apart = SymptomRate(overall.showing - together.showing, overall.sessions - together.sessions)
        if _stands_out(together, apart) and _comes_first(companion, symptom, showing):
            grounds = f"It is in {together} sessions with “{symptom_title(symptom)}”, and in {apart} without."
            yield Suggestion(symptom, symptom_title(companion), grounds)


def _comes_first(companion: str, symptom: str, sessions: SessionQuerySet) -> bool:
    """Whether the companion mostly comes before the symptom.

    A flag on the symptom's own step only names it again, and one on a later step cannot have caused it.
    """
    if companion in ("errors", *_GIVEN_TO_IT):
        return True
    leads, shown = _steps(companion, sessions), _steps(symptom, sessions)
    earlier = [
        max(leads[pk]) < max(shown[pk]) and max(leads[pk]) not in shown[pk] for pk in leads.keys() & shown
    ]
    return 2 * sum(earlier) > len(earlier)


def _steps(symptom: str, sessions: SessionQuerySet) -> dict[int, set[int]]:
    """The numbers of the messages that show a symptom, by session."""
    about = About.named(symptom)
    work, flags = Work.objects.filter(about.work), Flag.objects.upheld().filter(kind=about.flag_kind)
    rows = (work if about.is_work else flags).filter(session__in=sessions).values_list("session", "messages")
    steps = defaultdict(set)
    for pk, messages in rows:
        steps[pk].update(messages)
    return {pk: numbers for pk, numbers in steps.items() if numbers}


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
