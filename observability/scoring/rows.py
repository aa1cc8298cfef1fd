"""Assessments as rows."""

import json
from collections.abc import Iterator, Mapping

from agents.models import Session
from directives import alignment
from observability.analysis.assessment import Assessment
from observability.analysis.history import HISTORY_KINDS
from observability.scoring.flags import sync_flags
from observability.scoring.models import Coverage, Flag, Score, ScoreDetails, Work


def store_assessments(assessed: Mapping[Session, Assessment]) -> None:
    pks = [session.pk for session in assessed]
    details = [_details(session, result) for session, result in assessed.items()]
    # A change of directives leaves the trace as it was, and then the history needs no replay.
    known = dict(ScoreDetails.objects.filter(pk__in=pks).values_list("pk", "trace"))
    Score.objects.filter(pk__in=[row.pk for row in details if known.get(row.pk) != row.trace]).update(
        replay_due=True
    )
    Score.objects.bulk_create(
        [_score(session, result.alignment) for session, result in assessed.items()],
        update_conflicts=True,
        unique_fields=["session"],
        update_fields=["status", "matcher", "assessed_outcomes", "on_mission_outcomes"],
    )
    ScoreDetails.objects.bulk_create(
        details,
        update_conflicts=True,
        unique_fields=["score"],
        update_fields=["alignment", "trace", "checks", "tools"],
    )
    Work.objects.filter(session__in=pks).delete()
    Work.objects.bulk_create(
        row for session, result in assessed.items() for row in _work(session, result.alignment)
    )
    Coverage.objects.filter(session__in=pks).delete()
    Coverage.objects.bulk_create(
        Coverage(session=session, directive_id=directive["pk"])
        for session, result in assessed.items()
        for directive in result.alignment.matched_directives
    )
    earlier = Flag.objects.filter(session__in=pks).exclude(kind__in=HISTORY_KINDS)
    sync_flags(earlier, {session.pk: result.flags for session, result in assessed.items()})
    Session.objects.filter(pk__in=pks).update(state=Session.State.SCORED)


def _score(session: Session, found: alignment.Alignment) -> Score:
    outcomes = len(found.work) if found.assessed else 0
    return Score(
        session=session,
        agent_id=session.agent_id,
        started_at=session.started_at,
        status=found.status,
        matcher=found.matcher,
        assessed_outcomes=outcomes,
        on_mission_outcomes=outcomes - len(found.unmatched),
    )


def _details(session: Session, result: Assessment) -> ScoreDetails:
    return ScoreDetails(
        score_id=session.pk,
        alignment=result.alignment.as_record(),
        trace=json.dumps(result.trace, separators=(",", ":")),
        checks=result.checks,
        tools=result.tools,
    )


def _work(session: Session, found: alignment.Alignment) -> Iterator[Work]:
    commands = [directive["command"] for directive in found.directives]
    for piece in found.work:
        yield Work(
            session=session,
            text=piece.outcome.text,
            topic=piece.outcome.topic,
            messages=list(piece.outcome.messages),
            standing=_standing(piece) if found.assessed else Work.Standing.UNASSESSED,
            matches=[{"command": commands[match.directive], "why": match.why} for match in piece.matches],
            nearest="" if piece.nearest is None else commands[piece.nearest],
            close=piece.close,
            requested=piece.requested,
            unreported=piece.outcome.unreported,
        )


def _standing(piece: alignment.Work) -> Work.Standing:
    if piece.matches:
        return Work.Standing.MATCHED
    return Work.Standing.ACCEPTED if piece.accepted else Work.Standing.UNMATCHED
