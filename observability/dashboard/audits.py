"""Behaviour audits, and their root causes."""

from datetime import date, datetime
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST

from agents.models import Agent, Session
from agents.text import storable
from observability.analysis.flags import KINDS
from observability.audits import actions
from observability.audits.models import Audit, RootCause
from observability.audits.queries import effect_of_fix, suggest_causes
from observability.dashboard.errors import cleaned
from observability.dashboard.filters import chosen_agents
from observability.dashboard.flags.queries import flag_filters
from observability.dashboard.forms import DayField, RowsField, StaleGuard, last_second_of, say_saved
from observability.dashboard.permissions import managers_only
from observability.dashboard.shortcuts import back, markdown_file, paged, person, posted
from observability.interrogations.records import interrogation_records
from observability.reviews.preparation import open_sessions
from observability.reviews.queries import sessions_about, symptom_title
from observability.scoring.models import Flag


class StartForm(forms.Form):
    """The agent to audit, and the 1:1 or flags that prompted it."""

    agent = forms.ModelChoiceField(Agent.objects.all(), to_field_name="slug", empty_label="Choose an agent")
    review = forms.CharField(required=False, widget=forms.HiddenInput)
    flag = RowsField(Flag.objects.all(), required=False, widget=forms.MultipleHiddenInput)


class AuditForm(StaleGuard, forms.ModelForm[Audit]):
    """An audit's title and report."""

    class Meta:
        model = Audit
        fields = ["title", "report"]
        widgets = {"report": forms.Textarea({"rows": 6})}


class CauseForm(StaleGuard, forms.ModelForm[RootCause]):
    """A root cause, with its fix and its evidence."""

    symptom = forms.ChoiceField(label="The symptom that its fix should end", required=False)
    evidence = RowsField(
        Session.objects.none(), label="Evidence sessions", required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = RootCause
        fields = ["title", "severity", "place", "fix", "symptom", "evidence"]
        widgets = {
            "place": forms.TextInput({"placeholder": "prompts/support.md, under Refunds"}),
            "fix": forms.Textarea({"rows": 3}),
        }

    def __init__(self, sent: Any, cause: RootCause, initial: dict[str, Any] | None = None) -> None:
        super().__init__(sent, instance=cause, initial=initial)
        symptoms = dict.fromkeys([*cause.audit.symptoms, "errors", *(f"flagged:{kind}" for kind in KINDS)])
        choices = [(symptom, symptom_title(symptom)) for symptom in symptoms]
        cast(forms.ChoiceField, self.fields["symptom"]).choices = [*choices, ("", "None that sessions show")]
        cast(RowsField, self.fields["evidence"]).queryset = cause.audit.evidence.order_by("-started_at")


class FixForm(StaleGuard, forms.Form):
    """The state of a root cause's fix, and the day that it was applied."""

    state = forms.ChoiceField(
        choices=[choice for choice in RootCause.State.choices if choice[0] != "reopened"]
    )
    applied_on = DayField(required=False)

    def clean_applied_on(self) -> datetime | None:
        """The end of that day, so that a session from before the fix does not reopen it."""
        day: date | None = self.cleaned_data["applied_on"]
        if day and day > timezone.localdate():
            raise forms.ValidationError("That day is still to come.")
        return min(last_second_of(day), timezone.now()) if day else None


def audits(request: HttpRequest) -> HttpResponse:
    found = (
        Audit.objects.filter(agent__in=chosen_agents(request))
        .select_related("agent")
        .prefetch_related("causes")
    )
    page = paged(request, found.order_by("-opened_at"), 25)
    return render(request, "audits/audits.html", {"page": page, "form": StartForm()})


@require_POST
def start(request: HttpRequest) -> HttpResponse:
    sent = cleaned(StartForm(request.POST))
    agent, symptoms = sent["agent"], [storable(symptom) for symptom in request.POST.getlist("symptom")]
    sessions = open_sessions(agent).sessions if sent["review"] else Session.objects.all()
    # From a row of flags, the URL has that row's filters.
    flags = flag_filters(request).rows if request.GET else sent["flag"]
    audit = actions.open_audit(agent, symptoms, sessions, by=person(request), flags=flags)
    return redirect(audit)


def audit(request: HttpRequest, pk: int) -> HttpResponse:
    audit = get_object_or_404(Audit.objects.select_related("agent"), pk=pk)
    form = AuditForm(posted(request), instance=Audit.objects.get(pk=pk))
    if form.is_valid():
        actions.save_audit(form.instance, by=person(request))
        say_saved(request, form)
        return redirect(audit)
    context = {
        "audit": audit,
        "form": form,
        "causes": [(cause, effect_of_fix(cause)) for cause in audit.causes.prefetch_related("evidence")],
        "evidence": audit.evidence.order_by("-started_at"),
        "interrogations": interrogation_records(audit.interrogations.all()),
    }
    if request.GET.get("format") == "markdown":
        return markdown_file(
            request, "audits/audit.md", context, f"audit-{audit.agent.slug}-{audit.opened_at:%Y-%m-%d}"
        )
    return render(request, "audits/audit.html", context | {"suggestions": suggest_causes(audit)})


@managers_only
def cause(request: HttpRequest, pk: int, number: int | None = None) -> HttpResponse:
    audit = get_object_or_404(Audit, pk=pk)
    cause = get_object_or_404(audit.causes, number=number) if number else RootCause(audit=audit)
    symptom = storable(request.GET.get("symptom", "")) or next(iter(audit.symptoms), "")
    showing = sessions_about(Session.objects.filter(audits=audit), symptom)
    initial = {"title": request.GET.get("title"), "symptom": symptom, "evidence": showing}
    form = CauseForm(posted(request), cause, None if number else initial)
    if not form.is_valid():
        return render(request, "audits/cause.html", {"audit": audit, "cause": cause, "form": form})
    actions.save_cause(form.instance, form.cleaned_data["evidence"], by=person(request))
    say_saved(request, form)
    return redirect(audit)


@require_POST
def fix(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    cause = get_object_or_404(get_object_or_404(Audit, pk=pk).causes, number=number)
    sent = cleaned(FixForm(request.POST, initial={"state": cause.state}))
    actions.mark_fix(cause, sent["state"], sent["applied_on"], by=person(request))
    return redirect(cause.audit)


@require_POST
def add_evidence(request: HttpRequest, pk: int, session_pk: int) -> HttpResponse:
    audit = get_object_or_404(Audit, pk=pk)
    actions.add_evidence(
        audit, get_object_or_404(Session, pk=session_pk, agent=audit.agent), by=person(request)
    )
    messages.success(request, f"Added to the audit “{audit}”.")
    return redirect(back(request, audit.get_absolute_url()))


@require_POST
def remove_evidence(request: HttpRequest, pk: int, session_pk: int) -> HttpResponse:
    audit = get_object_or_404(Audit, pk=pk)
    actions.remove_evidence(audit, get_object_or_404(Session, pk=session_pk), by=person(request))
    return redirect(audit)


@require_POST
def delete_cause(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    audit = get_object_or_404(Audit, pk=pk)
    actions.delete_cause(get_object_or_404(audit.causes, number=number), by=person(request))
    return redirect(audit)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    audit = get_object_or_404(Audit, pk=pk)
    actions.delete_audit(audit, by=person(request))
    messages.success(request, "The audit is deleted. Its sessions and flags stay.")
    return redirect("audits")


urlpatterns = [
    path("audits/", audits, name="audits"),
    path("audits/new/", start, name="start-audit"),
    path("audits/<int:pk>/", audit, name="audit"),
    path("audits/<int:pk>/causes/new/", cause, name="add-cause"),
    path("audits/<int:pk>/causes/<int:number>/", cause, name="cause"),
    path("audits/<int:pk>/causes/<int:number>/fix/", fix, name="mark-fix"),
    path("audits/<int:pk>/evidence/<int:session_pk>/", add_evidence, name="add-evidence"),
    path("audits/<int:pk>/evidence/<int:session_pk>/remove/", remove_evidence, name="remove-evidence"),
    path("audits/<int:pk>/causes/<int:number>/delete/", delete_cause, name="delete-cause"),
    path("audits/<int:pk>/delete/", delete, name="delete-audit"),
]
