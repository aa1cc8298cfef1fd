"""The results of scoring, as rows."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from agents.models import Session
from directives import alignment
from observability.analysis.assessment import ASSESSED_KINDS, Assessment
from observability.scoring.flags import find_flagged_messages, sync_flags
from observability.scoring.models import Breach, Coverage, Flag, Score, ScoreDetails, Work
from observability.scoring.search import index_sessions


@dataclass(frozen=True)
class Result:
    assessment: Assessment
    words: Sequence[str]
    """Those by which a search finds the session."""


def store_results(results: Mapping[Session, Result]) -> None:
    assessed = {session: result.assessment for session, result in results.items()}
    pks = [session.pk for session in assessed]
    details = [_details(session, result) for session, result in assessed.items()]
    # A change of directives leaves the trace as it was, and then the history needs no replay.
    known = dict(ScoreDetails.objects.filter(pk__in=pks).values_list("pk", "trace"))
    Score.objects.filter(pk__in=[row.pk for row in details if known.get(row.pk) != row.trace]).update(
        replay_due=True
    )
    Score.objects.bulk_create(
        [_score(session, result) for session, result in assessed.items()],
        update_conflicts=True,
        unique_fields=["session"],
        update_fields=["status", "matcher", "assessed_outcomes", "on_mission_outcomes", "had_errors"],
    )
    ScoreDetails.objects.bulk_create(
        details,
        update_conflicts=True,
        unique_fields=["score"],
        update_fields=["alignment", "trace", "checks", "tools"],
    )
    Coverage.objects.filter(session__in=pks).delete()
    Coverage.objects.bulk_create(
        Coverage(session=session, directive_id=directive["pk"])
        for session, result in assessed.items()
        for directive in result.alignment.matched_directives
    )
    earlier = Flag.objects.filter(session__in=pks, kind__in=ASSESSED_KINDS)
    sync_flags(
        earlier,
        {session.pk: result.flags for session, result in assessed.items()},
        fresh=set(pks) - set(known),
    )
    find_flagged_messages(pks)
    Work.objects.filter(session__in=pks).delete()
    breaches = _store_breaches(assessed)
    Work.objects.bulk_create(
        row for session, result in assessed.items() for row in _work(session, result, breaches)
    )
    index_sessions({session.pk: result.words for session, result in results.items()})
    Session.objects.filter(pk__in=pks).update(state=Session.State.SCORED)


def _score(session: Session, result: Assessment) -> Score:
    found = result.alignment
    outcomes = len(found.work) if found.assessed else 0
    return Score(
        session=session,
        agent_id=session.agent_id,
        started_at=session.started_at,
        status=found.status,
        matcher=found.matcher,
        had_errors=result.had_errors,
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


def _store_breaches(assessed: Mapping[Session, Assessment]) -> dict[tuple[int, int], Breach]:
    """Returns the first of each outcome, by session and place. A withdrawn flag keeps those it had."""
    found = {
        (session.pk, flag.subject): flag.breaches
        for session, result in assessed.items()
        for flag in result.flags
        if flag.breaches
    }
    if not found:
        return {}
    flags = Flag.objects.filter(session__in={pk for pk, _ in found}, kind="forbidden_work", raised=True)
    Breach.objects.filter(flag__in=flags).delete()
    rows: dict[tuple[int, int], Breach] = {}
    by_outcome: dict[tuple[int, int], Breach] = {}
    for flag in flags:
        for one in found[flag.session_id, flag.subject]:
            row = Breach(flag=flag, directive_id=one.directive_pk, command=one.command)
            row = rows.setdefault((flag.pk, one.directive_pk), row)
            if one.outcome is not None:
                by_outcome.setdefault((flag.session_id, one.outcome), row)
    Breach.objects.bulk_create(rows.values())
    return by_outcome


def _work(session: Session, result: Assessment, breaches: Mapping[tuple[int, int], Breach]) -> Iterator[Work]:
    found = result.alignment
    commands = [directive["command"] for directive in found.directives]
    for place, (piece, filed) in enumerate(zip(found.work, result.filed, strict=True)):
        yield Work(
            session=session,
            text=piece.outcome.text,
            group=filed.title,
            ruling_id=filed.ruling.pk if filed.ruling else None,
            breach=breaches.get((session.pk, place)),
            messages=list(piece.outcome.messages),
            status=_status(piece) if found.assessed else Work.Status.UNASSESSED,
            matches=[{"command": commands[match.directive], "why": match.why} for match in piece.matches],
            nearest="" if piece.nearest is None else commands[piece.nearest],
            close=piece.close,
            requested=piece.requested,
            unreported=piece.outcome.unreported,
        )


def _status(piece: alignment.Work) -> Work.Status:
    if piece.matches:
        return Work.Status.MATCHED
    return Work.Status.ACCEPTED if piece.accepted else Work.Status.UNMATCHED
