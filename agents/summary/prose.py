"""Chat text as plain sentences."""

import json
import re
from functools import lru_cache

from agents.english import PREPOSITIONS, gerund_of_past, words
from agents.text import storable_json

MAX_PROSE_LENGTH = 3_000

_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_LINK = re.compile(r"!?\[([^\[\]\n]{0,200}+)\]\([^()\s]{0,500}+\)")
_MARKUP = re.compile(r"\*\*|`|^[ \t]*+(?:#{1,6} |[-*•>] |\d{1,2}[.)] |[-=|: ]{3,}+$)", re.MULTILINE)
_SENTENCE_END = re.compile(
    r"\n|(?<=[。！？])|(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|vs|No)\.)"
    r"(?<!\b(?:e\.g|i\.e|Mrs)\.) (?![a-z])"
    r"|(?<=[!?]) |(?<=[.!?]['\"”’]) (?=[A-Z])"
)
_WORD = re.compile(r"[^\W\d_]{3,}")
_COMMON = PREPOSITIONS | words("""
    all and any are been can for had has have her his its not now our please successfully that the their
    them they this was were will you your
""")
_ENGLISH = words("and are been can for from have how it my please the this to what with you your")


def sentences_in(text: str) -> list[str]:
    """The opening of a text, without code blocks and Markdown."""
    plain = _CODE_BLOCK.sub("\n", text[:MAX_PROSE_LENGTH].replace("’", "'").replace("\\n\\n", " "))
    plain = _MARKUP.sub("", _LINK.sub(r"\1", plain) if "](" in plain else plain)
    return [line for part in _SENTENCE_END.split(plain) if (line := " ".join(part.split()))]


def run_together(sentences: list[str]) -> str:
    """As one line. The items of a list had only their line breaks to part them."""
    closed = [line if line[-1] in ".!?:;,。！？：\"'”" else f"{line};" for line in sentences[:-1]]
    return " ".join(closed + sentences[-1:])


def is_english(text: str) -> bool:
    return not _ENGLISH.isdisjoint(text[:MAX_PROSE_LENGTH].lower().split())


def full_stop(text: str) -> str:
    return text if text.rstrip("\"'”)")[-1:] in ".!?…。！？" else text.rstrip(":;,") + "."


def stems_in(text: str) -> set[str]:
    """Rough stems, enough to tell that "Emailed the refunds" speaks of `send_email` and `issue_refund`."""
    return {_stem(word) for word in _WORD.findall(text[:MAX_PROSE_LENGTH].lower()) if word not in _COMMON}


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    stem = re.sub(r"(?:ing|ies|es|s|e|y)$", "", gerund_of_past(word) or word)
    return (stem[:-1] if stem[-2:-1] == stem[-1:] else stem).removesuffix("y")[:6]


def parsed(text: str) -> object:
    """The value of a text that is all JSON, or None."""
    try:
        return storable_json(json.loads(text)) if len(text) < 100_000 else None
    except (ValueError, RecursionError):
        return None
