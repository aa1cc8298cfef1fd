"""Giving up work that a judge no longer wants."""

from typing import Any

from django.db.models import F, QuerySet

from observability.judges.models import Call, Judge, Judgement, Verdict
from observability.judges.reading import model_of

State = Judgement.State


def drop_unfinished(judgements: QuerySet[Judgement]) -> None:
    """One that was being read again goes back to its earlier verdicts, on which its flags rest."""
    unfinished = judgements.filter(state__in=Judgement.UNFINISHED)
    unfinished.filter(verdicts=None).delete()
    for judgement in unfinished.prefetch_related("verdicts"):
        earlier = conclusion_of(list(judgement.verdicts.all()))
        Judgement.objects.filter(pk=judgement.pk).update(round=F("round") + 1, **earlier)


def drop_calls_to_former_models() -> None:
    """Those that waited while the default model was changed. Their judgements then ask the new one."""
    waiting = Call.objects.filter(state=Call.State.WAITING, trials=None)
    for judge in Judge.objects.filter(model="", pk__in=waiting.values("judge")):
        waiting.filter(judge=judge).exclude(model=model_of(judge)).delete()


def conclusion_of(verdicts: list[Verdict]) -> dict[str, Any]:
    records = [verdict.record for verdict in verdicts]
    error = next((record["error"] for record in records if record["error"] and record["model"]), "")
    if any(verdict.flagged for verdict in verdicts):
        state = State.FLAGGED
    elif records and all(record["label"] for record in records):
        state = State.PASSED
    else:
        state = State.NOT_SCORED if error else State.NOTHING_TO_JUDGE
    return {"state": state, "error": error}
