"""The first half of scoring: assess an agent's waiting sessions."""

import logging
import time

from django.db import transaction

from agents.models import Session
from agents.roster import lock_agents
from agents.stored import records_of
from agents.text import shorten, storable
from agents.transcript import Transcript
from directives.history import DirectiveHistory
from directives.matchers import DEFAULT_MATCHER, matcher_named
from observability.analysis.assessment import Assessment, Expectations, assess
from observability.scoring.models import Score
from observability.scoring.oversight import oversight_of
from observability.scoring.replay import replay_from
from observability.scoring.rows import store_assessments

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
    oversight = oversight_of(agent_pk)
    matcher = matcher_named(DEFAULT_MATCHER, download=False)
    deadline = time.monotonic() + BATCH_SECONDS
    results: dict[Session, Assessment | Exception] = {}
    for session, record in zip(sessions, records_of(sessions), strict=True):
        try:
            transcript = Transcript.model_validate(
                record | {"purpose": record["purpose"] or session.agent.purpose}
            )
            in_force = directives.in_force(session.started_at)
            expected = Expectations(in_force, oversight.allowances, oversight.requests_count)
            results[session] = assess(transcript, expected, matcher)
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
        store_assessments(assessed)


def discard_score(session: Session) -> None:
    if Score.objects.filter(pk=session.pk).delete()[0]:
        replay_from(session.agent_id, (session.started_at, session.pk))
    session.work.all().delete()
    session.coverage.all().delete()


def _fail(session: Session, error: Exception) -> None:
    discard_score(session)
    session.flags.update(raised=False)
    cause = storable(shorten(f"{type(error).__name__}: {error}", 500))
    Session.objects.filter(pk=session.pk).update(state=Session.State.FAILED, error=cause)
