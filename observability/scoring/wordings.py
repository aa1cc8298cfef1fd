"""Sentences that were once made from a session. Erasing needs them to find where they were quoted."""

from collections.abc import Iterable

from observability.scoring.models import Wording


def keep_wordings(sentences: Iterable[tuple[int, str]]) -> None:
    """Each with the `pk` of its session, before its row is deleted or reworded."""
    if wanted := set(sentences):
        stored = Wording.objects.filter(session__in={pk for pk, _ in wanted}).values_list("session", "text")
        Wording.objects.bulk_create(Wording(session_id=pk, text=text) for pk, text in wanted - set(stored))
