"""A small fitted classifier, from features to calibrated odds. `benchmarks.fitting` writes the weights."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.float64]


@dataclass
class Classifier:
    """Logistic regression or, with more than one layer, a perceptron with tanh between them."""

    layers: Sequence[tuple[Numbers, Numbers]]
    """The weights and the biases of each layer."""

    @classmethod
    def read(cls, path: Path) -> Self:
        stored: list[Mapping[str, ArrayLike]] = json.loads(path.read_text())
        return cls([(np.array(layer["weights"]), np.array(layer["biases"])) for layer in stored])

    def logits(self, signals: ArrayLike) -> Numbers:
        """The logit of each class, along the last axis. A yes-or-no model has only that of "yes"."""
        values = np.asarray(signals, dtype=np.float64)
        for place, (weights, biases) in enumerate(self.layers):
            values = (np.tanh(values) if place else values) @ weights + biases
        return values

    def chances(self, signals: ArrayLike) -> Numbers:
        odds = np.exp(self.logits(signals))
        chances: Numbers = odds / odds.sum(axis=-1, keepdims=True)
        return chances


def hashed_phrases(tokens: Sequence[str], width: int) -> Numbers:
    """Words and word pairs as hashed features. An embedding hardly shows tense, person or negation."""
    signals, marked = np.zeros(width), ["^", *tokens, "$"]
    for phrase in (*tokens, *map(" ".join, pairwise(marked))):
        signals[zlib.crc32(phrase.encode(errors="replace")) % width] = 0.3
    return signals
