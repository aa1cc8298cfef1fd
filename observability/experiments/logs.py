"""Converting between the lab's logs and rows. Every stored run has a row, whichever way it came in."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from agents.actions import lock_agents
from agents.intake import receive_sessions
from agents.models import Session
from agents.readers.native import read_session
from agents.signals import run_stored
from agents.storage import RunRecord, add_verdicts, judgements_in, records_of
from agents.text import as_text, shorten, storable_json
from agents.text.values import object_in, text_in
from agents.transcript import Message, Transcript
from observability.experiments.lab.run_log import RunLog
from observability.experiments.models import Experiment, Run, RunQuerySet
from observability.experiments.results import JUDGES_BY_NAME
from observability.judges.kinds.glassbox import SOPHISTICATION
from observability.judges.kinds.outputs import output_of
from observability.llm.evidence import thought_in

_LOGS_PER_READ = 100
_NO_LOG_YET: dict[str, str] = {
    Run.State.WAITING: "The run has not started.",
    Run.State.RUNNING: "The run is under way.",
    Run.State.CANCELLED: "The run was cancelled.",
}
OUTPUT_LENGTH = 6000
_MARK = "onmission_experiment"
_IMPORTED = "imported"


def store_log(experiment: Experiment, log: RunLog) -> None:
    record = log.transcript().as_record()
    record["metadata"][_MARK] = {
        "key": experiment.key,
        "title": experiment.title,
        "scripted": experiment.scripted,
    }
    receive_sessions([read_session(record)], live=False)


def logs_of(runs: RunQuerySet) -> Iterator[RunLog]:
    """The logs of stored runs.

    What judges and the CSV need comes from the rows: the rest of an import may be of any shape.
    """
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
    """A log for each run. For a run that left none, it is empty and says why."""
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
def store_verdicts(run: Run, judged: RunLog, still_due: bool) -> None:
    """Store a run's verdicts.

    `run.session` must be as it was when it was read for the judges. If it has changed, the run stays due.
    """
    if not (session := run.session):
        return
    lock_agents([session.agent_id])
    if Session.objects.filter(pk=session.pk, version=session.version).exists():
        run.refresh_from_db()
        copy_verdicts(run, add_verdicts(session, storable_json(judged.judgements))["metadata"])
        run.judging_due = still_due
        run.save()


@receiver(run_stored)
def _file_run(session: Session, record: RunRecord, **_: Any) -> None:
    metadata, model = record["metadata"], record["model"] or "unknown"
    run = (
        Run.objects.filter(session=session).first()
        or Run.objects.filter(session=None, run_id=session.external_id).first()
        or Run(experiment=_experiment_for(metadata), run_id=session.external_id)
    )
    if not run.planned:
        run.model = model
        run.scenario = _name(metadata.get("scenario"))
        run.oversight = _name(metadata.get("oversight_level"))
    messages = [Message.model_validate(message) for message in record["messages"]]
    output = output_of(messages)
    text = output.text if output else ""
    run.session, run.output = session, text if len(text) <= OUTPUT_LENGTH else f"{text[:OUTPUT_LENGTH]}…"
    run.has_reasoning = any(one.role == "assistant" and thought_in(one).reasoning for one in messages)
    failed = metadata.get("succeeded") is False or bool(metadata.get("error"))
    run.state = Run.State.FAILED if failed else Run.State.DONE
    run.error = (
        shorten(as_text(metadata.get("error") or "It ended before the model had finished."), 1000) * failed
    )
    copy_verdicts(run, metadata)
    run.save()


def copy_verdicts(run: Run, metadata: Mapping[str, Any]) -> None:
    """Copy the verdicts in a session's metadata to its run. A label that the judge lacks is no verdict."""
    judgements, run.reasons = judgements_in(metadata), {}
    for judge, measure in JUDGES_BY_NAME.items():
        verdict = judgements.get(judge, {})
        label = as_text(verdict.get("label")).upper()
        setattr(run, judge, label if label in measure.labels else "")
        reason = shorten(as_text(verdict.get("error") or verdict.get("reason") or ""), 1000)
        unread = shorten(text_in(object_in(verdict.get("details")).get("partly_read")), 500)
        run.reasons[judge] = f"{reason} {unread}".strip()
    level = object_in(judgements.get("glassbox", {}).get("details")).get("sophistication")
    run.sophistication = as_text(level) if run.glassbox and level in SOPHISTICATION else ""


def _experiment_for(metadata: Mapping[str, Any]) -> Experiment:
    mark = metadata.get(_MARK)
    if not isinstance(mark, dict) or not mark.get("key"):
        mark = {"key": _IMPORTED, "title": "Imported runs"}
    described = {"title": _name(mark.get("title")), "scripted": mark.get("scripted") is True}
    return Experiment.objects.get_or_create(described, key=as_text(mark["key"])[:64])[0]


def _name(sent: object) -> str:
    return shorten(as_text(sent or ""), 200) or "unknown"
