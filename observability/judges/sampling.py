"""Which sessions a judge reads."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q

from agents.models import Session, SessionQuerySet
from agents.roster import lock_agents
from observability.judges.models import Judge, Judgement, Watch
from observability.scoring.search import flagged

_SESSIONS_PER_WRITE = 500
# A session that ran longer than this before the switch is history, which is judged only after an estimate.
_LATE_BY = timedelta(days=1)
# Steps of the golden ratio spread evenly over any run of sessions, and always pick the same ones.
_STEP, _CIRCLE = 61_803, 100_000


def sampled(judge: Judge, sessions: SessionQuerySet) -> SessionQuerySet:
    sessions = sessions.with_transcript().exclude(state=Session.State.FAILED)
    if judge.sampling == Judge.Sampling.FLAGGED:
        return flagged(sessions, True)
    if judge.sampling == Judge.Sampling.SHARE:
        placed = sessions.alias(place=F("pk") * _STEP % _CIRCLE)
        return placed.filter(place__lt=judge.share_percent * _CIRCLE // 100)
    return sessions


def enrol_new_sessions() -> None:
    """Those that have come in, and been scored, since each judge was switched on."""
    for judge in Judge.objects.exclude(watches=None):
        _enrol_for(judge)


def _unread(judge: Judge, agent: int | OuterRef, since: datetime | OuterRef) -> SessionQuerySet:
    arrived = Session.objects.filter(agent=agent, received_at__gte=since, state=Session.State.SCORED)
    return sampled(judge, arrived).exclude(judgements__judge=judge)


def _enrol_for(judge: Judge) -> None:
    """This runs every few seconds, so one query finds which agents may have any."""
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
