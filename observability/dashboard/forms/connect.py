from django import forms

from agents.fields import MAX_NAME_LENGTH


class TokenForm(forms.Form):
    agent = forms.CharField(
        label="The agent's name",
        max_length=MAX_NAME_LENGTH,
        widget=forms.TextInput({"placeholder": "support-desk"}),
    )


class UploadForm(forms.Form):
    """The files themselves are read from the request: there can be several."""

    agent = forms.CharField(
        label="File them under one agent (optional)",
        help_text="Overrides the names in the files.",
        max_length=MAX_NAME_LENGTH,
        required=False,
    )
