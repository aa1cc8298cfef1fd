"""Matching by stemmed words and, where there is a model, by meaning."""

from collections.abc import Sequence

from agents.summary import Outcome
from directives.matchers.base import Finding, Match, Matcher
from directives.matchers.embedding import Embedder
from directives.matchers.terms import terms_of, weight_of


class SemanticMatcher(Matcher):
    def __init__(self, embedder: Embedder | None) -> None:
        self.embedder = embedder
        self.name = "semantic" if embedder else "words"

    def weigh(self, work: Sequence[Outcome], commands: Sequence[str]) -> list[Finding]:
        return [self._finding(piece, commands) if commands else Finding() for piece in work]

    def _finding(self, piece: Outcome, commands: Sequence[str]) -> Finding:
        fits = [self._fit(piece.text, command) for command in commands]
        matches = [
            Match(index, "Matched on words and meaning") for index, fit in enumerate(fits) if fit > 0.3
        ]
        return Finding(matches, fits.index(max(fits)), close=max(fits) > 0.2)

    def _fit(self, text: str, command: str) -> float:
        done, terms = terms_of(text), terms_of(command)
        shared = sum(weight_of(stem) for stem in terms if stem in done) / (sum(map(weight_of, terms)) or 1)
        if self.embedder is None:
            return shared
        return shared / 2 + float(self.embedder.embed(text) @ self.embedder.embed(command))
