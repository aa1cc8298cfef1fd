from django import forms

from observability.dashboard.forms import AgentNameField, SentOnce


class TokenForm(SentOnce):
    agent = AgentNameField(
        label="The agent's name",
        widget=forms.TextInput({"placeholder": "support-desk"}),
    )


class UploadForm(forms.Form):
    """The files themselves are read from the request: there can be several."""

    agent = AgentNameField(
        label="File them under one agent (optional)",
        help_text="Overrides the names in the files.",
        required=False,
    )
