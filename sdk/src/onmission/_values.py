"""Any Python value as JSON. It is copied at once, since agents go on changing what they record."""

from __future__ import annotations

import dataclasses
import json
import math
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, timezone
from enum import Enum
from numbers import Integral, Real
from typing import Any

# The server refuses a session that is nested more than 100 deep.
MAX_DEPTH = 50
MAX_SCORE = 10**15


def now() -> str:
    return datetime.now(timezone.utc).isoformat()


def as_json(value: object, within: tuple[int, ...] = ()) -> Any:
    """Convert a value to JSON. What has no JSON form becomes its `str`, or else the name of its type."""
    if id(value) in within or len(within) > MAX_DEPTH:
        return _placeholder(value)
    try:
        return _converted(value, (*within, id(value)))
    except Exception:
        return _placeholder(value)


def as_text(value: object) -> str:
    plain = as_json(value)
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def as_score(value: object) -> float:
    """Convert a score by way of its text, which also serves for a Decimal and for NumPy's booleans."""
    with suppress(ValueError):
        score = json.loads(as_text(value).lower())
        if isinstance(score, (int, float)) and abs(score) <= MAX_SCORE:
            return score
    raise ValueError(f"{value!r} is not a number, True or False")


def _converted(value: Any, within: tuple[int, ...]) -> Any:
    if isinstance(value, Enum):
        return as_json(value.value, within)
    if value is None or isinstance(value, (str, bool)):
        return value
    if isinstance(value, Mapping):
        return {as_text(key): as_json(item, within) for key, item in list(value.items())}
    if isinstance(value, (list, tuple, set, frozenset, deque)):
        return [as_json(item, within) for item in list(value)]
    if callable(getattr(value, "model_dump", None)):
        return as_json(value.model_dump(), within)
    if dataclasses.is_dataclass(value):
        shown = (field.name for field in dataclasses.fields(value) if field.repr)
        return {name: as_json(getattr(value, name), within) for name in shown}
    return _scalar(value)


def _scalar(value: Any) -> Any:
    if isinstance(value, Real):
        if not math.isfinite(value):
            return None
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, (bytes, bytearray)):
        return f"<{len(value)} bytes>"
    if isinstance(value, BaseException):
        return f"{type(value).__name__}: {value}" if str(value) else type(value).__name__
    return value.isoformat() if isinstance(value, date) else str(value)


def _placeholder(value: object) -> str:
    return f"<{type(value).__name__}>"
