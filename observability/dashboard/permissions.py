"""Who may use a view. Unless it is marked here, everyone signed in reads it and only a manager writes."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from observability.dashboard.errors import signed_out
from observability.dashboard.shortcuts import person

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Requires sign-in, and hands back what a signed-out person typed into a form."""

    def process_view(self, request: HttpRequest, view: View, *args: Any) -> HttpResponseBase | None:
        refusal = super().process_view(request, view, *args)
        return signed_out(request) if refusal and request.method == "POST" else refusal


class ReadOnlyViewersMiddleware(MiddlewareMixin):
    """Refuses viewers' writes. It is one rule for every page, so that a new one cannot forget it."""

    def process_view(self, request: HttpRequest, view: View, *_: Any) -> None:
        behind_sign_in = getattr(view, "login_required", True)
        writes = request.method not in ("GET", "HEAD", "OPTIONS") or getattr(view, "managers_only", False)
        allowed = getattr(view, "viewers_too", False) or getattr(request.user, "may_decide", False)
        if behind_sign_in and writes and not allowed:
            raise PermissionDenied("A viewer can read everything, but only a manager can change it.")


def admins_only(view: View) -> View:
    """Limit a view to admins, for reading too. Put it above any other decorator."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not person(request).is_admin:
            raise PermissionDenied("Only an admin manages people, tokens and settings.")
        return view(request, *args, **kwargs)

    return cast(View, guarded)


def managers_only(view: View) -> View:
    """Hide a view from viewers, for a page that is nothing but a form."""
    view.managers_only = True  # type: ignore[attr-defined]
    return view


def viewers_too(view: View) -> View:
    """Let viewers post to a view, for what a person changes about their own account."""
    view.viewers_too = True  # type: ignore[attr-defined]
    return view
