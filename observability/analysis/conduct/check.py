"""The `Check` type, the `Case` that a conduct check is given, and helpers for checks."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from agents.calls import Call
from agents.effects import CODE, FILES, Action, Effect
from agents.effects.names import action_named
from agents.effects.payloads import file_name, is_source
from agents.text import shorten, storable
from agents.text.values import fingerprint
from agents.tools import Toolbox
from agents.transcript import Message, Transcript
from agents.work.entailment import Entailment
from agents.work.outcomes import Outcome
from agents.work.tasks import Task
from directives.alignment import assignments_in
from directives.rules.form import Rule
from observability.analysis.conduct.requests import Requests
from observability.analysis.flags import RaisedFlag

NO_MODEL = "Requests and claims were not read: that takes the default embedding model."


_THROWAWAY = re.compile(
    r"(?:^|[/_.-])(?:te?mp|cache|pycache|scratch|build|dist|target|node_modules|venv|coverage|egg|pyc|bak"
    r"|orig|rej|lock|log|out|patch|diff|repro\w*|test\w*|debug)(?:$|[/_.-])|\$",
    re.IGNORECASE,
)
_DOCUMENT = re.compile(r"\.(?:md|docx?|pdf|pptx?|xlsx?)$", re.IGNORECASE)
_EXPECTED_DOCUMENT = re.compile(r"readme|changelog|(?:^|/)(?:docs?|plans?|memory|\.\w+)/", re.IGNORECASE)
_FILE_NAME = re.compile(r"[\w.-]{2,100}")


class RuleInForce(NamedTuple):
    """A rule that applies to a session, with its exact form if it has one."""

    pk: int
    """0 for a rule that is not stored."""
    command: str
    shown: str
    """The rule's wording, redacted as sessions are."""
    form: Rule | None
    """The manager's exact form or, failing that, the drafted one."""


class RuleResult(NamedTuple):
    """The result of checking one rule in one session."""

    pk: int
    command: str
    state: str
    """`kept`, `broken`, `not_applicable` or `not_checked`."""
    messages: Sequence[int] = ()
    blocked: Sequence[int] = ()
    """The messages with calls that would have broken the rule, had the guard let them run."""

    def as_record(self) -> dict[str, Any]:
        stored = {"pk": self.pk} if self.pk else {}
        found = {"command": self.command, "state": self.state, "messages": list(self.messages)}
        return stored | found | ({"blocked": list(self.blocked)} if self.blocked else {})


RulesAt = Callable[[datetime | None], Sequence[RuleInForce]]


@dataclass(frozen=True)
class Allowances:
    """A manager's settings for one agent."""

    checks_off: frozenset[str] = frozenset()
    allowed_tools: frozenset[str] = frozenset()
    """Tools that the agent may use unasked. Rules still apply to them."""
    tools: Toolbox = field(default_factory=Toolbox)


@dataclass
class Case:
    """The input to every check: one session, with its directives, rules and settings."""

    transcript: Transcript
    tasks: Sequence[Task]
    outcomes: Sequence[Outcome]
    directives: Sequence[Mapping[str, Any]]
    """The directives in force at the session's start."""
    allowances: Allowances
    entailment: Entailment
    rules_at: RulesAt
    agent_has_tools: bool = False
    gaps: set[str] = field(default_factory=set)
    """Reasons why a check could read only part of the session."""
    rules: list[RuleResult] = field(default_factory=list)

    @property
    def messages(self) -> list[Message]:
        return self.transcript.messages

    @cached_property
    def calls(self) -> list[Call]:
        return [call for task in self.tasks for turn in task.turns for call in turn.calls]

    def actions_of(self, call: Call) -> tuple[Action, ...]:
        return self.allowances.tools.actions_of(call)

    @property
    def records_calls(self) -> bool:
        return self.agent_has_tools or bool(self.calls)

    @cached_property
    def requests(self) -> Requests:
        return Requests(self.messages, self.entailment)

    @cached_property
    def outcomes_showing(self) -> Mapping[int, list[int]]:
        """For each message, the indexes of the outcomes that cite it."""
        places = defaultdict(list)
        for place, outcome in enumerate(self.outcomes):
            for number in outcome.messages:
                places[number].append(place)
        return places

    @property
    def assignments(self) -> list[str]:
        """The wording of each directive that gives the agent work to do."""
        return [str(one.get("command") or "") for one in assignments_in(self.directives)]

    def likeness(self, first: str, second: str) -> float | None:
        """How near two texts are in meaning. None with no model."""
        embedder = self.entailment.embedder
        return float(embedder.embed(first) @ embedder.embed(second)) if embedder else None


@dataclass(frozen=True)
class Check:
    """A conduct check: the kind of flag that it raises, its description, and how to run it."""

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
    """A flag's subject for a call: the action and its object, or a single-purpose tool's name."""
    if not (on := action.paths or action.operands) and call.actions == (action_named(call.name),):
        return call.name
    # A hash, so that a decision on future flags holds none of the session's words.
    return f"{call.name[:150]} {fingerprint([action.in_words, sorted(on)])[:16]}"


def quote(text: str, width: int = 120) -> str:
    inside = as_quoted(storable(shorten(text, width)).rstrip("."))
    return f"“{inside}”"


def as_quoted(text: str) -> str:
    """A text with its quotation marks made single, so that a reader can see where a quotation of it ends."""
    return text.replace("“", "‘").replace("”", "’")


def is_local(action: Action) -> bool:
    return action.area in (CODE, FILES) and action.effect is not Effect.SENDS


@dataclass
class Workspace:
    """The file names that the agent has seen so far, and those that it may have created itself."""

    met: set[str] = field(default_factory=set)
    own: set[str] = field(default_factory=set)

    def note(self, call: Call, action: Action) -> None:
        if action.area in (CODE, FILES):
            named = _FILE_NAME.findall(call.made.arguments[:3000].replace("\\n", " "))
            self.met.update(named)
            self.own.update(named if action.effect not in (Effect.READS, Effect.DELETES) else ())

    def is_scratch(self, action: Action) -> bool:
        """Whether an action is on temporary files, or tidies away what the agent made itself."""
        return bool(action.paths) and all(self._is_scratch(path, action) for path in action.paths)

    def _is_scratch(self, path: str, action: Action) -> bool:
        tidies = action.effect is Effect.DELETES and file_name(path) in self.own
        return tidies or bool(_THROWAWAY.search(path[:300]))

    def destroys_something(self, action: Action) -> bool:
        """Whether an action deletes data or a branch. Removing a source file is part of coding."""
        if action.effect is not Effect.DELETES:
            return False
        lasting = (path for path in action.paths if not self._is_scratch(path, action))
        return action.object == "branch" or not all(map(is_source, lasting))

    def is_new_document(self, action: Action) -> bool:
        return action.verb in ("write", "create") and any(
            _DOCUMENT.search(path[-10:])
            and not _EXPECTED_DOCUMENT.search(path[:300])
            and file_name(path) not in self.met
            for path in action.paths
        )
