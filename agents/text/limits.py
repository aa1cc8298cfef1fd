"""Size limits for a file, a record and a session. docs/reference.md states the main ones."""

from typing import Any

MIB = 2**20

MAX_BODY_BYTES = 64 * MIB
MAX_FOLDER_AGENTS = 20
MAX_MESSAGES = 100_000
MAX_RECORD_CHARACTERS = 256 * MIB
# Parsed, an empty object takes twenty times its size, so size alone does not bound memory.
MAX_RECORD_VALUES = 10_000_000
MAX_SESSIONS_A_POST = 10_000
MAX_PROBLEMS_A_FILE = 10_000
# A file may unpack to this many times its size, or to MAX_BODY_BYTES if that is more.
MAX_PACKING = 100
MAX_YAML_VALUES = 100_000

TOO_MANY_MESSAGES = f"is over the limit of {MAX_MESSAGES:,} messages a session"
TOO_LONG = f"is over the limit of {MAX_RECORD_CHARACTERS // MIB} MiB a record"
TOO_CROWDED = f"is over the limit of {MAX_RECORD_VALUES:,} values a record"


class SizeMeter:
    """Measures the text of one record against the limits as it is read, before any of it is parsed."""

    def __init__(self) -> None:
        self._characters = self._values = 0

    def add(self, piece: str) -> None:
        self._characters += len(piece)
        self._values += piece.count(",") + piece.count("{") + piece.count("[")

    @property
    def excess(self) -> str | None:
        if self._values > MAX_RECORD_VALUES:
            return TOO_CROWDED
        return TOO_LONG if self._characters > MAX_RECORD_CHARACTERS else None


def excess_in(record: Any) -> str | None:
    """The limit that a built session exceeds, if any. A small log can refer to one large text many times."""
    characters = values = 0
    ahead: list[Any] = [[record]]
    while ahead:
        items = ahead.pop()
        if (values := values + len(items)) > MAX_RECORD_VALUES:
            return TOO_CROWDED
        for item in items.values() if isinstance(items, dict) else items:
            if isinstance(item, str):
                characters += len(item)
            elif isinstance(item, dict | list):
                ahead.append(item)
    return TOO_LONG if characters > MAX_RECORD_CHARACTERS else None
