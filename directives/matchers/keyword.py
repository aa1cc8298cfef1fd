"""The reference matcher: work serves a directive when the two share a word."""

from collections.abc import Sequence

from agents.summary import Outcome
from directives.matchers.base import Match
from directives.matchers.words import words_in

STOP_WORDS = frozenset(
    ["a", "an", "the", "to", "for", "and", "or", "in", "on", "with", "of", "is", "are", "be", "by", "at"]
)


def terms_in(text: str) -> set[str]:
    return set(words_in(text)) - STOP_WORDS


class KeywordMatcher:
    name = "keyword"

    def match(self, work: Sequence[Outcome], commands: Sequence[str]) -> list[list[Match]]:
        assigned = [terms_in(command) for command in commands]
        return [
            [Match(index, _why(done & terms)) for index, terms in enumerate(assigned) if done & terms]
            for done in (terms_in(piece.text) for piece in work)
        ]


def _why(shared: set[str]) -> str:
    longest = sorted(shared, key=lambda word: (-len(word), word))[:3]
    return "Matched on " + ", ".join(f"“{word}”" for word in longest)
