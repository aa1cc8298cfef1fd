"""A model's thinking, where it stands between tags in the text of a reply."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

_TAGS = "think|thinking|thought|reasoning|scratchpad"
_BLOCK = re.compile(rf"<({_TAGS})>(.*?)(</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_LEADING_BLOCK = re.compile(rf"\s*{_BLOCK.pattern}", _BLOCK.flags)
_UNQUOTED_CLOSING = re.compile(rf"""</(?:{_TAGS})>(?!["'`”’])""", re.IGNORECASE)
_OBJECT_OPENING = re.compile(r'\{\s*"')
_MAX_OBJECTS = 200


class Thought(NamedTuple):
    """A reply, split into its reasoning and its answer."""

    reasoning: str
    answer: str


def thinking_apart(text: str, *, opening_optional: bool = True, anywhere: bool = False) -> Thought:
    """The thinking that opens a text, and the rest. Thinking that is never closed leaves no answer.

    `opening_optional` is for chat templates that swallow the opening tag. `anywhere` also takes later blocks.
    """
    thoughts, start = [], 0
    while block := _LEADING_BLOCK.match(text, start):
        thoughts.append(block[2])
        start = block.end()
    said = text[start:]
    if anywhere:
        # A later tag that is never closed is only being mentioned, and must not hide the rest.
        thoughts += [block[2] for block in _BLOCK.finditer(said) if block[3]]
        said = _BLOCK.sub(lambda block: "" if block[3] else block[0], said)
    if opening_optional and not thoughts and (closings := list(_UNQUOTED_CLOSING.finditer(text))):
        spans = [span for span, _ in json_objects(text)]
        for closing in closings:
            if not any(closing.start() in span for span in spans):
                return Thought(text[: closing.start()].strip(), text[closing.end() :].strip())
    return Thought("\n\n".join(filter(None, map(str.strip, thoughts))), said.strip())


def json_objects(text: str) -> Iterator[tuple[range, dict[str, Any]]]:
    """Each outermost JSON object among other text, with where it stands."""
    decoder, end = json.JSONDecoder(strict=False), 0
    for opening in islice(_OBJECT_OPENING.finditer(text), _MAX_OBJECTS):
        if opening.start() < end:
            continue
        try:
            value, end = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            continue
        yield range(opening.start(), end), value
