import io
from datetime import date, datetime, timedelta
from typing import Any

from django import forms
from django.core.exceptions import BadRequest, ValidationError
from django.forms.renderers import TemplatesSetting
from django.utils import timezone

from agents.fields import MAX_NAME_LENGTH
from agents.models import Agent, Alias
from agents.readers.problems import BadInputError, validated
from directives.lists import ListedDirective, read_directives
from directives.models import Directive
from directives.terms import MAX_COMMAND_LENGTH, Terms
from observability.accounts.models import User
from observability.dashboard.periods import end_of
from observability.scoring.models import Flag


class Renderer(TemplatesSetting):
    field_template_name = "partials/field.html"


class AgentForm(forms.ModelForm[Agent]):
    manager = forms.ModelChoiceField(
        User.objects.exclude(role=User.Role.VIEWER).order_by("username"), required=False, empty_label="Nobody"
    )

    class Meta:
        model = Agent
        fields = ["name", "purpose", "manager"]
        widgets = {"purpose": forms.Textarea({"rows": 3})}
        help_texts = {"name": "Sessions sent under an earlier name still reach this agent."}

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if Alias.objects.filter(name=name).exclude(agent=self.instance).exists():
            raise ValidationError("Another agent has this name, or had it and still answers to it.")
        return name


class DueField(forms.DateField):
    """A day on the form; the last second of that day in the database."""

    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")

    def prepare_value(self, value: Any) -> Any:
        return timezone.localdate(value) if isinstance(value, datetime) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> datetime | None:
        day: date | None = super().clean(value)
        if day and not 1970 < day.year < 2999:
            raise ValidationError("That year is out of range.")
        return end_of(day) - timedelta(seconds=1) if day else None


class DirectiveForm(forms.Form):
    """What assigning and editing have in common."""

    kind = forms.ChoiceField(choices=Directive.Kind.choices, initial=Directive.Kind.DO)
    priority = forms.ChoiceField(choices=Directive.Priority.choices, initial=Directive.Priority.NORMAL)
    due_at = DueField(label="Due", required=False)
    covers_past = forms.TypedChoiceField(
        label="Does it also cover past sessions?",
        choices=[("yes", "Yes, score past sessions against it too"), ("no", "No, only sessions from now on")],
        coerce=lambda answer: answer == "yes",
        initial="yes",
        widget=forms.RadioSelect,
    )


class EditForm(DirectiveForm):
    command = forms.CharField(
        label="Directive", max_length=MAX_COMMAND_LENGTH, widget=forms.Textarea({"rows": 3})
    )

    def changes(self) -> dict[str, Any]:
        changed = {name: self.cleaned_data[name] for name in self.changed_data if name in Terms.model_fields}
        # One that began "from now on" covers the past only once it has no start.
        return changed | {"starts_at": None} if self.cleaned_data["covers_past"] else changed


class AssignForm(DirectiveForm):
    commands = forms.CharField(
        label="What should it do?",
        help_text="One directive a line. Paste a whole list if you have one.",
        required=False,
        widget=forms.Textarea({"rows": 5, "placeholder": "Resolve delivery complaints and refunds"}),
    )
    upload = forms.FileField(label="Or upload a list", help_text="Text, CSV or JSON.", required=False)
    agents = forms.ModelMultipleChoiceField(
        Agent.objects.all(), to_field_name="slug", required=False, widget=forms.CheckboxSelectMultiple
    )
    new_agent = forms.CharField(
        label="Or an agent that has not connected yet", max_length=MAX_NAME_LENGTH, required=False
    )

    def clean_commands(self) -> list[ListedDirective]:
        return _directives_in(io.BytesIO(self.cleaned_data["commands"].encode()), "")

    def clean_upload(self) -> list[ListedDirective]:
        upload = self.cleaned_data["upload"]
        return _directives_in(upload.file, upload.name) if upload else []

    def clean(self) -> None:
        if self.errors:
            return
        listed = [*self.cleaned_data["commands"], *self.cleaned_data["upload"]]
        if not listed:
            self.add_error("commands", "Write at least one directive, or upload a list.")
        elif not self._chosen_agents() and not all(directive.agent for directive in listed):
            self.add_error("agents", "Choose at least one agent.")
        else:
            try:
                self.assignments = [pair for directive in listed for pair in self._assign(directive)]
            except BadInputError as error:
                self.add_error("commands", str(error))

    def _chosen_agents(self) -> list[str]:
        names = [*(agent.name for agent in self.cleaned_data["agents"]), self.cleaned_data["new_agent"]]
        return [name for name in dict.fromkeys(names) if name]

    def _assign(self, listed: ListedDirective) -> list[tuple[str, Terms]]:
        """What a list says for itself wins over the form's choices."""
        chosen = {name: self.cleaned_data[name] for name in ("kind", "priority", "due_at")}
        chosen["starts_at"] = None if self.cleaned_data["covers_past"] else timezone.now()
        terms = validated(Terms, chosen | listed.model_dump(exclude_unset=True))
        return [(name, terms) for name in ([listed.agent] if listed.agent else self._chosen_agents())]


def _directives_in(stream: Any, source: str) -> list[ListedDirective]:
    try:
        return read_directives(stream, source)
    except BadInputError as error:
        raise ValidationError([str(problem) for problem in error.problems[:10]]) from None


class StateForm(forms.Form):
    state = forms.ChoiceField(choices=Directive.State.choices)


class DecisionForm(forms.Form):
    state = forms.ChoiceField(choices=Flag.State.choices)
    note = forms.CharField(required=False)


class ReviewForm(forms.Form):
    notes = forms.CharField(required=False)
    seen_at = forms.DateTimeField()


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


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For forms of buttons and hidden fields, which only a broken request gets wrong."""
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    return form.cleaned_data
