from django import forms

from observability.dashboard.forms import RowsField
from observability.scoring.models import Flag


class DecisionForm(forms.Form):
    state = forms.ChoiceField(choices=Flag.State.choices)
    note = forms.CharField(required=False)
    reach = forms.ChoiceField(choices=[("alike", ""), ("future", "")], required=False)


class RowDecisionForm(DecisionForm):
    ticked = RowsField(Flag.objects.all(), required=False)
    # The newest flag on the page, so that "all" never takes in one that came after.
    up_to = forms.IntegerField()


class ManualFlagForm(forms.Form):
    reason = forms.CharField(required=False, max_length=2000)
