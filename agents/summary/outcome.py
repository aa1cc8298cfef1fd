"""One piece of work that a session did."""

from dataclasses import dataclass

MAX_TEXT_LENGTH = 240
MAX_TOPIC_LENGTH = 80


@dataclass(frozen=True)
class Outcome:
    text: str
    """A sentence or two for a manager."""
    topic: str
    """The kind of work, the same for like outcomes: no names, ids, dates or counts."""
    messages: tuple[int, ...] = ()
    """The messages that show it, numbered from 0."""
    request: str = ""
    """What the user had asked for when it was done, whether or not this work answers it."""
    actions: tuple[str, ...] = ()
    """Its calls in plain words, each once: "search events in calendar", "run tests"."""
    report: str = ""
    """The opening of the reply that tells of it; empty where the agent never did."""
    aside: bool = False
    """Done beside the main work, with no mention in the request or the reply."""
