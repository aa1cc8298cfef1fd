"""Every stored run has a row in some experiment, whichever way it came in."""

from collections.abc import Mapping
from typing import Any

from agents.models import Session
from agents.readers.values import object_in, text_in
from agents.runs import Record, judgements_in
from agents.text import as_text, shorten
from agents.transcript import Message
from observability.experiments.models import Experiment, Run
from observability.experiments.verdicts import MEASURES
from observability.judges.kinds.evidence import thought_in
from observability.judges.kinds.glassbox import SOPHISTICATION
from observability.judges.kinds.output import output_of

OUTPUT_LENGTH = 6000
_MARK = "onmission_experiment"
_IMPORTED = "imported"


def mark_of(experiment: Experiment) -> Record:
    """For a run's metadata."""
    return {_MARK: {"key": experiment.key, "title": experiment.title, "scripted": experiment.scripted}}


def file_run(session: Session, record: Record) -> None:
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
    """A label that the judge does not have is no verdict."""
    judgements, run.reasons = judgements_in(metadata), {}
    for judge, measure in MEASURES.items():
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
