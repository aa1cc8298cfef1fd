"""Sentences that were once made from a session. Erasing needs them to find where they were quoted."""

from collections.abc import Iterable

from observability.scoring.models import Wording


def keep_wordings(sentences: Iterable[tuple[int, str, int | None]]) -> None:
    """Each between the `pk` of its session and of its kind, before its row is deleted, reworded or moved."""
    if wanted := set(sentences):
        stored = Wording.objects.filter(session__in={pk for pk, _, _ in wanted})
        new = wanted - set(stored.values_list("session", "text", "kind"))
        Wording.objects.bulk_create(Wording(session_id=pk, text=text, kind_id=kind) for pk, text, kind in new)
