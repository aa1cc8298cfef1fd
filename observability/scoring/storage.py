"""Storing an assessed batch as `Score`, `Flag` and `Work` rows, in one transaction."""

import json
from collections.abc import Collection, Iterator, Mapping
from itertools import takewhile
from operator import attrgetter

from django.db import transaction

from agents.actions import lock_agents
from agents.database import DATABASE_FAULTS
from agents.models import Session
from observability.analysis.assessment import ASSESSED_KINDS, Assessment
from observability.scoring.alignment import update_alignment
from observability.scoring.batch import AssessedSession, ScoringBatch
from observability.scoring.flags import flag_unread_version, keep_wordings, store_breaches, sync_flags
from observability.scoring.models import Breach, Correction, Flag, Score, ScoreDetails, Work
from observability.scoring.placements import PlacementResolver
from observability.scoring.queries import corrected, corrections_of
from observability.scoring.replay import fail_session
from observability.scoring.rules import place_refusals, store_samples, store_tools, store_uses
from observability.scoring.search import index_sessions
from observability.scoring.settlement import settle
from observability.scoring.workmap import WorkMap

Results = Mapping[Session, AssessedSession]
Breaches = Mapping[tuple[int, int], Breach]
"""The first rule that each outcome broke, by its session's `pk` and its place among the outcomes."""


@transaction.atomic
def store_batch(batch: ScoringBatch) -> None:
    """Store a batch's results. Any that are out of date by now are dropped, and their sessions wait on."""
    lock_agents([batch.agent.pk])
    if _is_outdated(batch):
        return
    continued = _drop_outdated_results(batch)
    resolver = _store_for_agent(batch)
    for session, error in batch.errors.items():
        fail_session(session, error)
    _store_or_fail(batch.results, batch.work_map, resolver)
    batch.work_map.prune()
    # These keep the score that they have just got, or one that grows quickly would never have any.
    Session.objects.filter(pk__in=continued).update(state=Session.State.WAITING, error="")


def _store_sessions(results: Results, work_map: WorkMap, resolver: PlacementResolver) -> None:
    """Write every row of these sessions, and mark them scored."""
    pks = [session.pk for session in results]
    rescored = _store_scores(results, work_map.matcher.name)
    may_alert = {one.pk for one, result in results.items() if result.may_alert or one.pk not in rescored}
    breaches = _store_flags(results, may_alert)
    _store_work(results, breaches, work_map, resolver)
    store_uses({session.pk: result.assessment for session, result in results.items()})
    place_refusals({session: result.assessment for session, result in results.items()})
    update_alignment(pks, may_alert)
    index_sessions({session.pk: result.search_words for session, result in results.items()})
    Session.objects.filter(pk__in=pks).update(state=Session.State.SCORED)


def _store_or_fail(results: Results, work_map: WorkMap, resolver: PlacementResolver) -> None:
    """Store the sessions together or, if that fails, one by one, to fail only the one that is at fault."""
    try:
        with transaction.atomic():
            _store_sessions(results, work_map, resolver)
    except DATABASE_FAULTS:
        raise  # The database is at fault, and no session.
    except Exception as error:
        for session, result in results.items():
            if len(results) > 1:
                _store_or_fail({session: result}, work_map, resolver)
            else:
                fail_session(session, error)


def _is_outdated(batch: ScoringBatch) -> bool:
    """Whether the kinds of work have changed, or a session whose words they hold has been erased."""
    pks = [session.pk for session in (*batch.results, *batch.errors)]
    return batch.work_map.is_outdated() or Session.objects.filter(pk__in=pks).count() < len(pks)


def _drop_outdated_results(batch: ScoringBatch) -> list[int]:
    """Drop the results of sessions whose version has risen. Returns the `pk`s of those that only grew."""
    read = {session.pk: session for session in (*batch.results, *batch.errors)}
    waiting = Session.objects.filter(pk__in=read, agent=batch.agent, state=Session.State.WAITING)
    stored, continued = waiting.only("version", "fingerprint", "continued_at").in_bulk(), []
    for pk, then in read.items():
        if not (now := stored.get(pk)) or now.version != then.version:
            batch.results.pop(then, None)
            batch.errors.pop(then, None)
        elif (now.fingerprint, now.continued_at) != (then.fingerprint, then.continued_at):
            continued.append(pk)
    return continued


def _store_for_agent(batch: ScoringBatch) -> PlacementResolver:
    """Save what the batch learnt of its agent: kinds of work, tools and the drafts of rules.

    Returns a resolver that has every ruling up to this moment.
    """
    agent_pk, results = batch.agent.pk, {session.pk: result for session, result in batch.results.items()}
    read = {*results, *(session.pk for session in batch.errors)}
    changed = batch.work_map.save({pk: [one.kind for one in found.outcomes] for pk, found in results.items()})
    settle(agent_pk, changed, being_scored=read)
    store_tools(agent_pk, batch.tools, {pk: found.assessment.tools for pk, found in results.items()})
    if batch.catalogue.has_learnt:
        store_samples(agent_pk, batch.catalogue, list(results))
    batch.rulebook.save(read)
    batch.referrals.save(results)
    batch.vectors.save(results)
    return PlacementResolver(agent_pk)


def _store_scores(results: Results, matcher: str) -> Collection[int]:
    """Write each `Score` and its details. Returns the `pk`s of the sessions that were only scored again."""
    details = [_details(session, result.assessment) for session, result in results.items()]
    # A change of directives leaves the trace as it was, and then the history needs no replay.
    # A session that has gone on counts as new, so it is replayed and its new flags may alert.
    unchanged = [session.pk for session in results if not session.continued_at]
    traces = dict(ScoreDetails.objects.filter(pk__in=unchanged).values_list("pk", "trace"))
    to_replay = [row.pk for row in details if traces.get(row.pk) != row.trace]
    Score.objects.filter(pk__in=to_replay).update(replay_due=True)
    corrections = corrections_of([session.pk for session in results])
    Score.objects.bulk_create(
        [_score(one, result, matcher, corrections.get(one.pk)) for one, result in results.items()],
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
    return traces.keys()


def _store_flags(results: Results, may_alert: Collection[int]) -> Breaches:
    """Raise the conduct and rule flags that were found, and withdraw those that no longer are."""
    raised = {session.pk: result.assessment.flags for session, result in results.items()}
    earlier = Flag.objects.filter(session__in=raised, kind__in=ASSESSED_KINDS)
    flags = sync_flags(earlier.exclude(subject__startswith=Flag.OF_A_JUDGE), raised, fresh=may_alert)
    for result in results.values():
        for version, found in result.version_flags.items():
            flags += flag_unread_version(version, found)
    return store_breaches(flags)


def _store_work(results: Results, breaches: Breaches, work_map: WorkMap, resolver: PlacementResolver) -> None:
    """Replace these sessions' `Work` rows, one for each outcome."""
    work = {one: list(_work(one, result, breaches, work_map, resolver)) for one, result in results.items()}
    old = Work.objects.filter(session__in=[session.pk for session in results])
    staying = {(row.session_id, row.text, row.kind_id) for rows in work.values() for row in rows}
    keep_wordings(set(old.values_list("session", "text", "kind")) - staying)
    old.filter(session__in=[session.pk for session in results if not session.continued_at]).delete()
    Work.objects.bulk_create(
        row for one, rows in work.items() for row in (_prune_work(one, rows) if one.continued_at else rows)
    )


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


def _score(session: Session, result: AssessedSession, matcher: str, correction: Correction | None) -> Score:
    """Build a session's `Score`. `update_alignment` fills in its counts."""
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
    result: AssessedSession,
    breaches: Breaches,
    work_map: WorkMap,
    resolver: PlacementResolver,
) -> Iterator[Work]:
    """Build a session's `Work` rows. Each takes its status and directive from its kind's placement."""
    for place, (outcome, kind, pinned) in enumerate(result.outcomes):
        placement = work_map.placement_of(kind, result.directive_set)
        yield Work(
            session=session,
            started_at=session.started_at,
            text=outcome.text,
            brief=outcome.brief_under(session.title),
            messages=list(outcome.messages),
            requested=outcome.requested,
            unreported=outcome.unreported,
            cost_usd=session.cost_usd and session.cost_usd / len(result.outcomes),
            breach=breaches.get((session.pk, place)),
            kind_id=kind.pk,
            placement=placement,
            pinned=pinned,
            **resolver.columns(placement, requested=outcome.requested),
        )
