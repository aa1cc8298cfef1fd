from django import forms

from agents.fields import MAX_NAME_LENGTH
from agents.models import Agent
from observability.accounts.forms import PersonForm
from observability.accounts.models import User

ROLES = [
    (User.Role.VIEWER, "Viewer: reads everything"),
    (User.Role.MANAGER, "Manager: also assigns work and decides"),
    (User.Role.ADMIN, "Admin: also manages people, tokens and settings"),
]


class NewPersonForm(PersonForm):
    role = forms.ChoiceField(choices=ROLES, widget=forms.RadioSelect)

    class Meta(PersonForm.Meta):
        fields = ["username", "role"]


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=ROLES, widget=forms.RadioSelect)


class NewTokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=MAX_NAME_LENGTH)
    rights = forms.ChoiceField(
        choices=[
            ("agent", "One agent's: send its sessions, read its briefing"),
            ("manager", "A manager's: read every transcript, assign and decide"),
        ],
        initial="agent",
        widget=forms.RadioSelect,
    )
    agent = forms.ModelChoiceField(
        Agent.objects.all(), to_field_name="slug", required=False, empty_label="Choose an agent"
    )

    def clean_agent(self) -> Agent | None:
        agent: Agent | None = self.cleaned_data["agent"]
        if self.cleaned_data.get("rights") == "agent" and not agent:
            raise forms.ValidationError("Choose the agent. For a new one, use Connect an agent.")
        if self.cleaned_data.get("rights") == "manager" and agent:
            raise forms.ValidationError("A manager's token is not limited to one agent. Choose none.")
        return agent
