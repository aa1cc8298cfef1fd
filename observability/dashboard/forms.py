"""Fields and mixins that the pages' forms share, with the guard against lost updates."""

import json
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from datetime import date, datetime, timedelta
from typing import Any
from uuid import uuid4

from django import forms
from django.contrib import messages
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from agents.fields import MAX_NAME_LENGTH, fleet_name
from agents.text.english import listed
from agents.text.values import fingerprint
from observability.dashboard.periods import end_of


class Renderer(TemplatesSetting):
    """Renders every form field with the project's own template."""

    field_template_name = "shared/field.html"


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


class SubmitOnceForm(forms.Form):
    """A form that detects resubmission: it is answered with a secret, so it cannot redirect."""

    ticket = forms.UUIDField(initial=uuid4, required=False, widget=forms.HiddenInput)

    def is_repeat(self, request: HttpRequest) -> bool:
        """Whether this was submitted before. Records it in the person's Django session."""
        if not self.cleaned_data["ticket"]:
            return False
        sending, earlier = fingerprint(repr(self.cleaned_data)), request.session.get("forms_sent", [])
        request.session["forms_sent"] = [*earlier[-50:], sending]
        return sending in earlier


class _ShownChoices(forms.HiddenInput):
    """A list of choices in one hidden input, so that "none were ticked" is sent too."""

    def format_value(self, value: Any) -> str:
        return json.dumps([str(one) for one in value or []])

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> list[str]:
        with suppress(ValueError, TypeError):
            return [str(one) for one in json.loads(data.get(name, "[]"))]
        return []


class StaleGuard(forms.BaseForm):
    """A mixin against lost updates, for every form that changes stored values, which its `initial` holds.

    Each field carries what it first showed, as `initial-NAME`. An untouched field keeps what is stored now.
    One that two people changed is refused once, showing the colleague's value. Ticks in a list are merged.
    """

    conflict = "Meanwhile this was changed to “{now}”. Save again to replace that."

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.kept: list[str] = []
        """The colleagues' changes that were kept, in words."""
        for name in self.fields.keys() & self.initial.keys():
            field = self.fields[name]
            field.show_hidden_initial = not self.is_bound or self.add_initial_prefix(name) in self.data
            if getattr(field.widget, "allow_multiple_selected", False):
                field.hidden_widget = _ShownChoices

    def clean(self) -> dict[str, Any]:
        for field in [self[name] for name in self.cleaned_data if self.fields[name].show_hidden_initial]:
            shown = field.field.hidden_widget().value_from_datadict(
                self.data, self.files, field.html_initial_name
            )
            if _differs(field, shown) and _differs(field, field.data) and not field.field.disabled:
                self._reconcile(field, shown)
        return self.cleaned_data

    def _reconcile(self, field: forms.BoundField, shown: Any) -> None:
        stored = field.field.prepare_value(field.initial)
        if isinstance(shown, list):
            now, typed = set(map(str, stored or [])), set(field.data)
            stored = sorted((now | typed - set(shown)) - (set(shown) - typed))
        elif _was_edited(field, shown):
            self.add_error(field.name, self.conflict_over(field))
            self.data = copy(self.data)
            self.data[field.html_initial_name] = "" if stored is None else str(stored)  # type: ignore[index]
            return
        try:
            self.cleaned_data[field.name] = field.field.clean(stored)
        except forms.ValidationError as error:
            self.add_error(field.name, error)
        self.kept.append(f"“{field.label}” was changed to “{_in_words(field)}”")

    def conflict_over(self, field: forms.BoundField) -> str:
        return self.conflict.format(now=_in_words(field))


def say_saved(request: HttpRequest, form: StaleGuard, text: str = "Saved.") -> None:
    kept = f" While the page was open, {listed(form.kept)}. That is kept." if form.kept else ""
    messages.success(request, text + kept)


def _differs(field: forms.BoundField, sent: Any) -> bool:
    """Whether a value differs from the stored one. Text goes by words, as a browser changes line ends."""
    if isinstance(field.field, forms.CharField):
        return (sent or "").split() != (field.initial or "").split()
    return field.field.has_changed(field.initial, sent)


def _was_edited(field: forms.BoundField, shown: Any) -> bool:
    if isinstance(field.field, forms.CharField):
        return (shown or "").split() != (field.data or "").split()
    return field.name in field.form.changed_data


def _in_words(field: forms.BoundField) -> str:
    stored = field.field.prepare_value(field.initial)
    if isinstance(field.field, forms.BooleanField):
        return "on" if stored else "off"
    if isinstance(field.field, forms.ChoiceField):
        chosen = set(map(str, stored if isinstance(stored, list) else [stored]))
        labels = [str(label) for value, label in field.field.choices if str(value) in chosen]  # type: ignore[union-attr,misc]
        return listed(labels) or "none"
    return "nothing" if stored in (None, "") else str(stored)
