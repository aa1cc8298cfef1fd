from django import forms

from agents.models import Agent
from observability.dashboard.forms import AgentNameField, SentOnce


class TokenForm(SentOnce):
    """The agent to make a token for."""

    agent = AgentNameField(
        label="The agent's name",
        widget=forms.TextInput({"placeholder": "support-desk"}),
    )


class UploadForm(forms.Form):
    """An upload of sessions. The files are read from the request, since there can be several."""

    agent = AgentNameField(
        label="File them under one agent (optional)",
        help_text="Overrides the names in the files.",
        required=False,
    )


class ScoresForm(forms.Form):
    """An upload of custom scores."""

    file = forms.FileField(
        label="CSV file",
        help_text="A column for each score, as <code>id,csat,qa_passed</code>, or a row for each, as "
        "<code>id,name,value</code>. Either may have <code>agent</code> and <code>comment</code>.",
    )
    agent = forms.ModelChoiceField(
        Agent.objects.order_by("name"),
        label="Whose sessions they are",
        help_text="For a file with no agent column.",
        empty_label="As the file says",
        required=False,
    )
