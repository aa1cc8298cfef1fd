"""Holding a 1:1."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from agents.models import Agent
from agents.roster import lock_agents
from agents.text import storable
from observability.reviews.evidence import sessions_about
from observability.reviews.models import Evidence, Membership, Review
from observability.reviews.preparing import open_sessions, prepare_findings
from observability.scoring.backlog import unscored


class NotReadyError(Exception):
    """The 1:1 cannot be completed now. The message says why."""


def open_review(agent: Agent) -> Review:
    return Review.objects.get_or_create(agent=agent, completed_at=None)[0]


@transaction.atomic
def save_notes(agent: Agent, notes: str) -> None:
    lock_agents([agent.pk])
    Review.objects.filter(pk=open_review(agent).pk).update(notes=storable(notes))


@transaction.atomic
def complete_review(agent: Agent, *, author: str, seen_at: datetime, at: datetime | None = None) -> Review:
    """Freeze the open 1:1. Sessions that arrived after `seen_at`, or failed to score, go to the next."""
    lock_agents([agent.pk])
    sessions = open_sessions(agent).filter(received_at__lte=seen_at).exclude(state="failed")
    if unscored(sessions).exists():
        raise NotReadyError("Some of its sessions are still being scored. Try again in a moment.")
    if not sessions.exists():
        raise NotReadyError("It has no sessions since the last completed 1:1.")

    findings = prepare_findings(agent, sessions)
    review = open_review(agent)
    review.findings = findings.model_dump(mode="json")
    review.completed_at, review.completed_by = at or timezone.now(), author
    review.save()
    for about in findings.counts:
        behind = sessions_about(sessions, about).values_list("pk", flat=True)
        Evidence.objects.bulk_create(Evidence(review=review, about=about, session_id=pk) for pk in behind)
    members = sessions.values_list("pk", flat=True)
    Membership.objects.bulk_create(Membership(review=review, session_id=pk) for pk in members)
    return review
