"""Interrogations that a manager brings to a 1:1."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q

from agents.actions import lock_agents
from observability.interrogations.models import Interrogation, ReplayQuestion
from observability.interrogations.records import InterrogationRecord, interrogation_records
from observability.reviews.models import Attachment, Review, open_review


@transaction.atomic
def attach_to_review(interrogation: Interrogation) -> None:
    agent = interrogation.session.agent
    lock_agents([agent.pk])
    open_review(agent).attachments.get_or_create(interrogation=interrogation)


@transaction.atomic
def detach_from_review(interrogation: Interrogation) -> None:
    lock_agents([interrogation.session.agent_id])
    interrogation.attachments.filter(review__completed_at=None).delete()


def interrogations_in(review: Review, until: datetime | None = None) -> list[InterrogationRecord]:
    attached = review.attachments.filter(attached_at__lte=until) if until else review.attachments.all()
    return interrogation_records(Interrogation.objects.filter(attachments__in=attached), until)


def carry_over_unseen(completed: Review, seen_at: datetime) -> None:
    """Move to the next 1:1 the interrogations that the manager had not seen on completing this one."""
    unseen = completed.attachments.filter(
        Q(attached_at__gt=seen_at)
        | Q(interrogation__questions__answered_at__gt=seen_at)
        | Q(interrogation__questions__state__in=ReplayQuestion.PENDING)
    )
    for pk in set(unseen.values_list("interrogation", flat=True)):
        Attachment.objects.create(review=open_review(completed.agent), interrogation_id=pk)
    completed.attachments.filter(attached_at__gt=seen_at).delete()
