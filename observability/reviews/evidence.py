"""The sessions behind a count. Every count on a page links here, so the two cannot disagree."""

from django.db.models import Exists, Model, OuterRef, Q

from agents.fields import ENDINGS
from agents.models import SessionQuerySet, Tool
from directives.models import Directive, Ruling
from observability.analysis.drift.result import ALARM_LEVELS
from observability.results.measures import ENDING_LABELS
from observability.results.selections import Agents, Selection
from observability.results.tallies import BREACHES, COVERAGE, FLAGS, RULES, SESSIONS, WORK, Tally
from observability.reviews.about import About
from observability.reviews.models import Membership, Review
from observability.scoring import search
from observability.scoring.breaches import upheld_breaches
from observability.scoring.models import Coverage, Flag, RuleUse, ToolUse, Work
from observability.scoring.planning import unindexed


def not_yet_reviewed(sessions: SessionQuerySet) -> SessionQuerySet:
    """The sessions of the open 1:1: all that no completed one holds, however old."""
    return sessions.filter(~Exists(Membership.objects.filter(session=OuterRef("pk"), current=True)))


def count_not_yet_reviewed(agents: Agents) -> dict[int, int]:
    """For each agent that has any."""
    rows = Selection(agents).count(SESSIONS, "agent", only=("sessions", "reviewed"))
    return {row["agent"]: left for row in rows if (left := row["sessions"] - row["reviewed"])}


def _has(model: type[Model], condition: Q) -> Exists:
    return Exists(model._default_manager.filter(unindexed(condition), session=OuterRef("pk")))


def sessions_about(sessions: SessionQuerySet, name: str) -> SessionQuerySet:
    """The sessions that show the `About` of this name. Every count links here, so the two agree."""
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
    """Where the sessions that show it are counted, if they are: a tally, its figure, and which rows."""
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
