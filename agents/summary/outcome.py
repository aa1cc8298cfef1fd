"""One piece of work that a session did."""

from collections.abc import Iterable
from dataclasses import dataclass

from agents.calls import Call
from agents.summary.prose import run_together
from agents.summary.replies import Reply
from agents.summary.requests import Request
from agents.text import shorten

MAX_TEXT_LENGTH = 240
MAX_TOPIC_LENGTH = 80
MAX_CONTEXT_LENGTH = 600
MAX_ACTIONS = 12
# A shorter text, such as "Paris.", may mean little without the request.
SELF_EXPLAINING_LENGTH = 110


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
    """Done beside the main work, and neither the request nor the reply speaks of it."""
    deed: str = ""
    """What its calls changed, in no words of the request or the reply; empty for an answer."""
    requested: bool | None = None
    """Whether the user's words ask for it; None where there is no transcript to tell."""
    unreported: bool = False
    """Done through tools, and left out of the summary that the agent sent."""
    as_asked: str = ""
    """Where `text` names the thing that was acted on: the same with the request in the name's place."""

    @property
    def to_match(self) -> str:
        """Deleting an email called "Project plan" is no planning, so a thing's name is left out."""
        return self.as_asked or self.text


def outcome_of(
    text: str, topic: str, calls: Iterable[Call], requests: list[Request], reply: Reply | None
) -> Outcome:
    shown = {reply.number} if reply else set()
    actions: dict[str, None] = {}
    for call in {id(call): call for call in calls}.values():
        shown.update(call.messages)
        actions |= {action.in_words: None for action in call.actions}
    return Outcome(
        shorten(text, MAX_TEXT_LENGTH),
        shorten(topic, MAX_TOPIC_LENGTH),
        tuple(sorted(shown)),
        request=shorten(" ".join(map(run_together, requests)), MAX_CONTEXT_LENGTH),
        actions=tuple(actions)[:MAX_ACTIONS],
        report=reply.opening(MAX_CONTEXT_LENGTH) if reply else "",
        requested=any(requests),
    )
