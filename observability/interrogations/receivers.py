"""How interrogations join the 1:1 to which they are attached."""

from datetime import datetime
from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from observability.interrogations.models import Interrogation, ReplayQuestion
from observability.interrogations.records import interrogation_records
from observability.reviews.models import Review, open_review
from observability.reviews.signals import minutes_wanted, review_completed


@receiver(minutes_wanted)
def _add_to_minutes(review: Review, seen_at: datetime | None, **_: Any) -> tuple[str, object]:
    attached = review.attachments.filter(attached_at__lte=seen_at) if seen_at else review.attachments.all()
    interrogations = Interrogation.objects.filter(attachments__in=attached)
    return "interrogations", interrogation_records(interrogations, seen_at)


@receiver(review_completed)
def _carry_over_unseen(review: Review, seen_at: datetime, **_: Any) -> None:
    """Move to the next 1:1 the interrogations that the manager had not seen on completing this one."""
    unseen = review.attachments.filter(
        Q(attached_at__gt=seen_at)
        | Q(interrogation__questions__answered_at__gt=seen_at)
        | Q(interrogation__questions__state__in=ReplayQuestion.PENDING)
    )
    for pk in set(unseen.values_list("interrogation", flat=True)):
        open_review(review.agent).attachments.create(interrogation_id=pk)
    review.attachments.filter(attached_at__gt=seen_at).delete()
