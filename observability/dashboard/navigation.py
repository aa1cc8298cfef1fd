"""What the frame around every page needs."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest

from observability.scoring.models import Flag


def navigation(request: HttpRequest) -> dict[str, Any]:
    view = request.resolver_match.func.__module__ if request.resolver_match else ""
    subject = view.rpartition(".")[2]
    # The count is passed uncalled, so a page with no frame pays nothing for it.
    return {
        "section": "fleet" if subject in ("agents", "oversight") else subject,
        "demo": settings.DEMO,
        "open_flag_count": Flag.objects.open().count,
    }
