from typing import Any

from django import forms

from agents.models import Agent
from agents.redaction.choices import (
    MAX_RETENTION_DAYS,
    REDACT,
    RETENTION_DAYS,
    days_in_environment,
    kinds_in_environment,
)
from agents.safeguards.models import Safeguards


class PrivacyForm(forms.Form):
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


class EraseAgentForm(forms.Form):
    name = forms.CharField(label="Type its name to confirm", widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, data: Any, agent: Agent) -> None:
        super().__init__(data)
        self.agent = agent

    def clean_name(self) -> str:
        if self.cleaned_data["name"].split() != self.agent.name.split():
            raise forms.ValidationError("That is not its name, so nothing was erased.")
        return self.agent.name
