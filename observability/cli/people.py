"""`onmission user` and `onmission token`."""

import sys

import typer
from django.contrib.auth.forms import SetPasswordForm
from django.forms import BaseForm

from agents.actions import agent_named
from agents.fields import MAX_NAME_LENGTH, fleet_name
from agents.text import storable
from observability.accounts import actions as accounts
from observability.accounts.actions import create_token
from observability.accounts.activity import COMMAND_LINE
from observability.accounts.forms import PersonForm
from observability.accounts.models import User
from observability.cli.terminal import refuse, say


def new_token(name: str, agent: str | None) -> str:
    if agent is not None and not 0 < len(agent.strip()) <= MAX_NAME_LENGTH:
        refuse(f"--agent must be a name of 1 to {MAX_NAME_LENGTH} characters.")
    try:
        owner = agent_named(fleet_name(storable(agent).strip())) if agent else None
    except ValueError as error:
        refuse(f"--agent: {error}.")
    return create_token(storable(name), owner, by=COMMAND_LINE)


def add_person(name: str, role: str, *, password_stdin: bool) -> None:
    password = _read_password(from_stdin=password_stdin)
    form = PersonForm(
        {"username": name, "password1": password, "password2": password}, instance=User(role=role)
    )
    _refuse_if_invalid(form)
    accounts.add_person(form.save(commit=False), by=COMMAND_LINE)
    say(f"Added {name} as {role}.")


def reset_password(name: str, *, password_stdin: bool) -> None:
    person = User.objects.named(storable(name)) or refuse(f"There is nobody named {name}.")
    password = _read_password(from_stdin=password_stdin)
    _refuse_if_invalid(SetPasswordForm(person, {"new_password1": password, "new_password2": password}))
    accounts.set_password(person, password, by=COMMAND_LINE)
    say(f"{name} has a new password, and is signed out everywhere.")


def _read_password(*, from_stdin: bool) -> str:
    if from_stdin:
        password = sys.stdin.readline().rstrip("\r\n")
    else:
        password = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    return password or refuse("The password is empty.")


def _refuse_if_invalid(form: BaseForm) -> None:
    if not form.is_valid():
        refuse(" ".join(str(error) for errors in form.errors.values() for error in errors))
