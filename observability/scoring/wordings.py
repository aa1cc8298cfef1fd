"""Sentences that were once made from a session. Erasing needs them to find where they were quoted."""

from collections.abc import Iterable

from observability.scoring.models import Wording


def keep_wordings(sentences: Iterable[tuple[int, str, int | None]]) -> None:
    """Keep sentences made from a session, which erasing needs to find where they were quoted.

    Pass (session `pk`, text, kind `pk`) before its row is deleted, reworded or moved.
    """
    if wanted := set(sentences):
        stored = Wording.objects.filter(session__in={pk for pk, _, _ in wanted})
        new = wanted - set(stored.values_list("session", "text", "kind"))
        Wording.objects.bulk_create(Wording(session_id=pk, text=text, kind_id=kind) for pk, text, kind in new)
