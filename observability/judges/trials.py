"""What a person tries before trusting a judge: the connection, recent sessions and the regression set."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef

from agents.faults import DATABASE_FAULTS
from agents.models import Agent, Session
from agents.text import storable_json
from observability.judges import kinds
from observability.judges.asking import live_calls_for, verdicts_from
from observability.judges.models import Call, Judge, Trial
from observability.judges.opinions import regression_set
from observability.judges.reading import case_of, model_of, reader_of, wording_of
from observability.judges.trial_results import Result, of_connection, of_recent_sessions, of_regression
from observability.llm import Prompt, default_model

logger = logging.getLogger(__name__)

RECENT_SESSIONS = 5


def request_connection_test(model: str = "") -> Trial:
    return Trial.objects.create(purpose=Trial.Purpose.CONNECTION, model=model or default_model())


def request_recent_trial(judge: Judge, agent: Agent) -> Trial:
    readable = Session.objects.with_transcript().filter(agent=agent, message_count__gt=0)
    recent = readable.newest_first()[:RECENT_SESSIONS]
    return _request(judge, Trial.Purpose.RECENT, "", list(recent.values_list("pk", flat=True)))


def request_regression_run(judge: Judge, model: str = "") -> Trial:
    return _request(judge, Trial.Purpose.REGRESSION, model, [])


def record_regression(judge: Judge, model: str, run: kinds.Regression) -> Trial:
    """For one that a command has run by itself, with no worker."""
    return judge.trials.create(
        purpose=Trial.Purpose.REGRESSION, model=model, **_finished(judge, of_regression(run))
    )


@transaction.atomic
def _request(judge: Judge, purpose: str, model: str, session_pks: list[int]) -> Trial:
    Call.objects.filter(trials__judge=judge, trials__purpose=purpose, unreadable=True).update(reusable=False)
    return judge.trials.create(purpose=purpose, model=model or model_of(judge), session_pks=session_pks)


def advance_trials() -> int:
    """How many of them moved on."""
    # No trial waits for a batch, not even one that was being submitted when it adopted a call.
    unanswered = Call.objects.unfinished().exclude(state=Call.State.BATCHED).filter(trials=OuterRef("pk"))
    ready = list(Trial.objects.filter(~Exists(unanswered), result__isnull=True).select_related("judge"))
    for trial in ready:
        try:
            result = _result_of(trial)
        except DATABASE_FAULTS:
            raise
        except Exception as error:  # Its page must not wait for ever.
            logger.exception("Trial %s failed", trial.pk)
            result = {"finding": f"It could not be run ({type(error).__name__}). The server's log says why."}
        if result is not None:
            Trial.objects.filter(pk=trial.pk).update(**_finished(trial.judge, result))
    return len(ready)


def _finished(judge: Judge | None, result: Result) -> dict[str, Any]:
    """The fields of a trial that has its result."""
    return {
        "result": storable_json(result),
        "passed": result.get("passed", False),
        "wording": wording_of(judge) if judge else "",
    }


def _result_of(trial: Trial) -> Result | None:
    """None while calls are out."""
    if trial.judge is None:
        # With its time in it, no earlier reply can stand in for this one.
        prompt = Prompt("", f"Connection test of {trial.created_at.isoformat()}. Reply with the word OK.")
        calls = _answered(trial, [prompt])
        return of_connection(calls[0]) if calls else None
    if trial.purpose == Trial.Purpose.RECENT:
        sessions = list(
            Session.objects.filter(pk__in=trial.session_pks).select_related("agent").newest_first()
        )
        judged = _judged(trial, reader_of(trial.judge), [case_of(session) for session in sessions])
        return None if judged is None else of_recent_sessions(sessions, judged) | {"cost_usd": _cost(trial)}
    labelled = regression_set(trial.judge)
    judged = _judged(trial, reader_of(trial.judge), [one.case for one in labelled])
    return None if judged is None else of_regression(kinds.Regression.of(labelled, judged, _cost(trial)))


def _judged(trial: Trial, reader: kinds.Judge, cases: list[kinds.Case]) -> list[list[kinds.Verdict]] | None:
    prompts = [reader.prompts(case) for case in cases]
    if (calls := _answered(trial, [prompt for own in prompts for prompt in own])) is None:
        return None
    remaining: Iterator[Call] = iter(calls)
    return [
        verdicts_from(reader, case, list(islice(remaining, len(own))))
        for case, own in zip(cases, prompts, strict=True)
    ]


@transaction.atomic
def _answered(trial: Trial, prompts: Sequence[Prompt]) -> list[Call] | None:
    calls = live_calls_for(prompts, trial.model, trial.judge, trial.calls.all())
    trial.calls.set(calls)
    return calls if all(call.finished for call in calls) else None


def _cost(trial: Trial) -> float:
    """Of the calls made for it, and not of the replies that it could reuse."""
    costs = trial.calls.filter(started_at__gte=trial.created_at).values_list("cost_usd", flat=True)
    return sum(filter(None, costs))
