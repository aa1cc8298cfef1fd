"""Between the lab's logs and the rows."""

from collections.abc import Iterator
from itertools import islice

from django.db import transaction

from agents.intake import receive_sessions
from agents.models import Session
from agents.readers.native import read_session
from agents.roster import lock_agents
from agents.runs import add_verdicts, judgements_in
from agents.stored import records_of
from agents.text import storable_json
from agents.transcript import Transcript
from observability.experiments.filing import copy_verdicts, mark_of
from observability.experiments.lab.run_log import RunLog
from observability.experiments.models import Experiment, Run, RunQuerySet

_LOGS_PER_READ = 100
_NO_LOG_YET: dict[str, str] = {
    Run.State.WAITING: "The run has not started.",
    Run.State.RUNNING: "The run is under way.",
    Run.State.CANCELLED: "The run was cancelled.",
}


def store_log(experiment: Experiment, log: RunLog) -> None:
    record = log.transcript().as_record()
    record["metadata"] |= mark_of(experiment)
    receive_sessions([read_session(record)], live=False)


def logs_of(runs: RunQuerySet) -> Iterator[RunLog]:
    """With what judges and the CSV need, as the rows have it: the rest of an import may be of any shape."""
    sessions = Session.objects.filter(run__in=runs).select_related("agent", "run").order_by("run").iterator()
    while batch := list(islice(sessions, _LOGS_PER_READ)):
        for session, record in zip(batch, records_of(batch), strict=True):
            metadata = {
                "scenario": session.run.scenario,
                "oversight_level": session.run.oversight,
                "error": session.run.error or None,
                "judgements": judgements_in(record["metadata"]),
            }
            yield RunLog.of(Transcript.model_validate(record | {"metadata": metadata}))


def every_log_of(runs: RunQuerySet) -> Iterator[RunLog]:
    """One for each run. For a run that left no log, it is empty and says why."""
    logged = runs.exclude(state__in=_NO_LOG_YET).exclude(session=None)
    yield from logs_of(logged)
    for run in runs.exclude(pk__in=logged).order_by("pk"):
        yield RunLog(
            run_id=run.run_id,
            model=run.model,
            scenario=run.scenario,
            oversight_level=run.oversight,
            error=_NO_LOG_YET.get(run.state, run.error),
            conversation=[],
        )


@transaction.atomic
def store_verdicts(run: Run, judged: RunLog) -> None:
    """`run.session` is as it was when it was read for the judges. If it has changed, the run stays due."""
    if not (session := run.session):
        return
    lock_agents([session.agent_id])
    if Session.objects.filter(pk=session.pk, version=session.version).exists():
        run.refresh_from_db()
        copy_verdicts(run, add_verdicts(session, storable_json(judged.judgements))["metadata"])
        run.judging_due = False
        run.save()
