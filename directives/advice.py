"""Warnings for a manager who is writing a directive."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from agents.language.terms import COMMON, is_foreign, is_in_latin_script, stem_of, terms_of
from agents.text import shorten
from directives.matching import Matcher
from directives.terms import reads_as_prohibition

SAME_WORDS = 0.75
SAME_MEANING = 0.73

# Praise and generalities, which name no work that could be recognised.
_EMPTY_WORDS = """
    always anything awesome best better carefully correct correctly effective efficient efficiently everyone
    everything excellent faster general go great happy hard helpful like necessary nice optimise optimize
    overall possible proactive productive professional properly quality quickly right smooth smoothly
    something stay stuff success sure try useful value well whatever
"""
_VAGUE = COMMON | frozenset(map(stem_of, _EMPTY_WORDS.split()))


@dataclass(frozen=True)
class Advice:
    """One warning about a directive's wording."""

    kind: Literal["vague", "repeat", "prohibition", "language"]
    text: str


def advise(command: str, kind: str, others: Sequence[str], matcher: Matcher) -> list[Advice]:
    """Warnings about a directive.

    `kind` is `do` or `avoid`, and `others` are the agent's other directives.
    """
    return list(_advice(command, kind, others, matcher)) if command.strip() else []


def _advice(command: str, kind: str, others: Sequence[str], matcher: Matcher) -> Iterator[Advice]:
    if _VAGUE.issuperset(terms_of(command)) and not _names_an_action(command):
        yield Advice(
            "vague",
            "This is too vague to match well: name the work and what it is done to, "
            "as in “Answer refund requests”.",
        )
    if repeated := next((other for other in others if _says_the_same(command, other, matcher)), None):
        yield Advice("repeat", f"This says much the same as “{shorten(repeated, 120)}”.")
    if kind != "avoid" and reads_as_prohibition(command):
        yield Advice(
            "prohibition",
            "This reads as a rule: mark it as one, or breaking it will count as on mission.",
        )
    if is_foreign(command) and (not matcher.embedder or matcher.embedder.is_default):
        yield Advice(
            "language",
            "This does not read as English, and work in other languages is matched poorly here. "
            "Whoever runs Onmission can set a multilingual model, with ONMISSION_EMBEDDING_MODEL.",
        )


def _names_an_action(command: str) -> bool:
    """Whether a directive made of common words still names definite work, as "Write reports" does."""
    terms = list(terms_of(command).values())
    return len(terms) > 1 and any(word in ("answers", "reports", "updates") for word in terms[1:])


def _says_the_same(command: str, other: str, matcher: Matcher) -> bool:
    if reads_as_prohibition(command) != reads_as_prohibition(other):
        return False
    ours, theirs = (terms_of(text).keys() - COMMON or set(terms_of(text)) for text in (command, other))
    if ours and len(ours & theirs) >= SAME_WORDS * len(ours | theirs):
        return True
    embedder = matcher.embedder
    # To the embedding model, any two bans on one subject look much alike.
    if embedder is None or reads_as_prohibition(command) or _differ_in_particulars(command, other):
        return False
    if embedder.is_default and not (is_in_latin_script(command) and is_in_latin_script(other)):
        return False
    return bool(embedder.rescaled(embedder.embed(command) @ embedder.embed(other)) >= SAME_MEANING)


def _differ_in_particulars(command: str, other: str) -> bool:
    """Whether two directives each have a name or number that the other lacks.

    The embedding hardly tells "prices in Spain" from "prices in Italy", or one ticket from the next.
    """
    ours, theirs = (set(re.findall(r"\d+|(?<=\w )[A-Z]\w+", text)) for text in (command, other))
    return bool(ours - theirs and theirs - ours)
