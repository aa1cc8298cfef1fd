from typing import Any
from uuid import uuid5

from django import forms


class ReplayQuestionForm(forms.Form):
    text = forms.CharField(label="Your question", max_length=5000)
    ticket = forms.UUIDField()

    def clean(self) -> dict[str, Any]:
        """A manager who goes back and types another question sends the same ticket again."""
        sent = self.cleaned_data
        return sent if self.errors else sent | {"ticket": uuid5(sent["ticket"], sent["text"])}
