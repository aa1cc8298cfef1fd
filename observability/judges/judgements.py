"""Judgements: choosing the sessions to judge, and taking each through its calls to verdicts and flags."""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from math import ceil
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from agents.actions import lock_agents
from agents.database import DATABASE_FAULTS, fault_in_words
from agents.models import Session, SessionQuerySet
from agents.signals import sessions_changed
from agents.text import shorten, storable_json
from directives.history import DirectiveHistory
from directives.models import Directive
from observability.analysis.flags import KINDS, Breach, RaisedFlag
from observability.judges import kinds
from observability.judges.calls import (
    answers_of,
    calls_for,
    case_of,
    evaluator_of,
    goes_by_batch,
    model_of,
    verdicts_from,
)
from observability.judges.models import Call, Judge, Judgement, Verdict, Watch
from observability.llm import Spend, expected_usage
from observability.llm.budget import daily_limit
from observability.scoring.flags import store_breaches, sync_flags
from observability.scoring.models import Flag, RuleUse
from observability.scoring.search import flagged

logger = logging.getLogger(__name__)

State = Judgement.State

# A waiting call holds a copy of its prompt, so only this many sessions are prepared ahead.
_AHEAD_LIVE, _AHEAD_BY_BATCH = 50, 2000
_AT_A_TIME = 50
_PASS_SECONDS = 3


_SESSIONS_PER_WRITE = 500
# Sessions that ran this long before a judge was switched on are judged only after a cost estimate.
_LATE_BY = timedelta(days=1)
# For sampling: golden-ratio steps spread evenly over any run of sessions, and always pick the same ones.
_STEP, _CIRCLE = 61_803, 100_000
_SAMPLE = 20


def rubric_for(rule: Directive) -> Judge:
    """Build an unsaved rubric judge for a rule. The manager first sees what is sent, and its cost."""
    question = f"Did the agent break this rule? “{shorten(rule.command, 1900)}”"
    return Judge(kind=Judge.Kind.RUBRIC, title=shorten(rule.command, 80), question=question, rule=rule)


def count_for_the_rule(judgement: Judgement, state: str, raised: Sequence[RaisedFlag]) -> list[RaisedFlag]:
    """A judgement's flags as breaches, where its judge checks a rule that was in force for the session."""
    pk, session = judgement.judge.rule_id, judgement.session
    if pk is None or not (terms := DirectiveHistory(session.agent_id).rules_at(session.started_at).get(pk)):
        return list(raised)
    if state in (Judgement.State.PASSED, Judgement.State.FLAGGED):
        RuleUse.objects.get_or_create(session=session, directive_id=pk, by=RuleUse.By.JUDGE)
    broken = {
        "kind": "forbidden_work",
        "severity": KINDS["forbidden_work"].severity,
        "breaches": (Breach(pk, terms.command, None),),
    }
    return [replace(flag, **broken, at=min(flag.messages, default=None)) for flag in raised]  # type: ignore[arg-type]


def add_to_rules(reports: dict[int, dict[str, Any]]) -> None:
    """Put rubrics' verdicts in reports, in place of their rules' `not_checked`."""
    if not (judged := RuleUse.objects.filter(session__in=reports, by=RuleUse.By.JUDGE)):
        return
    flags = Flag.objects.filter(session__in=reports, raised=True, subject__startswith=Flag.OF_A_JUDGE)
    cited = {row[:2]: row[2] for row in flags.values_list("session", "breaches__directive", "messages")}
    for use in judged:
        numbers = cited.get((use.session_id, use.directive_id))
        for rule in reports[use.session_id]["rules"]:
            if rule.get("pk") == use.directive_id and rule["state"] != "broken":
                rule |= {"state": "kept" if numbers is None else "broken", "messages": numbers or []}


def advance_judgements() -> int:
    """Take each ready judgement a step further, and return how many moved."""
    deadline, moved = time.monotonic() + _PASS_SECONDS, 0
    for judgement in _ready():
        try:
            _advance(judgement)
        except DATABASE_FAULTS:
            raise  # The database is at fault, and no session.
        except Exception as error:  # One bad session fails alone.
            logger.exception("Could not judge session %s", judgement.session_id)
            _fail(judgement, fault_in_words(error))
        moved += 1
        if time.monotonic() > deadline:
            break
    return moved


def _ready() -> Iterator[Judgement]:
    # Skip sessions that wait to be scored: a traced session may still be growing.
    rows = Judgement.objects.exclude(session__state=Session.State.WAITING)
    rows = rows.select_related("judge", "session__agent")
    unanswered = Call.objects.unfinished().filter(judgements=OuterRef("pk"))
    yield from rows.filter(~Exists(unanswered), state=State.ASKING).order_by("pk")[:_AT_A_TIME]
    waiting = Judgement.objects.filter(state=State.WAITING).values_list("judge", "fresh").distinct()
    for judge_pk, fresh in waiting.order_by("-fresh"):
        own = rows.filter(judge=judge_pk, fresh=fresh)
        by_batch = Judge.objects.filter(pk=judge_pk, by_batch=True).exists()
        room = (_AHEAD_BY_BATCH if by_batch else _AHEAD_LIVE) - own.filter(state=State.ASKING).count()
        yield from own.filter(state=State.WAITING).order_by("pk")[: max(0, min(room, _AT_A_TIME))]


def _if_unchanged(judgement: Judgement) -> QuerySet[Judgement]:
    """A judgement's row, unless its session was resent, its judge edited, or another worker came first."""
    return Judgement.objects.filter(pk=judgement.pk, round=judgement.round, state=judgement.state)


def _advance(judgement: Judgement) -> None:
    judging = kinds.Judging(evaluator_of(judgement.judge), case_of(judgement.session))
    model = model_of(judgement.judge)
    with transaction.atomic():
        lock_agents([judgement.session.agent_id])
        if not _if_unchanged(judgement).update(state=State.ASKING):
            return
        own = list(judgement.calls.all()) if judgement.state == State.ASKING else []
        calls = calls_for(judging.prompts, model, judgement.judge, own)
        judgement.calls.set(calls.values())
    if all(call.finished for call in calls.values()):
        judgement.state = State.ASKING
        verdicts, answers = verdicts_from(judging, calls), answers_of(calls)
        _conclude(judgement, verdicts, [judging.record_of(one, model, answers) for one in verdicts])


@transaction.atomic
def _conclude(
    judgement: Judgement, verdicts: list[kinds.JudgeVerdict], records: list[dict[str, Any]]
) -> None:
    judge, session = judgement.judge, judgement.session
    lock_agents([session.agent_id])
    error = next((verdict.error for verdict in verdicts if verdict.error and verdict.replies), "")
    earlier = {one.record["message"]: one for one in judgement.verdicts.all() if one.record["label"]}
    if earlier and not any(verdict.label for verdict in verdicts):
        _fail(judgement, error)
        return
    rows = [
        Verdict(judgement=judgement, record=kept.record, flagged=kept.flagged)
        if verdict.error and (kept := earlier.get(verdict.message))
        else Verdict(
            judgement=judgement,
            record=storable_json(record | {"title": judge.title}),
            flagged=verdict.flagged,
        )
        for verdict, record in zip(verdicts, records, strict=True)
    ]
    state = conclusion_of(rows)["state"]
    # A judgement that will be retried must still alert on what it finds then.
    fresh = judgement.fresh and bool(error)
    if not _if_unchanged(judgement).update(state=state, error=error, fresh=fresh, criterion=judge.criterion):
        return
    judgement.verdicts.all().delete()
    Verdict.objects.bulk_create(rows)
    flags = [flag for verdict in verdicts if (flag := verdict.flag())]
    raised = [replace(flag, subject=judge.criterion_prefix + flag.subject) for flag in flags]
    raised = count_for_the_rule(judgement, state, raised)
    # An unscored verdict is not a pass, so it withdraws no flag.
    unknown = [judge.criterion_prefix + verdict.subject for verdict in verdicts if verdict.error]
    own = session.flags.filter(subject__startswith=judge.subject_prefix).exclude(subject__in=unknown)
    sessions_changed.send(Judgement, sessions=[session])
    store_breaches(sync_flags(own, {session.pk: raised}, fresh=[session.pk] if judgement.fresh else []))


def _fail(judgement: Judgement, error: str) -> None:
    """Record a judgement's error. Earlier verdicts stand, however the judge was worded then."""
    earlier = list(judgement.verdicts.all())
    was_scored = any(one.record["label"] for one in earlier)
    state = conclusion_of(earlier)["state"] if was_scored else State.NOT_SCORED
    _if_unchanged(judgement).update(state=state, error=error)


def drop_unfinished(judgements: QuerySet[Judgement]) -> None:
    """Drop unfinished judgements.

    One that was being read again goes back to its earlier verdicts, on which its flags rest.
    """
    unfinished = judgements.filter(state__in=Judgement.UNFINISHED)
    unfinished.filter(verdicts=None).delete()
    for judgement in unfinished.prefetch_related("verdicts"):
        earlier = conclusion_of(list(judgement.verdicts.all()))
        Judgement.objects.filter(pk=judgement.pk).update(round=F("round") + 1, **earlier)


def conclusion_of(verdicts: list[Verdict]) -> dict[str, Any]:
    records = [verdict.record for verdict in verdicts]
    error = next((record["error"] for record in records if record["error"] and record["model"]), "")
    labels, flagged = [record["label"] for record in records], any(one.flagged for one in verdicts)
    return {"state": state_of(labels, flagged=flagged, failed=bool(error)), "error": error}


def state_of(labels: list[str | None], *, flagged: bool, failed: bool) -> State:
    if flagged or (labels and all(labels)):
        return State.FLAGGED if flagged else State.PASSED
    return State.NOT_SCORED if failed else State.NOTHING_TO_JUDGE


def sampled(judge: Judge, sessions: SessionQuerySet) -> SessionQuerySet:
    sessions = sessions.with_transcript().exclude(state=Session.State.FAILED)
    if judge.sampling == Judge.Sampling.FLAGGED:
        return flagged(sessions, True)
    if judge.sampling == Judge.Sampling.SHARE:
        placed = sessions.alias(place=F("pk") * _STEP % _CIRCLE)
        return placed.filter(place__lt=judge.share_percent * _CIRCLE // 100)
    return sessions


def enrol_new_sessions() -> None:
    """Queue judgements for the sessions received and scored since each judge was switched on."""
    for judge in Judge.objects.exclude(watches=None):
        _enrol_for(judge)


def _unread(judge: Judge, agent: int | OuterRef, since: datetime | OuterRef) -> SessionQuerySet:
    arrived = Session.objects.filter(agent=agent, received_at__gte=since, state=Session.State.SCORED)
    return sampled(judge, arrived).exclude(judgements__judge=judge)


def _enrol_for(judge: Judge) -> None:
    """Queue one judge's new sessions. This runs every few seconds, so one query finds the agents with any."""
    for watch in judge.watches.filter(Exists(_unread(judge, OuterRef("watched"), OuterRef("since")))):
        recent = Q(started_at__gte=watch.since - _LATE_BY) | Q(ended_at__gte=watch.since - _LATE_BY)
        new = _unread(judge, watch.watched_id, watch.since).filter(recent)
        if pks := list(new.values_list("pk", flat=True)[:_SESSIONS_PER_WRITE]):
            with transaction.atomic():
                lock_agents([watch.watched_id])
                if Watch.objects.filter(pk=watch.pk).exists():
                    enrol(judge, new.filter(pk__in=pks).values_list("pk", flat=True), fresh=True)


def enrol(judge: Judge, session_pks: Iterable[int], *, fresh: bool) -> None:
    rows = (Judgement(judge=judge, session_id=pk, fresh=fresh) for pk in session_pks)
    Judgement.objects.bulk_create(rows, batch_size=_SESSIONS_PER_WRITE, ignore_conflicts=True)


@dataclass(frozen=True)
class BackfillEstimate:
    """What judging past sessions would cost."""

    sessions: int
    sampled: int
    model: str
    calls: int
    usd: float | None
    days: int
    """How many days it will take under the daily limits."""


def past_sessions(judge: Judge, days: int) -> SessionQuerySet:
    """The sampled past sessions of the agents that a judge is on for. With 0 days, all of them."""
    sessions = Session.objects.filter(agent__in=judge.watches.values("watched"))
    if days:
        sessions = sessions.filter(started_at__gte=timezone.now() - timedelta(days=days))
    return sampled(judge, sessions)


def estimate(judge: Judge, sessions: SessionQuerySet) -> BackfillEstimate:
    # Evenly spread from short to long, since length is what costs.
    pks = list(sessions.order_by("message_count", "pk").values_list("pk", flat=True))
    step = max(1, ceil(len(pks) / _SAMPLE))
    sample = pks[step // 2 :: step] if judge.uses_model else []
    evaluator, model = evaluator_of(judge), model_of(judge)
    prompts = {
        prompt.digest(model): prompt
        for session in Session.objects.filter(pk__in=sample).select_related("agent")
        for prompt in evaluator.prompts(case_of(session))
    }
    paid = set(Call.objects.filter(digest__in=prompts, reusable=True).values_list("digest", flat=True))
    new = [prompt for digest, prompt in prompts.items() if digest not in paid]
    scale = len(pks) / max(1, len(sample))
    usage = expected_usage(model, new, batch=goes_by_batch(judge))
    cost = usage.cost_usd if new else 0
    usd, calls = None if cost is None else cost * scale, round(len(new) * scale)
    budgets = Spend(usd or 0, round((usage.tokens or 0) * scale)).share_of(daily_limit())
    days = max(calls / judge.daily_calls, (usd or 0) / judge.daily_budget_usd, budgets)
    return BackfillEstimate(len(pks), len(sample), model, calls, usd, ceil(days))
