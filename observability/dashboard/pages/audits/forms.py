from datetime import date, datetime, timedelta
from typing import Any, cast

from django import forms
from django.utils import timezone

from agents.models import Agent, Session
from observability.analysis.flags import KINDS
from observability.audits.models import Audit, RootCause
from observability.dashboard.forms import DayField, RowsField
from observability.dashboard.periods import end_of
from observability.dashboard.staleness import StaleGuard
from observability.reviews.evidence import symptom_title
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
        return min(end_of(day) - timedelta(seconds=1), timezone.now()) if day else None
