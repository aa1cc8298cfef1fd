"""The first half of scoring: assess an agent's waiting sessions, and store the results."""

import json
import logging
import time
from collections.abc import Mapping

from django.db import transaction

from agents.models import Session
from agents.roster import lock_agents
from agents.stored import records_of
from agents.text import shorten, storable
from agents.transcript import Transcript
from directives.history import DirectiveHistory
from directives.matchers import DEFAULT_MATCHER, matcher_named
from observability.analysis.assessment import Assessment, assess
from observability.analysis.history import HISTORY_KINDS
from observability.scoring.flags import sync_flags
from observability.scoring.models import Coverage, Flag, Score, ScoreDetails, Work
from observability.scoring.replay import remove_from_history

logger = logging.getLogger(__name__)

# A batch ends at whichever comes first, so that other agents get their turn.
BATCH_SESSIONS = 100
BATCH_SECONDS = 5


def assess_waiting(agent_pk: int) -> None:
    waiting = Session.objects.filter(agent=agent_pk, state=Session.State.WAITING)
    sessions = list(waiting.select_related("agent").in_order()[:BATCH_SESSIONS])
    if not sessions:
        return
    # Read after the sessions: a later change raises their version, and these results are then dropped.
    directives = DirectiveHistory(agent_pk)
    matcher = matcher_named(DEFAULT_MATCHER)
    deadline = time.monotonic() + BATCH_SECONDS
    results: dict[Session, Assessment | Exception] = {}
    for session, record in zip(sessions, records_of(sessions), strict=True):
        try:
            transcript = Transcript.model_validate(record)
            results[session] = assess(transcript, directives.in_force(session.started_at), matcher)
        except Exception as error:  # One bad session fails alone.
            logger.exception("Could not score session %s", session.pk)
            results[session] = error
        if time.monotonic() > deadline:
            break

    with transaction.atomic():
        lock_agents([agent_pk])
        current = set(waiting.filter(pk__in=[session.pk for session in results]).values_list("pk", "version"))
        assessed = {}
        for session, result in results.items():
            if (session.pk, session.version) not in current:
                continue
            if isinstance(result, Exception):
                _fail(session, result)
            else:
                assessed[session] = result
        _store(assessed)


def discard_score(session: Session) -> None:
    remove_from_history(session)
    session.work.all().delete()
    session.coverage.all().delete()


def _fail(session: Session, error: Exception) -> None:
    discard_score(session)
    session.flags.update(raised=False)
    cause = storable(shorten(f"{type(error).__name__}: {error}", 500))
    Session.objects.filter(pk=session.pk).update(state=Session.State.FAILED, error=cause)


def _store(assessed: Mapping[Session, Assessment]) -> None:
    pks = [session.pk for session in assessed]
    signals = {session.pk: json.dumps(result.signals) for session, result in assessed.items()}
    # A change of directives leaves the signals as they were, and then drift needs no replay.
    known = dict(ScoreDetails.objects.filter(pk__in=pks).values_list("pk", "signals"))
    Score.objects.filter(pk__in=[pk for pk in known if known[pk] != signals[pk]]).update(replay_due=True)
    Score.objects.bulk_create(
        [_score(session, result) for session, result in assessed.items()],
        update_conflicts=True,
        unique_fields=["session"],
        update_fields=["status", "matcher", "assessed_outcomes", "on_mission_outcomes"],
    )
    ScoreDetails.objects.bulk_create(
        [
            ScoreDetails(
                score_id=session.pk, alignment=result.alignment.as_record(), signals=signals[session.pk]
            )
            for session, result in assessed.items()
        ],
        update_conflicts=True,
        unique_fields=["score"],
        update_fields=["alignment", "signals"],
    )
    Work.objects.filter(session__in=pks).delete()
    Work.objects.bulk_create(row for session, result in assessed.items() for row in _work(session, result))
    Coverage.objects.filter(session__in=pks).delete()
    Coverage.objects.bulk_create(
        Coverage(session=session, directive_id=directive["pk"])
        for session, result in assessed.items()
        for directive in result.alignment.matched_directives
    )
    earlier = Flag.objects.filter(session__in=pks).exclude(kind__in=HISTORY_KINDS)
    sync_flags(earlier, {session.pk: result.flags for session, result in assessed.items()})
    Session.objects.filter(pk__in=pks).update(state=Session.State.SCORED)


def _score(session: Session, result: Assessment) -> Score:
    alignment = result.alignment
    outcomes = len(alignment.work) if alignment.assessed else 0
    return Score(
        session=session,
        agent_id=session.agent_id,
        started_at=session.started_at,
        status=alignment.status,
        matcher=alignment.matcher,
        assessed_outcomes=outcomes,
        on_mission_outcomes=outcomes - len(alignment.unmatched),
    )


def _work(session: Session, result: Assessment) -> list[Work]:
    alignment = result.alignment
    unserved = Work.Standing.UNMATCHED if alignment.assessed else Work.Standing.UNASSESSED
    return [
        Work(
            session=session,
            text=piece.outcome.text,
            topic=piece.outcome.topic,
            messages=list(piece.outcome.messages),
            standing=Work.Standing.MATCHED if piece.matches else unserved,
            matches=[
                {"command": alignment.directives[match.directive]["command"], "why": match.why}
                for match in piece.matches
            ],
        )
        for piece in alignment.work
    ]
