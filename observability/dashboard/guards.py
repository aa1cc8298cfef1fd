"""Who may use a view. Unless it is marked here, everyone signed in reads it and only a manager writes."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from observability.dashboard.requests import person

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


def admins_only(view: View) -> View:
    """For reading too. Put it above any other decorator."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not person(request).is_admin:
            raise PermissionDenied("Only an admin manages people, tokens and settings.")
        return view(request, *args, **kwargs)

    return cast(View, guarded)


def viewers_too(view: View) -> View:
    """For what a person changes about their own account."""
    view.viewers_too = True  # type: ignore[attr-defined]
    return view
