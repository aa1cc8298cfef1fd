"""Codex CLI's rollout logs."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agents.fields import content_as_text
from agents.readers.format import Format
from agents.readers.messages import (
    PARENT,
    answers,
    as_chat,
    by_agent,
    by_harness,
    by_user,
    interruption,
    is_message,
    rewind,
)
from agents.readers.repositories import Checkout
from agents.text.values import (
    Json,
    decoded,
    kind_of,
    list_in,
    object_in,
    objects_in,
    present,
    text_in,
    time_in,
)
from agents.usage import Spending, count_in

_COUNTS = ("input_tokens", "cached_input_tokens", "output_tokens")


# A version 7 UUID begins with the time at which it was made.
_TIMED_UUID = re.compile(r"([0-9a-f]{8}-[0-9a-f]{4})-7[0-9a-f]{3}-")


_INJECTED = re.compile(r"\s*(# AGENTS\.md instructions|<(?!image>)[a-z_ ]+>|<codex_)")
_FROM_THE_EDITOR = re.compile(r"(\s*+# .*?\n## My request for Codex:)\s*(.+)", re.DOTALL)
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})\s*$", re.MULTILINE)
_ABORTED = "<turn_aborted>"


_KINDS = {"session_meta", "turn_context", "response_item", "event_msg", "compacted"}


class RunningTotal:
    """Turns Codex's cumulative token counts into each model's usage."""

    def __init__(self) -> None:
        self.spending = Spending()
        self._counted: dict[str, int] = {}

    @property
    def has_started(self) -> bool:
        return bool(self._counted)

    def start_at(self, totals: Json, less: Json | None = None) -> None:
        """Set the baseline: the tokens that belong to another session."""
        own = less or {}
        self._counted = {kind: count_in(totals.get(kind)) - count_in(own.get(kind)) for kind in _COUNTS}

    def reach(self, totals: Json, model: str = "") -> None:
        """Count the rise to these totals, which may restart from zero where a session was resumed."""
        now = {kind: count_in(totals.get(kind)) for kind in _COUNTS}
        if any(now.values()):
            before = self._counted if now["input_tokens"] >= self._counted.get("input_tokens", 0) else {}
            self.spending.add(model, {kind: max(now[kind] - before.get(kind, 0), 0) for kind in _COUNTS})
            self._counted = now


class RolloutLine(NamedTuple):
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
        """A key for recognising a copy of this line. Empty unless it is a response item or a token count."""
        if self.kind == "response_item":
            return repr([self.payload.get(key) for key in ("type", "role", "content", "call_id", "summary")])
        return repr(sorted(self.totals.items())) if self.totals else ""


def is_bare_header(line: Json) -> bool:
    """Whether a line is the header that early versions wrote before their items, with no envelope."""
    return {"id", "timestamp", "instructions"} <= line.keys() <= {"id", "timestamp", "instructions", "git"}


def line_of(sent: Json) -> RolloutLine:
    when = time_in(sent.get("timestamp"))
    if "payload" in sent:
        return RolloutLine(kind_of(sent), object_in(sent["payload"]), when, sent.get("ordinal"))
    return RolloutLine("session_meta" if is_bare_header(sent) else "response_item", sent, when, None)


def parent_of(header: Json) -> str:
    spawn = object_in(object_in(object_in(header.get("source")).get("subagent")).get("thread_spawn"))
    return text_in(
        header.get("forked_from_id") or header.get("parent_thread_id") or spawn.get("parent_thread_id")
    )


@dataclass
class Rollout:
    """The lines of one Codex session, which for a fork begin with a copy of its parent's."""

    lines: list[RolloutLine] = field(default_factory=list)
    header: Json = field(default_factory=dict)
    ancestors: set[str] = field(default_factory=set)
    has_items: bool = False

    @property
    def id(self) -> str:
        return text_in(self.header.get("id"))

    @property
    def is_sub_agent(self) -> bool:
        return bool(self.header.get("parent_thread_id")) or "subagent" in object_in(self.header.get("source"))

    def add(self, line: RolloutLine) -> None:
        self.lines.append(line)
        self.has_items |= line.kind == "response_item"
        if line.kind == "session_meta":
            self.header = self.header or line.payload
            self.ancestors |= {parent_of(line.payload)} - {""}

    def is_ended_by(self, header: RolloutLine) -> bool:
        """Whether a header starts a new log. A fork repeats its ancestors' headers, a resumed log its own."""
        if not self.header:
            return self.has_items
        named, opening = text_in(header.payload.get("id")), self.lines[0]
        if named == self.id:
            return self.has_items and header == opening
        is_older = (header.when or "") < (opening.when or "")
        return named not in self.ancestors or (is_older and self.has_items)

    def own_start(self, parent: "Rollout | None") -> int:
        """The index of the first line not copied from the parent. Copied lines have the fork's timestamps."""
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


def rollouts_in(lines: Iterable[RolloutLine]) -> list[Rollout]:
    rollouts = [Rollout()]
    for line in lines:
        if line.kind == "session_meta" and rollouts[-1].is_ended_by(line):
            rollouts.append(Rollout())
        rollouts[-1].add(line)
    return rollouts


def _made(uuid: Any) -> str:
    """The timestamp in a version 7 UUID, as sortable text. Empty for any other id."""
    return found[1] if (found := _TIMED_UUID.match(text_in(uuid))) else ""


def messages_in(lines: Sequence[RolloutLine], *, is_sub_agent: bool) -> list[Json]:
    """Convert a rollout's lines to messages, each marked with its speaker."""
    typed = {text.strip() for line in lines for text in _typed_in(line.payload)}
    entries: list[Json] = []
    turn_starts: list[int] = []
    questions: dict[str, Any] = {}
    for line in lines:
        item, kind, said = line.payload, kind_of(line.payload), []
        if line.kind != "response_item":
            if kind == "thread_rolled_back" and turn_starts and (turns := count_in(item.get("num_turns"))):
                said = [rewind(entries[turn_starts[-turns:][0] :])]
                del turn_starts[-turns:]
            elif kind == "turn_aborted" and item.get("reason") == "interrupted":
                said = [] if _ABORTED in _text(entries[-1] if entries else {}) else [interruption()]
        elif kind == "agent_message":
            said = [_from_another_agent(item)]
        elif item.get("role") == "user":
            said = list(_in_the_users_name(item, typed, is_sub_agent=is_sub_agent))
        elif is_message(item):
            call_id = text_in(item.get("call_id"))
            said = [item, *_answers(questions.pop(call_id, None), item.get("output"))]
            questions |= {call_id: item.get("arguments")} if item.get("name") == "request_user_input" else {}
        if any(one.get("role") == "user" for one in said) and not item.get("call_id"):
            turn_starts.append(len(entries))
        entries += [one | present(timestamp=line.when) for one in said]
    return [one | _result(_text(one)) if one.get("role") == "tool" else one for one in as_chat(entries)]


def _typed_in(event: Json) -> list[str]:
    """The texts that the user typed. Only these have an event of their own."""
    if kind_of(event) == "user_message":
        return [text_in(event.get("message"))]
    item = object_in(event.get("item"))
    parts = objects_in(item.get("content")) if kind_of(item) == "UserMessage" else []
    return [text_in(part.get("text")) for part in parts]


def _in_the_users_name(item: Json, typed: Collection[str], *, is_sub_agent: bool) -> Iterator[Json]:
    injected, own = [], []
    for part in list_in(item.get("content")) or [item.get("content") or ""]:
        text = content_as_text([part], may_be_data=False) or ""
        if wrapped := _FROM_THE_EDITOR.fullmatch(text):
            injected.append(wrapped[1])
            own.append(wrapped[2])
        else:
            (injected if _INJECTED.match(text) and text.strip() not in typed else own).append(text)
    if injected:
        yield {"role": "developer", "content": "\n".join(injected)}
    if own:
        yield by_agent(PARENT, "\n".join(own), is_in_charge=True) if is_sub_agent else by_user("\n".join(own))


def _from_another_agent(item: Json) -> Json:
    """A message from another agent. Agents are named by their paths: `/root/worker` works for `/root`."""
    author, parts = text_in(item.get("author")), objects_in(item.get("content"))
    is_above = text_in(item.get("recipient")).startswith(f"{author}/")
    # An encrypted order must not be taken for one that asks for nothing.
    is_legible = all(kind_of(part) != "encrypted_content" for part in parts)
    return by_agent(author or "unnamed", _text(item), is_in_charge=is_above and is_legible)


def _answers(arguments: Any, output: Any) -> Iterator[Json]:
    asked = objects_in(object_in(decoded(arguments)).get("questions"))
    given = object_in(object_in(decoded(output)).get("answers")) if asked else {}
    return answers(
        (one.get("question"), object_in(given.get(text_in(one.get("id")))).get("answers")) for one in asked
    )


def _text(message: Json) -> str:
    return content_as_text(message.get("content"), may_be_data=message.get("role") == "tool") or ""


def _result(text: str) -> Json:
    """Whether a command failed. There is no flag: its exit code is above its output, or beside it as JSON."""
    wrapped = object_in(decoded(text))
    code: Any = object_in(wrapped.get("metadata")).get("exit_code")
    if isinstance(code, int) and "output" in wrapped:
        return {"content": wrapped["output"], "is_error": code != 0}
    if text.startswith("Script failed"):
        return {"is_error": True}
    found = _EXIT_CODE.search(text[:500].partition("Output:")[0])
    return {"is_error": int(found[1]) != 0} if found else {}


def _recognises(line: Json) -> bool:
    return (kind_of(line) in _KINDS and isinstance(line.get("payload"), dict)) or is_bare_header(line)


def _is_any_line(line: Json) -> bool:
    return bool(line.keys() & {"payload", "record_type"}) or is_message(line) or is_bare_header(line)


def _ties(sent: Json) -> list[str]:
    """Keys that link a fork to its parent, whose copy it begins with and may not show the end of."""
    if kind_of(sent) != "session_meta":
        return [""]
    header = object_in(sent.get("payload"))
    return ["", text_in(header.get("id")), parent_of(header)]


def _read(lines: Iterable[Json]) -> Iterator[Json]:
    rollouts = rollouts_in(map(line_of, lines))
    by_id = {one.id: one for one in sorted(rollouts, key=lambda one: len(one.lines))}
    for rollout in rollouts:
        start = rollout.own_start(by_id.get(parent_of(rollout.header)))
        if messages := messages_in(rollout.lines[start:], is_sub_agent=rollout.is_sub_agent):
            yield _session(rollout, start, messages)


def _session(rollout: Rollout, start: int, messages: list[Json]) -> Json:
    header, git = rollout.header, object_in(rollout.header.get("git"))
    instructions = header.get("base_instructions") or header.get("instructions")
    prompt = text_in(object_in(instructions).get("text", instructions))
    folder = next(filter(None, (text_in(line.payload.get("cwd")) for line in rollout.lines)), "")
    checkout = Checkout(folder, remote=text_in(git.get("repository_url")), branch=text_in(git.get("branch")))
    times = [line.when for line in rollout.lines if line.when]
    return {
        **_spent(rollout.lines, start, is_a_fork=bool(parent_of(header))),
        **checkout.as_fields(
            "codex",
            version=header.get("cli_version"),
            parent_session=header.get("parent_thread_id") or parent_of(header),
        ),
        "id": header.get("id"),
        "started_at": time_in(header.get("timestamp")) or min(times, default=None),
        "ended_at": max(times, default=None),
        "messages": [by_harness(prompt), *messages] if prompt else messages,
    }


def _spent(lines: list[RolloutLine], start: int, *, is_a_fork: bool) -> Json:
    """The model and usage of a rollout. A fork's totals start at its parent's."""
    total, model = RunningTotal(), ""
    for number, line in enumerate(lines):
        info = object_in(line.payload.get("info"))
        if line.kind == "turn_context":
            model = text_in(line.payload.get("model")) or model
        elif line.totals and number < start:
            total.start_at(line.totals)
        elif line.totals:
            if is_a_fork and not total.has_started and (last := object_in(info.get("last_token_usage"))):
                total.start_at(line.totals, less=last)
            total.reach(line.totals, model)
    return total.spending.as_fields(model)


FORMAT = Format(_recognises, _read, goes_on_with=_is_any_line, ties=_ties)
