"""Which log records are about a model, and the ids by which each is kept as a step."""

from collections import Counter

from agents.readers.otlp import claude_code, gemini_cli, genai
from agents.readers.otlp.span import LogRecord, digest
from agents.readers.otlp.steps import Step

_MILLISECOND = 10**6


def is_about_a_model(record: LogRecord) -> bool:
    return record.name in genai.EVENTS or claude_code.is_sender(record) or gemini_cli.is_sender(record)


class Placer:
    """Gives ids and times to the log events of one request. The same request again gives the same ids."""

    def __init__(self) -> None:
        self._at_once: Counter[tuple[str, str, int]] = Counter()

    def place(self, record: LogRecord, step: Step) -> None:
        """Set an event's ids and times. With no trace, each turn of a session is one, or else each event."""
        turn = record.label("prompt.id", "prompt_id")
        alone = "" if step.session else (step.service, step.end, step.call_key)
        step.trace = record.trace or digest(step.session, turn, alone, length=32)
        # A coarse clock gives a whole prompt one time, and only their order tells its messages apart.
        earlier = self._at_once[moment := (step.trace, step.parent, step.end)]
        self._at_once[moment] += 1
        step.event, step.id = record.name, digest(record.name, moment, earlier, step.call_key)
        step.end += earlier
        step.start = max(0, step.end - (record.count("duration_ms") or 0) * _MILLISECOND)
