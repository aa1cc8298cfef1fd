from typing import Any
from uuid import uuid5

from django import forms


class ReplayQuestionForm(forms.Form):
    """A question for an agent, with a ticket that keeps it from being asked twice."""

    text = forms.CharField(label="Your question", max_length=5000)
    ticket = forms.UUIDField()

    def clean(self) -> dict[str, Any]:
        """Tie the ticket to the text: a manager who goes back and retypes sends the same ticket."""
        sent = self.cleaned_data
        return sent if self.errors else sent | {"ticket": uuid5(sent["ticket"], sent["text"])}
