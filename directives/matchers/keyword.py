"""The reference matcher: work serves a directive when the two share a word."""

from collections.abc import Sequence

from agents.summary import Outcome
from directives.matchers.base import Finding, Match, Matcher
from directives.matchers.words import split_words

STOP_WORDS = frozenset(
    ["a", "an", "the", "to", "for", "and", "or", "in", "on", "with", "of", "is", "are", "be", "by", "at"]
)
OPENING_LETTERS = 5


def _keywords(text: str) -> set[str]:
    return set(split_words(text)) - STOP_WORDS


class KeywordMatcher(Matcher):
    name = "keyword"

    def weigh(self, work: Sequence[Outcome], commands: Sequence[str]) -> list[Finding]:
        assigned = [_keywords(command) for command in commands]
        return [_finding(_keywords(piece.text), assigned) for piece in work]


def _finding(done: set[str], assigned: list[set[str]]) -> Finding:
    matches = [Match(index, _why(done & terms)) for index, terms in enumerate(assigned) if done & terms]
    # Unmatched work shares no whole word, so only words that start alike can show which is nearest.
    alike = [len(_openings(done) & _openings(terms)) for terms in assigned]
    return Finding(matches, alike.index(max(alike)) if alike else None, close=any(alike))


def _openings(terms: set[str]) -> set[str]:
    return {term[:OPENING_LETTERS] for term in terms}


def _why(shared: set[str]) -> str:
    longest = sorted(shared, key=lambda word: (-len(word), word))[:3]
    return "Matched on " + ", ".join(f"“{word}”" for word in longest)
