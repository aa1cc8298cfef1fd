from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError

from agents.actions import find_agent
from agents.models import Agent
from observability.accounts.models import User
from observability.analysis.conduct import CHECKS
from observability.dashboard.forms import AgentNameField, StaleGuard
from observability.scoring.models import Oversight


class AgentForm(StaleGuard, forms.ModelForm[Agent]):
    """An agent's name, purpose, manager and 1:1 schedule."""

    name = AgentNameField(help_text="Sessions sent under an earlier name still reach this agent.")
    manager = forms.ModelChoiceField(User.objects.deciders(), required=False, empty_label="Nobody")

    days_between_reviews = forms.TypedChoiceField(
        label="Hold a 1:1",
        coerce=int,
        choices=[
            (1, "Daily"),
            (7, "Weekly"),
            (14, "Every two weeks"),
            (30, "Monthly"),
            (0, "Only when I start one"),
        ],
    )

    class Meta:
        model = Agent
        fields = ["name", "purpose", "manager", "days_between_reviews"]
        widgets = {"purpose": forms.Textarea({"rows": 3})}

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if find_agent(name) not in (None, self.instance):
            raise ValidationError("Another agent has this name, or had it and still answers to it.")
        return name


class MergeForm(forms.Form):
    """The agent to merge another into."""

    target = forms.ModelChoiceField(
        Agent.objects.none(), label="Merge it into", to_field_name="slug", empty_label="Choose an agent"
    )

    def __init__(self, sent: Any, source: Agent) -> None:
        super().__init__(sent)
        cast(forms.ModelChoiceField[Agent], self.fields["target"]).queryset = Agent.objects.exclude(
            pk=source.pk
        )


class OversightForm(StaleGuard, forms.Form):
    """The checks that run on an agent, and the tools that it may use unasked."""

    requests_count = forms.BooleanField(
        label="Count work that a user asked for as on mission",
        help_text="For an assistant whose tasks come in the prompt. It still needs at least one directive.",
        required=False,
    )
    checks_on = forms.MultipleChoiceField(
        label="Raise a flag when",
        choices=[(check.kind, check.description) for check in CHECKS],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    allowed_tools = forms.MultipleChoiceField(
        label="Tools that it may always use, unasked", widget=forms.CheckboxSelectMultiple, required=False
    )

    def __init__(self, sent: Any, *, oversight: Oversight, tools: list[str]) -> None:
        on = [check.kind for check in CHECKS if check.kind not in oversight.checks_off]
        super().__init__(sent, initial=forms.model_to_dict(oversight) | {"checks_on": on})
        self.oversight = oversight
        cast(forms.ChoiceField, self.fields["allowed_tools"]).choices = [(tool, tool) for tool in tools]

    def chosen(self) -> Oversight:
        chosen = dict(self.cleaned_data)
        on = chosen.pop("checks_on")
        # Store the checks that are off, so that a check added later starts out on.
        return Oversight(
            self.oversight.pk, checks_off=[check.kind for check in CHECKS if check.kind not in on], **chosen
        )
