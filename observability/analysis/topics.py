"""What each session was asked for, and the groups of like requests within which results are compared."""

import zlib
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from agents.language.classifier import Numbers
from agents.language.embedding import Embedder
from agents.language.prose import request_in
from agents.language.terms import terms_of
from agents.work.dialogue import Turn

Groups = NDArray[np.int64]

TOPIC_BYTES = 48
_WORD_SLOTS = 384
_SESSIONS_A_GROUP, _MOST_GROUPS = 25, 10
_ROUNDS = 8
# A kind of work that is done less often than this only reflects how its sessions ended.
_HARDLY_EVER = 0.1


def topic_of(turns: Sequence[Turn], embedder: Embedder | None) -> bytes:
    """A short vector of the user's first request. Empty where there was no request."""
    request = next((turn.said for turn in turns[:6] if request_in(turn.typed)), "")
    if not request:
        return b""
    slots = [zlib.crc32(stem.encode(errors="replace")) % _WORD_SLOTS for stem in terms_of(request)]
    vector = embedder.embed(request) if embedder else np.bincount(np.array(slots, int), minlength=_WORD_SLOTS)
    short: Numbers = vector @ _projection(len(vector))
    return (127 * short / max(float(np.linalg.norm(short)), 1e-9)).round().astype(np.int8).tobytes()


@cache
def _projection(width: int) -> Numbers:
    """A fixed random projection, from the generator whose stream NumPy has promised never to change."""
    return np.random.RandomState(0).standard_normal((width, TOPIC_BYTES))


def groups_of(topics: Numbers, kinds: Groups, done: Numbers) -> Groups:
    """Group sessions by what was asked, so that like is compared with like.

    What was done depends on how a session ended: grouped by kind of work, failed sessions would be compared
    only with each other, and no rise in failures could show. A session with no request goes by its kind of
    work or, failing that, with the session before it.
    """
    groups, has_topic = np.full(len(kinds), -1), topics.any(axis=1)
    if has_topic.any():
        groups[has_topic] = _clusters(topics[has_topic])
    for kind in set(kinds[~has_topic]) - {0}:
        own = ~has_topic & (kinds == kind)
        if (done[own] == 0).mean() <= 1 - _HARDLY_EVER:
            groups[own] = _MOST_GROUPS + kind
    placed = np.where(groups >= 0, np.arange(len(groups)), (groups >= 0).argmax())
    numbered: Groups = np.unique(groups[np.maximum.accumulate(placed)], return_inverse=True)[1]
    return numbered


def _clusters(points: Numbers) -> Groups:
    """Cluster points by k-means, from a seeded k-means++ start."""
    random = np.random.RandomState(0)
    centres = points[[random.randint(len(points))]]

    def distances() -> Numbers:
        squared: Numbers = (points**2).sum(1)[:, None] - 2 * points @ centres.T + (centres**2).sum(1)
        return squared.clip(0)

    while (
        len(centres) < min(_MOST_GROUPS, len(points) // _SESSIONS_A_GROUP)
        and (far := distances().min(1)).any()
    ):
        centres = np.vstack([centres, points[random.choice(len(points), p=far / far.sum())]])
    for _ in range(_ROUNDS):
        nearest: Groups = distances().argmin(axis=1)
        centres = np.array([points[nearest == one].mean(axis=0) for one in np.unique(nearest)])
    return nearest
