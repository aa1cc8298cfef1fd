"""The signals by which a kind of work is held against a directive."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from pathlib import Path
from typing import Self

import numpy as np

from agents.language.classifier import Classifier, Numbers
from agents.language.embedding import Embedder, Vector, unit
from agents.language.terms import terms_of, weight_of
from agents.work.outcomes import ON_FILES
from directives.kinds import Kind, Sample, hashed, shares_of_words

# Signals that say how to read the others. Each of the others can only speak for a match.
CONTEXT = ("breadth", "directive's length", "directives", "kinds", "asked", "by tool")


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


def words_in_common(kinds: Sequence[Kind], commands: Sequence[str]) -> Numbers:
    """For each kind and directive, the share of the directive's words that it has. Rare ones weigh more."""
    uses = Counter(stem for command in set(commands) for stem in terms_of(command))
    weights = [
        {hashed(stem): weight_of(stem) / uses[stem] ** 0.5 for stem in terms_of(one)} for one in commands
    ]
    return np.array([[_share(shares, own) for own in weights] for shares in map(shares_of_words, kinds)])


def _share(shares: dict[int, float], weights: dict[int, float]) -> float:
    total = sum(weights.values()) or 1
    return sum(shares.get(word, 0) * weight for word, weight in weights.items()) / total


def features_of(
    kinds: Sequence[Kind],
    picture: Sequence[Kind],
    commands: Sequence[str],
    embedder: Embedder,
    projection: Projection,
    breadth: Classifier,
) -> dict[str, Numbers]:
    """The match classifier's features, each with a row per kind and a column per directive.

    `all_kinds` is every kind of work that the agent has.
    """
    directives = np.array([embedder.embed(command) for command in commands])

    def plain(vectors: Vector, others: Vector = directives) -> Numbers:
        return embedder.rescaled(vectors @ others.T).astype(np.float64)

    def topical(vectors: Vector, others: Vector = directives) -> Numbers:
        if not embedder.is_default:
            return plain(vectors, others)
        return (projection(vectors) @ projection(others).T).astype(np.float64)

    gists, everything = (np.array([_gist_of(kind) for kind in some]) for some in (kinds, picture))
    gist, topic, whole = plain(gists), topical(gists), topical(everything)
    tool = topical(np.array([_tool_of(kind) for kind in kinds]))
    passage = np.array(
        [np.mean([plain(_passages_of(one)).max(axis=0) for one in kind.samples], axis=0) for kind in kinds]
    )
    words = words_in_common(kinds, commands)
    found = {
        "gist": gist,
        "topic": topic,
        "best passage": passage,
        "words": words,
        "lead over other directives": _lead((gist + passage) / 2 + words / 4),
        "topic's lead": _lead(topic),
        "behind the nearest kind": topic - whole.max(axis=0),
        "above the average kind": topic - whole.mean(axis=0),
        "tool": tool,
        "tool's lead": _lead(tool),
        "like the nearest kind": topical(gists, everything[whole.argmax(axis=0)]),
        # The log odds that it is as broad as "Run the front desk", and so covers work that is unlike it.
        "breadth": breadth.logits(directives)[:, 0] if embedder.is_default else np.array(0.0),
        "directive's length": np.log([min(len(terms_of(command)), 15) + 1 for command in commands]),
        "directives": np.array(log(min(len(commands), 8))),
        "kinds": np.array(log(min(len(picture), 12))),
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
