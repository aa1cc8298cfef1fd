"""`onmission erase`."""

import sys
from functools import partial

import typer

from agents.actions import find_agent
from agents.safeguards.models import redactor_in_force
from agents.text import counted
from observability.accounts.activity import COMMAND_LINE
from observability.cli.terminal import inert, refuse, say
from observability.experiments.models import Experiment
from observability.privacy.actions import LOG_NOT_EMPTIED, erase_agent, erase_experiment, erase_session


def erase(name: str | None, session_id: str | None, experiment_pk: int | None, *, sure: bool) -> None:
    if experiment_pk is not None and name is None and session_id is None:
        experiment = Experiment.objects.filter(pk=experiment_pk).first()
        if experiment is None:
            refuse(f"There is no experiment {experiment_pk}. Its number ends the address of its page.")
        what = f"the experiment “{experiment}” and its {counted(experiment.runs.count(), 'run')}"
        action = partial(erase_experiment, experiment)
    elif name is not None and experiment_pk is None:
        agent = find_agent(name) or refuse(f"There is no agent named {name}.")
        what, action = (
            f"{agent} and its {counted(agent.sessions.count(), 'session')}",
            partial(erase_agent, agent),
        )
        if session_id is not None:
            # An id that held an address or a secret was stored with a placeholder.
            ids = [session_id, redactor_in_force().text(session_id)]
            session = agent.sessions.filter(external_id__in=ids).first()
            if session is None:
                refuse(f"{agent} has no session with the id {session_id}.")
            what, action = f"session {session.external_id} of {agent}", partial(erase_session, session)
    else:
        refuse("Give --agent NAME, with or without --session ID; or --experiment NUMBER.")
    if not sure and not sys.stdin.isatty():
        refuse(f"This would erase {what} for good. Add --yes to do it.")
    if not sure and not typer.confirm(inert(f"Erase {what} for good?"), err=True):
        refuse("Nothing was erased.")
    if not action(by=COMMAND_LINE):
        say(LOG_NOT_EMPTIED)
    typer.echo(inert(f"Erased {what}. Backups made before now still hold it."))
