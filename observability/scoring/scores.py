"""The first half of scoring: assess an agent's waiting sessions."""

import time
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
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
from observability.analysis.assessment import Expectations, assess
from observability.scoring.alignments import recount, work_by_session
from observability.scoring.embedding_model import current_matcher
from observability.scoring.guard import without_false_refusals
from observability.scoring.leases import note_working_on
from observability.scoring.models import Lease, Sample
from observability.scoring.oversight import oversight_of
from observability.scoring.placements import Decider
from observability.scoring.referrals import Referrals
from observability.scoring.replay import fail_session
from observability.scoring.rows import Result, store_results
from observability.scoring.rules import Rulebook, catalogue_of, store_samples
from observability.scoring.search import words_of
from observability.scoring.tools import store_tools, toolbox_of
from observability.scoring.vectors import LiveVectors
from observability.scoring.workmap import WorkMap

# A batch ends at whichever comes first, so that other agents are not kept waiting.
BATCH_SESSIONS = 100
BATCH_SECONDS = 5

# Sessions with something that has never been scored, as against history that is being rescored.
NEW = Q(score=None) | Q(continued_at__isnull=False)


def assess_waiting(lease: Lease) -> None:
    waiting = Session.objects.filter(agent=lease.pk, state=Session.State.WAITING).select_related("agent")
    # First an outcome that a manager moved, since its like are sorted by it. Then new sessions, then history.
    moved = waiting.filter(pk__in=Sample.objects.filter(kind__agent=lease.pk, model="").values("session"))
    batches = (list(some.in_order()[:BATCH_SESSIONS]) for some in (moved, waiting.filter(NEW), waiting))
    if not (sessions := next(filter(None, batches), None)):
        return
    assessor = _Assessor(sessions[0].agent, sessions)
    results: dict[Session, Result | Exception] = {}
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
        gone_on = _gone_on(results)
        assessor.store(results)
        # Were their results dropped, a session that grows faster than it is scored would never have one.
        Session.objects.filter(pk__in=gone_on).update(state=Session.State.WAITING, error="")


def _gone_on(sessions: Collection[Session]) -> list[int]:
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

    def result(self, session: Session, record: dict[str, Any]) -> Result:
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
        return Result(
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

    def store(self, results: dict[Session, Result | Exception]) -> None:
        good = {session: result for session, result in results.items() if isinstance(result, Result)}
        changed = self.map.save({one.pk: [kind for kind, _ in result.filed] for one, result in good.items()})
        # Made only now, so that it has every ruling up to this moment.
        decider = Decider(self.agent.pk)
        recount(decider.apply(changed) - {session.pk for session in results})
        store_tools(
            self.agent.pk, self.tools, {one.pk: result.assessment.tools for one, result in good.items()}
        )
        if self.catalogue.has_learnt:
            store_samples(self.agent.pk, self.catalogue, [session.pk for session in good])
        self.rulebook.save([session.pk for session in results])
        self.referrals.save({session.pk for session in good})
        self.vectors.save({session.pk for session in good})
        self._store(results, decider)
        self.map.prune()

    def _store(self, results: dict[Session, Result | Exception], decider: Decider) -> None:
        good = {session: result for session, result in results.items() if isinstance(result, Result)}
        for session, result in results.items():
            if isinstance(result, Exception):
                fail_session(session, result)
        try:
            with transaction.atomic():
                store_results(good, self.map, decider)
        except DATABASE_FAULTS:
            raise  # The database is at fault, and no session.
        except Exception as error:  # One by one, to find the session whose result cannot be stored.
            for session, result in good.items():
                self._store({session: result if len(good) > 1 else error}, decider)
