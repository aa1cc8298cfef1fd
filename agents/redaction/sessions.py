"""Redacting the two shapes in which a session is stored: a transcript, and the steps of its spans."""

from collections.abc import Iterable
from functools import cache

from agents.fields import MAX_ID_LENGTH
from agents.readers.native import fingerprint
from agents.readers.otlp.steps import Invocation, Said, Step
from agents.redaction.redactor import Redactor
from agents.transcript import Transcript, Usage

_COUNTS = {*Usage.model_fields, "escalations"}


def redacted(sent: Transcript, redactor: Redactor) -> Transcript:
    """All but its agent's name, by which tokens and directives know it, and its figures."""
    record = sent.as_record()
    clean = redactor.value(record) | {"agent": sent.agent}
    if sent.scores:  # Even one with a name like "token_count".
        clean["scores"] = record["scores"]
    for part in ("usage", "summary"):
        if record[part]:  # A count must stay a number, even one that could be a card's.
            clean[part] |= {key: item for key, item in record[part].items() if key in _COUNTS}
    if clean == record:
        return sent
    return Transcript.model_validate(clean | {"id": _fitted(clean["id"]), "reader_notes": sent.reader_notes})


def redact_steps(steps: Iterable[Step], redactor: Redactor) -> None:
    text = redactor.text

    @cache  # Every prompt repeats the messages before it.
    def clean(said: Said) -> Said:
        calls = tuple(Invocation(*map(text, call)) for call in said.calls)
        return said._replace(
            content=text(said.content),
            reasoning=text(said.reasoning),
            calls=calls,
            call_id=text(said.call_id),
        )

    label = cache(text)
    for step in steps:
        step.inputs, step.outputs = list(map(clean, step.inputs)), list(map(clean, step.outputs))
        step.tools = label(step.tools)
        step.session, step.model, step.error = (
            _fitted(label(step.session)),
            label(step.model),
            text(step.error),
        )


def _fitted(session_id: str) -> str:
    """A placeholder can be longer than what it stands for."""
    return session_id if len(session_id) <= MAX_ID_LENGTH else fingerprint(session_id)
