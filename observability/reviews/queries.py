"""Queries that pages and 1:1s share: the sessions behind a count, and which 1:1s are due."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any, Self

from django.db.models import Exists, F, Max, Model, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import TruncDate
from django.utils import timezone

from agents.fields import ENDINGS
from agents.models import Agent, SessionQuerySet, Tool
from agents.text import shorten
from directives.models import Directive, Revision, Ruling, WorkKind
from observability.analysis.drift.result import ALARM_LEVELS
from observability.analysis.flags import KINDS
from observability.results.measures import ENDING_LABELS
from observability.results.models import DailyTotal
from observability.results.selections import Agents, Selection
from observability.results.tallies import BREACHES, COVERAGE, FLAGS, RULES, SESSIONS, WORK, Tally
from observability.reviews.findings import DriftCause
from observability.reviews.models import Membership, Review
from observability.scoring import search
from observability.scoring.models import Coverage, Flag, Placement, RuleUse, ToolUse, Work
from observability.scoring.queries import upheld_breaches
from observability.scoring.query_plans import unindexed

_MAX_DIGITS = 18


_MOST_DAYS = 400
_CAUSE_TEXTS = {
    "model": "Its model changed from {} to {}",
    "prompt": "Its system prompt changed",
    "release": "Its release changed from {} to {}",
}


@dataclass(frozen=True)
class About:
    """A named filter on sessions, written SUBJECT or SUBJECT:DETAIL in URLs, reviews and audits.

    `work:KIND`, or only that which has a status, as in `unmatched:KIND` and `matched:KIND:DIRECTIVE`, all by
    `pk` (release 0.1.0 gave a kind's title); `ruled:RULING`; `tool:TOOL`; `flagged:KIND`, or only flags that
    are `open`, `confirmed` or `resent` away; `directive:PK`; for a rule, `applied:PK` and `broken:PK`, or
    `broken` for any; `ending:ENDING` or `ending:unknown`; `pushback`; `errors`; and `empty`.
    """

    subject: str
    detail: str = ""

    @classmethod
    def named(cls, name: str) -> Self:
        subject, _, detail = name.partition(":")
        return cls(subject, detail)

    @property
    def is_work(self) -> bool:
        return self.subject == "work" or self.subject in Work.Status.values

    @property
    def kind_pk(self) -> int:
        return self.pk if self.is_work else 0

    @property
    def work(self) -> Q:
        """A filter for the `Work` rows that this name selects."""
        status = Q() if self.subject == "work" else Q(status=self.subject)
        kind, _, directive = self.detail.partition(":")
        if not kind.isdecimal():
            return status & Q(kind__title=self.detail) if self.detail else status
        served = serving(int(directive[:_MAX_DIGITS]), [self.pk]) if directive.isdecimal() else Q()
        return status & Q(kind=self.pk or None) & served

    @property
    def flag_kind(self) -> str:
        return self.detail if self.subject == "flagged" else ""

    @property
    def pk(self) -> int:
        number = self.detail.partition(":")[0]
        return int(number[:_MAX_DIGITS]) if number.isdecimal() else 0

    @property
    def title(self) -> str:
        if self.subject == "errors":
            return "Tool calls failed"
        if self.is_work and self.detail.partition(":")[0].isdecimal():
            return str(WorkKind.objects.filter(pk=self.pk).first() or "Earlier work")
        return KINDS[self.detail].title if self.detail in KINDS and not self.is_work else self.detail


def shared_placements(kinds: Iterable[int]) -> dict[int, list[int]]:
    """For each placement of these kinds that serves several directives, those directives' `pk`s."""
    matches = Work.objects.filter(placement=OuterRef("pk")).order_by().values("matches")[:1]
    rows = Placement.objects.filter(kind__in=kinds).values_list("pk", Subquery(matches))
    return {pk: [one["pk"] for one in served] for pk, served in rows if served and served[1:]}


def serving(directive: int, kinds: Iterable[int]) -> Q:
    """A filter for the work of these kinds that serves a directive, alone or with others."""
    shared = [pk for pk, served in shared_placements(kinds).items() if directive in served]
    return Q(directive=directive) | Q(placement__in=shared)


def not_yet_reviewed(sessions: SessionQuerySet) -> SessionQuerySet:
    """The sessions of the open 1:1: all that no completed one holds, however old."""
    return sessions.filter(~Exists(Membership.objects.filter(session=OuterRef("pk"), current=True)))


def count_not_yet_reviewed(agents: Agents) -> dict[int, int]:
    """The number of unreviewed sessions, by `pk` of each agent that has any."""
    rows = Selection(agents).count(SESSIONS, "agent", only=("sessions", "reviewed"))
    return {row["agent"]: left for row in rows if (left := row["sessions"] - row["reviewed"])}


def _has(model: type[Model], condition: Q) -> Exists:
    return Exists(model._default_manager.filter(unindexed(condition), session=OuterRef("pk")))


def sessions_about(sessions: SessionQuerySet, name: str) -> SessionQuerySet:
    """Filter sessions by an `About` name. Every count links here, so the two agree."""
    about = About.named(name)
    if about.subject == "broken":
        breaches = upheld_breaches().filter(Q(directive=about.pk) if about.detail else Q())
        return sessions.filter(pk__in=breaches.values("flag__session"))
    if name == "flagged":
        return search.flagged(sessions, True)
    if about.is_work:
        return sessions.filter(_has(Work, about.work))
    kind = Q(kind=about.detail)
    # A drift flag sits on one session, but stands for every session of its episode.
    upheld = Flag.objects.upheld().filter(kind, session=OuterRef("pk"))
    flagged = Q(score__drift_level__in=ALARM_LEVELS) if about.detail == "drift" else Exists(upheld)
    conditions: dict[str, Q | Exists] = {
        "ruled": _has(Work, Q(ruling=about.pk)),
        "tool": _has(ToolUse, Q(tool=about.pk)),
        "flagged": flagged,
        "resent": _has(Flag, kind & Q(resent=True, raised=False, state=Flag.State.OPEN)),
        "open": _has(Flag, kind & Q(raised=True, state=Flag.State.OPEN)),
        **{
            state: _has(Flag, kind & Q(state=state)) for state in (Flag.State.CONFIRMED, Flag.State.DISMISSED)
        },
        "directive": _has(Coverage, Q(directive=about.pk)),
        "applied": _has(RuleUse, Q(directive=about.pk)),
        "ending": ~Q(score__ending__in=ENDINGS)
        if about.detail == "unknown"
        else Q(score__ending=about.detail),
        "pushback": Q(score__pushback=about.detail != "no"),
        "errors": Q(score__had_errors=True),
        "empty": Q(~Exists(Work.objects.filter(session=OuterRef("pk"))), score__isnull=False),
    }
    return sessions.filter(conditions[about.subject]) if about.subject in conditions else sessions.none()


def tally_about(name: str) -> tuple[Tally, str, Q] | None:
    """The tally, figure and row filter that count the sessions of an `About` name; None if none does."""
    about = About.named(name)
    of_sessions = {"": "sessions", "pushback:no": "no_pushback", **{f"ending:{one}": one for one in ENDINGS}}
    if name in of_sessions or name in ("unmatched", "unsure", "pushback", "empty", "flagged"):
        return SESSIONS, of_sessions.get(name, name), Q()
    if about.subject in Work.Status and about.pk:
        return WORK, "sessions", about.work
    if about.subject in (*Flag.State.values, "resent"):
        return FLAGS, "sessions", Q(standing=about.subject, kind=about.detail)
    tally = (
        {"directive": COVERAGE, "applied": RULES, "broken": BREACHES}.get(about.subject) if about.pk else None
    )
    return (tally, "sessions", Q(directive=about.pk)) if tally else None


def symptom_title(name: str) -> str:
    return About.named(name).title


def describe(name: str) -> str:
    """An `About` in words that follow "sessions"."""
    about = About.named(name)
    if about.subject in Work.Status:
        work = "work to confirm" if about.subject == Work.Status.UNSURE else f"{about.subject} work"
        return f"with {work}" + (f": {about.title}" if about.detail else "")
    if about.subject == "tool":
        return f"that called {Tool.objects.filter(pk=about.pk).first() or 'a tool'}"
    if about.subject == "ruled":
        return f"under the ruling that {Ruling.objects.filter(pk=about.pk).first() or 'was made'}"
    if name == "broken":
        return "that broke a rule"
    if verb := {"directive": "worked on", "broken": "broke", "applied": "came under the rule"}.get(
        about.subject
    ):
        directive = Directive.objects.filter(pk=about.pk).first()
        if verb == "broke" and directive and directive.breaches.exclude(command=directive.command).exists():
            verb = "broke this or an earlier wording"
        return f"that {verb}: {directive or 'a directive'}"
    phrases = {
        "work": f"with this work: {about.title}",
        "flagged": f"flagged: {about.title}",
        "resent": f"that lost a flag when they were sent again: {about.title}",
        **{state: f"with a flag that is {state}: {about.title}" for state in Flag.State.values},
        "ending": f"that ended as: {ENDING_LABELS.get(about.detail, 'No telling').lower()}",
        "pushback": "in which the user pushed back",
        "errors": "in which a tool call failed",
        "empty": "with no outcome",
    }
    return phrases.get(about.subject, "")


def frozen_sessions(sessions: SessionQuerySet, review: Review, about: str = "") -> SessionQuerySet:
    if about:
        return sessions.filter(pk__in=review.evidence.filter(about=about).values("session"))
    return sessions.filter(memberships__review=review)


@dataclass(frozen=True)
class Appointment:
    """When an agent's next 1:1 is due."""

    agent: Agent
    at: datetime | None
    """None for an agent whose 1:1s are held only when a manager starts one."""
    has_sessions: bool
    started: bool

    @property
    def due(self) -> bool:
        return self.has_sessions and (self.started or (self.at is not None and self.at <= timezone.now()))


def appointments(agents: QuerySet[Agent]) -> list[Appointment]:
    totals = DailyTotal.objects.filter(agent=OuterRef("pk"))
    found = agents.annotate(
        last_review_at=Max("reviews__completed_at"),
        has_sessions=Exists(totals.filter(stale_since=None, reviewed__lt=F("sessions"))),
        started=Exists(
            Review.objects.filter(agent=OuterRef("pk"), completed_at=None, prepared_at__isnull=False)
        ),
    )
    listed = list(found.order_by("name"))
    unclear = [agent.pk for agent in listed if not agent.has_sessions]
    waiting = count_not_yet_reviewed(unclear) if unclear else {}
    return [
        Appointment(
            agent,
            (agent.last_review_at or agent.created_at) + timedelta(days=days) if days else None,
            agent.has_sessions or agent.pk in waiting,
            agent.started,
        )
        for agent in listed
        for days in [agent.days_between_reviews]
    ]


def reviews_due() -> list[Appointment]:
    return [one for one in appointments(Agent.objects.filter(archived_at=None)) if one.due]


def midnight_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


class DayOf(TruncDate):
    """A faster `TruncDate`, for times between `start` and `end`.

    On SQLite, Django works it out in Python for each row. A search among midnights is ten times quicker.
    """

    def __init__(self, field: str, start: datetime, end: datetime) -> None:
        super().__init__(field)
        self.first, self.last = timezone.localdate(start), timezone.localdate(end)

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        if (self.last - self.first).days > _MOST_DAYS:
            return self.as_sql(compiler, connection)
        column, _ = compiler.compile(self.lhs)

        def search(first: date, last: date) -> str:
            if first >= last:
                return f"'{first}'"
            middle = last - (last - first) // 2
            midnight = connection.ops.adapt_datetimefield_value(midnight_of(middle))
            before, since = search(first, middle - timedelta(days=1)), search(middle, last)
            return f"CASE WHEN {column} < '{midnight}' THEN {before} ELSE {since} END"

        return search(self.first, self.last), []


def causes_between(agent: Agent, start: datetime, end: datetime) -> list[DriftCause]:
    """The possible causes of drift in a period, oldest first."""
    compared = agent.comparisons.filter(at__range=(start, end)).values_list("at", "changes")
    revised = Revision.objects.filter(directive__agent=agent, created_at__range=(start, end))
    revised = revised.exclude(kind=Directive.Kind.TARGET)
    causes = [
        *(
            DriftCause(
                day=timezone.localdate(at),
                what=what,
                text=_CAUSE_TEXTS[what].format(shorten(old, 60), shorten(new, 60)),
            )
            for at, changes in compared
            for what, old, new in changes
            if what in _CAUSE_TEXTS
        ),
        *(
            DriftCause(day=day, what="directives", text="Its directives changed")
            for day in {timezone.localdate(when) for when in revised.values_list("created_at", flat=True)}
        ),
    ]
    return sorted(causes, key=lambda cause: cause.day)


def causes_near(agent: Agent, moment: datetime) -> list[DriftCause]:
    """The causes within two days of when a change of behaviour began, which is only an estimate."""
    found = causes_between(agent, moment - timedelta(days=14), moment + timedelta(days=4))
    return [cause for cause in found if abs((cause.day - timezone.localdate(moment)).days) <= 2]
