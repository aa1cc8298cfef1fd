"""Codex CLI's rollout logs."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from agents.fields import content_as_text
from agents.readers.format import Format, tool_and_project
from agents.readers.messages import as_chat, is_message
from agents.readers.spending import Spending, count_in
from agents.readers.values import Json, decoded, kind_of, object_in, present, text_in, time_in

_KINDS = {"session_meta", "turn_context", "response_item", "event_msg", "compacted"}
_COUNTS = ("input_tokens", "cached_input_tokens", "output_tokens")
_INJECTED = re.compile(r"\s*(# AGENTS\.md instructions|<[a-z_ ]+>|<codex_)")
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})\s*$", re.MULTILINE)


def _recognises(line: Json) -> bool:
    return (kind_of(line) in _KINDS and isinstance(line.get("payload"), dict)) or _is_bare_header(line)


def _is_any_line(line: Json) -> bool:
    return bool(line.keys() & {"payload", "record_type"}) or is_message(line) or _is_bare_header(line)


def _is_bare_header(line: Json) -> bool:
    """Early versions wrote a header and then items, with no envelope."""
    return {"id", "timestamp", "instructions"} <= line.keys() <= {"id", "timestamp", "instructions", "git"}


def _read(lines: Iterable[Json]) -> Iterator[Json]:
    rollout = _Rollout()
    for line in lines:
        kind, payload = kind_of(line), object_in(line.get("payload"))
        if _is_bare_header(line):
            kind, payload = "session_meta", line
        elif "payload" not in line:
            kind, payload = "response_item", line
        if kind == "session_meta" and rollout.is_ended_by(payload):
            yield rollout.as_record()
            rollout = _Rollout()
        rollout.add(kind, payload, time_in(line.get("timestamp")))
    if rollout.items:
        yield rollout.as_record()


class _Rollout:
    def __init__(self) -> None:
        self.header: Json = {}
        self.items: list[Json] = []
        self.typed: set[str] = set()
        self.times: list[str] = []
        self.model = self.folder = ""
        self.spending = Spending()
        self.counted = dict.fromkeys(_COUNTS, 0)

    def is_ended_by(self, header: Json) -> bool:
        """Logs joined end to end. A fork, though, repeats its parent's header."""
        related = (self.header.get("id"), self.header.get("forked_from_id"))
        return bool(self.items) and header.get("id") not in related

    def add(self, kind: str, payload: Json, when: str | None) -> None:
        if kind == "session_meta":
            self.header = self.header or payload
        elif kind == "turn_context":
            self.model = text_in(payload.get("model")) or self.model
        elif kind == "response_item" and is_message(payload):
            self.items.append(payload | present(timestamp=when))
        elif kind_of(payload) == "user_message":  # Other events repeat the items.
            self.typed.add(text_in(payload.get("message")).strip())
        elif kind_of(payload) == "token_count":
            self._count(object_in(object_in(payload.get("info")).get("total_token_usage")))
        self.folder = self.folder or text_in(payload.get("cwd"))
        self.times += [when] if when else []

    def _count(self, totals: Json) -> None:
        """Totals are cumulative, and start again from nothing where a session was resumed."""
        now = {kind: count_in(totals.get(kind)) for kind in _COUNTS}
        if any(now.values()):
            before = self.counted if now["input_tokens"] >= self.counted["input_tokens"] else {}
            self.spending.add(self.model, {kind: now[kind] - before.get(kind, 0) for kind in _COUNTS})
            self.counted = now

    def as_record(self) -> Json:
        instructions = self.header.get("base_instructions") or self.header.get("instructions")
        prompt = text_in(object_in(instructions).get("text", instructions))
        messages = as_chat([{"role": "system", "content": prompt}, *self.items] if prompt else self.items)
        return self.spending.as_fields(self.model) | {
            "agent": tool_and_project("codex", self.folder),
            "id": self.header.get("id"),
            "started_at": time_in(self.header.get("timestamp")) or min(self.times, default=None),
            "ended_at": max(self.times, default=None),
            "messages": [self._understood(message) for message in messages],
            "metadata": present(
                format="codex",
                folder=self.folder,
                branch=object_in(self.header.get("git")).get("branch"),
                version=self.header.get("cli_version"),
                parent_session=self.header.get("parent_thread_id") or self.header.get("forked_from_id"),
            ),
        }

    def _understood(self, message: Json) -> Json:
        text = content_as_text(message.get("content"), may_be_data=True) or ""
        if message.get("role") == "user" and _INJECTED.match(text) and text.strip() not in self.typed:
            return message | {"role": "developer"}
        return message | _result(text) if message.get("role") == "tool" else message


def _result(text: str) -> Json:
    """A failed command has no flag: its exit code stands above its output, or beside it as JSON."""
    wrapped = object_in(decoded(text))
    code: Any = object_in(wrapped.get("metadata")).get("exit_code")
    if isinstance(code, int) and "output" in wrapped:
        return {"content": wrapped["output"], "is_error": code != 0}
    found = _EXIT_CODE.search(text[:500].partition("Output:")[0])
    return {"is_error": int(found[1]) != 0} if found else {}


FORMAT = Format(_recognises, _read, goes_on_with=_is_any_line)
