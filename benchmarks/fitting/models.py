"""Fitting a `Classifier`, and writing it down."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from agents.language.classifier import Classifier, Numbers

_UNITS, _STARTS, _PENALTY = 6, 10, 2e-4


def logistic(signals: ArrayLike, labels: Sequence[object], freedom: float) -> Classifier:
    """Its classes are the labels in sorted order. `freedom` is the inverse of the penalty on weights."""
    fitted = LogisticRegression(C=freedom, max_iter=1000).fit(signals, labels)
    return Classifier([(fitted.coef_.T, fitted.intercept_)])


def monotone(
    signals: ArrayLike, labels: ArrayLike, signs: Sequence[int], weights: ArrayLike = 1
) -> Classifier:
    """A perceptron whose odds never fall as a signal of sign 1 rises, nor rise with one of sign -1.

    Left free, it learns the quirks of its cases. It is the mean of a few, so that no single start decides.
    """
    given, truth = np.asarray(signals, dtype=float), np.asarray(labels, dtype=float)
    shares = np.broadcast_to(weights, truth.shape) / np.broadcast_to(weights, truth.shape).sum()
    mean, spread = given.mean(axis=0), given.std(axis=0) * np.where(np.array(signs) < 0, -1, 1)
    scaled = (given - mean) / spread

    def parts(flat: Numbers) -> tuple[Numbers, Numbers, Numbers, float]:
        rows = flat[:-1].reshape(-1, _UNITS)
        return rows[:-2], rows[-2], rows[-1], flat[-1]

    def loss(flat: Numbers) -> tuple[float, Numbers]:
        inner, biases, outer, bias = parts(flat)
        hidden = np.tanh(scaled @ inner + biases)
        logits = hidden @ outer + bias
        errors = shares * (expit(logits) - truth)
        back = np.outer(errors, outer) * (1 - hidden**2)
        slopes = [
            scaled.T @ back + 2 * _PENALTY * inner,
            back.sum(axis=0),
            errors @ hidden + _PENALTY * outer / 2,
        ]
        penalty = _PENALTY * ((inner**2).sum() + outer @ outer / 4)
        value = shares @ (np.logaddexp(0, logits) - truth * logits) + penalty
        return value, np.append(np.vstack(slopes), errors.sum())

    is_bound = np.append(np.repeat([*map(bool, signs), False, True], _UNITS), False)
    bounds = [(0 if bound else None, None) for bound in is_bound]
    starts = np.random.default_rng(0).normal(0, 0.2, (_STARTS, len(bounds)))
    nets = [
        parts(minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 200}).x)
        for start in np.where(is_bound, abs(starts), starts)
    ]
    inner, biases, outer, bias = (np.hstack(part) for part in zip(*nets, strict=True))
    inner /= spread[:, None]
    return Classifier([(inner, biases - mean @ inner), (outer[:, None] / _STARTS, bias.mean(keepdims=True))])


def write(model: Classifier, path: Path) -> None:
    layers = [
        {"weights": one.round(4).tolist(), "biases": two.round(4).tolist()} for one, two in model.layers
    ]
    path.write_text(json.dumps(layers, separators=(",", ":")) + "\n")
