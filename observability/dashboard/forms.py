"""What the pages' forms share."""

from datetime import date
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


class RowsField(forms.ModelMultipleChoiceField[Any]):
    """Several rows, by their keys."""

    default_error_messages = {"invalid_choice": "One of these no longer exists. Choose again."}

    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except OverflowError:  # SQLite's answer to a key of more than 64 bits.
            raise forms.ValidationError(self.error_messages["invalid_choice"]) from None


def in_a_plausible_year(when: date) -> None:
    """Near the ends of the calendar, a change of time zone overflows."""
    if not 1969 <= when.year <= 3000:
        raise forms.ValidationError("That year is out of range.")
