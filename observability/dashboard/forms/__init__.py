"""Forms, one module a subject."""

from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    field_template_name = "partials/field.html"


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For forms of buttons and hidden fields, which only a broken request gets wrong."""
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    return form.cleaned_data
