"""Spans and log records as they came off the wire, and lenient ways to read their attributes."""

import hashlib
from dataclasses import dataclass
from typing import Any, NamedTuple

from agents.fields import figure_in
from agents.text import as_text
from agents.text.values import Json, label_in, list_in

_MAX_TOKENS = 10**11
_MAX_KEY_PARTS = 12
_THIS_CENTURY = range(946_684_800 * 10**9, 4_102_444_800 * 10**9)
# What libraries put in the place of content that they were told to hide.
_HIDDEN = ("__REDACTED__", "[REDACTED]", "<REDACTED>", "<elided>", "redacted-by-litellm")


class Event(NamedTuple):
    """An event on a span."""

    name: str
    attributes: Json


@dataclass(slots=True)
class Span:
    """A decoded span, in one shape for protobuf and JSON."""

    trace: str
    """Like the other ids, in lower-case hex; empty where it was missing or not valid."""
    id: str
    parent: str
    name: str
    start: int
    end: int
    failed: bool
    status: str
    attributes: Json
    events: list[Event]
    scope: str
    resource: Json

    def __post_init__(self) -> None:
        self.start, self.end = _in_nanoseconds(self.start), _in_nanoseconds(self.end)

    def first(self, *keys: str) -> Any:
        return first(self.attributes, *keys)

    def label(self, *keys: str) -> str:
        return label_in(self.first(*keys))

    def count(self, *keys: str) -> int | None:
        number = self.amount(*keys)
        return None if number is None else int(number)

    def amount(self, *keys: str) -> float | None:
        figure = figure_in(self.first(*keys))
        return float(figure) if figure is not None and figure <= _MAX_TOKENS else None

    def listed(self, prefix: str) -> list[Any]:
        """The list that was flattened to `prefix.0.key`, `prefix.1.key` and so on."""
        return in_order(nested(self.attributes, prefix))


class LogRecord(Span):
    """A log record, treated as a span named after its event. Its parent is the span it was written in."""

    __slots__ = ()

    @classmethod
    def of(
        cls, within: tuple[str, str], time: int, event: Event, body: Any, scope: str, resource: Json
    ) -> "LogRecord":
        name = event.name or label_in(event.attributes.get("event.name"))
        if body == f"claude_code.{name}":  # Its attribute has only the short name.
            name = body
        trace, span = within
        attributes = event.attributes | {"body": body}
        return cls(
            trace, "", span if trace else "", name, time, time, False, "", attributes, [], scope, resource
        )


def digest(*parts: object, length: int = 16) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:length]


def _in_nanoseconds(time: int) -> int:
    """Scale a time that a hand-written exporter gave in seconds, milliseconds or microseconds."""
    scaled = (time * 1000**steps for steps in (1, 2, 3))
    return next((one for one in scaled if one in _THIS_CENTURY), time)


def first(values: Json, *keys: str) -> Any:
    """As `first_of`, but it passes over empty text and the markers of hidden content."""
    for key in keys:
        value = values.get(key)
        if value is not None and value != "" and value not in _HIDDEN:
            return value
    return None


def unless_hidden(said: str) -> str:
    """The text, or nothing where it holds only the markers of hidden content."""
    return "" if said.startswith(_HIDDEN) and all(one in _HIDDEN for one in said.split()) else said


def text(value: Any) -> str:
    return "" if value is None else as_text(value)


def nested(attributes: Json, prefix: str) -> Json:
    """The attributes under a dotted prefix, as objects within objects."""
    tree: Json = {}
    prefix += "."
    for key, value in attributes.items():
        if key.startswith(prefix):
            *path, leaf = key[len(prefix) :].split(".", _MAX_KEY_PARTS)
            branch = tree
            for name in path:
                if not isinstance(branch.get(name), dict):
                    branch[name] = {}
                branch = branch[name]
            branch.setdefault(leaf, dict(value) if isinstance(value, dict) else value)
    return tree


def in_order(items: Any) -> list[Any]:
    """A list, or an object keyed by positions, which need not start at 0."""
    if not isinstance(items, dict):
        return list_in(items)
    positions = sorted((key for key in items if key.isdecimal()), key=lambda key: (len(key), key))
    return [items[key] for key in positions]
