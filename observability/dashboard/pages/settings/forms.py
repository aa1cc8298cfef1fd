from typing import Any

from django import forms

from agents.fields import MAX_NAME_LENGTH
from agents.models import Agent
from agents.redaction.choices import (
    MAX_RETENTION_DAYS,
    REDACT,
    RETENTION_DAYS,
    days_in_environment,
    kinds_in_environment,
)
from agents.safeguards.models import Safeguards
from observability.accounts.forms import PersonForm
from observability.accounts.models import User
from observability.dashboard.forms import SentOnce
from observability.dashboard.staleness import StaleGuard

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


class RoleForm(StaleGuard, forms.Form):
    """A person's role."""

    role = forms.ChoiceField(choices=ROLES, widget=forms.RadioSelect)


class NewTokenForm(SentOnce):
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
