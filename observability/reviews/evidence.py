"""The sessions behind a count. Every count on a page links here, so the two cannot disagree."""

from collections import Counter

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from agents.fields import ENDINGS
from agents.models import Agent, Session, SessionQuerySet, Tool
from directives.models import Directive, Ruling
from observability.results.measures import ENDING_LABELS
from observability.reviews.about import About
from observability.reviews.models import Membership, Review
from observability.reviews.standings import ALARM_LEVELS
from observability.scoring.breaches import upheld_breaches
from observability.scoring.models import Coverage, Flag, RuleUse, ToolUse, Work


def not_yet_reviewed(sessions: SessionQuerySet) -> SessionQuerySet:
    """The open 1:1 holds whatever no completed one does, however old."""
    return sessions.filter(~Exists(Membership.objects.filter(session=OuterRef("pk"), current=True)))


def count_not_yet_reviewed(agents: QuerySet[Agent]) -> Counter[int]:
    """By agent. Two counts along indexes are quicker than asking of each session."""
    every = Session.objects.filter(agent__in=agents).values_list("agent").annotate(Count("pk"))
    reviewed = Membership.objects.filter(current=True, review__agent__in=agents).values_list("review__agent")
    return Counter(dict(every)) - Counter(dict(reviewed.annotate(Count("session", distinct=True))))


def sessions_about(sessions: SessionQuerySet, name: str) -> SessionQuerySet:
    """Those that show what an `About` of this name stands for."""
    about = About.named(name)
    if about.subject == "broken":
        breaches = upheld_breaches().filter(Q(directive=about.pk) if about.detail else Q())
        return sessions.filter(pk__in=breaches.values("flag__session"))
    work = Work.objects.filter(session=OuterRef("pk"))
    if about.is_work:
        return sessions.filter(Exists(work.filter(about.work)))
    flags = Flag.objects.filter(session=OuterRef("pk"), kind=about.detail)
    # A drift flag sits on one session, but stands for every session of its episode.
    flagged = Q(score__drift_level__in=ALARM_LEVELS) if about.detail == "drift" else Exists(flags.upheld())
    conditions: dict[str, Q | Exists] = {
        "ruled": Exists(work.filter(ruling=about.pk)),
        "tool": Exists(ToolUse.objects.filter(session=OuterRef("pk"), tool=about.pk)),
        "flagged": flagged,
        "resent": Exists(flags.resent_away()),
        **{state: Exists(flags.not_withdrawn().filter(state=state)) for state in Flag.State.values},
        "directive": Exists(Coverage.objects.filter(session=OuterRef("pk"), directive=about.pk)),
        "applied": Exists(RuleUse.objects.filter(session=OuterRef("pk"), directive=about.pk)),
        "ending": ~Q(score__ending__in=ENDINGS)
        if about.detail == "unknown"
        else Q(score__ending=about.detail),
        "pushback": Q(score__pushback=True),
        "errors": Q(score__had_errors=True),
        "empty": Q(~Exists(work), score__isnull=False),
    }
    return sessions.filter(conditions[about.subject]) if about.subject in conditions else sessions.none()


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
