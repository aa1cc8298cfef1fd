from django.contrib.auth.forms import UserCreationForm

from observability.accounts.models import User


class PersonForm(UserCreationForm[User]):
    """A name and a password, checked the same way in the browser and on the command line."""

    class Meta:
        model = User
        fields = ["username"]
