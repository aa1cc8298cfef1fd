"""Which sessions a judge reads, and what judging past ones would cost."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from agents.actions import lock_agents
from agents.models import Session, SessionQuerySet
from observability.judges.budget import daily_limit
from observability.judges.models import Call, Judge, Judgement, Watch
from observability.judges.readers import case_of, goes_by_batch, model_of, reader_of
from observability.llm import Spend, expected_usage
from observability.scoring.search import flagged

_SESSIONS_PER_WRITE = 500
# A session that ran longer than this before the switch is history, which is judged only after an estimate.
_LATE_BY = timedelta(days=1)
# Steps of the golden ratio spread evenly over any run of sessions, and always pick the same ones.
_STEP, _CIRCLE = 61_803, 100_000
_SAMPLE = 20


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
class Estimate:
    """What judging past sessions would cost."""

    sessions: int
    sampled: int
    model: str
    calls: int
    usd: float | None
    days: int
    """How long the daily limits will make it take."""


def past_sessions(judge: Judge, days: int) -> SessionQuerySet:
    """The sampled past sessions of the agents that a judge is on for. With 0 days, all of them."""
    sessions = Session.objects.filter(agent__in=judge.watches.values("watched"))
    if days:
        sessions = sessions.filter(started_at__gte=timezone.now() - timedelta(days=days))
    return sampled(judge, sessions)


def estimate(judge: Judge, sessions: SessionQuerySet) -> Estimate:
    # Evenly spread from short to long, since length is what costs.
    pks = list(sessions.order_by("message_count", "pk").values_list("pk", flat=True))
    step = max(1, ceil(len(pks) / _SAMPLE))
    sample = pks[step // 2 :: step] if judge.uses_model else []
    reader, model = reader_of(judge), model_of(judge)
    prompts = {
        prompt.digest(model): prompt
        for session in Session.objects.filter(pk__in=sample).select_related("agent")
        for prompt in reader.prompts(case_of(session))
    }
    paid = set(Call.objects.filter(digest__in=prompts, reusable=True).values_list("digest", flat=True))
    new = [prompt for digest, prompt in prompts.items() if digest not in paid]
    scale = len(pks) / max(1, len(sample))
    usage = expected_usage(model, new, batch=goes_by_batch(judge))
    cost = usage.cost_usd if new else 0
    usd, calls = None if cost is None else cost * scale, round(len(new) * scale)
    budgets = Spend(usd or 0, round((usage.tokens or 0) * scale)).share_of(daily_limit())
    days = max(calls / judge.daily_calls, (usd or 0) / judge.daily_budget_usd, budgets)
    return Estimate(len(pks), len(sample), model, calls, usd, ceil(days))
