from django.contrib import messages
from django.contrib.auth.forms import SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from observability.accounts import people as accounts
from observability.accounts.models import User
from observability.dashboard.guards import admins_only
from observability.dashboard.pages.settings.forms import NewPersonForm, RoleForm
from observability.dashboard.refusals import RefusedError, cleaned
from observability.dashboard.requests import person, posted


@admins_only
def people(request: HttpRequest) -> HttpResponse:
    form = NewPersonForm(posted(request))
    form.fields["username"].widget.attrs.update(autofocus=False, autocomplete="off")
    if not form.is_valid():
        everyone = User.objects.order_by("-is_active", "username")
        return render(request, "settings_people.html", {"people": everyone, "form": form})
    accounts.add_person(form.save(commit=False), by=person(request))
    messages.success(request, f"Added {form.instance}. Give them the password, which they can then change.")
    return redirect("people")


@admins_only
def account(request: HttpRequest, pk: int) -> HttpResponse:
    """One person's page. Its own form resets their password."""
    whose = get_object_or_404(User, pk=pk)
    form = SetPasswordForm(whose, posted(request))
    if not form.is_valid():
        context = {"whose": whose, "form": form, "role_form": RoleForm(initial={"role": whose.role})}
        return render(request, "settings_person.html", context)
    if whose == request.user:
        raise RefusedError("To change your own password, you need the old one.")
    accounts.set_password(whose, form.cleaned_data["new_password1"], by=person(request))
    messages.success(request, f"{whose} has a new password, and is signed out everywhere.")
    return redirect("people")


@admins_only
@require_POST
def role(request: HttpRequest, pk: int) -> HttpResponse:
    whose = get_object_or_404(User, pk=pk)
    accounts.change_role(
        whose, cleaned(RoleForm(request.POST, initial={"role": whose.role}))["role"], by=person(request)
    )
    messages.success(request, f"The role of {whose} is now {whose.role}.")
    return redirect("fleet" if whose == request.user and not whose.is_admin else "people")


@admins_only
@require_POST
def switch(request: HttpRequest, pk: int) -> HttpResponse:
    whose = get_object_or_404(User, pk=pk)
    if "on" in request.POST:
        accounts.switch_on(whose, by=person(request))
        messages.success(request, f"{whose} can sign in again.")
    elif whose == request.user:
        raise RefusedError("Only another admin can switch off your account.")
    else:
        accounts.switch_off(whose, by=person(request))
        messages.success(request, f"{whose} is signed out, and can no longer sign in.")
    return redirect("people")
