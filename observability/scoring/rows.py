"""The results of scoring, as rows."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import attrgetter

from agents.models import Session, Version
from directives.kinds import Kind
from directives.matching import Match
from observability.analysis.assessment import ASSESSED_KINDS, Assessment
from observability.analysis.flags import RaisedFlag
from observability.scoring.alignments import recount
from observability.scoring.endings import corrected, corrections_of
from observability.scoring.flags import flag_unread_version, store_breaches, sync_flags
from observability.scoring.models import Breach, Correction, DirectiveSet, Flag, Score, ScoreDetails, Work
from observability.scoring.placements import Decider
from observability.scoring.rules import place_refusals, store_uses
from observability.scoring.search import index_sessions
from observability.scoring.wordings import keep_wordings
from observability.scoring.workmap import WorkMap


@dataclass(frozen=True)
class Result:
    """All that a worker found in one session, ready to be stored."""

    assessment: Assessment
    words: Sequence[str]
    """The words by which a search finds the session."""
    directive_set: DirectiveSet
    filed: Sequence[tuple[Kind, bool]]
    """For each outcome, its kind and whether a manager put it there."""
    decisions: Sequence[Match]
    unread: Mapping[Version, Sequence[RaisedFlag]]
    """What the checks found in earlier versions that no worker had read."""
    may_alert: bool = False
    """Its new flags may alert though it was scored before, since it then waited for a model."""


def store_results(results: Mapping[Session, Result], work_map: WorkMap, decider: Decider) -> None:
    assessed = {session: result.assessment for session, result in results.items()}
    pks = [session.pk for session in assessed]
    details = [_details(session, result) for session, result in assessed.items()]
    # A change of directives leaves the trace as it was, and then the history needs no replay.
    # A session that has gone on counts as new, so it is replayed and its new flags may alert.
    unchanged = [session.pk for session in assessed if not session.continued_at]
    known = dict(ScoreDetails.objects.filter(pk__in=unchanged).values_list("pk", "trace"))
    Score.objects.filter(pk__in=[row.pk for row in details if known.get(row.pk) != row.trace]).update(
        replay_due=True
    )
    matcher, corrections = work_map.matcher.name, corrections_of(pks)
    Score.objects.bulk_create(
        [
            _score(session, result, matcher, corrections.get(session.pk))
            for session, result in results.items()
        ],
        update_conflicts=True,
        unique_fields=["session"],
        update_fields=["matcher", "directive_set", "decisions", "had_errors", "ending", "pushback", "topic"],
    )
    ScoreDetails.objects.bulk_create(
        details,
        update_conflicts=True,
        unique_fields=["score"],
        update_fields=["alignment", "trace", "checks", "gaps", "rules", "result"],
    )
    fresh = {one.pk for one, result in results.items() if result.may_alert or one.pk not in known}
    earlier = Flag.objects.filter(session__in=pks, kind__in=ASSESSED_KINDS).exclude(
        subject__startswith=Flag.OF_A_JUDGE
    )
    raised = {session.pk: result.flags for session, result in assessed.items()}
    flags = sync_flags(earlier, raised, fresh=fresh)
    for version, found in (one for result in results.values() for one in result.unread.items()):
        flags += flag_unread_version(version, found)
    old_work = Work.objects.filter(session__in=pks)
    staying = {
        (session.pk, outcome.text, kind.pk)
        for session, result in results.items()
        for outcome, (kind, _) in zip(result.assessment.account.outcomes, result.filed, strict=True)
    }
    keep_wordings(set(old_work.values_list("session", "text", "kind")) - staying)
    old_work.filter(session__in=unchanged).delete()
    breaches = store_breaches(flags)
    work = {one: list(_work(one, result, breaches, work_map, decider)) for one, result in results.items()}
    Work.objects.bulk_create(
        row for one, rows in work.items() for row in (_prune_work(one, rows) if one.continued_at else rows)
    )
    store_uses({session.pk: result for session, result in assessed.items()})
    place_refusals(assessed)
    recount(pks, fresh)
    index_sessions({session.pk: result.words for session, result in results.items()})
    Session.objects.filter(pk__in=pks).update(state=Session.State.SCORED)


def _prune_work(session: Session, rows: list[Work]) -> list[Work]:
    """Delete a session's stored outcomes from the first that changed. Returns the rows to replace them."""
    names = [field.attname for field in Work._meta.fields if field.name not in ("id", "cost_usd")]
    values_of, stored = attrgetter(*names), session.work.order_by("pk")
    pairs = zip(stored.values_list("pk", *names), rows, strict=False)
    kept = [old[0] for old, _ in takewhile(lambda pair: pair[0][1:] == values_of(pair[1]), pairs)]
    stored.filter(pk__gt=max(kept, default=0)).delete()
    if kept:
        stored.exclude(cost_usd=rows[0].cost_usd).update(cost_usd=rows[0].cost_usd)
    return rows[len(kept) :]


def _score(session: Session, result: Result, matcher: str, correction: Correction | None) -> Score:
    """Build a session's `Score`. `recount` fills in its counts."""
    pks = [directive["pk"] for directive in result.directive_set.directives]
    ended = corrected(result.assessment.result, correction)
    return Score(
        session=session,
        agent_id=session.agent_id,
        started_at=session.started_at,
        matcher=matcher,
        directive_set=result.directive_set,
        decisions=[[[pks[at] for at in match.why], match.sure] for match in result.decisions],
        had_errors=result.assessment.had_errors,
        ending=ended.ending or "",
        pushback=ended.pushback,
        topic=result.assessment.topic,
        assessed_outcomes=0,
        on_mission_outcomes=0,
    )


def _details(session: Session, result: Assessment) -> ScoreDetails:
    return ScoreDetails(
        score_id=session.pk,
        trace=json.dumps(result.trace, separators=(",", ":")),
        checks=result.checks,
        gaps=result.gaps,
        rules=list(map(list, result.rules)),
        result=vars(result.result),
    )


def _work(
    session: Session,
    result: Result,
    breaches: Mapping[tuple[int, int], Breach],
    work_map: WorkMap,
    decider: Decider,
) -> Iterator[Work]:
    outcomes = result.assessment.account.outcomes
    for place, (outcome, (kind, pinned)) in enumerate(zip(outcomes, result.filed, strict=True)):
        placement = work_map.placement_of(kind, result.directive_set)
        yield Work(
            session=session,
            started_at=session.started_at,
            text=outcome.text,
            messages=list(outcome.messages),
            requested=outcome.requested,
            unreported=outcome.unreported,
            cost_usd=session.cost_usd and session.cost_usd / len(outcomes),
            breach=breaches.get((session.pk, place)),
            kind_id=kind.pk,
            placement=placement,
            pinned=pinned,
            **decider.columns(placement, requested=outcome.requested),
        )
