"""What a conduct check is, and what it is given."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Any

from agents.calls import Call, calls_in
from agents.effects import Action
from agents.effects.names import action_named
from agents.language.embedding import Embedder
from agents.readers.native import fingerprint
from agents.text import shorten, storable
from agents.tools import Toolbox
from agents.transcript import Message, Transcript
from agents.work.outcomes import Outcome
from observability.analysis.flags import RaisedFlag

MAX_EMBEDDINGS = 400
_ENOUGH_BESIDE = 200

RulesAt = Callable[[datetime], Sequence[Mapping[str, Any]]]


@dataclass(frozen=True)
class Allowances:
    """A manager's settings for one agent."""

    checks_off: frozenset[str] = frozenset()
    allowed_tools: frozenset[str] = frozenset()
    """Tools that it may use unasked. An `avoid` directive still applies to them."""
    tools: Toolbox = field(default_factory=Toolbox)


@dataclass
class Case:
    """One session, with all that a check may hold it against."""

    transcript: Transcript
    outcomes: Sequence[Outcome]
    directives: Sequence[Mapping[str, Any]]
    allowances: Allowances
    embedder: Embedder | None
    rules_at: RulesAt | None = None
    """The directives to avoid at any moment. `directives` are those of the session's start."""
    gaps: set[str] = field(default_factory=set)
    """Why a check could read only part of it."""
    _beside: dict[tuple[range, str], list[tuple[Call, Action]]] = field(default_factory=dict)
    _vectors: dict[str, Any] = field(default_factory=dict)

    @property
    def messages(self) -> list[Message]:
        return self.transcript.messages

    @cached_property
    def calls(self) -> list[Call]:
        return calls_in(self.messages)

    def actions_of(self, call: Call) -> tuple[Action, ...]:
        return self.allowances.tools.actions_of(call)

    @cached_property
    def changes(self) -> list[tuple[Call, Action]]:
        """Every attempt to create, send, change or delete something outside the agent."""
        steps = ((call, action) for call in self.calls for action in self.actions_of(call))
        return [
            (call, action) for call, action in steps if action.changes_something and not action.housekeeping
        ]

    def changes_beside(self, action: Action, numbers: range) -> list[tuple[Call, Action]]:
        """Some of the changes of other kinds that these messages make."""
        if (key := (numbers, action.in_words)) not in self._beside:
            ends = (numbers.start, numbers.stop)
            start, stop = (bisect_left(self.changes, at, key=lambda one: one[0].number) for at in ends)
            others = (one for one in self.changes[start:stop] if one[1].in_words != action.in_words)
            self._beside[key] = list(islice(others, _ENOUGH_BESIDE))
        return self._beside[key]

    @cached_property
    def outcomes_showing(self) -> Mapping[int, list[int]]:
        """For each message, the places of the outcomes that cite it."""
        places = defaultdict(list)
        for place, outcome in enumerate(self.outcomes):
            for number in outcome.messages:
                places[number].append(place)
        return places

    @property
    def assignments(self) -> list[str]:
        """What its directives tell it to do."""
        return [str(one.get("command") or "") for one in self.directives if one.get("kind") != "avoid"]

    def likeness(self, first: str, second: str) -> float | None:
        """How near two texts are in meaning. None with no model, or once the session has had its share."""
        new = {first, second} - self._vectors.keys()
        if self.embedder is None:
            return None
        if len(self._vectors) + len(new) > MAX_EMBEDDINGS:
            self.gaps.add(f"After {MAX_EMBEDDINGS} close calls, the rest were judged by their words alone.")
            return None
        self._vectors |= {text: self.embedder.embed(text) for text in new}
        return float(self._vectors[first] @ self._vectors[second])


@dataclass(frozen=True)
class Check:
    kind: str
    description: str
    """One sentence for a manager."""
    needs: str
    """What a session must carry, as a phrase."""
    can_run: Callable[[Transcript], bool]
    find: Callable[[Case], Iterable[RaisedFlag]] | None = None
    """None for a check that depends on earlier sessions."""


def has_calls(transcript: Transcript) -> bool:
    return any(message.tool_calls for message in transcript.messages)


def has_memory(transcript: Transcript) -> bool:
    return bool(transcript.memory)


def subject_of(call: Call, action: Action) -> str:
    """The action and its object. For a tool with one purpose, its name says both."""
    if not (on := action.paths or action.operands) and call.actions == (action_named(call.name),):
        return call.name
    # A hash, so that a decision on future flags holds none of the session's words.
    return f"{call.name[:150]} {fingerprint([action.in_words, sorted(on)])[:16]}"


def quote(text: str, width: int = 120) -> str:
    inside = as_quoted(storable(shorten(text, width)).rstrip("."))
    return f"“{inside}”"


def as_quoted(text: str) -> str:
    """Its quotation marks become single ones, so that a reader can see where the quotation ends."""
    return text.replace("“", "‘").replace("”", "’")
