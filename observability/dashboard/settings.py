"""For admins: people, tokens, privacy and the activity log."""

from typing import Any

import django_filters
from django import forms
from django.contrib import messages
from django.contrib.auth.forms import SetPasswordForm
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST
from django.views.generic import RedirectView

from agents.fields import MAX_NAME_LENGTH
from agents.models import Agent, Session
from agents.redaction.redactor import (
    MAX_RETENTION_DAYS,
    REDACT,
    RETENTION_DAYS,
    days_in_environment,
    kinds_in_environment,
)
from agents.safeguards.models import Safeguards, safeguards
from agents.text.english import listed
from observability.accounts.actions import (
    add_person,
    change_role,
    create_token,
    revoke_token,
    set_password,
    switch_off,
    switch_on,
)
from observability.accounts.forms import PersonForm
from observability.accounts.models import Activity, Token, User
from observability.dashboard.errors import RefusedError, cleaned, token_already_made
from observability.dashboard.filters import DayFilter, Filters, agent_filter
from observability.dashboard.forms import StaleGuard, SubmitOnceForm, say_saved
from observability.dashboard.permissions import admins_only
from observability.dashboard.shortcuts import back, paged, person, posted
from observability.privacy import retention
from observability.privacy.actions import change_safeguards, start_backfill

ROLES = [
    (User.Role.VIEWER, "Viewer: reads everything"),
    (User.Role.MANAGER, "Manager: also assigns work and decides"),
    (User.Role.ADMIN, "Admin: also manages people, tokens and settings"),
]


class NewPersonForm(PersonForm):
    """A new person's name, password and role."""

    role = forms.ChoiceField(choices=ROLES, widget=forms.RadioSelect)

    class Meta(PersonForm.Meta):
        fields = ["username", "role"]


class PersonRoleForm(StaleGuard, forms.Form):
    """A person's role."""

    role = forms.ChoiceField(choices=ROLES, widget=forms.RadioSelect)


class NewTokenForm(SubmitOnceForm):
    """A new API token's name and rights."""

    name = forms.CharField(label="What it is for", max_length=MAX_NAME_LENGTH)
    rights = forms.ChoiceField(
        choices=[
            ("agent", "One agent's: send its sessions, read its briefing"),
            ("manager", "A manager's: read every transcript, assign and decide"),
        ],
        initial="agent",
        widget=forms.RadioSelect,
    )
    agent = forms.ModelChoiceField(
        Agent.objects.all(), to_field_name="slug", required=False, empty_label="Choose an agent"
    )

    def clean_agent(self) -> Agent | None:
        agent: Agent | None = self.cleaned_data["agent"]
        if self.cleaned_data.get("rights") == "agent" and not agent:
            raise forms.ValidationError("Choose the agent. For a new one, use Connect an agent.")
        if self.cleaned_data.get("rights") == "manager" and agent:
            raise forms.ValidationError("A manager's token is not limited to one agent. Choose none.")
        return agent


class PrivacyForm(StaleGuard, forms.Form):
    """The redaction and retention settings. Those that the environment fixes are disabled."""

    redact = forms.MultipleChoiceField(
        label="Replace with a placeholder",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        choices=[
            ("secrets", "Secrets: API keys, tokens, private keys and passwords"),
            ("emails", "Email addresses, all but the domain"),
            ("cards", "Card numbers"),
        ],
    )
    retention_days = forms.IntegerField(
        label="Days to keep a transcript",
        required=False,
        min_value=1,
        max_value=MAX_RETENTION_DAYS,
        help_text="Counted from when it arrived. Leave it empty to keep transcripts for ever.",
    )

    def __init__(self, data: Any, chosen: Safeguards) -> None:
        initial = {"redact": sorted(chosen.kinds_in_force), "retention_days": chosen.days_in_force or None}
        super().__init__(data, initial=initial)
        self.fixed_by = {}
        if kinds_in_environment() is not None:
            self.fixed_by["redact"] = REDACT
        if days_in_environment() is not None:
            self.fixed_by["retention_days"] = RETENTION_DAYS
        for name in self.fixed_by:
            self.fields[name].disabled = True

    @property
    def changes(self) -> dict[str, Any]:
        values = {
            "redact": self.cleaned_data["redact"],
            "retention_days": self.cleaned_data["retention_days"] or 0,
        }
        return {name: values[name] for name in self.changed_data}


@admins_only
def people(request: HttpRequest) -> HttpResponse:
    form = NewPersonForm(posted(request))
    form.fields["username"].widget.attrs.update(autofocus=False, autocomplete="off")
    if not form.is_valid():
        everyone = User.objects.order_by("-is_active", "username")
        return render(request, "settings/people.html", {"people": everyone, "form": form})
    add_person(form.save(commit=False), by=person(request))
    messages.success(request, f"Added {form.instance}. Give them the password, which they can then change.")
    return redirect("people")


@admins_only
def account(request: HttpRequest, pk: int) -> HttpResponse:
    """One person's page. Its own form resets their password."""
    whose = get_object_or_404(User, pk=pk)
    form = SetPasswordForm(whose, posted(request))
    if not form.is_valid():
        context = {"whose": whose, "form": form, "role_form": PersonRoleForm(initial={"role": whose.role})}
        return render(request, "settings/person.html", context)
    if whose == request.user:
        raise RefusedError("To change your own password, you need the old one.")
    set_password(whose, form.cleaned_data["new_password1"], by=person(request))
    messages.success(request, f"{whose} has a new password, and is signed out everywhere.")
    return redirect("people")


@admins_only
@require_POST
def role(request: HttpRequest, pk: int) -> HttpResponse:
    whose = get_object_or_404(User, pk=pk)
    change_role(
        whose, cleaned(PersonRoleForm(request.POST, initial={"role": whose.role}))["role"], by=person(request)
    )
    messages.success(request, f"The role of {whose} is now {whose.role}.")
    return redirect("fleet" if whose == request.user and not whose.is_admin else "people")


@admins_only
@require_POST
def switch(request: HttpRequest, pk: int) -> HttpResponse:
    whose = get_object_or_404(User, pk=pk)
    if "on" in request.POST:
        switch_on(whose, by=person(request))
        messages.success(request, f"{whose} can sign in again.")
    elif whose == request.user:
        raise RefusedError("Only another admin can switch off your account.")
    else:
        switch_off(whose, by=person(request))
        messages.success(request, f"{whose} is signed out, and can no longer sign in.")
    return redirect("people")


@admins_only
def tokens(request: HttpRequest) -> HttpResponse:
    form, secret = NewTokenForm(posted(request)), None
    if form.is_valid():
        if form.is_repeat(request):
            return token_already_made(request)
        secret = create_token(form.cleaned_data["name"], form.cleaned_data["agent"], by=person(request))
        form = NewTokenForm()
    found = Token.objects.select_related("agent").order_by("-pk")
    page = paged(request, found, 50)
    return render(request, "settings/tokens.html", {"page": page, "form": form, "secret": secret})


@admins_only
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    revoke_token(get_object_or_404(Token, pk=pk), by=person(request))
    messages.success(request, "The token no longer works.")
    return redirect(back(request, "connect"))


@admins_only
def privacy(request: HttpRequest) -> HttpResponse:
    chosen = safeguards()
    form, days = PrivacyForm(posted(request), chosen), chosen.days_in_force
    context = {"form": form, "days": days}
    if form.is_valid():
        wanted = form.changes.get("retention_days")
        # A slip of the finger must not cost a year of transcripts.
        if wanted and request.POST.get("sure") != str(wanted) and (count := retention.due(wanted).count()):
            return render(request, "settings/privacy.html", context | {"wanted": wanted, "at_stake": count})
        change_safeguards(form.changes, by=person(request))
        say_saved(request, form)
        return redirect("privacy")
    after = chosen.backfill_after
    counts = {
        "stored": Session.objects.count(),
        "not_backfilled": listed(sorted(chosen.kinds_in_force - set(chosen.backfilled))),
        "to_backfill": None if after is None else Session.objects.filter(pk__gt=after).count(),
        "removed": Session.objects.filter(expired_at__isnull=False).count(),
        "spared": retention.spared(days).count() if days else 0,
    }
    return render(request, "settings/privacy.html", context | counts)


@admins_only
@require_POST
def backfill(request: HttpRequest) -> HttpResponse:
    start_backfill(by=person(request))
    return redirect("privacy")


class ActivityFilters(Filters):
    """The filters of the activity log."""

    q = django_filters.CharFilter(method="_search", label="Search", widget=forms.SearchInput)
    actor = django_filters.AllValuesFilter(label="Who", empty_label="Anyone")
    topic = django_filters.ChoiceFilter(label="About", empty_label="Anything", choices=Activity.Topic.choices)
    agent = agent_filter("agent")
    since = DayFilter("at", "gte", "From")
    until = DayFilter("at", "lt", "To")

    def _search(self, entries: QuerySet[Activity], _: str, words: str) -> QuerySet[Activity]:
        return entries.filter(Q(what__icontains=words) | Q(actor__icontains=words))


@admins_only
def activity(request: HttpRequest) -> HttpResponse:
    filters = ActivityFilters(request.GET, Activity.objects.order_by("-pk"), request=request)
    page = paged(request, filters.rows, 50)
    return render(request, "settings/activity.html", {"filters": filters, "page": page})


urlpatterns = [
    path("settings/", admins_only(RedirectView.as_view(pattern_name="people")), name="settings"),
    path("settings/people/", people, name="people"),
    path("settings/people/<int:pk>/", account, name="person"),
    path("settings/people/<int:pk>/role/", role, name="change-role"),
    path("settings/people/<int:pk>/switch/", switch, name="switch-person"),
    path("settings/tokens/", tokens, name="tokens"),
    path("connect/tokens/<int:pk>/revoke/", revoke, name="revoke-token"),
    path("settings/privacy/", privacy, name="privacy"),
    path("settings/privacy/backfill/", backfill, name="backfill-redaction"),
    path("settings/activity/", activity, name="activity"),
]
