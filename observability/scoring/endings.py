"""Each session's ending and pushback as stored: ours or the sender's, under any correction by a manager."""

from collections.abc import Collection
from dataclasses import replace
from typing import cast

from django.db import transaction
from django.db.models import F

from agents.actions import lock_agents
from agents.fields import Ending
from agents.models import Session
from agents.signals import sessions_changed
from observability.accounts.activity import Author, Topic, log_activity
from observability.analysis.endings import SessionResult
from observability.scoring.models import Correction, Score, ScoreDetails


def corrections_of(session_pks: Collection[int]) -> dict[int, Correction]:
    """Managers' corrections, by session. One lapses when its session goes on to another ending."""
    return Correction.objects.filter(message_count=F("session__message_count")).in_bulk(list(session_pks))


def corrected(result: SessionResult, correction: Correction | None) -> SessionResult:
    if correction and correction.ending:
        result = result.ended(cast(Ending, correction.ending), "manager")
    if correction and correction.pushback is not None:
        result = replace(result, pushback=correction.pushback)
    return result


def results_of(session_pks: Collection[int]) -> dict[int, SessionResult]:
    """The ending and pushback of each scored session, with any correction."""
    corrections = corrections_of(session_pks)
    stored = ScoreDetails.objects.filter(pk__in=session_pks).values_list("pk", "result")
    return {pk: corrected(SessionResult(**found), corrections.get(pk)) for pk, found in stored}


@transaction.atomic
def correct_result(session: Session, *, ending: str, pushback: bool | None, by: Author) -> None:
    """Correct a session's ending or pushback. What is left blank goes back to how it was read."""
    lock_agents([session.agent_id])
    session.refresh_from_db()
    Correction.objects.filter(session=session).delete()
    if ending or pushback is not None:
        Correction.objects.create(
            session=session,
            ending=ending,
            pushback=pushback,
            author=str(by),
            message_count=session.message_count,
        )
    for pk, result in results_of([session.pk]).items():
        Score.objects.filter(pk=pk).update(ending=result.ending or "", pushback=result.pushback)
    sessions_changed.send(Session, sessions=[session])
    what = f"corrected how a session of {session.agent} ended"
    log_activity(by, what, Topic.SESSIONS, link=session.get_absolute_url(), agent=session.agent)
