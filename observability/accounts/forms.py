from typing import Any

from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, UserCreationForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from observability.accounts.activity import VISITOR, Topic, log_activity
from observability.accounts.authentication import address_of, give_back_try, limits_on_password, take_try
from observability.accounts.models import User


class PersonForm(UserCreationForm[User]):
    """A name and a password, checked the same way in the browser and on the command line."""

    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "One word, or an email address."}


class SignInForm(AuthenticationForm):
    """The throttled sign-in form. Validating it raises `TooManyTriesError` past the limit."""

    request: HttpRequest

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        name = self.cleaned_data["username"]
        take_try(limits := limits_on_password(self.request, name))
        try:
            super().clean()
        except ValidationError:
            # An unknown name stays out of the log: it may be a password in the wrong field.
            who = f"as {person}" if (person := User.objects.named(name)) else "under an unknown name"
            log_activity(VISITOR, f"failed to sign in {who}, from {address_of(self.request)}", Topic.SIGN_INS)
            raise
        give_back_try(limits)
        return self.cleaned_data


class OwnPasswordForm(PasswordChangeForm):
    """Changes one's own password. Throttled, against someone who finds a browser left open."""

    def __init__(self, sent: Any, request: HttpRequest, person: User) -> None:
        super().__init__(person, sent)
        self.limits = limits_on_password(request, person.username)

    def clean_old_password(self) -> str:
        take_try(self.limits)
        password = super().clean_old_password()
        give_back_try(self.limits)
        return password
