from typing import Any

from django.dispatch import receiver

from agents.models import Session
from agents.signals import session_being_replaced
from observability.reviews.models import Membership


@receiver(session_being_replaced)
def _return_to_open_review(session: Session, **_: Any) -> None:
    """Put a replaced session in the next 1:1, since no manager has seen its new version."""
    Membership.objects.filter(session=session).update(current=False)
