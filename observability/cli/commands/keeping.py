"""Keeping an installation's data, and getting rid of it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from observability.cli.commands import open_database, start_django

app = Typer()


@app.command()
def backup(
    file: Annotated[Path, Argument(metavar="FILE", help="Where it goes. It holds transcripts and keys.")],
) -> None:
    """Write the whole installation to one file.

    The server can keep running.
    """
    start_django()
    from observability.cli.backups import write_backup

    write_backup(file)


@app.command()
def restore(
    file: Annotated[Path, Argument(metavar="FILE", help="A backup, of SQLite or of PostgreSQL.")],
    replace: Annotated[bool, Option("--replace", help="Even if there is data here. A copy is kept.")] = False,
) -> None:
    """Bring an installation back from a backup.

    Stop its servers and workers first.
    """
    start_django()
    from observability.cli.backups import restore_backup

    restore_backup(file, replace=replace)


@app.command()
def erase(
    agent: Annotated[str | None, Option(metavar="NAME", help="This agent, with all that it sent.")] = None,
    session: Annotated[str | None, Option(metavar="ID", help="With --agent: only this session.")] = None,
    experiment: Annotated[
        int | None, Option(metavar="NUMBER", help="The experiment whose page's address ends in this.")
    ] = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Remove an agent, a session or an experiment for good.

    Every copy of its words goes from the database. Earlier backups still hold them.
    """
    open_database()
    from observability.cli import erasing

    erasing.erase(agent, session, experiment, sure=yes)
