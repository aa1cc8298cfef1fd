"""Signing in and out, the first admin, and one's own password."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from observability.accounts import authentication
from observability.accounts.actions import add_first_admin, set_password
from observability.accounts.authentication import accepts_link, needs_setup, sign_in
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
        return sign_in(self.request, HttpResponseRedirect(self.get_success_url()), form.get_user())


@login_not_required
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    authentication.sign_out(request)
    return redirect("login")


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, signature: str) -> HttpResponse:
    if not (needs_setup() and accepts_link(request, "setup", signature)):
        return render(request, "accounts/link_expired.html", status=403)
    form = PersonForm(posted(request))
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    add_first_admin(admin := form.save(commit=False))
    return sign_in(request, redirect("fleet"), admin)


@login_not_required
def demo(request: HttpRequest, signature: str) -> HttpResponse:
    if not (settings.DEMO and accepts_link(request, "demo", signature)):
        return render(request, "accounts/link_expired.html", status=403)
    return sign_in(request, redirect("fleet"), get_object_or_404(User, username=DEMO_USER, is_active=True))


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


urlpatterns = [
    path("accounts/login/", SignIn.as_view(), name="login"),
    path("accounts/logout/", sign_out, name="logout"),
    path("accounts/password/", password, name="password"),
    path("accounts/setup/<str:signature>/", setup, name="setup"),
    path("accounts/demo/<str:signature>/", demo, name="demo"),
]
