"""The embeddings of long live sessions, kept between turns so that only new text goes through the model.

The model's own cache is too small for that: one long session fills it, and other agents' sessions empty it.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice

import numpy as np
from django.utils import timezone

from agents.language.embedding import DIGEST_BYTES, Embedder, Vector
from agents.models import Session
from observability.scoring.models import VectorBlock

LONG_SESSION_MESSAGES = 50
KEPT_WHILE_IDLE = timedelta(days=1)


class LiveVectors:
    """The kept embeddings of one batch of sessions, and an embedder that reuses and adds to them."""

    def __init__(self, sessions: Sequence[Session], embedder: Embedder | None) -> None:
        self.embedder = embedder
        self._known: dict[bytes, Vector] = {}
        self._new: dict[int, list[tuple[bytes, Vector]]] = {}
        live = [one.pk for one in sessions if one.continued_at and one.message_count >= LONG_SESSION_MESSAGES]
        if embedder and live:
            self._new = {pk: [] for pk in live}
            self._model = f"{embedder.name} {embedder.width}"
            self._layout = np.dtype([("digest", f"V{DIGEST_BYTES}"), ("vector", "<f4", embedder.width)])
            blocks = VectorBlock.objects.filter(session__in=live, model=self._model)
            rows = np.frombuffer(b"".join(blocks.values_list("vectors", flat=True)), self._layout)
            self._known = dict(zip(rows["digest"].tolist(), rows["vector"], strict=True))
            self.embedder = embedder.remembering(self._known)

    @contextmanager
    def used_for(self, session: Session) -> Iterator[None]:
        """What is first embedded in this block is kept with that session."""
        before = len(self._known)
        yield
        if session.pk in self._new:
            self._new[session.pk] += islice(self._known.items(), before, None)

    def save(self, session_pks: Collection[int]) -> None:
        VectorBlock.objects.bulk_create(
            VectorBlock(session_id=pk, model=self._model, vectors=np.array(new, self._layout).tobytes())
            for pk, new in self._new.items()
            if new and pk in session_pks
        )


def drop_idle_vectors() -> None:
    VectorBlock.objects.filter(session__received_at__lt=timezone.now() - KEPT_WHILE_IDLE).delete()
