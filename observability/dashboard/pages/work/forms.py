from typing import Any, cast

from django import forms

from agents.models import Agent
from agents.work.titles import MAX_TITLE_LENGTH
from directives.models import Directive, Ruling
from directives.terms import MAX_COMMAND_LENGTH
from observability.dashboard.staleness import StaleGuard
from observability.scoring.tools import ROLES


class RulingForm(forms.Form):
    """A ruling on work. A `directive` says that it belongs there; the `choice` "directive" makes one."""

    choice = forms.ChoiceField(choices=[*Ruling.Choice.choices, ("directive", "")], required=False)
    directive = forms.ModelChoiceField(
        Directive.objects.none(),
        required=False,
        error_messages={"invalid_choice": "It no longer gives work to do."},
    )
    command = forms.CharField(required=False, max_length=MAX_COMMAND_LENGTH)
    # The kind's latest ruling when the page was shown.
    seen = forms.IntegerField(required=False)

    def __init__(self, sent: Any, agent: Agent) -> None:
        super().__init__(sent)
        directive = cast(forms.ModelChoiceField[Directive], self.fields["directive"])
        directive.queryset = agent.directives.filter(kind=Directive.Kind.DO)


class TitleForm(StaleGuard, forms.Form):
    """The title of a kind of work."""

    text = forms.CharField(label="Title", max_length=MAX_TITLE_LENGTH)


class RoleForm(StaleGuard, forms.Form):
    """What a tool does, as a manager says."""

    role = forms.ChoiceField(choices=list(ROLES.items()), required=False)
