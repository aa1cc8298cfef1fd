"""Who may get in: people, tokens and coding agents."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer, echo

from observability.cli.commands import open_database

app = Typer()
token_app = Typer(help="Make API tokens, for agents and scripts.", no_args_is_help=True)
user_app = Typer(help="Add people who can sign in, and set their passwords.", no_args_is_help=True)
connect_app = Typer(help="Brief, record and guard a coding agent.", no_args_is_help=True)
app.add_typer(connect_app, name="connect")
app.add_typer(token_app, name="token")
app.add_typer(user_app, name="user")

Username = Annotated[str, Argument(metavar="NAME", help="The name that they sign in with.")]
PasswordStdin = Annotated[bool, Option("--password-stdin", help="Read the password from stdin.")]


@connect_app.command("claude-code")
def connect_claude_code(
    server: Annotated[
        str | None, Option(metavar="URL", help="Else ONMISSION_URL, or http://127.0.0.1:8000.")
    ] = None,
    project: Annotated[
        Path | None, Option(metavar="DIR", help="For this repository alone. Else for all your projects.")
    ] = None,
    agent: Annotated[
        str | None, Option(metavar="NAME", help="The agent's name, where a token is made here.")
    ] = None,
    remove: Annotated[bool, Option("--remove", help="Take the hooks out again.")] = False,
) -> None:
    """Install Claude Code's hooks, beside the settings that it has.

    ONMISSION_TOKEN is the agent's token. For a server on this machine, one is made if it is not set.
    """
    from observability.cli.hooks import installation

    if remove:
        installation.remove(project)
    else:
        installation.install(project, server, agent)


@token_app.command("create")
def create_token(
    name: Annotated[str, Argument(metavar="NAME", help="A label that says what it is for.")],
    agent: Annotated[
        str | None, Option(metavar="NAME", help="Limit it to this agent. Else it has a manager's rights.")
    ] = None,
) -> None:
    """Print a new API token. It cannot be shown again."""
    open_database()
    from observability.cli.people import new_token

    echo(new_token(name, agent))


@user_app.command("add")
def add_user(
    name: Username,
    role: Annotated[
        Literal["admin", "manager", "viewer"],
        Option(help="A viewer reads, a manager also decides, and an admin also sets up people and privacy."),
    ],
    password_stdin: PasswordStdin = False,
) -> None:
    """Add a person."""
    open_database()
    from observability.cli.people import add_person

    add_person(name, role, password_stdin=password_stdin)


@user_app.command("password")
def reset_password(name: Username, password_stdin: PasswordStdin = False) -> None:
    """Set a person's password, and sign them out everywhere."""
    open_database()
    from observability.cli import people

    people.reset_password(name, password_stdin=password_stdin)
