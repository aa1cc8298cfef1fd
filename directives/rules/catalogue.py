"""The tools that an agent is known to have, each with a few samples of how it was used."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agents.effects import is_general
from agents.language.terms import terms_of
from agents.tools import MAX_NAME_LENGTH, Toolbox
from agents.transcript import Message
from agents.work.dialogue import turns_in
from directives.rules.form import Rule, Value

# A tool is sampled in only its first this many sessions, so that drafted rules stop changing.
MAX_SAMPLES = 30
_MAX_ARGUMENTS = 40
_MAX_VALUES = 4
_MAX_VALUE_LENGTH = 40
_MAX_DEPTH = 3
_NAME = re.compile(r"[^\W\d][\w-]{0,59}")
_ENOUGH_SAMPLES = 3

Arguments = dict[str, list[Value]]
"""A few short values of each argument, by its dotted path."""


class CatalogueSample(NamedTuple):
    """One session's use of one tool."""

    arguments: Arguments
    words: Sequence[int]
    """Hashes of the word stems in the messages around the tool's first call."""


@dataclass
class Catalogue:
    """One agent's tools, with samples of their arguments and of the words said around their calls."""

    toolbox: Toolbox = field(default_factory=Toolbox)
    samples: dict[str, dict[object, CatalogueSample]] = field(default_factory=dict)
    """The samples, by tool and then session."""
    has_learnt: bool = False

    @property
    def names(self) -> list[str]:
        return sorted({*self.samples, *self.toolbox.declared})

    def learn(self, session: object, messages: Sequence[Message]) -> None:
        def wants(name: str) -> bool:
            own = self.samples.get(name[:MAX_NAME_LENGTH], {})
            return len(own) < MAX_SAMPLES or session in own

        names = {call.name for message in messages for call in message.tool_calls}
        # Calls written out in a reply, or passed on by another tool, appear only once messages are parsed.
        if any(map(wants, names or ["bash"])):
            for name, sample in _samples_in(messages).items():
                if wants(name):
                    self.samples.setdefault(name, {})[session] = sample
                    self.has_learnt = True

    def arguments_of(self, tool: str) -> Arguments:
        found: Arguments = defaultdict(list)
        for sample in self.samples.get(tool, {}).values():
            for path, values in sample.arguments.items():
                found[path] += [value for value in values if value not in found[path]]
        return dict(found)

    def unseen_arguments(self, rule: Rule) -> list[str]:
        """The arguments in a rule's conditions that none of its tools has ever been given."""
        given = {path for tool in rule.tools for path in self.arguments_of(tool)}
        named = (
            one.argument for one in rule.where if one.argument and all(map(self.samples.get, rule.tools))
        )
        return [
            name
            for name in named
            if not any(f"{path}.".startswith(name.partition(".")[0] + ".") for path in given)
        ]

    def knows_well(self, tool: str) -> bool:
        return len(self.samples.get(tool, {})) >= _ENOUGH_SAMPLES

    def how_often(self, tool: str, stem: str) -> float:
        """The share of a tool's samples that have this stem near the call; 0 while they are too few."""
        hashed, samples = _hashed(stem), self.samples.get(tool, {}).values()
        return (
            sum(hashed in one.words for one in samples) / len(samples)
            if len(samples) >= _ENOUGH_SAMPLES
            else 0
        )


def _samples_in(messages: Sequence[Message]) -> dict[str, CatalogueSample]:
    found: dict[str, CatalogueSample] = {}
    for turn in turns_in(messages):
        for call in turn.calls:
            if (name := call.name[:MAX_NAME_LENGTH]) not in found:
                said = " ".join(
                    text[:400]
                    for text in (turn.question, turn.said, *(one.text for one in turn.replies[-1:]))
                )
                found[name] = CatalogueSample({}, sorted(map(_hashed, terms_of(said))))
            _note(call.arguments, found[name].arguments, with_values=not is_general(name))
    return found


def _note(given: Mapping[str, Any], known: Arguments, *, with_values: bool) -> None:
    """Record a call's argument paths and a few values.

    A shell's or an editor's values are free text, and so are left out.
    """
    for path, value in _paths(given):
        if path in known or len(known) < _MAX_ARGUMENTS:
            values = known.setdefault(path, [])
            fits = with_values and 0 < len(str(value).strip()) <= _MAX_VALUE_LENGTH
            values += [value] if fits and value not in values and len(values) < _MAX_VALUES else []


def _paths(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Value]]:
    if isinstance(value, dict) and len(path) < _MAX_DEPTH:
        for key in filter(_NAME.fullmatch, value):
            yield from _paths(value[key], (*path, key))
    elif isinstance(value, list):
        for item in value[:_MAX_VALUES]:
            yield from _paths(item, path)
    elif isinstance(value, Value):
        yield ".".join(path), value


def _hashed(stem: str) -> int:
    return zlib.crc32(stem.encode(errors="replace"))
