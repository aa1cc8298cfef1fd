from typing import Any

from django import forms

from observability.dashboard.forms import RowsField, StaleGuard
from observability.scoring.models import Flag


class NoteForm(forms.Form):
    """A note on a flag."""

    note = forms.CharField(required=False)
    # Identifies this form's note, which is saved as it is typed.
    ticket = forms.CharField(required=False, max_length=32)


class DecisionForm(StaleGuard, NoteForm):
    """A decision on one flag, and perhaps on those like it."""

    state = forms.ChoiceField(choices=Flag.State.choices)
    reach = forms.ChoiceField(choices=[("alike", ""), ("future", "")], required=False)
    # The newest similar flag when the form was shown.
    up_to = forms.IntegerField(required=False)
    # How many steps the flag cited when it was shown.
    steps = forms.IntegerField(required=False)

    def __init__(self, sent: Any, flag: Flag) -> None:
        super().__init__(sent, initial={"state": flag.state})
        self.flag = flag

    def clean_steps(self) -> None:
        if (shown := self.cleaned_data["steps"]) is not None and shown < len(self.flag.messages):
            raise forms.ValidationError(
                "Its session has gone on, and the flag now cites more steps. Look again."
            )

    def conflict_over(self, field: forms.BoundField) -> str:
        return f"{self.flag.decided_by or 'Reopened'} meanwhile. That stands, unless you decide again."


class RowDecisionForm(forms.Form):
    """A decision on a row of flags, or on its ticked ones."""

    state = forms.ChoiceField(choices=Flag.State.choices)
    note = forms.CharField(required=False)
    reach = forms.ChoiceField(choices=[("future", "")], required=False)
    ticked = RowsField(Flag.objects.all(), required=False)
    # The newest flag and decision when the page was opened, so that it takes in nothing that came after.
    up_to = forms.IntegerField()
    decided_up_to = forms.IntegerField(required=False)


class ManualFlagForm(forms.Form):
    """The reason for flagging a message by hand."""

    reason = forms.CharField(required=False, max_length=2000)
