"""`onmission import` and `export`, on this machine's database."""

import io
import json
import sys
import time
from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path

import typer
from django.db import connections

from agents.actions import find_agent
from agents.database import DATABASE_FAULTS
from agents.intake import ImportTally, import_sessions
from agents.models import Session
from agents.readers.native import read_session
from agents.text import counted
from agents.transcript import Transcript
from observability.accounts.activity import COMMAND_LINE
from observability.alerts.notifications import send_waiting
from observability.cli.terminal import (
    BAD_INPUT,
    inert,
    progress_bar,
    read_with_progress,
    refuse,
    refuse_as_empty,
    say,
)
from observability.cli.watcher import UnavailableError, watch_files
from observability.results.actions import refresh_results
from observability.results.measures import score_names
from observability.scoring.backlog import pending, unattended_agents
from observability.scoring.embedding_model import prepare_matcher
from observability.scoring.reports import all_reports, write_csv
from observability.scoring.tasks import score_next_batch

_POLL_SECONDS = 0.1


def wait_until_scored(agent_pks: Collection[int] | None = None, *, also_score: bool = False) -> None:
    """Block until sessions are scored. With `also_score` this process scores too, and needs no worker."""
    with progress_bar() as bar:
        total = pending(agent_pks)
        task = bar.add_task("Scoring", total=total)
        while left := pending(agent_pks):
            bar.update(task, completed=total - left)
            free = unattended_agents() if also_score else set()
            if ours := [pk for pk in free if agent_pks is None or pk in agent_pks]:
                score_next_batch(max(ours))
            else:
                time.sleep(_POLL_SECONDS)
    refresh_results(agent_pks)


def import_files(paths: list[Path], agent: str | None, *, watch: bool = False, restore: bool = False) -> None:
    read = partial(read_session, agent=agent)
    if watch:
        watch_files(paths, read, _store_while_watching)
    tally = import_sessions(read_with_progress(paths, read), restore=restore, by=COMMAND_LINE)
    if not tally.changes and not tally.problems:
        refuse_as_empty(paths)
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


def _score(tally: ImportTally) -> None:
    prepare_matcher()
    wait_until_scored(tally.agent_pks, also_score=True)
    typer.echo(f"Imported {tally}.")
    if tally.by_agent:
        say(tally.recipients)
    if tally.changes["erased"]:
        say("To store erased sessions again, import them with --restore-erased.")


def export_reports(agent: str | None, file_format: str) -> None:
    sessions = Session.objects.all()
    if agent is not None:
        sessions = sessions.filter(agent=find_agent(agent) or refuse(f"There is no agent named {agent}."))
    if file_format == "csv" and sys.stdout.isatty():
        write_csv(
            all_reports(sessions, with_messages=False),
            table := io.StringIO(newline=None),
            score_names(sessions),
        )
        sys.stdout.write(inert(table.getvalue()))
    elif file_format == "csv":
        write_csv(all_reports(sessions, with_messages=False), sys.stdout, score_names(sessions))
    else:
        # One whose transcript was removed would import as a session in which nothing happened.
        reports = all_reports(sessions.with_transcript())
        sys.stdout.writelines(json.dumps(report) + "\n" for report in reports)
