"""Redacting the two shapes in which a session is stored: a transcript, and the steps of its spans."""

import hmac
import marshal
from collections.abc import Iterable
from functools import cache
from typing import Any

from agents.fields import MAX_ID_LENGTH
from agents.readers.otlp.steps import SpanMessage, SpanToolCall, Step
from agents.redaction.redactor import Redactor, ephemeral_key
from agents.text.values import fingerprint
from agents.transcript import Transcript, Usage

_COUNTS = {*Usage.model_fields, "escalations"}

# A session with so many messages may well be sent again at its next turn.
_LONG_SESSION = 50
_MAX_REMEMBERED = 2**17
# Keyed hashes of messages in which there was nothing to redact, each with the kinds that were looked for.
_harmless: set[bytes] = set()


def redacted(sent: Transcript, redactor: Redactor) -> Transcript:
    """Redact a transcript, except its numbers and its agent's name, which tokens and directives refer to."""
    record = sent.as_record()
    redact = _remembering if len(sent.messages) >= _LONG_SESSION else Redactor.value
    messages = [redact(redactor, one) for one in record["messages"]]
    clean = redactor.value(record | {"messages": []}) | {"agent": sent.agent, "messages": messages}
    if sent.scores:  # Scores are kept, even with a name like "token_count".
        clean["scores"] = record["scores"]
    for part in ("usage", "summary"):
        if record[part]:  # A count must stay a number, even one that could be a card's.
            clean[part] |= {key: item for key, item in record[part].items() if key in _COUNTS}
    if clean == record:
        return sent
    spellings = zip(sent.messages, record["messages"], messages, strict=True)
    clean["messages"] = [message if new == old else new for message, old, new in spellings]
    return Transcript.model_validate(clean | {"id": _fitted(clean["id"]), "reader_notes": sent.reader_notes})


def _remembering(redactor: Redactor, message: dict[str, Any]) -> Any:
    """As `redactor.value`, but a message that was found harmless is not searched again."""
    # Marshal version 2 is the last whose bytes depend on the value alone, and not on its references.
    digest = hmac.digest(ephemeral_key(), marshal.dumps((sorted(redactor.kinds), message), 2), "sha256")
    if digest in _harmless:
        return message
    if (clean := redactor.value(message)) == message:
        if len(_harmless) >= _MAX_REMEMBERED:
            _harmless.clear()
        _harmless.add(digest)
    return clean


def redact_steps(steps: Iterable[Step], redactor: Redactor) -> None:
    text = redactor.text

    @cache  # Every prompt repeats the messages before it.
    def clean(said: SpanMessage) -> SpanMessage:
        calls = tuple(SpanToolCall(*map(text, call)) for call in said.calls)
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
    """Hash an id that has grown too long, since a placeholder can be longer than what it stands for."""
    return session_id if len(session_id) <= MAX_ID_LENGTH else fingerprint(session_id)
