"""The first half of scoring: assess an agent's waiting sessions."""

import time
from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction

from agents.faults import DATABASE_FAULTS
from agents.models import Agent, Session
from agents.roster import lock_agents
from agents.stored import records_of
from agents.transcript import Transcript
from directives.history import DirectiveHistory
from directives.likeness import Kinds, Specimen
from directives.matchers import DEFAULT_MATCHER, matcher_named
from observability.analysis.assessment import Expectations, assess, embedder_of
from observability.scoring.leases import note_working_on
from observability.scoring.models import Lease, WorkKind
from observability.scoring.oversight import oversight_of
from observability.scoring.replay import fail_session
from observability.scoring.rows import Result, store_results
from observability.scoring.search import words_of

# A batch ends at whichever comes first, so that other agents are not kept waiting.
BATCH_SESSIONS = 100
BATCH_SECONDS = 5


def assess_waiting(lease: Lease) -> None:
    waiting = Session.objects.filter(agent=lease.pk, state=Session.State.WAITING).select_related("agent")
    # New sessions go before history that is being scored again.
    new = waiting.filter(score=None).in_order()[:BATCH_SESSIONS]
    if not (sessions := list(new) or list(waiting.in_order()[:BATCH_SESSIONS])):
        return
    assessor = _Assessor(sessions[0].agent)
    deadline = time.monotonic() + BATCH_SECONDS
    results: dict[Session, Result | Exception] = {}
    for session, record in zip(sessions, records_of(sessions), strict=True):
        note_working_on(lease, session.pk)
        try:
            if session.pk == lease.fatal:
                raise RuntimeError("two workers in a row died while scoring it")
            results[session] = assessor.result(session, Transcript.model_validate(record))
        except Exception as error:  # One bad session fails alone.
            results[session] = error
        if time.monotonic() > deadline:
            break

    with transaction.atomic():
        lock_agents([lease.pk])
        current = set(waiting.filter(pk__in=[session.pk for session in results]).values_list("pk", "version"))
        _store({one: result for one, result in results.items() if (one.pk, one.version) in current}, assessor)


class _Assessor:
    """Made after the sessions are read: a later change raises their version, which drops these results."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.directives = DirectiveHistory(agent.pk)
        self.matcher = matcher_named(DEFAULT_MATCHER, download=False)
        rulings = [ruling.as_ruled() for ruling in agent.rulings.in_force().reverse()]
        self.kinds = Kinds(embedder_of(self.matcher))
        for kind in agent.work_kinds.order_by("pk"):
            self.kinds.add(Specimen(kind.topic, kind.text), kind.title)
        self.stored_topics = set(self.kinds.titles)
        for ruling in rulings:
            for example in ruling.examples:
                self.kinds.add(example, ruling.title)
        oversight = oversight_of(agent.pk)
        self.expected = Expectations(
            allowances=oversight.allowances,
            rulings=rulings,
            kinds=self.kinds,
            purpose=agent.purpose,
            requests_count=oversight.requests_count,
        )

    def result(self, session: Session, transcript: Transcript) -> Result:
        expected = replace(self.expected, directives=self.directives.in_force(session.started_at))
        found = assess(transcript, expected, self.matcher)
        return Result(found, words_of(transcript, found.alignment))

    def save_kinds(self, results: Iterable[Result]) -> None:
        topics = {piece.outcome.topic for result in results for piece in result.assessment.alignment.work}
        rows = [
            WorkKind(agent=self.agent, title=self.kinds.titles[topic], topic=topic, text=first.text)
            for topic, first in self.kinds.firsts.items()
            if topic in topics and topic not in self.stored_topics
        ]
        WorkKind.objects.bulk_create(rows, ignore_conflicts=True)


def _store(results: dict[Session, Result | Exception], assessor: _Assessor) -> None:
    good = {session: result for session, result in results.items() if isinstance(result, Result)}
    for session, result in results.items():
        if isinstance(result, Exception):
            fail_session(session, result)
    try:
        with transaction.atomic():
            assessor.save_kinds(good.values())
            store_results(good)
    except DATABASE_FAULTS:
        raise  # The database is at fault, and no session.
    except Exception as error:  # One by one, to find the session whose result cannot be stored.
        for session, result in good.items():
            _store({session: result if len(good) > 1 else error}, assessor)
