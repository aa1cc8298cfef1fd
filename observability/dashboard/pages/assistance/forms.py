from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator

from agents.models import Agent
from observability.assistance.questions.policies import MAX_POLICY_LENGTH
from observability.dashboard.staleness import StaleGuard
from observability.scoring.models import Assistance


class SwitchForm(StaleGuard, forms.Form):
    """Whether model assistance is on, and which agents it leaves out."""

    on = forms.BooleanField(label="Use model assistance", required=False)
    left_out = forms.ModelMultipleChoiceField(
        Agent.objects.all(),
        label="Leave out",
        help_text="Assistance sends nothing of these agents.",
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, sent: Any, problem: str | None) -> None:
        left_out = Agent.objects.exclude(exclusions=None).values_list("pk", flat=True)
        super().__init__(sent, initial={"on": Assistance.current().on, "left_out": list(left_out)})
        self.problem = problem

    def clean(self) -> dict[str, Any]:
        sent = super().clean()
        if sent.get("on") and not self.initial["on"] and self.problem:
            self.add_error("on", self.problem)
        return sent


class PolicyForm(forms.Form):
    """A text from which a model proposes directives."""

    text = forms.CharField(
        label="A policy, a system prompt or an AGENTS.md",
        # Not `max_length`, at which a browser cuts what is pasted and says nothing.
        validators=[MaxLengthValidator(MAX_POLICY_LENGTH)],
        widget=forms.Textarea({"rows": 14}),
    )


class ProposalForm(forms.Form):
    """The proposed directive to accept."""

    command = forms.CharField()
