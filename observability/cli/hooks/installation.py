"""`onmission connect claude-code`: installing the hooks, and removing them."""

import hashlib
import os
import shutil
from pathlib import Path

import typer

from agents.readers.repositories import Checkout
from agents.text import counted
from observability.cli.client import server_address, token_given
from observability.cli.commands import open_database
from observability.cli.hooks.connection import Connection, NoAnswerError, repository_of
from observability.cli.hooks.delivery import unsent
from observability.cli.hooks.outbox import Outbox
from observability.cli.hooks.settings import Settings
from observability.cli.terminal import inert, refuse, say
from observability.config import data_folder, make_private

DEFAULT_URL = "http://127.0.0.1:8000"
_PATIENCE_SECONDS = 15


def install(folder: Path | None, server: str | None, agent: str | None) -> None:
    project, settings, home = _places(folder)
    earlier = next((one for one in Connection.all_in(home.parent) if one.folder == home), None)
    url = server_address(
        server or os.environ.get("ONMISSION_URL") or (earlier.url if earlier else DEFAULT_URL)
    )
    connection = Connection(home, url, "", agent or "", str(project or ""))
    if os.environ.get("ONMISSION_TOKEN", "").strip():
        connection = _checked(connection._replace(token=token_given()))
    elif earlier and earlier.url == url and agent in (None, earlier.agent) and not _is_revoked(earlier):
        connection = earlier
    elif connection.is_local:
        connection = _with_a_new_token(connection)
    else:
        refuse("Set ONMISSION_TOKEN to this agent's token, from the server's Connect page.")

    for one in (home.parent.parent, home.parent, home):
        make_private(one)
    (home.parent / ".gitignore").write_text("*\n")  # The data folder may lie in a repository.
    connection.save()
    if earlier and (earlier.url, earlier.agent) != (connection.url, connection.agent):
        _forget_sessions(earlier)
    settings.add(connection)
    where = f"in {project}" if project else "in every project"
    typer.echo(
        inert(f"Claude Code {where} now reports to {url} as {connection.agent}, from its next session.")
    )
    typer.echo(inert(f"The hooks are in {settings.path}, and the token is in {home}."))
    if settings.has_hooks_off:
        say("But that file sets disableAllHooks, so they will not run until you take that out.")


def remove(folder: Path | None) -> None:
    _, settings, home = _places(folder)
    had_hooks = settings.remove()
    for connection in Connection.all_in(home.parent):
        if connection.folder == home:
            _forget_sessions(connection)
            shutil.rmtree(home)
    if had_hooks:
        typer.echo(inert(f"Removed the hooks from {settings.path}. Revoke their token on the Connect page."))
    else:
        say(f"{settings.path} has none of Onmission's hooks. For a project's, give --project.")


def _places(folder: Path | None) -> tuple[Path | None, Settings, Path]:
    """The project, its settings, and our own folder for it."""
    if folder and not folder.is_dir():
        refuse(f"--project: {folder} is not a folder.")
    project = repository_of(folder) if folder else None
    try:
        settings = Settings(project)
    except (ValueError, OSError) as error:
        refuse(f"{Settings.path_of(project)} cannot be read, and was left as it is: {error}")
    key = hashlib.sha256(os.fsencode(settings.path)).hexdigest()[:12]
    return project, settings, data_folder() / "hooks" / key


def _forget_sessions(connection: Connection) -> None:
    """Empty the outbox, whose sessions must not go to another server or as another agent's."""
    outbox = Outbox(connection)
    if logs := [str(one.log) for one in unsent(outbox)]:
        say(f"Not sent whole to {connection.url}, and left for you to import: {counted(len(logs), 'log')}.")
        say("\n".join(logs))
    shutil.rmtree(outbox.folder, ignore_errors=True)
    (connection.folder / "briefing.txt").unlink(missing_ok=True)


def _checked(connection: Connection) -> Connection:
    """Verify the token, and return the connection with the agent's name as the server has it."""
    try:
        name = connection.request("/guard", seconds=_PATIENCE_SECONDS)["agent"]
    except NoAnswerError as error:
        causes = {
            400: "ONMISSION_TOKEN is a manager's, with which the agent could change its own rules."
            " Make an agent's token on the Connect page.",
            401: f"{connection.url} does not accept ONMISSION_TOKEN. Make a new one on its Connect page.",
        }
        refuse(causes.get(error.status or 0, f"Nothing was installed: {error}."))
    if connection.agent not in ("", name):
        refuse(f"--agent: ONMISSION_TOKEN is for {name}.")
    return connection._replace(agent=name)


def _is_revoked(connection: Connection) -> bool:
    try:
        connection.request("/guard", seconds=_PATIENCE_SECONDS)
    except NoAnswerError as error:
        return error.status == 401
    return False


def _with_a_new_token(connection: Connection) -> Connection:
    """The connection with a token made in this machine's database. The server need not be running."""
    open_database()
    from observability.accounts.actions import revoke_token, use_token
    from observability.accounts.activity import COMMAND_LINE
    from observability.cli.people import new_token

    agent = connection.agent or Checkout(connection.project).agent_name("claude-code")
    connection = connection._replace(agent=agent, token=new_token("Claude Code's hooks", agent))
    try:
        connection.request("/guard", seconds=_PATIENCE_SECONDS)
    except NoAnswerError as error:
        if error.status and (token := use_token(connection.token)):
            revoke_token(token, by=COMMAND_LINE)
            refuse(
                f"The server at {connection.url} does not use the database of {data_folder()}."
                " Set ONMISSION_TOKEN to an agent's token from its Connect page."
            )
        say(
            f"Nothing answers at {connection.url} yet. Sessions will wait until `onmission serve` runs there."
        )
    return connection
