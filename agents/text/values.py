"""Lenient accessors for untrusted JSON, where any value may be missing or of the wrong type."""

import json
from typing import Any

from agents.text.times import read_time

Json = dict[str, Any]


def object_in(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def list_in(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def objects_in(value: Any) -> list[Json]:
    return [item for item in list_in(value) if isinstance(item, dict)]


def text_in(value: Any) -> str:
    return value if isinstance(value, str) else ""


def label_in(value: Any) -> str:
    """An id or a name, which some programs write as a number."""
    return str(value) if type(value) is int else text_in(value)


def kind_of(value: Any) -> str:
    return text_in(object_in(value).get("type"))


def first_of(holder: Json, *keys: str) -> Any:
    """The value of the first of these keys that is present and not null."""
    return next((holder[key] for key in keys if holder.get(key) is not None), None)


def time_in(value: Any) -> str | None:
    """A timestamp in ISO format, or None. A bad one is not worth refusing a whole log for."""
    try:
        return None if value is None else read_time(value).isoformat(timespec="microseconds")
    except (ValueError, OverflowError):
        return None


def decoded(value: Any) -> Any:
    """Parse JSON text, also where it was encoded twice. Anything else is returned as it is."""
    for _ in range(3):
        if not isinstance(value, str) or value.lstrip()[:1] not in ("{", "[", '"'):
            break
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            break
    return value


def paragraphs(*texts: Any) -> str | None:
    return "\n\n".join(text for text in texts if text_in(text).strip()) or None


def present(**fields: Any) -> Json:
    """The fields that are neither None nor empty."""
    return {key: value for key, value in fields.items() if value not in (None, "", [], {})}
