"""Handling a form that cannot be carried out: saying why, and handing back what was typed."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from agents.text import storable
from observability.accounts.actions import LastAdminError
from observability.accounts.authentication import TooManyTriesError
from observability.dashboard.shortcuts import back, came_from
from observability.reviews.questions import TooLateError
from observability.reviews.rulings import CannotRuleError

_TYPED_FIELDS = (
    *("text", "note", "notes", "feedback", "reason", "report", "fix"),
    *("command", "commands", "purpose", "question", "rules"),
)


class RefusedError(Exception):
    """An action was refused. The message says why, and is shown on the page that the request came from."""


def cleaned(form: forms.Form) -> dict[str, Any]:
    """A form's cleaned data, or else RefusedError. For small forms with no page of their own."""
    if not form.is_valid():
        raise RefusedError(
            " ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items())
        )
    return form.cleaned_data


class RefusalMiddleware(MiddlewareMixin):
    """Turns a refused action into a message on the page that it came from."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        in_place = "HX-Request" in request.headers
        match error:
            case TooManyTriesError():
                response = render(request, "shared/429.html", {"reason": error}, status=429)
                response["Retry-After"] = str(error.seconds)
                return response
            case RefusedError() | CannotRuleError() | TooLateError() | LastAdminError():
                if in_place:
                    return HttpResponse(str(error), status=400, content_type="text/plain")
                return _tell(request, str(error), back(request, "fleet"))
            case Http404() if request.method == "POST" and came_from(request) and not in_place:
                # Not back, since the form's page has most likely gone too.
                return _tell(request, "That no longer exists.", "fleet")
        return None


def token_already_made(request: HttpRequest) -> HttpResponse:
    messages.warning(
        request, "That token was already made, and is not shown again. If it is lost, revoke it."
    )
    return redirect(request.path)


def form_expired(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Django's view for a failed CSRF check. Another site's form must not put its words on our page."""
    page = came_from(request)
    context = {"typed": _typed_in(request) if page else [], "page": page}
    return render(request, "shared/not_saved.html", context, status=403)


def signed_out(request: HttpRequest) -> HttpResponse:
    # Signing in leads on to a GET, which most forms' own addresses do not take.
    to_sign_in = redirect_to_login(came_from(request) or reverse("fleet"))
    if "HX-Request" in request.headers:
        return to_sign_in
    # On a page and not in a message, which would be stored, and shown to whoever signs in next.
    if typed := _typed_in(request):
        return render(
            request, "shared/not_saved.html", {"typed": typed, "sign_in": to_sign_in.url}, status=403
        )
    messages.warning(request, "Nothing was saved, since you had been signed out.")
    return to_sign_in


def _tell(request: HttpRequest, why: str, page: str) -> HttpResponse:
    handed_back = "".join(f"\nYou wrote:\n{text}" for text in _typed_in(request))
    messages.warning(request, f"Nothing was saved. {why}{handed_back}")
    return redirect(page)


def _typed_in(request: HttpRequest) -> list[str]:
    return [storable(text) for name in _TYPED_FIELDS if (text := request.POST.get(name, "").strip())]
