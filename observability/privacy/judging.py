"""What judges keep of a session: prompts, replies, trials, and the cases that managers corrected."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import Q, QuerySet

from observability.judges.models import Call, Judge, Judgement, Opinion, Trial
from observability.privacy.quotes import REMOVED
from observability.scoring.models import Flag


def forget_judges_copies(session_pks: Collection[int]) -> None:
    """Clear what judges keep of these sessions: prompts, replies, trials and corrected cases."""
    judgements = Judgement.objects.filter(session__in=session_pks)
    opinions = Opinion.objects.filter(session__in=session_pks)
    trials = _trials_showing(session_pks, opinions)
    calls = set(Call.objects.filter(judgements__in=judgements).values_list("pk", flat=True))
    Judgement.calls.through.objects.filter(judgement__in=judgements).delete()
    for trial in trials:
        calls |= set(trial.calls.values_list("pk", flat=True))
        trial.calls.clear()
        # One that is under way starts again, without them. One that passed still counts as passed.
        if trial.result is not None:
            trial.result = {"finding": "It quoted a session whose transcript has since been removed."}
        trial.session_pks = [pk for pk in trial.session_pks if pk not in session_pks]
        trial.save()
    _blank(Call.objects.filter(pk__in=calls))
    opinions.update(case=None, title=REMOVED)


def forget_unclaimed_calls(before: datetime) -> None:
    """Blank the calls that nothing refers to: they quote an earlier version of an unknown session."""
    _blank(Call.objects.filter(created_at__lte=before))


def _trials_showing(session_pks: Collection[int], opinions: QuerySet[Opinion]) -> list[Trial]:
    dismissed = Flag.objects.filter(session__in=session_pks, state=Flag.State.DISMISSED)
    subjects = tuple(dismissed.values_list("subject", flat=True))
    corrected = set(opinions.filter(missed=True).values_list("judge", flat=True)) | {
        judge.pk
        for judge in Judge.objects.all()
        if any(one.startswith(judge.subject_prefix) for one in subjects)
    }
    return [
        trial
        for trial in Trial.objects.exclude(judge=None)
        if set(trial.session_pks).intersection(session_pks)
        or (trial.purpose == Trial.Purpose.REGRESSION and trial.judge_id in corrected)
    ]


def _blank(calls: QuerySet[Call]) -> None:
    """Clear these calls' text, and keep the rows for their cost. One that another session shares is left."""
    unclaimed = calls.filter(judgements=None, trials=None)
    holding = unclaimed.filter(Q(prompt__isnull=False) | Q(reply__isnull=False) | ~Q(error__in=["", REMOVED]))
    # As failed, it takes no reply that is still on its way.
    holding.update(prompt=None, reply=None, error=REMOVED, reusable=False, state=Call.State.FAILED)
