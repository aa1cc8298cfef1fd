"""Drift and the memory checks: feeding an agent's sessions to its `History` in order, from a checkpoint.

A new session is the short case, with the checkpoint just before it. A late or replaced one goes
back further, and every session after it follows.
"""

import json
import logging
from datetime import datetime

from django.db import transaction
from django.db.models import Q

from agents.actions import lock_agents
from agents.database import fault_in_words
from agents.models import Session
from agents.signals import sessions_changed
from observability.analysis.history import HISTORY_KINDS, History
from observability.scoring.flags import keep_wordings, sync_flags
from observability.scoring.models import (
    Checkpoint,
    Flag,
    Lease,
    NewNormal,
    RuleUse,
    Score,
    ScoreDetails,
    UnsettledSession,
)

logger = logging.getLogger(__name__)

CHECKPOINT_EVERY = 200

# Where a session stands in its agent's history: its start, then its pk.
Place = tuple[datetime, int]


def _after(started_at: datetime, session_pk: int) -> Q:
    return Q(started_at__gte=started_at) & (Q(started_at__gt=started_at) | Q(session__gt=session_pk))


def _from(started_at: datetime, session_pk: int) -> Q:
    return _after(started_at, session_pk - 1)


def replay_from(agent_pk: int, place: Place) -> None:
    """Have an agent's history worked out again from this place on."""
    Checkpoint.objects.filter(_from(*place), agent=agent_pk).delete()
    scores = Score.objects.filter(agent=agent_pk).order_by("started_at", "session")
    # With nothing after it, the one before: an episode's flag may have told of a session that has gone.
    if neighbour := scores.filter(_from(*place)).first() or scores.last():
        Score.objects.filter(pk=neighbour.pk).update(replay_due=True)


def discard_score(session: Session) -> None:
    if Score.objects.filter(pk=session.pk).delete()[0]:
        replay_from(session.agent_id, (session.started_at, session.pk))
    sessions_changed.send(Session, sessions=[session])
    keep_wordings(session.work.values_list("session", "text", "kind"))
    for rows in (
        session.work,
        session.coverage,
        session.search_entries,
        session.tool_uses,
        session.tool_samples,
        session.vector_blocks,
        UnsettledSession.objects.filter(session=session),
        session.rule_uses.exclude(by=RuleUse.By.JUDGE),
    ):
        rows.all().delete()


def fail_session(session: Session, error: Exception) -> None:
    """Mark a session failed, with the cause, so that the agent's other sessions can go on."""
    logger.error("Could not score session %s", session.pk, exc_info=error)
    discard_score(session)
    session.flags.filter(kind="drift").update(raised=False)  # It has left the history. The others stand.
    Session.objects.filter(pk=session.pk).update(state=Session.State.FAILED, error=fault_in_words(error))


def replay_next(lease: Lease) -> None:
    """Replay as far as the next checkpoint, and leave the session after that due."""
    scores = Score.objects.filter(agent=lease.pk).order_by("started_at", "session")
    due = scores.filter(replay_due=True).first()
    if due is None:
        return
    start, history = _resume_before(due)
    seen = start.sessions_seen if start else 0
    ahead = scores.filter(_after(start.started_at, start.session_id)) if start else scores
    room = CHECKPOINT_EVERY - seen % CHECKPOINT_EVERY
    batch = list(ahead.select_related("details")[:room])
    if not batch:
        return

    restarts = _restarts_after(lease.pk, start)
    continued = Session.objects.filter(pk__in=[score.pk for score in batch], continued_at__isnull=False)
    fresh = [score.pk for score in batch if score.drift_score is None]
    fresh += continued.values_list("pk", flat=True)
    changed = _observe(batch, history, restarts)
    if changed is None:
        return
    last = batch[-1]
    end = Checkpoint(
        agent_id=lease.pk, started_at=last.started_at, session_id=last.pk, history=history.dump()
    )
    end.sessions_seen = seen + len(batch)

    with transaction.atomic():
        lock_agents([lease.pk])
        pks = [score.pk for score in batch]
        # A session that was rewritten meanwhile has lost its score, and this replay is then out of date.
        intact = list(ahead.values_list("pk", flat=True)[: len(pks)]) == pks
        if not (
            lease.still_held()
            and intact
            and _still_there(start)
            and restarts == _restarts_after(lease.pk, start)
        ):
            return
        _save_drift(changed)
        raised = {pk: flags.values() for pk, flags in history.raised.items()}
        # An episode's flag may sit on a session before this batch.
        earlier = Q(session__in=pks, kind__in=HISTORY_KINDS) | Q(session__in=raised, kind="drift")
        sessions_changed.send(Score, sessions=[*batch, *scores.filter(pk__in=raised.keys() - set(pks))])
        sync_flags(Flag.objects.filter(earlier), raised, fresh=fresh)
        Score.objects.filter(pk__in=pks, replay_due=True).update(replay_due=False)
        continued.filter(state=Session.State.SCORED).update(continued_at=None)
        if following := scores.filter(_after(last.started_at, last.pk)).first():
            Score.objects.filter(pk=following.pk).update(replay_due=True)
        _move_checkpoint(start, end)


def _restarts_after(agent_pk: int, start: Checkpoint | None) -> list[Place]:
    places = sorted(NewNormal.objects.filter(agent=agent_pk).values_list("started_at", "session_pk"))
    return [place for place in places if start is None or place > (start.started_at, start.session_id)]


def _observe(scores: list[Score], history: History, restarts: list[Place]) -> list[Score] | None:
    """The scores whose drift is now different; None if a session failed, and the replay must start over."""
    changed = []
    for score in scores:
        later = [place for place in restarts if place > (score.started_at, score.pk)]
        if later != restarts:
            history.accept_as_normal()
            restarts = later
        try:
            drift = history.observe(score.pk, json.loads(score.details.trace), score.started_at)
        except Exception as error:  # One bad session fails alone.
            with transaction.atomic():
                lock_agents([score.agent_id])
                fail_session(score.session, error)
            return None
        if (record := drift.as_record()) != score.details.drift:
            score.drift_score, score.drift_level, score.details.drift = drift.score, drift.level, record
            changed.append(score)
    return changed


def _resume_before(due: Score) -> tuple[Checkpoint | None, History]:
    earlier = Checkpoint.objects.filter(agent=due.agent_id).exclude(_from(due.started_at, due.pk))
    if checkpoint := earlier.order_by("started_at", "session").last():
        try:
            return checkpoint, History.load(bytes(checkpoint.history))
        except ValueError:
            pass  # Another release wrote it, so start from the agent's first session.
    return None, History()


def _still_there(checkpoint: Checkpoint | None) -> bool:
    return checkpoint is None or Checkpoint.objects.filter(pk=checkpoint.pk).exists()


def _save_drift(scores: list[Score]) -> None:
    # An upsert of rows that exist: many times quicker than the CASE statement of `bulk_update`.
    Score.objects.bulk_create(
        scores, update_conflicts=True, unique_fields=["session"], update_fields=["drift_score", "drift_level"]
    )
    details = [score.details for score in scores]
    ScoreDetails.objects.bulk_create(
        details, update_conflicts=True, unique_fields=["score"], update_fields=["drift"]
    )


def _move_checkpoint(start: Checkpoint | None, end: Checkpoint) -> None:
    """Keep the newest checkpoint and every round one before it."""
    outdated = Checkpoint.objects.filter(agent=end.agent_id)
    if start:
        keep_start = start.sessions_seen % CHECKPOINT_EVERY == 0
        outdated = outdated.filter((_after if keep_start else _from)(start.started_at, start.session_id))
    outdated.delete()
    end.save()
