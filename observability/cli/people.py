import sys

import typer

from agents.fields import MAX_NAME_LENGTH, fleet_name
from agents.roster import agent_named
from agents.text import storable
from observability.accounts.forms import PersonForm
from observability.accounts.models import User
from observability.accounts.tokens import create_token
from observability.cli.terminal import refuse, say


def print_new_token(name: str, agent: str | None) -> None:
    if agent is not None and not 0 < len(agent.strip()) <= MAX_NAME_LENGTH:
        refuse(f"--agent must be a name of 1 to {MAX_NAME_LENGTH} characters.")
    try:
        owner = agent_named(fleet_name(storable(agent).strip())) if agent else None
    except ValueError as error:
        refuse(f"--agent: {error}.")
    typer.echo(create_token(storable(name), owner))


def add_person(name: str, role: str, *, password_stdin: bool) -> None:
    if password_stdin:
        password = sys.stdin.readline().rstrip("\r\n")
    else:
        password = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    if not password:
        refuse("The password is empty.")
    form = PersonForm(
        {"username": name, "password1": password, "password2": password}, instance=User(role=role)
    )
    if not form.is_valid():
        refuse(" ".join(str(error) for errors in form.errors.values() for error in errors))
    form.save()
    say(f"Added {name} as {role}.")
