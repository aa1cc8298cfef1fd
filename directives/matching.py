"""Matchers: which directives each kind of work serves. docs/scoring.md gives the method."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agents.language.classifier import Classifier, Numbers
from agents.language.embedding import Embedder, fetched_embedder
from agents.language.terms import COMMON, terms_of
from directives.features import Projection, features_of, words_in_common
from directives.kinds import Kind, hashed, series_of, shares_of_words, tickets_in

DEFAULT_MATCHER = "semantic"
WEIGHTS = Path(__file__).with_name("weights")

# Log odds. Beyond these a match, or the lack of one, is sure: about 7 to 1.
SURE = 2.0
# More samples make a verdict surer, and never turn it: work is not assigned for being done often.
_BY_SAMPLES = 0.2
# With no model: the share of a directive's words that makes a match, and that makes it a plain one.
_SOME_WORDS, _PLAIN_WORDS = 0.25, 0.6
_BY_MODEL = "A language model read it as part of this"


@dataclass(frozen=True)
class Match:
    """The directives that one kind of work serves, by their index among those that the matcher was given."""

    why: dict[int, str] = field(default_factory=dict)
    """The directives that it serves, each with a short phrase for a manager."""
    nearest: int | None = None
    """The directive most like it, served or not."""
    sure: bool = True

    def overruled(self, served: Sequence[int], *, sure: bool) -> "Match":
        """This match as a language model decided it.

        A model that agrees but doubts leaves a sure match sure.
        """
        agrees = set(served) == self.why.keys()
        return Match(dict.fromkeys(served, _BY_MODEL), self.nearest, sure or (agrees and self.sure))


class Models(NamedTuple):
    """The fitted weights that the semantic matcher uses."""

    projection: Projection
    breadth: Classifier
    match: Classifier


@cache
def fitted_models() -> Models:
    classifiers = (Classifier.read(WEIGHTS / f"{name}.json") for name in ("breadth", "match"))
    return Models(Projection.read(WEIGHTS / "projection.npy"), *classifiers)


@dataclass(frozen=True)
class Matcher:
    """Matches kinds of work to directives: by meaning or, with no embedder, by shared words."""

    embedder: Embedder | None = None
    by_keyword: bool = False
    models: Models = field(default_factory=fitted_models)

    @property
    def name(self) -> str:
        """The method that is really in use, for a result to name."""
        return "keyword" if self.by_keyword else "semantic" if self.embedder else "words"

    def match(self, kinds: Sequence[Kind], picture: Sequence[Kind], commands: Sequence[str]) -> list[Match]:
        """A match for each of `kinds`. `all_kinds` is every kind that the agent has, these among them."""
        if not (kinds and commands):
            return [Match() for _ in kinds]
        logits = self.logits(kinds, picture, commands)
        return [self._match(kind, row, commands) for kind, row in zip(kinds, logits, strict=True)]

    def logits(self, kinds: Sequence[Kind], picture: Sequence[Kind], commands: Sequence[str]) -> Numbers:
        if self.embedder:
            projection, breadth, match = self.models
            features = features_of(kinds, picture, commands, self.embedder, projection, breadth)
            logits = match.logits(np.stack(list(features.values()), axis=-1))[..., 0]
            return logits * np.power([[len(kind.samples)] for kind in kinds], _BY_SAMPLES)
        # A lack of shared words is never sure, since people use other words for the same thing.
        return np.interp(
            words_in_common(kinds, commands), [0, _SOME_WORDS, _PLAIN_WORDS, 1], [-1, 0, SURE, 2 * SURE]
        )

    def _match(self, kind: Kind, logits: Numbers, commands: Sequence[str]) -> Match:
        words = {word for word, share in shares_of_words(kind).items() if share > 0.5}
        tickets = {
            at: one
            for at, command in enumerate(commands)
            for one in tickets_in(command)
            if hashed(one) in words
        }
        if tickets:
            return Match({at: f"It names {ticket}" for at, ticket in tickets.items()}, min(tickets))
        # Work for another ticket of a series may still be part of this one, but only a manager can say so.
        is_other = [
            any(hashed(series_of(one)) in words for one in tickets_in(command)) for command in commands
        ]
        best = int(logits.argmax())
        logits = np.where(is_other, np.minimum(logits, -SURE / 2), logits)
        best = int(logits.argmax()) if logits.max() > 0 else best
        # Work seldom serves two directives, so a second must be plain.
        served = [int(at) for at in np.argsort(-logits) if logits[at] > (0 if at == best else SURE / 2)]
        why = {at: self._why(commands[at], words) for at in served}
        # Work that its tool's approval does not stretch to is the manager's to place.
        return Match(
            why, best, sure=bool(logits[best] >= SURE or (logits[best] <= -SURE and not kind.set_apart))
        )

    def _why(self, command: str, words: set[int]) -> str:
        shared = [
            word for stem, word in terms_of(command).items() if hashed(stem) in words and stem not in COMMON
        ]
        grounds = [", ".join(f"“{word}”" for word in shared[:3]), "meaning" if self.embedder else ""]
        return "Matched on " + (" and on ".join(filter(None, grounds)) or "common words")


def matcher_named(name: str) -> Matcher:
    if name == "keyword":
        return Matcher(by_keyword=True)
    if name != "semantic":
        raise ValueError(f"Unknown matcher {name!r}: choose 'keyword' or 'semantic'.")
    return Matcher(fetched_embedder())
