"""Telling Codex's rollouts apart, and a fork's own lines from its copy of its parent's."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agents.readers.values import Json, kind_of, object_in, text_in, time_in

# Version 7 begins with the time at which it was made.
_TIMED_UUID = re.compile(r"([0-9a-f]{8}-[0-9a-f]{4})-7[0-9a-f]{3}-")


class Line(NamedTuple):
    """One line of a rollout log."""

    kind: str
    payload: Json
    when: str | None
    ordinal: Any

    @property
    def totals(self) -> Json:
        is_a_count = kind_of(self.payload) == "token_count"
        return object_in(object_in(self.payload.get("info")).get("total_token_usage")) if is_a_count else {}

    @property
    def likeness(self) -> str:
        """What stays the same in a copy. Empty for a line that is neither an item nor a count."""
        if self.kind == "response_item":
            return repr([self.payload.get(key) for key in ("type", "role", "content", "call_id", "summary")])
        return repr(sorted(self.totals.items())) if self.totals else ""


def is_bare_header(line: Json) -> bool:
    """Whether a line is the header that early versions wrote before their items, with no envelope."""
    return {"id", "timestamp", "instructions"} <= line.keys() <= {"id", "timestamp", "instructions", "git"}


def line_of(sent: Json) -> Line:
    when = time_in(sent.get("timestamp"))
    if "payload" in sent:
        return Line(kind_of(sent), object_in(sent["payload"]), when, sent.get("ordinal"))
    return Line("session_meta" if is_bare_header(sent) else "response_item", sent, when, None)


def parent_of(header: Json) -> str:
    spawn = object_in(object_in(object_in(header.get("source")).get("subagent")).get("thread_spawn"))
    return text_in(
        header.get("forked_from_id") or header.get("parent_thread_id") or spawn.get("parent_thread_id")
    )


@dataclass
class Rollout:
    """The lines of one Codex session, which for a fork begin with a copy of its parent's."""

    lines: list[Line] = field(default_factory=list)
    header: Json = field(default_factory=dict)
    ancestors: set[str] = field(default_factory=set)
    has_items: bool = False

    @property
    def id(self) -> str:
        return text_in(self.header.get("id"))

    @property
    def is_sub_agent(self) -> bool:
        return bool(self.header.get("parent_thread_id")) or "subagent" in object_in(self.header.get("source"))

    def add(self, line: Line) -> None:
        self.lines.append(line)
        self.has_items |= line.kind == "response_item"
        if line.kind == "session_meta":
            self.header = self.header or line.payload
            self.ancestors |= {parent_of(line.payload)} - {""}

    def is_ended_by(self, header: Line) -> bool:
        """Whether a header starts a new log. A fork repeats its ancestors' headers, a resumed log its own."""
        if not self.header:
            return self.has_items
        named, opening = text_in(header.payload.get("id")), self.lines[0]
        if named == self.id:
            return self.has_items and header == opening
        is_older = (header.when or "") < (opening.when or "")
        return named not in self.ancestors or (is_older and self.has_items)

    def own_start(self, parent: "Rollout | None") -> int:
        """The place of the first line that is no copy. A copy's times are those of the fork."""
        if not self.ancestors:
            return 0
        first = self.header.get("subagent_history_start_ordinal")
        if isinstance(first, int) and any(isinstance(line.ordinal, int) for line in self.lines):
            own = (
                at
                for at, one in enumerate(self.lines)
                if isinstance(one.ordinal, int) and one.ordinal >= first
            )
            return next(own, len(self.lines))
        turns = [
            (at, made) for at, one in enumerate(self.lines) if (made := _made(one.payload.get("turn_id")))
        ]
        if turns and (forked := _made(self.id)):
            start = next((at for at, made in turns if made >= forked), len(self.lines))
            has_a_copy = any(
                one.totals or kind_of(one.payload) == "user_message" for one in self.lines[:start]
            )
            return start if has_a_copy or turns[0][0] < start else 0
        return self._in_common_with(parent) if parent and parent is not self else 0

    def _in_common_with(self, parent: "Rollout") -> int:
        """How many opening lines are copied from the parent. A copy may leave out some of its lines."""
        theirs, start = (line.likeness for line in parent.lines), 0
        for at, line in enumerate(self.lines):
            if line.likeness and line.likeness not in theirs:
                break
            start = at + 1 if line.likeness else start
        return start


def rollouts_in(lines: Iterable[Line]) -> list[Rollout]:
    rollouts = [Rollout()]
    for line in lines:
        if line.kind == "session_meta" and rollouts[-1].is_ended_by(line):
            rollouts.append(Rollout())
        rollouts[-1].add(line)
    return rollouts


def _made(uuid: Any) -> str:
    """When an id was made, as text that sorts. Empty where it does not tell."""
    return found[1] if (found := _TIMED_UUID.match(text_in(uuid))) else ""
