"""A form that cannot be carried out: say why, and hand back what was typed."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin

from agents.text import storable
from observability.accounts.people import LastAdminError
from observability.accounts.throttle import TooManyTriesError
from observability.dashboard.links import back, came_from
from observability.reviews.rulings import CannotRuleError

_TYPED_FIELDS = (
    *("text", "note", "notes", "feedback", "reason", "report", "fix"),
    *("command", "commands", "purpose", "question", "rules"),
)


class RefusedError(Exception):
    """Nothing was done. The message says why, and is shown on the page that the request came from."""


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For small forms with no page of their own."""
    if not form.is_valid():
        raise RefusedError(
            " ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items())
        )
    return form.cleaned_data


class RefusalsAsNotices(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        in_place = "HX-Request" in request.headers
        match error:
            case TooManyTriesError():
                response = render(request, "429.html", {"reason": error}, status=429)
                response["Retry-After"] = str(error.seconds)
                return response
            case RefusedError() | CannotRuleError() | LastAdminError():
                if in_place:
                    return HttpResponse(str(error), status=400, content_type="text/plain")
                return _tell(request, str(error), back(request, "fleet"))
            case Http404() if request.method == "POST" and came_from(request) and not in_place:
                # Not back, since the form's page has most likely gone too.
                return _tell(request, "That no longer exists.", "fleet")
        return None


def form_expired(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Django's view for a failed CSRF check. Another site's form must not put its words on our page."""
    page = came_from(request)
    context = {"typed": _typed_in(request) if page else [], "page": page}
    return render(request, "403_csrf.html", context, status=403)


def say_nothing_was_saved(request: HttpRequest, why: str) -> None:
    typed = " and ".join(f"“{text}”" for text in _typed_in(request))
    messages.warning(request, f"Nothing was saved. {why}" + (f" You wrote: {typed}" if typed else ""))


def _tell(request: HttpRequest, why: str, page: str) -> HttpResponse:
    say_nothing_was_saved(request, why)
    return redirect(page)


def _typed_in(request: HttpRequest) -> list[str]:
    return [storable(text) for name in _TYPED_FIELDS if (text := request.POST.get(name, "").strip())]
