from django import forms

from observability.scoring.models import Flag


class DecisionForm(forms.Form):
    state = forms.ChoiceField(choices=Flag.State.choices)
    note = forms.CharField(required=False)


class ReviewForm(forms.Form):
    notes = forms.CharField(required=False)
    seen_at = forms.DateTimeField()
