"""Middleware for security headers, the viewer's time zone and agents' former names."""

from collections.abc import Callable
from urllib.parse import unquote
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from agents.models import Alias
from agents.text import storable

View = Callable[..., HttpResponse]

POLICY = "; ".join(
    [
        "default-src 'self'",
        "script-src 'self'",
        # Plotly writes its own styles into the page. They can fetch nothing from elsewhere.
        "style-src 'self' 'unsafe-inline'",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)


def security_headers(get_response: View) -> View:
    """Add the content security policy and no-cache headers to every response but a static file."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = POLICY
        # Nearly every page quotes a transcript, which must not stay on a disk or in a proxy.
        add_never_cache_headers(response)
        return response

    return middleware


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


class AgentAliasMiddleware(MiddlewareMixin):
    """Rewrites `?agent=` on pages from any name or former slug to today's slug. The API goes by names."""

    def process_view(self, request: HttpRequest, view: View, *_: object) -> None:
        names = list(map(storable, request.GET.getlist("agent")))
        if any(names) and getattr(view, "login_required", True):
            known = Alias.objects.filter(Q(slug__in=names) | Q(name__in=names)).select_related("agent")
            today = {name: alias.agent.slug for alias in known for name in (alias.name, alias.slug)}
            query = request.GET.copy()
            query.setlist("agent", [today.get(name, name) for name in names])
            request.GET = query  # type: ignore[assignment]
