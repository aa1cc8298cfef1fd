"""`onmission import`, into this machine's database."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import typer
from django.db import connections

from agents.faults import DATABASE_FAULTS
from agents.intake import Tally, import_sessions
from agents.models import Session
from agents.readers.native import read_session
from agents.text import counted
from agents.transcript import Transcript
from observability.accounts.activity import COMMAND_LINE, Topic, log_activity
from observability.alerts.sending import send_waiting
from observability.cli.terminal import BAD_INPUT, read_with_progress, refuse_as_empty, say
from observability.cli.waiting import wait_until_scored
from observability.cli.watching import UnavailableError, watch_files
from observability.scoring.embedding_model import prepare_matcher


def import_files(paths: list[Path], agent: str | None, *, watch: bool = False, restore: bool = False) -> None:
    read = partial(read_session, agent=agent)
    if watch:
        watch_files(paths, read, _store_while_watching)
    tally = import_sessions(read_with_progress(paths, read), restore=restore)
    if not tally.changes and not tally.problems:
        refuse_as_empty(paths)
    if tally.changes:
        log_activity(COMMAND_LINE, f"imported {tally}", Topic.SESSIONS)
    _score(tally)
    if failed := Session.objects.filter(agent__in=tally.agent_pks, state=Session.State.FAILED).count():
        say(f"{counted(failed, 'session')} could not be scored. The Sessions page says why.")
    if tally.problems:
        rest = "; the other sessions were stored" if tally.changes else ""
        say(f"{counted(len(tally.problems), 'problem')} in the input{rest}.")
        raise typer.Exit(BAD_INPUT)


def _store_while_watching(sessions: Iterable[Transcript]) -> None:
    try:
        if (tally := import_sessions(sessions, live=True)).changes:
            _score(tally)
            send_waiting()  # There may be no server to do it.
    except DATABASE_FAULTS as error:
        connections.close_all()
        raise UnavailableError(f"The database is unavailable: {error}") from None


def _score(tally: Tally) -> None:
    prepare_matcher()
    wait_until_scored(tally.agent_pks, lend_a_hand=True)
    typer.echo(f"Imported {tally}.")
    if tally.by_agent:
        say(tally.recipients)
    if tally.changes["erased"]:
        say("To store erased sessions again, import them with --restore-erased.")
