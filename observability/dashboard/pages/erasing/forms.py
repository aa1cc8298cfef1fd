from typing import Any

from django import forms

from agents.models import Agent


class EraseAgentForm(forms.Form):
    """Confirms an erasure by having the agent's name typed."""

    name = forms.CharField(label="Type its name to confirm", widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, data: Any, agent: Agent) -> None:
        super().__init__(data)
        self.agent = agent

    def clean_name(self) -> str:
        if self.cleaned_data["name"].split() != self.agent.name.split():
            raise forms.ValidationError("That is not its name, so nothing was erased.")
        return self.agent.name
