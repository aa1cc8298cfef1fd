"""Signing in and out, the first admin, and one's own password."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from observability.accounts import authentication
from observability.accounts.actions import set_password
from observability.accounts.activity import VISITOR, Topic, log_activity
from observability.accounts.authentication import Purpose, is_genuine, needs_setup
from observability.accounts.forms import OwnPasswordForm, PersonForm, SignInForm
from observability.accounts.models import User
from observability.dashboard.permissions import viewers_too
from observability.dashboard.shortcuts import person, posted
from observability.demo.seed import DEMO_USER


class SignIn(LoginView):
    """Django's login view, which also writes to the activity log and remembers the browser."""

    template_name = "accounts/sign_in.html"
    form_class = SignInForm
    redirect_authenticated_user = True
    extra_context = {"needs_setup": needs_setup}

    def form_valid(self, form: Any) -> HttpResponse:
        return _signed_in(self.request, super().form_valid(form))


class SignOut(LogoutView):
    """Django's logout view, which also writes to the activity log."""

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.user.is_authenticated:
            log_activity(person(request), "signed out", Topic.SIGN_INS)
        return super().post(request, *args, **kwargs)


sign_in = SignIn.as_view()
sign_out = login_not_required(SignOut.as_view())


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, signature: str) -> HttpResponse:
    if not (needs_setup() and _accepts(request, "setup", signature)):
        return render(request, "accounts/link_expired.html", status=403)
    form = PersonForm(posted(request), instance=User(role=User.Role.ADMIN))
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    login(request, form.save())
    log_activity(person(request), "became the first admin, by the setup link", Topic.PEOPLE)
    return _signed_in(request, redirect("fleet"))


@login_not_required
def demo(request: HttpRequest, signature: str) -> HttpResponse:
    if not (settings.DEMO and _accepts(request, "demo", signature)):
        return render(request, "accounts/link_expired.html", status=403)
    login(request, get_object_or_404(User, username=DEMO_USER, is_active=True))
    return _signed_in(request, redirect("fleet"))


@viewers_too
def password(request: HttpRequest) -> HttpResponse:
    me = person(request)
    form = OwnPasswordForm(posted(request), request, me)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form})
    set_password(me, form.cleaned_data["new_password1"], by=me)
    update_session_auth_hash(request, me)
    messages.success(request, "Your password is changed, and you are signed out everywhere else.")
    response = redirect("fleet")
    authentication.remember_browser(response, me)
    return response


def _accepts(request: HttpRequest, purpose: Purpose, signature: str) -> bool:
    authentication.take_try(limits := authentication.limits_on_links(request))
    if not is_genuine(purpose, signature):
        what = f"tried a wrong or expired {purpose} link, from {authentication.address_of(request)}"
        log_activity(VISITOR, what, Topic.SIGN_INS)
        return False
    authentication.give_back_try(limits)
    return True


def _signed_in(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    log_activity(person(request), f"signed in from {authentication.address_of(request)}", Topic.SIGN_INS)
    authentication.remember_browser(response, person(request))
    return response


urlpatterns = [
    path("accounts/login/", sign_in, name="login"),
    path("accounts/logout/", sign_out, name="logout"),
    path("accounts/password/", password, name="password"),
    path("accounts/setup/<str:signature>/", setup, name="setup"),
    path("accounts/demo/<str:signature>/", demo, name="demo"),
]
