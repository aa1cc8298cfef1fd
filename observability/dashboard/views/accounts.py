from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from observability.accounts.forms import PersonForm
from observability.accounts.links import is_genuine, needs_setup
from observability.accounts.models import User
from observability.demo.seeding import DEMO_USER

sign_in = LoginView.as_view(
    template_name="sign_in.html", redirect_authenticated_user=True, extra_context={"needs_setup": needs_setup}
)
sign_out = login_not_required(LogoutView.as_view())


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, signature: str) -> HttpResponse:
    if not (needs_setup() and is_genuine("setup", signature)):
        return render(request, "link_expired.html", status=403)
    form = PersonForm(request.POST or None, instance=User(role=User.Role.ADMIN))
    if not form.is_valid():
        return render(request, "setup.html", {"form": form})
    login(request, form.save())
    return redirect("fleet")


@login_not_required
def demo(request: HttpRequest, signature: str) -> HttpResponse:
    if not (settings.DEMO and is_genuine("demo", signature)):
        return render(request, "link_expired.html", status=403)
    login(request, get_object_or_404(User, username=DEMO_USER))
    return redirect("fleet")
