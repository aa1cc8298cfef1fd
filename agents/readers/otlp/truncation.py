"""JSON that an exporter's limit on the length of attributes has cut short."""

import json
import re
from typing import Any, NamedTuple

from pydantic_core import from_json

from agents.readers.otlp.span import parsed

_OPENING = re.compile(r'\s*+(\{\s*+"messages"\s*+:\s*+)?\[\s*+\{\s*+"')
_ENDS_IN_TEXT = re.compile(r'"(?:content|text)"\s*+:\s*+"(?:[^"\\]|\\.)*+\\?\Z')


class Remains(NamedTuple):
    """What is left of a JSON list that an exporter's limit on the length of attributes cut short."""

    whole: list[Any]
    last: Any = None
    """The item in which the cut fell, as far as it goes."""
    ends_in_text: bool = False


def remains_of(sent: str) -> Remains | None:
    """Parse a truncated JSON list of objects; None where the text is not the start of one."""
    if not (opening := _OPENING.match(sent)):
        return None
    listed = sent[max(opening.end(1), 0) :]
    if isinstance(whole := parsed(listed.rstrip(", \n") + "]"), list):
        return Remains(whole)
    # Half a message's text is worth having, where half a name or an id would mislead.
    in_text = bool(_ENDS_IN_TEXT.search(listed))
    try:
        items = from_json(listed, allow_partial="trailing-strings" if in_text else True)
    except (ValueError, TypeError):
        return None
    return Remains(items[:-1], items[-1], in_text) if items and not _closes(listed) else None


def _closes(listed: str) -> bool:
    """Whether the list is complete, with something else after it."""
    try:
        json.JSONDecoder(strict=False).raw_decode(listed.lstrip())
    except ValueError:
        return False
    return True
