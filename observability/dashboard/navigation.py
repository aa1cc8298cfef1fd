"""What the frame around every page needs."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest

from observability.alerts.sending import undelivered
from observability.reviews.schedule import reviews_due
from observability.scoring.models import Flag

_SECTIONS = {
    "agents": "fleet",
    "oversight": "fleet",
    "triage": "flags",
    "trials": "judges",
    "conversation": "reviews",
    "interrogations": "sessions",
}


def navigation(request: HttpRequest) -> dict[str, Any]:
    subject = request.resolver_match.func.__module__.rpartition(".")[2] if request.resolver_match else ""
    # The counts are passed uncalled, so a page with no frame pays nothing for them.
    return {
        "section": "settings" if request.path.startswith("/settings/") else _SECTIONS.get(subject, subject),
        "demo": settings.DEMO,
        "open_flag_count": Flag.objects.open().count,
        "due_review_count": lambda: len(reviews_due()),
        "undelivered_count": undelivered().count,
    }
