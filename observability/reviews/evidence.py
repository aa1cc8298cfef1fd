"""The sessions behind a count. Every count on a page links here, so the two cannot disagree."""

from django.db.models import Exists, OuterRef

from agents.models import SessionQuerySet
from directives.models import Directive
from observability.analysis.flags import KINDS
from observability.reviews.models import Membership, Review
from observability.scoring.models import Coverage, Flag, Work


def not_yet_reviewed(sessions: SessionQuerySet) -> SessionQuerySet:
    """The open 1:1 holds whatever no completed one does, however old."""
    return sessions.filter(~Exists(Membership.objects.filter(session=OuterRef("pk"), current=True)))


def sessions_about(sessions: SessionQuerySet, about: str) -> SessionQuerySet:
    """`about` is `unmatched`, `unmatched:TOPIC`, `unassessed:TOPIC`, `directive:PK` or `STATE:FLAG_KIND`."""
    subject, separator, detail = about.partition(":")
    if subject in Work.Standing:
        work = Work.objects.filter(session=OuterRef("pk"), standing=subject)
        return sessions.filter(Exists(work.filter(group=detail) if separator else work))
    if subject in Flag.State:
        flags = Flag.objects.standing().filter(session=OuterRef("pk"), state=subject, kind=detail)
        return sessions.filter(Exists(flags))
    if subject == "directive" and detail.isdecimal():
        return sessions.filter(
            Exists(Coverage.objects.filter(session=OuterRef("pk"), directive=int(detail[:18])))
        )
    return sessions.none()


def describe(about: str) -> str:
    """`about` in words that follow "sessions"."""
    subject, separator, detail = about.partition(":")
    if subject in Work.Standing:
        return f"with {subject} work" + (f": {detail}" if separator else "")
    if subject in Flag.State and detail in KINDS:
        return f"with a flag that is {subject}: {KINDS[detail].title}"
    if subject == "directive" and detail.isdecimal():
        return f"that worked on: {Directive.objects.filter(pk=int(detail[:18])).first() or 'a directive'}"
    return ""


def frozen_sessions(sessions: SessionQuerySet, review: Review, about: str = "") -> SessionQuerySet:
    if about:
        return sessions.filter(pk__in=review.evidence.filter(about=about).values("session"))
    return sessions.filter(memberships__review=review)
