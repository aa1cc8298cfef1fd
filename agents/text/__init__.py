"""Helpers for untrusted text: making it safe to store, encode and show. The package needs no Django."""

import ast
import hashlib
import json
import math
import re
import warnings
from contextlib import suppress
from typing import Any

MAX_NESTING = 100
TOO_DEEP = f"is nested too deeply: the limit is {MAX_NESTING} levels"
NUL_MARKER = "\N{SYMBOL FOR NULL}"

_ESCAPE = re.compile(r"(?<!\\)\\++u(?!00[0-9])([0-9a-fA-F]{4})")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Python's parser takes some hundred times a text's size in memory.
_MAX_LITERAL_LENGTH = 200_000

# The parser would also print warnings about an agent's text, such as an unknown escape.
warnings.filterwarnings("ignore", module="<unknown>")


def storable(text: str) -> str:
    """Replace NUL, which PostgreSQL refuses, and lone surrogates, which UTF-8 cannot encode."""
    if "\x00" not in text and (text.isascii() or not _SURROGATE.search(text)):
        return text
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return paired.replace("\x00", NUL_MARKER)


def unescaped(text: str) -> str:
    """Decode JSON's escapes for characters outside ASCII, which tools often return."""
    if "\\u" not in text:
        return text
    return storable(_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text))


def storable_json(value: Any, depth: int = 0) -> Any:
    """A parsed JSON value with every key and text storable. NaN and infinity become null."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if depth > MAX_NESTING:
        raise ValueError(f"nested more than {MAX_NESTING} levels deep")
    if isinstance(value, dict):
        return {storable(key): storable_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [storable_json(item, depth + 1) for item in value]
    return value


def value_in(text: str) -> object:
    """Parse a text that is entirely JSON or a Python literal. None for any other."""
    with suppress(ValueError, RecursionError):
        return storable_json(json.loads(text))
    if len(text) <= _MAX_LITERAL_LENGTH and text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return storable_json(json.loads(json.dumps(ast.literal_eval(text.strip()))))
    return None


def as_text(value: object) -> str:
    """Text as it is, and any other value as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def as_texts(values: object) -> list[str]:
    """One value or a list of them, as texts, without the blank ones."""
    items = values if isinstance(values, list | tuple) else [values]
    texts = (as_text(item) for item in items if item not in (None, [], {}))
    return [text for text in texts if text.strip()]


def shorten(text: str, width: int) -> str:
    """One line of at most `width` characters, cut between words where the script has them."""
    line = " ".join(text[: width * 20].split())
    if len(line) <= width:
        return line
    cut = line.rfind(" ", width // 2, width)
    return line[: cut if cut > 0 else width - 1].rstrip(" ,;:") + "…"


def not_a_formula(text: str) -> str:
    """Escape text for a cell of a CSV file, which a spreadsheet would otherwise run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun: `1 session`, `1,204 sessions`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def short_digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:12]
