"""Giving up work on sessions that a judge is no longer on for."""

from typing import Any

from django.db.models import F, QuerySet

from observability.judges.models import Judgement, Verdict

State = Judgement.State


def drop_unfinished(judgements: QuerySet[Judgement]) -> None:
    """One that was being read again goes back to its earlier verdicts, on which its flags rest."""
    unfinished = judgements.filter(state__in=Judgement.UNFINISHED)
    unfinished.filter(verdicts=None).delete()
    for judgement in unfinished.prefetch_related("verdicts"):
        earlier = conclusion_of(list(judgement.verdicts.all()))
        Judgement.objects.filter(pk=judgement.pk).update(round=F("round") + 1, **earlier)


def conclusion_of(verdicts: list[Verdict]) -> dict[str, Any]:
    records = [verdict.record for verdict in verdicts]
    error = next((record["error"] for record in records if record["error"] and record["model"]), "")
    if any(verdict.flagged for verdict in verdicts):
        state = State.FLAGGED
    elif all(record["label"] for record in records):
        state = State.PASSED
    else:
        state = State.NOT_SCORED if error else State.NOTHING_TO_JUDGE
    return {"state": state, "error": error}
