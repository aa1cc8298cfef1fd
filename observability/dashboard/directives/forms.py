import io
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone

from agents.actions import find_agent
from agents.models import Agent
from agents.readers.problems import BadInputError, Problem, validated
from agents.text import shorten
from directives.lists import ListedDirective, read_directives
from directives.models import Directive
from directives.rules.commands import READY_RULES
from directives.targets import target_in
from directives.terms import MAX_COMMAND_LENGTH, Terms
from observability.dashboard.directives.targets import day_in, drafted
from observability.dashboard.forms import AgentNameField, DueField, StaleGuard, last_second_of
from observability.results.targets import wrong_scale

NO_TARGET = "states no measure and threshold. Choose them under “Set a target” on the agent's page."


class CoversPastField(forms.TypedChoiceField):
    """Whether a directive or a change also applies to past sessions."""

    def __init__(self) -> None:
        super().__init__(
            label="Does it also cover past sessions?",
            choices=[
                ("yes", "Yes, score past sessions against it too"),
                ("no", "No, only sessions from now on"),
            ],
            coerce=lambda answer: answer == "yes",
            initial="yes",
            widget=forms.RadioSelect,
        )


class DirectiveForm(forms.Form):
    """The fields that the forms for assigning and editing share."""

    priority = forms.ChoiceField(choices=Directive.Priority.choices, initial=Directive.Priority.NORMAL)
    due_at = DueField(label="Due", required=False)
    covers_past = CoversPastField()


class EditForm(StaleGuard, DirectiveForm):
    """A change to one directive."""

    kind = forms.ChoiceField(choices=Directive.Kind.choices)
    command = forms.CharField(
        label="Directive", max_length=MAX_COMMAND_LENGTH, widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, sent: Any, directive: Directive) -> None:
        shown = directive.terms.model_dump() | {"due_at": directive.due_on}
        super().__init__(sent, initial=shown)
        self.fields["covers_past"].initial = "no"
        self.directive = directive

    def clean(self) -> dict[str, Any]:
        sent = super().clean()
        if sent.get("kind") == "target" and not (self.directive.target or target_in(sent.get("command", ""))):
            self.add_error("kind", f"This {NO_TARGET}")
        stated = target_in(sent.get("command", "")) if "command" in self.changed_data else None
        if stated and (why := wrong_scale(self.directive.agent_id, stated, sent["command"])):
            self.add_error("command", why)
        return sent

    def drafts(self) -> list[tuple[str, Terms]]:
        directive = self.directive
        return [(directive.agent.name, directive.terms.changed(self.changes()))] if self.is_valid() else []

    def changes(self) -> dict[str, Any]:
        changed = {name: self.cleaned_data[name] for name in self.changed_data if name in Terms.model_fields}
        # A directive that began "from now on" covers the past only once it has no start.
        return changed | {"starts_at": None} if self.cleaned_data["covers_past"] else changed


class AssignForm(DirectiveForm):
    """New directives, typed, uploaded or ready-made, and the agents that get them."""

    kind = forms.ChoiceField(choices=[("", "As it is worded"), *Directive.Kind.choices], required=False)
    commands = forms.CharField(
        label="What should it do?",
        help_text="One directive or rule a line. Paste a whole list if you have one.",
        required=False,
        widget=forms.Textarea({"rows": 5, "placeholder": "Resolve delivery complaints and refunds"}),
    )
    upload = forms.FileField(label="Or upload a list", help_text="Text, CSV or JSON.", required=False)
    ready = forms.MultipleChoiceField(
        label="Ready rules for coding agents",
        choices=[(command, command) for command in READY_RULES],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    agents = forms.ModelMultipleChoiceField(
        Agent.objects.all(), to_field_name="slug", required=False, widget=forms.CheckboxSelectMultiple
    )
    new_agent = AgentNameField(label="An agent that has not connected yet", required=False)

    def clean_commands(self) -> list[ListedDirective]:
        return _directives_in(io.BytesIO(self.cleaned_data["commands"].encode()), "")

    def clean_ready(self) -> list[ListedDirective]:
        return [
            ListedDirective(command=one, kind="avoid", rule=READY_RULES[one])
            for one in self.cleaned_data["ready"]
        ]

    def clean_upload(self) -> list[ListedDirective]:
        upload = self.cleaned_data["upload"]
        return _directives_in(upload.file, upload.name) if upload else []

    def clean(self) -> None:
        if self.errors:
            return
        listed = [*self.cleaned_data["commands"], *self.cleaned_data["upload"], *self.cleaned_data["ready"]]
        if not listed:
            self.add_error("commands", "Write at least one directive, or upload a list.")
        elif not self._chosen_agents() and not all(directive.agent for directive in listed):
            self.add_error("agents", "Choose at least one agent.")
        else:
            try:
                self.assignments = [pair for directive in listed for pair in self._assign(directive)]
            except BadInputError as error:
                self.add_error("commands", str(error))

    def drafts(self) -> list[tuple[str, Terms]]:
        """The directives typed so far, for a preview, even with no agent chosen yet."""
        self.is_valid()
        typed = self.cleaned_data
        names = [agent.name for agent in typed.get("agents", [])] or [typed.get("new_agent", "")]
        # Only its wording makes a target of a line.
        kind = {"kind": typed["kind"]} if typed.get("kind") in ("do", "avoid") else {}
        return [
            (
                listed.agent or name,
                Terms(
                    **({} if listed.rule else kind)
                    | listed.model_dump(include={"command", "kind", "rule", "target"}, exclude_unset=True)
                ),
            )
            for name in names
            for listed in (*typed.get("commands", []), *typed.get("ready", []))
        ]

    def _chosen_agents(self) -> list[str]:
        names = [*(agent.name for agent in self.cleaned_data["agents"]), self.cleaned_data["new_agent"]]
        return [name for name in dict.fromkeys(names) if name]

    def _assign(self, listed: ListedDirective) -> list[tuple[str, Terms]]:
        """A listed directive's terms for each agent. The list's own values win over the form's."""
        chosen = {
            name: value for name in ("kind", "priority", "due_at") if (value := self.cleaned_data[name])
        }
        chosen["starts_at"] = None if self.cleaned_data["covers_past"] else timezone.now()
        if chosen.get("kind") == "target" and not listed.target and "kind" not in listed.model_fields_set:
            raise BadInputError(Problem(f"“{shorten(listed.command, 80)}” {NO_TARGET}"))
        terms = validated(Terms, chosen | listed.model_dump(exclude_unset=True))
        names = [listed.agent] if listed.agent else self._chosen_agents()
        if terms.target and "target" not in listed.model_fields_set:
            return [(name, _completed(terms, name)) for name in names]
        return [(name, terms) for name in names]


def _completed(target: Terms, agent_name: str) -> Terms:
    """A target with the due day that its sentence names, and its score spelt as the agent's scores are."""
    day = day_in(target.command)
    due_at = target.due_at or (day and last_second_of(day))
    agent = find_agent(agent_name)
    stated = drafted(target.command, agent)
    if agent and stated and (why := wrong_scale(agent.pk, stated, target.command)):
        raise BadInputError(Problem(why))
    return target.changed({"target": stated, "due_at": due_at})


def _directives_in(stream: Any, source: str) -> list[ListedDirective]:
    try:
        return read_directives(stream, source)
    except BadInputError as error:
        raise ValidationError([str(problem) for problem in error.problems[:10]]) from None


class StateForm(StaleGuard, forms.Form):
    """A directive's state."""

    state = forms.ChoiceField(choices=Directive.State.choices)


class KindForm(StaleGuard, forms.Form):
    """A directive's kind."""

    kind = forms.ChoiceField(choices=Directive.Kind.choices)
