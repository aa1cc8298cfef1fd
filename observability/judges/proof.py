"""Whether a judge's model has passed the regression set with the judge's present wording."""

from django.db.models import Q

from observability.judges.models import Judge, Trial
from observability.judges.reading import model_of, wording_of

Results = dict[tuple[object, ...], bool | None]


def regression_results() -> Results:
    """The latest for each judge, model and wording."""
    # A run that only failed to reach the model says nothing about it.
    telling = Q(passed=True) | Q(result__wrong=True)
    runs = Trial.objects.filter(telling, purpose=Trial.Purpose.REGRESSION).order_by("pk")
    return {run[:3]: run[3] for run in runs.values_list("judge", "model", "wording", "passed")}


def is_proven(judge: Judge, results: Results) -> bool:
    return bool(results.get((judge.pk, model_of(judge), wording_of(judge))))
