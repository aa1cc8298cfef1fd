"""Taking a judgement from waiting, through its calls, to verdicts and flags."""

import logging
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from agents.actions import lock_agents
from agents.database import DATABASE_FAULTS, fault_in_words
from agents.models import Session
from agents.signals import sessions_changed
from agents.text import storable_json
from observability.judges import kinds
from observability.judges.calls import answers_of, calls_for, verdicts_from
from observability.judges.models import Call, Judge, Judgement, Verdict
from observability.judges.readers import case_of, model_of, reader_of
from observability.judges.rules import count_for_the_rule
from observability.scoring.flags import store_breaches, sync_flags

logger = logging.getLogger(__name__)

State = Judgement.State

# A waiting call holds a copy of its prompt, so only this many sessions are prepared ahead.
_AHEAD_LIVE, _AHEAD_BY_BATCH = 50, 2000
_AT_A_TIME = 50
_PASS_SECONDS = 3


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
    # Not while it waits to be scored: a traced session may be growing.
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
    judging = kinds.Judging(reader_of(judgement.judge), case_of(judgement.session))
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
def _conclude(judgement: Judgement, verdicts: list[kinds.Verdict], records: list[dict[str, Any]]) -> None:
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
    # One that is tried again has yet to alert on whatever it finds then.
    fresh = judgement.fresh and bool(error)
    if not _if_unchanged(judgement).update(state=state, error=error, fresh=fresh, criterion=judge.criterion):
        return
    judgement.verdicts.all().delete()
    Verdict.objects.bulk_create(rows)
    flags = [flag for verdict in verdicts if (flag := verdict.flag())]
    raised = [replace(flag, subject=judge.criterion_prefix + flag.subject) for flag in flags]
    raised = count_for_the_rule(judgement, state, raised)
    # Not scored is no pass, so it withdraws nothing.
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
