"""What the pages' forms share."""

from datetime import date, datetime, timedelta
from typing import Any
from uuid import uuid4

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from agents.fields import MAX_NAME_LENGTH, fleet_name
from agents.readers.native import fingerprint
from observability.dashboard.periods import end_of


class Renderer(TemplatesSetting):
    """Renders every form field with the project's own template."""

    field_template_name = "partials/field.html"


class AgentNameField(forms.CharField):
    """A name that an agent of the fleet may have."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_NAME_LENGTH, **options)

    def validate(self, value: str) -> None:
        super().validate(value)
        try:
            fleet_name(value)
        except ValueError as error:
            raise forms.ValidationError(f"Choose another name: {error}.") from None


class RowsField(forms.ModelMultipleChoiceField[Any]):
    """A choice of several rows by primary key, which survives a key that is gone or too large."""

    default_error_messages = {"invalid_choice": "One of these no longer exists. Choose again."}

    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except OverflowError:  # SQLite's answer to a key of more than 64 bits.
            raise forms.ValidationError(self.error_messages["invalid_choice"]) from None


def in_a_plausible_year(when: date) -> None:
    """Reject a date near the ends of the calendar, where a change of time zone overflows."""
    if not 1969 <= when.year <= 3000:
        raise forms.ValidationError("That year is out of range.")


class DayField(forms.DateField):
    """A date in this century. A browser takes a year typed as 27 for the year 27."""

    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")

    def validate(self, value: date | None) -> None:
        super().validate(value)
        if value and not 2000 <= value.year < 2100:
            raise forms.ValidationError("That year is out of range.")


def last_second_of(day: date) -> datetime:
    return end_of(day) - timedelta(seconds=1)


class DueField(DayField):
    """A day on the form; the last second of that day in the database."""

    def clean(self, value: Any) -> datetime | None:
        day: date | None = super().clean(value)
        return last_second_of(day) if day else None


class SentOnce(forms.Form):
    """A form that detects resubmission: it is answered with a secret, so it cannot redirect."""

    ticket = forms.UUIDField(initial=uuid4, required=False, widget=forms.HiddenInput)

    def is_repeat(self, request: HttpRequest) -> bool:
        """Whether this was submitted before. Records it in the person's Django session."""
        if not self.cleaned_data["ticket"]:
            return False
        sending, earlier = fingerprint(repr(self.cleaned_data)), request.session.get("forms_sent", [])
        request.session["forms_sent"] = [*earlier[-50:], sending]
        return sending in earlier
