"""What the pages' forms share."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from agents.fields import MAX_NAME_LENGTH, fleet_name


class Renderer(TemplatesSetting):
    field_template_name = "partials/field.html"


class AgentNameField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_NAME_LENGTH, **options)

    def validate(self, value: str) -> None:
        super().validate(value)
        try:
            fleet_name(value)
        except ValueError as error:
            raise forms.ValidationError(f"Choose another name: {error}.") from None


class RefusedError(Exception):
    """Nothing was done. The message says why, and is shown on the page that the request came from."""


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For small forms with no page of their own. A mistake is told on the page that the form came from."""
    if not form.is_valid():
        raise RefusedError(
            " ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items())
        )
    return form.cleaned_data
