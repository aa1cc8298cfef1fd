"""Lenient accessors for untrusted JSON, where any value may be missing or of the wrong type."""

import hashlib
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
    """An id or a name as text, since some programs write it as a number."""
    return str(value) if type(value) is int else text_in(value).strip()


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


def parsed(value: Any) -> Any:
    """Parse JSON text. Anything else is returned as it is."""
    if not isinstance(value, str) or not value.lstrip().startswith(("{", "[", '"')):
        return value
    try:
        return json.loads(value, strict=False)
    except (ValueError, RecursionError):
        return value


def decoded(value: Any) -> Any:
    """As `parsed`, also where the JSON was encoded two or three times."""
    return parsed(parsed(parsed(value)))


def paragraphs(*texts: Any) -> str | None:
    return "\n\n".join(text for text in texts if text_in(text).strip()) or None


def present(**fields: Any) -> Json:
    """The fields that are neither None nor empty."""
    return {key: value for key, value in fields.items() if value not in (None, "", [], {})}


def fingerprint(record: Any) -> str:
    """A hash of a JSON value, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()
