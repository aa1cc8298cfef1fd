"""The sessions behind a count. Every count on a page links here, so the two cannot disagree."""

from django.db.models import Exists, OuterRef, Q

from agents.models import SessionQuerySet
from directives.models import Directive
from observability.analysis.flags import KINDS
from observability.reviews.models import Membership, Review
from observability.reviews.verdicts import ALARM_LEVELS
from observability.scoring.models import Coverage, Flag, Work


def not_yet_reviewed(sessions: SessionQuerySet) -> SessionQuerySet:
    """The open 1:1 holds whatever no completed one does, however old."""
    return sessions.filter(~Exists(Membership.objects.filter(session=OuterRef("pk"), current=True)))


def sessions_about(sessions: SessionQuerySet, about: str) -> SessionQuerySet:
    """Those that show something, which `about` names as SUBJECT or SUBJECT:DETAIL.

    `work:TITLE`, or only `unmatched`, `unassessed` or `accepted` work; `flagged:KIND`, or only flags that
    are `open`, `confirmed` or `resent` away; `directive:PK`; `errors`; `empty`; and `scored`.
    """
    subject, separator, detail = about.partition(":")
    work, flags = (
        Work.objects.filter(session=OuterRef("pk")),
        Flag.objects.filter(session=OuterRef("pk"), kind=detail),
    )
    work = work.filter(group=detail) if separator else work
    directive = int(detail[:18]) if detail.isdecimal() else 0
    conditions: dict[str, Q | Exists] = {
        "work": Exists(work),
        **{standing: Exists(work.filter(standing=standing)) for standing in Work.Standing.values},
        # A drift flag sits on one session, but stands for every session of its episode.
        "flagged": Q(score__drift_level__in=ALARM_LEVELS) if detail == "drift" else Exists(flags.upheld()),
        "resent": Exists(flags.resent_away()),
        **{state: Exists(flags.standing().filter(state=state)) for state in Flag.State.values},
        "directive": Exists(Coverage.objects.filter(session=OuterRef("pk"), directive=directive)),
        "errors": Q(score__had_errors=True),
        "empty": Q(~Exists(work), score__isnull=False),
        "scored": Q(score__isnull=False),
    }
    return sessions.filter(conditions[subject]) if subject in conditions else sessions.none()


def symptom_title(about: str) -> str:
    """For `work:TITLE`, `flagged:KIND` and `errors`."""
    subject, _, detail = about.partition(":")
    return (
        "Tool calls failed"
        if subject == "errors"
        else KINDS[detail].title
        if subject != "work" and detail in KINDS
        else detail
    )


def describe(about: str) -> str:
    """`about` in words that follow "sessions"."""
    subject, separator, detail = about.partition(":")
    if subject in Work.Standing:
        return f"with {subject} work" + (f": {detail}" if separator else "")
    if subject == "directive" and detail.isdecimal():
        return f"that worked on: {Directive.objects.filter(pk=int(detail[:18])).first() or 'a directive'}"
    phrases = {
        "work": f"with this work: {detail}",
        "flagged": f"flagged: {symptom_title(about)}",
        "resent": f"sent again without what was flagged: {symptom_title(about)}",
        **{state: f"with a flag that is {state}: {symptom_title(about)}" for state in Flag.State.values},
        "errors": "in which a tool call failed",
        "empty": "with no outcome",
    }
    return phrases.get(subject, "")


def frozen_sessions(sessions: SessionQuerySet, review: Review, about: str = "") -> SessionQuerySet:
    if about:
        return sessions.filter(pk__in=review.evidence.filter(about=about).values("session"))
    return sessions.filter(memberships__review=review)
