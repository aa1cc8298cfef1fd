"""What the pages' forms share."""

from copy import copy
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


class KeepsOthersText(forms.BaseForm):
    """For editing stored text, which someone else may have saved since the page was opened.

    Each text and single choice carries what it first showed. Left like that, it keeps what is stored now.
    """

    conflict = "Meanwhile this was changed to “{now}”. Save again to replace that."

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, field in self.fields.items():
            is_one_choice = isinstance(field, forms.ChoiceField) and not field.widget.allow_multiple_selected
            if (is_one_choice or isinstance(field, forms.CharField)) and name in self.initial:
                field.show_hidden_initial = not self.is_bound or self.add_initial_prefix(name) in self.data

    def clean(self) -> dict[str, Any]:
        for name in [name for name in self.cleaned_data if self.fields[name].show_hidden_initial]:
            is_text = isinstance(self.fields[name], forms.CharField)
            (self._reconcile_text if is_text else self._reconcile_choice)(self[name])
        return self.cleaned_data

    def _reconcile_choice(self, field: forms.BoundField) -> None:
        """Or one person's "Never email customers" could be saved with another's "Work to do"."""
        if field.data == self.data[field.html_initial_name]:
            self.cleaned_data[field.name] = field.field.clean(field.initial)

    def _reconcile_text(self, field: forms.BoundField) -> None:
        now = field.initial or ""
        # By words, since a browser changes line ends.
        shown, stored, typed = (
            text.split() for text in (self.data[field.html_initial_name], now, self.cleaned_data[field.name])
        )
        if stored in (shown, typed):
            return
        if typed == shown:
            self.cleaned_data[field.name] = now
            return
        self.add_error(field.name, self.conflict.format(now=now))
        self.data = copy(self.data)
        self.data[field.html_initial_name] = now  # type: ignore[index]
