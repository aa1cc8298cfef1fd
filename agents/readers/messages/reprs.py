"""Messages that were logged as Python prints a pydantic model: `role='user' content='Hi' name=None`."""

import ast
import re
from contextlib import suppress
from typing import Any

from agents.readers.values import Json

_OPENING = re.compile(r"(\w+\()?role=['\"]")
_TEXT_OR_GAP = re.compile(r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?)|(?<!,) (?=\w+=)""")
_KEPT = {"role", "content", "tool_calls", "tool_call_id", "reasoning_content"}


def from_repr(sent: Any) -> Json | None:
    """Parse a message logged as a repr, `role='user' content='Hi'`, without running it; otherwise None."""
    if not isinstance(sent, str) or not (opening := _OPENING.match(sent)):
        return None
    source = _TEXT_OR_GAP.sub(lambda found: found[1] or ", ", sent)
    with suppress(SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        call = ast.parse(source if opening[1] else f"Message({source})", mode="eval").body
        if isinstance(call, ast.Call):
            return {one.arg: ast.literal_eval(one.value) for one in call.keywords if one.arg in _KEPT}
    return None
