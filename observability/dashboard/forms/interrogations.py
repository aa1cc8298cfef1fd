from django import forms


class QuestionForm(forms.Form):
    text = forms.CharField(label="Your question", max_length=5000)
    ticket = forms.UUIDField()
