"""Fetching an agent's briefing, with a cached copy for when the server cannot be reached."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from onmission._folder import Folder
from onmission._server import Server


@dataclass(frozen=True)
class Target:
    """A threshold for a measure, over the last 7 days."""

    measure: str
    at_most: float | None = None
    at_least: float | None = None
    current: float | None = None
    met: bool | None = None
    """None while there are too few sessions to tell."""


@dataclass(frozen=True)
class Directive:
    pk: int
    command: str
    kind: str = "do"
    """`do`, `avoid` for a prohibition, or `target`."""
    priority: str = "normal"
    due_at: str | None = None
    target: Target | None = None


@dataclass(frozen=True)
class Question:
    pk: int
    text: str


@dataclass(frozen=True)
class Feedback:
    kind: str
    text: str


@dataclass(frozen=True)
class Briefing:
    text: str = ""
    """The whole briefing, ready for a system prompt. `str(briefing)` is the same."""
    directives: tuple[Directive, ...] = ()
    questions: tuple[Question, ...] = ()
    feedback: tuple[Feedback, ...] = ()
    stale: bool = False
    """The server gave none just now, so this is the last one fetched, or an empty one."""

    def __str__(self) -> str:
        return self.text


# An in-memory cache, for when the disk cannot be written.
_remembered: dict[Path, Briefing] = {}


def fetch_briefing(server: Server, root: Path, agent: str | None, timeout: float) -> tuple[Briefing, str]:
    """The briefing, and why it is stale if it is."""
    query = f"?{urlencode({'agent': agent})}" if agent else ""
    folder = Folder(root / server.key)
    # Hidden, so that `onmission import` on the folder finds only sessions.
    name = f".briefing-{hashlib.sha256(query.encode()).hexdigest()[:24]}"
    reply = server.request_within(timeout, f"/briefing{query}")
    if reply.status == 200 and (fresh := _parsed(reply.body)):
        try:
            folder.write(name, json.dumps(reply.body).encode())
            _remembered.pop(folder.path / name, None)
        except OSError:
            _remembered[folder.path / name] = fresh
        return fresh, ""
    last = _remembered.get(folder.path / name)
    with suppress(OSError, ValueError):
        last = last or _parsed(json.loads(folder.read(name)))
    return replace(last or Briefing(), stale=True), reply.cause


def _parsed(body: Any) -> Briefing | None:
    try:
        return Briefing(
            str(body["text"]),
            tuple(map(_directive, body["directives"])),
            tuple(_made(Question, one) for one in body["questions"]),
            tuple(_made(Feedback, one) for one in body["feedback"]),
        )
    except (KeyError, TypeError):
        return None


def _directive(record: dict[str, Any]) -> Directive:
    directive: Directive = _made(Directive, record)
    return replace(directive, target=_made(Target, record["target"])) if directive.target else directive


def _made(kind: Any, record: dict[str, Any]) -> Any:
    """Build a dataclass from a record, ignoring any further keys that a newer server sends."""
    return kind(**{field.name: record[field.name] for field in fields(kind) if field.name in record})
