"""What a person tries before trusting a judge: the connection, recent sessions and the regression set."""

import logging
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from agents.database import DATABASE_FAULTS
from agents.models import Agent, Session
from agents.text import counted, storable_json
from observability.judges import kinds
from observability.judges.calls import Calls, calls_for, verdicts_from
from observability.judges.judgements import state_of
from observability.judges.kinds.regression import Regression
from observability.judges.models import Call, Judge, Judgement, Trial
from observability.judges.opinions import regression_set
from observability.judges.readers import case_of, model_of, reader_of, wording_of
from observability.llm import Prompt, default_model
from observability.llm.meter import OVER_BUDGET

logger = logging.getLogger(__name__)

RECENT_SESSIONS = 5
Result = dict[str, Any]
Verdicts = Sequence[list[kinds.Verdict]]
Results = dict[tuple[object, ...], bool | None]


def request_connection_test(model: str = "") -> Trial:
    return Trial.objects.create(purpose=Trial.Purpose.CONNECTION, model=model or default_model())


def request_recent_trial(judge: Judge, agent: Agent) -> Trial:
    readable = Session.objects.with_transcript().filter(agent=agent, message_count__gt=0)
    recent = readable.newest_first()[:RECENT_SESSIONS]
    return _request(judge, Trial.Purpose.RECENT, "", list(recent.values_list("pk", flat=True)))


def request_regression_run(judge: Judge, model: str = "") -> Trial:
    return _request(judge, Trial.Purpose.REGRESSION, model, [])


def record_regression(judge: Judge, model: str, run: Regression) -> Trial:
    """Store a regression run that a command has made by itself, with no worker."""
    return judge.trials.create(
        purpose=Trial.Purpose.REGRESSION, model=model, **_finished(judge, _of_regression(run))
    )


@transaction.atomic
def _request(judge: Judge, purpose: str, model: str, session_pks: list[int]) -> Trial:
    Call.objects.filter(trials__judge=judge, trials__purpose=purpose, unreadable=True).update(reusable=False)
    return judge.trials.create(purpose=purpose, model=model or model_of(judge), session_pks=session_pks)


def advance_trials() -> int:
    """Take each ready trial a step further, and return how many moved."""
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


@transaction.atomic
def fail_waiting_trials() -> None:
    """Fail the waiting trials, once the budget is spent.

    A call that a judgement wants too goes on waiting.
    """
    waiting = Trial.calls.through.objects.filter(call__state=Call.State.WAITING)
    Trial.objects.filter(pk__in=waiting.values("trial"), result__isnull=True).update(
        result={"finding": OVER_BUDGET}
    )
    waiting.delete()


def _finished(judge: Judge | None, result: Result) -> dict[str, Any]:
    """The fields of a trial that has its result."""
    return {
        "result": storable_json(result),
        "passed": result.get("passed", False),
        "wording": wording_of(judge) if judge else "",
    }


def _result_of(trial: Trial) -> Result | None:
    """A trial's result, or None while its calls are in flight."""
    if trial.judge is None:
        # With its time in it, no earlier reply can stand in for this one.
        prompt = Prompt("", f"Connection test of {trial.created_at.isoformat()}. Reply with the word OK.")
        calls = _answered(trial, [prompt])
        return _of_connection(calls[prompt]) if calls else None
    if trial.purpose == Trial.Purpose.RECENT:
        sessions = list(
            Session.objects.filter(pk__in=trial.session_pks).select_related("agent").newest_first()
        )
        judged = _judged(trial, reader_of(trial.judge), [case_of(session) for session in sessions])
        return None if judged is None else _of_recent_sessions(sessions, judged) | {"cost_usd": _cost(trial)}
    labelled = regression_set(trial.judge)
    judged = _judged(trial, reader_of(trial.judge), [one.case for one in labelled])
    return None if judged is None else _of_regression(Regression(labelled, judged, _cost(trial)))


def _judged(trial: Trial, reader: kinds.Judge, cases: list[kinds.Case]) -> list[list[kinds.Verdict]] | None:
    judgings = [kinds.Judging(reader, case) for case in cases]
    calls = _answered(trial, [prompt for one in judgings for prompt in one.prompts])
    return None if calls is None else [verdicts_from(one, calls) for one in judgings]


@transaction.atomic
def _answered(trial: Trial, prompts: Sequence[Prompt]) -> Calls | None:
    """A trial's calls, once all are finished. A batch can take a day, so what is in one is asked again."""
    digests = [prompt.digest(trial.model) for prompt in prompts]
    Call.objects.filter(digest__in=digests, state=Call.State.BATCHED).update(reusable=False)
    calls = calls_for(prompts, trial.model, trial.judge, trial.calls.exclude(state=Call.State.BATCHED))
    trial.calls.set(calls.values())
    return calls if all(call.finished for call in calls.values()) else None


def _cost(trial: Trial) -> float:
    """The cost of the calls made for a trial, without the replies that it could reuse."""
    costs = trial.calls.filter(started_at__gte=trial.created_at).values_list("cost_usd", flat=True)
    return sum(filter(None, costs))


def _of_connection(call: Call) -> Result:
    finding = call.error or f"{call.model} answered."
    return {"finding": finding, "passed": not call.error, "wrong": bool(call.error)}


def _of_recent_sessions(sessions: Sequence[Session], judged: Verdicts) -> Result:
    rows, states = [], []
    for session, verdicts in zip(sessions, judged, strict=True):
        is_flagged, asked = any(one.flagged for one in verdicts), any(one.replies for one in verdicts)
        states.append(state := state_of([one.label for one in verdicts], flagged=is_flagged, failed=asked))
        telling = [verdict for verdict in verdicts if verdict.flagged or verdict.error] or verdicts[-1:]
        reasons = list(dict.fromkeys(verdict.error or verdict.reason for verdict in telling))[:3]
        row = {"session_pk": session.pk, "title": str(session), "reasons": reasons}
        rows.append(row | {"outcome": state.label, "tone": Judgement(state=state).tone})
    flagged = states.count(Judgement.State.FLAGGED)
    read = flagged + states.count(Judgement.State.PASSED)
    finding = f"It would flag {flagged} of {counted(read, 'session')}." if read else ""
    if read < len(rows):
        finding += f" {counted(len(rows) - read, 'session')} could not be judged."
    return {"finding": finding.strip() or "This agent has sent no transcript to try it on.", "rows": rows}


def _of_regression(run: Regression) -> Result:
    finding = f"Right on {run.agreement.agreed} of {counted(len(run.cases), 'case')}."
    if run.not_scored:
        finding += f" {len(run.not_scored)} could not be scored."
    rows = [
        {"title": one.labelled.name, "reasons": [one.verdict.error or one.verdict.reason]}
        | {"outcome": one.mistake, "tone": "bad" if one.verdict.label else ""}
        for one in (*run.wrong, *run.not_scored)
    ]
    topics = [{"topic": topic, "right": right, "of": count} for topic, (right, count) in run.by_topic.items()]
    return {
        "finding": finding,
        "passed": run.passed,
        "wrong": bool(run.wrong),
        "topics": topics,
        "rows": rows,
        "cost_usd": run.cost_usd,
    }


def regression_results() -> Results:
    """Whether the latest regression run passed, for each judge, model and wording."""
    # A run that only failed to reach the model says nothing about it.
    telling = Q(passed=True) | Q(result__wrong=True)
    runs = Trial.objects.filter(telling, purpose=Trial.Purpose.REGRESSION).order_by("pk")
    return {run[:3]: run[3] for run in runs.values_list("judge", "model", "wording", "passed")}


def is_proven(judge: Judge, results: Results) -> bool:
    return bool(results.get((judge.pk, model_of(judge), wording_of(judge))))
