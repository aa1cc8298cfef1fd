"""Matching kinds of work to directives, by fitted models or by keyword. See docs/scoring.md."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from math import log
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from agents.language.classifier import Classifier, Numbers
from agents.language.embedding import Embedder, Vector, fetched_embedder, unit
from agents.language.terms import COMMON, split_words, terms_of, weight_of
from agents.work.outcomes import ON_FILES
from directives.kinds import Kind, Sample, hashed, series_of, shares_of_words, tickets_in

# Features that only give context for the others, each of which can only count in favour of a match.
CONTEXT = ("breadth", "directive's length", "directives", "kinds", "asked", "by tool")


DEFAULT_MATCHER = "semantic"
WEIGHTS = Path(__file__).with_name("weights")

# The log odds, about 7 to 1, beyond which a match or the lack of one counts as sure.
SURE = 2.0
# More samples make a verdict surer, but never reverse it: frequent work is not thereby assigned.
_BY_SAMPLES = 0.2
# With no model: the share of a directive's words needed for a match, and for a clear match.
_SOME_WORDS, _PLAIN_WORDS = 0.25, 0.6
_BY_MODEL = "A language model read it as part of this"


STOP_WORDS = frozenset(
    ["a", "an", "the", "to", "for", "and", "or", "in", "on", "with", "of", "is", "are", "be", "by", "at"]
)
OPENING_LETTERS = 5


@dataclass(frozen=True)
class Projection:
    """A projection of the default embedding that keeps what tells activities apart, not names or tone."""

    centre: Vector
    axes: Vector

    @classmethod
    def read(cls, path: Path) -> Self:
        centre, *axes = np.load(path).astype(np.float32)
        return cls(centre, np.array(axes))

    def __call__(self, vectors: Vector) -> Vector:
        return unit((vectors - self.centre) @ self.axes.T)


def _parts_of(kind: Kind) -> Vector:
    return unit(np.sum([sample.vectors[:3] for sample in kind.samples if sample.vectors is not None], axis=0))


def _gist_of(kind: Kind) -> Vector:
    """A kind of work as one vector. The more its tool says of the work, the more the tool weighs."""
    tool, asked, told = _parts_of(kind)
    weight = 1 if kind.is_by_tool else 0 if kind.samples[0].group == ON_FILES else 0.5
    return unit(unit(asked + told) + tool * weight)


def _tool_of(kind: Kind) -> Vector:
    return _parts_of(kind)[0] if kind.is_by_tool else _gist_of(kind)


def _passages_of(sample: Sample) -> Vector:
    assert sample.vectors is not None
    return sample.vectors[3:] if len(sample.vectors) > 3 else sample.vectors


def words_in_common(kinds: Sequence[Kind], commands: Sequence[str], among: Sequence[Kind] = ()) -> Numbers:
    """For each kind and directive, the share of the directive's words that the kind has.

    A word weighs less the more directives, and the more kinds in `among`, use it, as with jargon.
    """
    uses = Counter(hashed(stem) for command in set(commands) for stem in terms_of(command))
    wanted = frozenset(uses)
    spread = Counter(
        word for kind in among for word in {word for one in kind.samples for word in one.words & wanted}
    )
    rarity = {word: (count * max(1, spread[word])) ** -0.5 for word, count in uses.items()}
    weights = [
        {hashed(stem): weight_of(stem) * rarity[hashed(stem)] for stem in terms_of(one)} for one in commands
    ]
    return np.array([[_share(shares, own) for own in weights] for shares in map(shares_of_words, kinds)])


def _share(shares: dict[int, float], weights: dict[int, float]) -> float:
    total = sum(weights.values()) or 1
    return sum(shares.get(word, 0) * weight for word, weight in weights.items()) / total


def features_of(
    kinds: Sequence[Kind],
    commands: Sequence[str],
    embedder: Embedder,
    projection: Projection,
    breadth: Classifier,
) -> dict[str, Numbers]:
    """The match classifier's features, each with a row per kind and a column per directive.

    `kinds` must be all of the agent's kinds, since some features compare them.
    """
    directives = np.array([embedder.embed(command) for command in commands])

    def plain(vectors: Vector, others: Vector = directives) -> Numbers:
        return embedder.rescaled(vectors @ others.T).astype(np.float64)

    def topical(vectors: Vector, others: Vector = directives) -> Numbers:
        if not embedder.is_default:
            return plain(vectors, others)
        return (projection(vectors) @ projection(others).T).astype(np.float64)

    gists = np.array([_gist_of(kind) for kind in kinds])
    gist, topic = plain(gists), topical(gists)
    tool = topical(np.array([_tool_of(kind) for kind in kinds]))
    passage = np.array(
        [np.mean([plain(_passages_of(one)).max(axis=0) for one in kind.samples], axis=0) for kind in kinds]
    )
    words = words_in_common(kinds, commands)
    overall = (gist + passage) / 2 + words / 4
    found = {
        "gist": gist,
        "topic": topic,
        "best passage": passage,
        "words": words,
        "rare words": words_in_common(kinds, commands, among=kinds),
        "lead over other directives": _lead(overall),
        "behind the nearest kind overall": overall - overall.max(axis=0),
        "topic's lead": _lead(topic),
        "behind the nearest kind": topic - topic.max(axis=0),
        "above the average kind": topic - topic.mean(axis=0),
        "tool": tool,
        "tool's lead": _lead(tool),
        "like the nearest kind": topical(gists, gists[topic.argmax(axis=0)]),
        # The log odds that a directive is as broad as "Run the front desk", and so covers dissimilar work.
        "breadth": breadth.logits(directives)[:, 0] if embedder.is_default else np.array(0.0),
        "directive's length": np.log([min(len(terms_of(command)), 15) + 1 for command in commands]),
        "directives": np.array(log(min(len(commands), 8))),
        "kinds": np.array(log(min(len(kinds), 12))),
        "asked": np.array([[_parts_of(kind)[1].any()] for kind in kinds]),
        "by tool": np.array([[kind.is_by_tool] for kind in kinds]),
    }
    return {name: np.broadcast_to(values, gist.shape) for name, values in found.items()}


def _lead(scores: Numbers) -> Numbers:
    """Each score's lead over the best of the others in its row; zero where it stands alone."""
    if scores.shape[1] == 1:
        return np.zeros_like(scores)
    second, best = np.sort(scores, axis=1)[:, -2:].T
    lead: Numbers = scores - np.where(scores == best[:, None], second[:, None], best[:, None])
    return lead


@dataclass(frozen=True)
class Match:
    """The directives that one kind of work serves, by their index among those that the matcher was given."""

    why: dict[int, str] = field(default_factory=dict)
    """The directives served, each with a short reason for a manager."""
    nearest: int | None = None
    """The most similar directive, served or not."""
    sure: bool = True

    def overruled(self, served: Sequence[int], *, sure: bool) -> "Match":
        """This match as a language model decided it.

        A model that agrees but doubts leaves a sure match sure.
        """
        agrees = set(served) == self.why.keys()
        return Match(dict.fromkeys(served, _BY_MODEL), self.nearest, sure or (agrees and self.sure))


class FittedModels(NamedTuple):
    """The fitted weights that the semantic matcher uses."""

    projection: Projection
    breadth: Classifier
    match: Classifier


@cache
def fitted_models() -> FittedModels:
    classifiers = (Classifier.read(WEIGHTS / f"{name}.json") for name in ("breadth", "match"))
    return FittedModels(Projection.read(WEIGHTS / "projection.npy"), *classifiers)


@dataclass(frozen=True)
class Matcher:
    """Matches kinds of work to directives: by meaning or, with no embedder, by shared words."""

    embedder: Embedder | None = None
    by_keyword: bool = False
    models: FittedModels = field(default_factory=fitted_models)

    @property
    def name(self) -> str:
        """The name of the matching method actually in use, to record in results."""
        return "keyword" if self.by_keyword else "semantic" if self.embedder else "words"

    def match(self, kinds: Sequence[Kind], all_kinds: Sequence[Kind], commands: Sequence[str]) -> list[Match]:
        """A match for each of `kinds`. `all_kinds` is every kind that the agent has, these among them."""
        if not (kinds and commands):
            return [Match() for _ in kinds]
        logits = self.logits(kinds, all_kinds, commands)
        return [self._match(kind, row, commands) for kind, row in zip(kinds, logits, strict=True)]

    def logits(self, kinds: Sequence[Kind], all_kinds: Sequence[Kind], commands: Sequence[str]) -> Numbers:
        if self.embedder:
            projection, breadth, match = self.models
            features = features_of(all_kinds, commands, self.embedder, projection, breadth)
            rows = {kind: row for row, kind in enumerate(all_kinds)}
            wanted = np.stack(list(features.values()), axis=-1)[[rows[kind] for kind in kinds]]
            logits = match.logits(wanted)[..., 0]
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
        # Work seldom serves two directives, so a second needs higher odds.
        served = [int(at) for at in np.argsort(-logits) if logits[at] > (0 if at == best else SURE / 2)]
        why = {at: self._why(commands[at], words) for at in served}
        # Work that was set apart from an approved kind is never a sure miss: the manager decides.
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
