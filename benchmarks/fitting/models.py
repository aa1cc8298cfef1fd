"""Fitting a `Classifier` with scikit-learn, and writing it down."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from agents.language.classifier import Classifier


def logistic(signals: ArrayLike, labels: Sequence[object], freedom: float) -> Classifier:
    """Its classes are the labels in sorted order. `freedom` is the inverse of the penalty on weights."""
    fitted = LogisticRegression(C=freedom, max_iter=1000).fit(signals, labels)
    return Classifier([(fitted.coef_.T, fitted.intercept_)])


def perceptron(signals: ArrayLike, labels: ArrayLike, weights: ArrayLike) -> Classifier:
    """The mean of a few small ones, as one, so that no single start decides."""
    given = np.asarray(signals)
    mean, spread = given.mean(axis=0), given.std(axis=0)
    nets = [
        MLPClassifier((8,), "tanh", solver="lbfgs", alpha=35, max_iter=150, random_state=seed).fit(
            (given - mean) / spread, labels, sample_weight=weights
        )
        for seed in range(4)
    ]
    inner = np.hstack([net.coefs_[0] for net in nets]) / spread[:, None]
    biases = np.hstack([net.intercepts_[0] for net in nets]) - mean @ inner
    outer = np.vstack([net.coefs_[1] for net in nets]) / len(nets)
    return Classifier([(inner, biases), (outer, np.mean([net.intercepts_[1] for net in nets], axis=0))])


def write(model: Classifier, path: Path) -> None:
    layers = [
        {"weights": one.round(4).tolist(), "biases": two.round(4).tolist()} for one, two in model.layers
    ]
    path.write_text(json.dumps(layers, separators=(",", ":")) + "\n")
