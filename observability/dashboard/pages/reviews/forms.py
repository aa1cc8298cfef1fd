from datetime import timedelta
from typing import Any, cast

from django import forms
from django.utils import timezone

from agents.models import Agent
from observability.accounts.models import User
from observability.analysis.flags import KINDS
from observability.dashboard.forms import DayField, in_a_plausible_year
from observability.dashboard.staleness import StaleGuard
from observability.reviews.findings import Findings


class ReviewForm(StaleGuard, forms.Form):
    """The notes and feedback of an open 1:1."""

    conflict = "Meanwhile this was changed on another page. Copy yours, and reload."

    notes = forms.CharField(required=False)
    feedback = forms.CharField(required=False)
    # Which 1:1 the page showed, when, and with what findings.
    number = forms.IntegerField()
    seen_at = forms.DateTimeField(validators=[in_a_plausible_year])
    seen = forms.CharField()

    def __init__(self, sent: Any, agent: Agent) -> None:
        stored = dict(agent.reviews.filter(completed_at=None).values("notes", "feedback").first() or {})
        # What this very page sent last is no one else's change, though its reply may not have arrived.
        others = {
            name: text
            for name, text in stored.items()
            if f"sent-{name}" not in sent or str(text).split() != sent[f"sent-{name}"].split()
        }
        super().__init__(sent, initial=others)


class QuestionForm(forms.Form):
    """A question's text."""

    text = forms.CharField(max_length=5000)


class SuggestionForm(forms.Form):
    """The suggested question to reword or drop."""

    key = forms.CharField(max_length=1000)


class ApprovalForm(forms.Form):
    """The time of the answer that the manager read, so that a later one is not approved."""

    answered_at = forms.DateTimeField(validators=[in_a_plausible_year])


class FollowUpForm(forms.Form):
    """A follow-up from a 1:1, with its owner and due day."""

    text = forms.CharField(label="What should happen", max_length=1000)
    about = forms.ChoiceField(label="Check that this stops", required=False)
    owner = forms.ModelChoiceField(User.objects.deciders(), required=False)
    due_on = DayField(label="Due", initial=lambda: timezone.localdate() + timedelta(days=7))

    def __init__(self, sent: Any, agent: Agent, findings: Findings | None = None) -> None:
        """The page offers the work in its `findings`; any kind of work that the agent has shown is valid."""
        super().__init__(sent)
        known = agent.work_kinds.values_list("pk", "title")
        kinds = {group.kind: group.title for group in findings.listed_work} if findings else dict(known)
        cast(forms.ModelChoiceField[User], self.fields["owner"]).empty_label = f"{agent.name} itself"
        cast(forms.ChoiceField, self.fields["about"]).choices = [
            ("", "Nothing that sessions show"),
            ("Work", [(f"work:{pk}", title) for pk, title in kinds.items()]),
            ("Flags", [(f"flagged:{name}", kind.title) for name, kind in KINDS.items()]),
        ]
