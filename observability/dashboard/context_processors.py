"""The context processor for the navigation around every page."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest

from observability.alerts.notifications import undelivered
from observability.reviews.queries import reviews_due
from observability.scoring.models import Flag

# The navigation link to highlight is named like the view's module or package, except for these.
_SECTIONS = {"agents": "fleet", "interrogations": "sessions", "work": "fleet"}


def navigation(request: HttpRequest) -> dict[str, Any]:
    module = request.resolver_match.func.__module__ if request.resolver_match else ""
    subject = "".join(module.split(".")[2:3])
    # The counts are callables, so a page with no navigation pays nothing for them.
    return {
        "section": _SECTIONS.get(subject, subject),
        "demo": settings.DEMO,
        "open_flag_count": Flag.objects.open().count,
        "due_review_count": lambda: len(reviews_due()),
        "undelivered_count": undelivered().count,
    }
