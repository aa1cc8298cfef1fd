"""The first half of scoring: assess and store a batch of one agent's sessions, under its lease."""

import json
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import Q

from agents.actions import lock_agents
from agents.database import DATABASE_FAULTS
from agents.models import Agent, Session, Version
from agents.storage import records_of
from agents.transcript import Transcript
from directives.alignment import commands_of, match_decisions
from directives.history import DirectiveHistory
from directives.kinds import Kind
from directives.matching import Match
from observability.analysis.assessment import ASSESSED_KINDS, Assessment, Expectations, assess
from observability.analysis.flags import RaisedFlag
from observability.scoring.embedding_model import current_matcher
from observability.scoring.flags import flag_unread_version, keep_wordings, store_breaches, sync_flags
from observability.scoring.guard import without_false_refusals
from observability.scoring.leases import note_working_on
from observability.scoring.models import (
    Breach,
    Correction,
    DirectiveSet,
    Flag,
    Lease,
    Sample,
    Score,
    ScoreDetails,
    Work,
)
from observability.scoring.placements import PlacementResolver, recount, work_by_session
from observability.scoring.queries import corrected, corrections_of, oversight_of
from observability.scoring.referrals import Referrals
from observability.scoring.replay import fail_session
from observability.scoring.rules import (
    Rulebook,
    catalogue_of,
    place_refusals,
    store_samples,
    store_tools,
    store_uses,
    toolbox_of,
)
from observability.scoring.search import index_sessions, words_of
from observability.scoring.settlement import settle
from observability.scoring.vectors import LiveVectors
from observability.scoring.workmap import WorkMap

# A batch ends at whichever comes first, so that other agents are not kept waiting.
BATCH_SESSIONS = 100
BATCH_SECONDS = 5

# Sessions with something that has never been scored, as against history that is being rescored.
NEW = Q(score=None) | Q(continued_at__isnull=False)


@dataclass(frozen=True)
class AssessedSession:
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


def store_results(
    results: Mapping[Session, AssessedSession], work_map: WorkMap, resolver: PlacementResolver
) -> None:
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
    work = {one: list(_work(one, result, breaches, work_map, resolver)) for one, result in results.items()}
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


def _score(session: Session, result: AssessedSession, matcher: str, correction: Correction | None) -> Score:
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
    result: AssessedSession,
    breaches: Mapping[tuple[int, int], Breach],
    work_map: WorkMap,
    resolver: PlacementResolver,
) -> Iterator[Work]:
    outcomes = result.assessment.account.outcomes
    for place, (outcome, (kind, pinned)) in enumerate(zip(outcomes, result.filed, strict=True)):
        placement = work_map.placement_of(kind, result.directive_set)
        yield Work(
            session=session,
            started_at=session.started_at,
            text=outcome.text,
            brief=outcome.brief_under(session.title),
            messages=list(outcome.messages),
            requested=outcome.requested,
            unreported=outcome.unreported,
            cost_usd=session.cost_usd and session.cost_usd / len(outcomes),
            breach=breaches.get((session.pk, place)),
            kind_id=kind.pk,
            placement=placement,
            pinned=pinned,
            **resolver.columns(placement, requested=outcome.requested),
        )


def assess_waiting(lease: Lease) -> None:
    waiting = Session.objects.filter(agent=lease.pk, state=Session.State.WAITING).select_related("agent")
    # First go sessions with an outcome that a manager moved, since it is the sample by which similar work
    # is filed. Then new sessions, then history.
    moved = waiting.filter(pk__in=Sample.objects.filter(kind__agent=lease.pk, model="").values("session"))
    batches = (list(some.in_order()[:BATCH_SESSIONS]) for some in (moved, waiting.filter(NEW), waiting))
    if not (sessions := next(filter(None, batches), None)):
        return
    assessor = _Assessor(sessions[0].agent, sessions)
    results: dict[Session, AssessedSession | Exception] = {}
    records = records_of(sessions)
    # From the whole batch first, since what is known of a tool also holds for the sessions before.
    for session, record in zip(sessions, records, strict=True):
        if session.pk != lease.fatal:
            note_working_on(lease, session.pk)
            with suppress(Exception):  # Its session will fail alone, with the cause.
                assessor.learn_tools(session, record)
    assessor.draft_rules()
    deadline = time.monotonic() + BATCH_SECONDS
    for session, record, following in zip(sessions, records, [*sessions[1:], None], strict=True):
        note_working_on(lease, session.pk)
        try:
            if session.pk == lease.fatal:
                raise RuntimeError("two workers in a row died while scoring it")
            with assessor.vectors.used_for(session):
                results[session] = assessor.result(session, record)
        except Exception as error:  # One bad session fails alone.
            results[session] = error
        is_last = following is None or time.monotonic() > deadline
        directive_set = assessor.map.set_for(session)
        if is_last or (following and assessor.map.set_for(following) is not directive_set):
            assessor.map.match(directive_set)
        if is_last:
            break
    assessor.map.match_for_today()
    assessor.map.match_past()

    with transaction.atomic():
        lock_agents([lease.pk])
        pks = [session.pk for session in results]
        # The kinds hold words of every session that was read, and one may have been erased meanwhile.
        if assessor.map.is_outdated() or Session.objects.filter(pk__in=pks).count() < len(pks):
            return  # The sessions still wait, and the next batch has them.
        current = set(waiting.filter(pk__in=pks).values_list("pk", "version"))
        results = {one: result for one, result in results.items() if (one.pk, one.version) in current}
        continued = _continued(results)
        assessor.store(results)
        # Were their results dropped, a session that grows faster than it is scored would never have one.
        Session.objects.filter(pk__in=continued).update(state=Session.State.WAITING, error="")


def _continued(sessions: Collection[Session]) -> list[int]:
    """The `pk`s of the sessions that have been added to since they were read."""
    read = {(one.pk, one.fingerprint, one.continued_at) for one in sessions}
    stored = Session.objects.filter(pk__in=[one.pk for one in sessions])
    return [row[0] for row in stored.values_list("pk", "fingerprint", "continued_at") if row not in read]


class _Assessor:
    """Assesses and stores one batch.

    Make it after the sessions are read: a later change raises their version, which drops these results.
    """

    def __init__(self, agent: Agent, sessions: list[Session]) -> None:
        self.agent = agent
        self.directives = DirectiveHistory(agent.pk)
        matcher = current_matcher()
        self.vectors = LiveVectors(sessions, matcher.embedder)
        self.matcher = replace(matcher, embedder=self.vectors.embedder)
        self.map = WorkMap(agent.pk, self.directives, self.matcher)
        self.earlier = work_by_session([session.pk for session in sessions])
        self.tools = toolbox_of(agent.pk)
        self.catalogue = catalogue_of(agent.pk, self.tools)
        self._tools_before = self.catalogue.names
        self.referrals = Referrals(agent.pk, sessions, self.directives)
        self.expected = Expectations(
            scopes=self.referrals.scopes,
            allowances=oversight_of(agent.pk).allowances(self.tools),
            purpose=self.directives.redactor.text(agent.purpose),
        )
        self.transcripts: dict[int, Transcript] = {}
        self.unread = defaultdict(list)
        for version in Version.objects.filter(session__in=sessions, checked=False).defer("record"):
            self.unread[version.session_id].append(version)

    def learn_tools(self, session: Session, record: dict[str, Any]) -> None:
        transcript = self.transcripts[session.pk] = Transcript.model_validate(record)
        self.tools.learn(transcript.tools)
        self.catalogue.learn(session.pk, transcript.messages)

    def draft_rules(self) -> None:
        is_changed = self.catalogue.has_learnt or self.catalogue.names != self._tools_before
        self.rulebook = Rulebook(self.agent.pk, self.directives)
        self.rulebook.draft(self.catalogue, self.matcher.embedder, afresh=is_changed)
        self.expected = replace(
            self.expected, rules_at=self.rulebook.at, has_tools=bool(self.catalogue.names)
        )

    def result(self, session: Session, record: dict[str, Any]) -> AssessedSession:
        transcript = self.transcripts.pop(session.pk, None) or Transcript.model_validate(record)
        transcript = without_false_refusals(transcript, self.agent)
        expected = replace(self.expected, directives=self.directives.in_force(session.started_at))
        opinion = self.referrals.opinion_on(session)
        found = assess(transcript, replace(expected, opinion=opinion), self.matcher.embedder)
        found = self.referrals.refer(session, found)
        directive_set, account = self.map.set_for(session), found.account
        earlier = self.earlier[session.pk]
        if session.continued_at:  # A task that has gone on may have become other work, and is filed afresh.
            same = {(outcome.text, *outcome.messages) for outcome in account.outcomes}
            earlier = [work for work in earlier if work.pinned or (work.text, *work.messages) in same]
        return AssessedSession(
            found,
            words_of(transcript, account),
            directive_set,
            self.map.file(session, account.outcomes, earlier),
            match_decisions(account.decisions, commands_of(directive_set.directives), self.matcher),
            {
                version: assess(version.as_transcript(), expected, self.matcher.embedder).flags
                for version in self.unread[session.pk]
            },
            may_alert=session.pk in self.referrals.fresh,
        )

    def store(self, results: dict[Session, AssessedSession | Exception]) -> None:
        good = {session: result for session, result in results.items() if isinstance(result, AssessedSession)}
        changed = self.map.save({one.pk: [kind for kind, _ in result.filed] for one, result in good.items()})
        # Made only now, so that it has every ruling up to this moment.
        resolver = PlacementResolver(self.agent.pk)
        settle(self.agent.pk, changed, being_scored={session.pk for session in results})
        store_tools(
            self.agent.pk, self.tools, {one.pk: result.assessment.tools for one, result in good.items()}
        )
        if self.catalogue.has_learnt:
            store_samples(self.agent.pk, self.catalogue, [session.pk for session in good])
        self.rulebook.save([session.pk for session in results])
        self.referrals.save({session.pk for session in good})
        self.vectors.save({session.pk for session in good})
        self._store(results, resolver)
        self.map.prune()

    def _store(
        self, results: dict[Session, AssessedSession | Exception], resolver: PlacementResolver
    ) -> None:
        good = {session: result for session, result in results.items() if isinstance(result, AssessedSession)}
        for session, result in results.items():
            if isinstance(result, Exception):
                fail_session(session, result)
        try:
            with transaction.atomic():
                store_results(good, self.map, resolver)
        except DATABASE_FAULTS:
            raise  # The database is at fault, and no session.
        except Exception as error:  # One by one, to find the session whose result cannot be stored.
            for session, result in good.items():
                self._store({session: result if len(good) > 1 else error}, resolver)
