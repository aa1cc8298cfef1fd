from collections.abc import Callable
from typing import Any
from urllib.parse import unquote
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from observability.accounts.people import LastAdminError
from observability.accounts.throttle import TooManyTriesError
from observability.dashboard.forms import RefusedError
from observability.dashboard.links import back
from observability.reviews.rulings import CannotRuleError

View = Callable[..., HttpResponse]


class ViewersOnlyRead(MiddlewareMixin):
    """One rule for every page, so that a new one cannot forget it."""

    def process_view(self, request: HttpRequest, view: View, *_: Any) -> None:
        behind_sign_in = getattr(view, "login_required", True)
        writes = request.method not in ("GET", "HEAD", "OPTIONS")
        allowed = getattr(view, "viewers_too", False) or getattr(request.user, "may_decide", False)
        if behind_sign_in and writes and not allowed:
            raise PermissionDenied("A viewer can read everything, but only a manager can change it.")


class RefusalsAsNotices(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, TooManyTriesError):
            response = render(request, "429.html", {"reason": error}, status=429)
            response["Retry-After"] = str(error.seconds)
            return response
        if not isinstance(error, RefusedError | CannotRuleError | LastAdminError):
            return None
        if "HX-Request" in request.headers:
            return HttpResponse(str(error), status=400, content_type="text/plain")
        messages.warning(request, f"Nothing was saved. {error}")
        return redirect(back(request, "fleet"))


def viewers_time_zone(get_response: View) -> View:
    """Show times, and cut days, in the zone that the browser put in a cookie."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            zone = ZoneInfo(unquote(request.COOKIES.get("time_zone", "UTC")))
        except (ZoneInfoNotFoundError, ValueError, OSError):
            zone = ZoneInfo("UTC")
        with timezone.override(zone):
            return get_response(request)

    return middleware
