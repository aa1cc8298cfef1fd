"""The reference matcher: work serves a directive when the two share a word."""

from collections.abc import Sequence

from agents.language.terms import split_words
from directives.matching import Match

STOP_WORDS = frozenset(
    ["a", "an", "the", "to", "for", "and", "or", "in", "on", "with", "of", "is", "are", "be", "by", "at"]
)
OPENING_LETTERS = 5


def _keywords(text: str) -> set[str]:
    return set(split_words(text)) - STOP_WORDS


def match_by_keyword(text: str, commands: Sequence[str]) -> Match:
    done, assigned = _keywords(text), [_keywords(command) for command in commands]
    why = {index: _why(done & terms) for index, terms in enumerate(assigned) if done & terms}
    # Unmatched work shares no whole word, so only words that start alike can show which is nearest.
    alike = [len(_openings(done) & _openings(terms)) for terms in assigned]
    return Match(why, alike.index(max(alike)) if alike else None)


def _openings(terms: set[str]) -> set[str]:
    return {term[:OPENING_LETTERS] for term in terms}


def _why(shared: set[str]) -> str:
    longest = sorted(shared, key=lambda word: (-len(word), word))[:3]
    return "Matched on " + ", ".join(f"“{word}”" for word in longest)
