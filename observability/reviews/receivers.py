from typing import Any

from django.dispatch import receiver

from agents.models import Session
from agents.signals import session_being_replaced
from observability.reviews.models import Membership


@receiver(session_being_replaced)
def _return_to_open_review(session: Session, **_: Any) -> None:
    """No manager has seen the new version, so it belongs in the next 1:1."""
    Membership.objects.filter(session=session).update(current=False)
