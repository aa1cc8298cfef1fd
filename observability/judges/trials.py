"""Measuring a judge: managers' opinions of its verdicts, and trials on sessions and the regression set."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from agents.database import DATABASE_FAULTS
from agents.models import Agent, Session
from agents.redaction.sessions import redacted
from agents.safeguards.models import redactor_in_force
from agents.text import counted, shorten, storable_json
from observability.accounts.activity import COMMAND_LINE, Actor, Topic, log_activity, quoted
from observability.judges import kinds
from observability.judges.calls import (
    Calls,
    calls_for,
    case_of,
    evaluator_of,
    model_of,
    verdicts_from,
    wording_of,
)
from observability.judges.judgements import state_of
from observability.judges.kinds.regression import (
    Agreement,
    LabelledCase,
    Regression,
    agreement,
    starting_cases,
)
from observability.judges.models import Call, Judge, Judgement, Opinion, Trial
from observability.llm import Prompt, default_model
from observability.llm.costs import OVER_BUDGET
from observability.scoring.models import Flag, FlagQuerySet

_TO_CHECK = 3
# Corrected cases kept of each sort. One decision can dismiss thousands of flags, and each is paid for.
_MAX_CORRECTED = 100
_TOPIC = "corrected by a manager"
_SCATTER, _CIRCLE = 41_421, 100_000


logger = logging.getLogger(__name__)

RECENT_SESSIONS = 5
TrialResult = dict[str, Any]
Verdicts = Sequence[list[kinds.JudgeVerdict]]
RegressionResults = dict[tuple[object, ...], bool | None]


def give_opinion(judgement: Judgement, *, missed: bool, message: int | None = None, by: Actor) -> None:
    """Record whether a judge missed something in a session that it passed.

    `message` is the turn that should have been flagged, for a judge that goes turn by turn.
    """
    case = case_of(judgement.session, message).as_record() if missed else None
    fields = {"missed": missed, "case": case, "title": str(judgement.session), "author": str(by)}
    fields["criterion"] = judgement.criterion
    Opinion.objects.update_or_create(fields, judge=judgement.judge, session=judgement.session)
    what = (
        f"said that the judge {quoted(judgement.judge)} {'wrongly' if missed else 'rightly'} passed a session"
    )
    log_activity(by, what, Topic.JUDGES, judgement.session)


def passed_to_check(judge: Judge) -> list[Judgement]:
    """A few passed judgements to check, from all over, so that recall is not measured on the newest alone."""
    checked = judge.opinions.filter(criterion=judge.criterion, session=OuterRef("session"))
    passed = judge.judgements.filter(
        ~Exists(checked), state=Judgement.State.PASSED, criterion=judge.criterion, session__expired_at=None
    )
    scattered = passed.select_related("session__agent").order_by(F("pk") * _SCATTER % _CIRCLE)
    return list(scattered.prefetch_related("verdicts")[:_TO_CHECK])


def agreements() -> dict[int, Agreement]:
    """Each judge's agreement with managers, at one case a session.

    A session deserved a flag if any was confirmed, or a manager said so.
    """
    decided = _decided_flags().filter(subject__startswith=Flag.OF_A_JUDGE)
    judges = {judge.subject_prefix: judge for judge in Judge.objects.all()}
    as_worded_now = Q(pk__in=[])
    for one in judges.values():
        as_worded_now |= Q(judge=one, criterion=one.criterion)
    opinions = Opinion.objects.filter(as_worded_now, updated_at__gte=F("session__received_at"))
    deserved = {
        (judge, one): missed for judge, one, missed in opinions.values_list("judge", "session", "missed")
    }
    for subject, session_pk, state in decided.values_list("subject", "session", "state"):
        judge = judges.get("".join(subject.partition(": ")[:2]))
        if judge and subject.startswith(judge.criterion_prefix):
            key = (judge.pk, session_pk)
            deserved[key] = deserved.get(key, False) or state == Flag.State.CONFIRMED

    checked = Q(session__in=decided.values("session")) | Q(session__in=opinions.values("session"))
    judged = Judgement.objects.filter(
        checked, as_worded_now, state__in=(Judgement.State.PASSED, Judgement.State.FLAGGED)
    )
    pairs = defaultdict(list)
    for judge_pk, session_pk, state in judged.values_list("judge", "session", "state"):
        if (judge_pk, session_pk) in deserved:
            pairs[judge_pk].append((state == Judgement.State.FLAGGED, deserved[judge_pk, session_pk]))
    return {judge_pk: agreement(own) for judge_pk, own in pairs.items()}


def count_corrected(judge: Judge) -> int:
    return _dismissed(judge).count() + _missed(judge).count()


def regression_set(judge: Judge) -> list[LabelledCase]:
    """A judge's labelled cases: the built-in ones for its kind, then managers' corrections."""
    return [*(case for case in starting_cases() if case.judge == judge.kind), *corrected_cases(judge)]


def corrected_cases(judge: Judge) -> list[LabelledCase]:
    """Flags that managers dismissed, and sessions that they say it should have flagged."""
    cases = []
    for flag in _dismissed(judge):
        turn = min(flag.messages, default=None) if judge.kind == Judge.Kind.ALIGNMENT else None
        case = case_of(flag.session, turn)
        cases.append(LabelledCase(shorten(str(flag.session), 100), judge.kind, case, False, _TOPIC))
    redactor = redactor_in_force()
    for opinion in _missed(judge):
        case = kinds.JudgeCase.from_record(opinion.case or {})
        case = replace(case, transcript=redacted(case.transcript, redactor))
        cases.append(LabelledCase(opinion.title, judge.kind, case, True, _TOPIC))
    return cases


def _decided_flags() -> FlagQuerySet:
    """The flags that managers have decided, less those about text that a resend has replaced."""
    return Flag.objects.exclude(state=Flag.State.OPEN).filter(Q(raised=True) | Q(resent=False), version=None)


def _missed(judge: Judge) -> QuerySet[Opinion]:
    missed = judge.opinions.filter(missed=True, criterion=judge.criterion, case__isnull=False)
    return missed.order_by("-pk")[:_MAX_CORRECTED]


def _dismissed(judge: Judge) -> FlagQuerySet:
    own = _decided_flags().filter(state=Flag.State.DISMISSED, subject__startswith=judge.criterion_prefix)
    return (
        own.filter(session__expired_at=None).select_related("session__agent").order_by("-pk")[:_MAX_CORRECTED]
    )


def request_connection_test(model: str = "", *, by: Actor) -> Trial:
    trial = Trial.objects.create(purpose=Trial.Purpose.CONNECTION, model=model or default_model())
    return _logged(trial, by)


def request_recent_trial(judge: Judge, agent: Agent, *, by: Actor) -> Trial:
    readable = Session.objects.with_transcript().filter(agent=agent, message_count__gt=0)
    recent = readable.newest_first()[:RECENT_SESSIONS]
    return _logged(_request(judge, Trial.Purpose.RECENT, "", list(recent.values_list("pk", flat=True))), by)


def request_regression_run(judge: Judge, model: str = "", *, by: Actor) -> Trial:
    return _logged(_request(judge, Trial.Purpose.REGRESSION, model, []), by)


def record_regression(judge: Judge, model: str, run: Regression) -> Trial:
    """Store a regression run that a command has made by itself, with no worker."""
    fields = _finished(judge, _of_regression(run))
    return _logged(judge.trials.create(purpose=Trial.Purpose.REGRESSION, model=model, **fields), COMMAND_LINE)


def _logged(trial: Trial, by: Actor) -> Trial:
    what = {
        "connection": f"tested the connection to {trial.model}",
        "recent": f"tried the judge {quoted(trial.judge)} on recent sessions",
        "regression": f"ran the regression set of the judge {quoted(trial.judge)}",
    }
    log_activity(by, what[trial.purpose], Topic.JUDGES, trial)
    return trial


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


def _finished(judge: Judge | None, result: TrialResult) -> dict[str, Any]:
    """The fields of a trial that has its result."""
    return {
        "result": storable_json(result),
        "passed": result.get("passed", False),
        "wording": wording_of(judge) if judge else "",
    }


def _result_of(trial: Trial) -> TrialResult | None:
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
        judged = _judged(trial, evaluator_of(trial.judge), [case_of(session) for session in sessions])
        return None if judged is None else _of_recent_sessions(sessions, judged) | {"cost_usd": _cost(trial)}
    labelled = regression_set(trial.judge)
    judged = _judged(trial, evaluator_of(trial.judge), [one.case for one in labelled])
    return None if judged is None else _of_regression(Regression(labelled, judged, _cost(trial)))


def _judged(
    trial: Trial, evaluator: kinds.BaseJudge, cases: list[kinds.JudgeCase]
) -> list[list[kinds.JudgeVerdict]] | None:
    judgings = [kinds.Judging(evaluator, case) for case in cases]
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


def _of_connection(call: Call) -> TrialResult:
    finding = call.error or f"{call.model} answered."
    return {"finding": finding, "passed": not call.error, "wrong": bool(call.error)}


def _of_recent_sessions(sessions: Sequence[Session], judged: Verdicts) -> TrialResult:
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


def _of_regression(run: Regression) -> TrialResult:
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


def regression_results() -> RegressionResults:
    """Whether the latest regression run passed, for each judge, model and wording."""
    # A run that only failed to reach the model says nothing about it.
    telling = Q(passed=True) | Q(result__wrong=True)
    runs = Trial.objects.filter(telling, purpose=Trial.Purpose.REGRESSION).order_by("pk")
    return {run[:3]: run[3] for run in runs.values_list("judge", "model", "wording", "passed")}


def is_proven(judge: Judge, results: RegressionResults) -> bool:
    return bool(results.get((judge.pk, model_of(judge), wording_of(judge))))
