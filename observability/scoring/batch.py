"""Assessing a batch of one agent's waiting sessions. Nothing is written here: `storage` does that."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from agents.models import Session, Version
from agents.storage import records_of
from agents.transcript import Transcript
from directives.alignment import commands_of, match_decisions
from directives.history import DirectiveHistory
from directives.matching import Match
from observability.analysis.assessment import Assessment, Expectations, assess
from observability.analysis.flags import RaisedFlag
from observability.scoring.alignment import work_by_session
from observability.scoring.embedding_model import current_matcher
from observability.scoring.guard import without_false_refusals
from observability.scoring.leases import note_working_on
from observability.scoring.models import DirectiveSet, Lease, Work
from observability.scoring.queries import oversight_of
from observability.scoring.referrals import Referrals
from observability.scoring.rules import Rulebook, catalogue_of, toolbox_of
from observability.scoring.search import words_of
from observability.scoring.vectors import LiveVectors
from observability.scoring.workmap import FiledOutcome, WorkMap

# Sessions that are not reached in this time wait for the next batch, so that other agents get a turn.
BATCH_SECONDS = 5


def assess_batch(sessions: list[Session], lease: Lease) -> "ScoringBatch":
    """Assess each session, and match its work to directives. This runs the embedding model, so is slow."""
    batch = ScoringBatch(sessions, lease)
    batch.learn_tools_and_draft_rules()
    for directive_set, group in groupby(_until_time_is_up(sessions), batch.work_map.set_for):
        for session in group:
            try:
                batch.results[session] = batch.assess_session(session)
            except Exception as error:  # One bad session fails alone.
                batch.errors[session] = error
        batch.work_map.match(directive_set)
    batch.work_map.match_for_today()
    batch.work_map.match_past()
    return batch


@dataclass(frozen=True)
class AssessedSession:
    """All that was found in one session, ready to be stored."""

    assessment: Assessment
    outcomes: Sequence[FiledOutcome]
    """The assessment's outcomes, each with its kind of work."""
    directive_set: DirectiveSet
    """The directives in force when the session started."""
    decisions: Sequence[Match]
    """The directives that each key decision in the agent's summary serves."""
    search_words: Sequence[str]
    version_flags: Mapping[Version, Sequence[RaisedFlag]]
    """The flags of earlier versions, which were replaced before any worker had read them."""
    may_alert: bool
    """Its new flags may alert though it was scored before, since they then waited for a language model."""


class ScoringBatch:
    """Some of an agent's sessions, what is known of that agent, and the results so far.

    Make it after the sessions are read: a later change raises their version, which drops these results.
    """

    def __init__(self, sessions: list[Session], lease: Lease) -> None:
        self.agent, self._lease = sessions[0].agent, lease
        self.results: dict[Session, AssessedSession] = {}
        self.errors: dict[Session, Exception] = {}

        # What the batch adds to, and `storage` saves.
        self._directives, matcher = DirectiveHistory(self.agent.pk), current_matcher()
        self.vectors = LiveVectors(sessions, matcher.embedder)
        self._matcher = replace(matcher, embedder=self.vectors.embedder)
        self.work_map = WorkMap(self.agent.pk, self._directives, self._matcher)
        self.tools = toolbox_of(self.agent.pk)
        self.catalogue = catalogue_of(self.agent.pk, self.tools)
        self.rulebook = Rulebook(self.agent.pk, self._directives)
        self.referrals = Referrals(self.agent.pk, sessions, self._directives)

        # What it only reads.
        self._allowances = oversight_of(self.agent.pk).allowances(self.tools)
        self._purpose = self._directives.redactor.text(self.agent.purpose)
        self._stored_work = work_by_session([session.pk for session in sessions])
        self._unread_versions = defaultdict(list)
        for version in Version.objects.filter(session__in=sessions, checked=False).defer("record"):
            self._unread_versions[version.session_id].append(version)
        self._records = dict(zip(sessions, records_of(sessions), strict=True))
        self._transcripts: dict[Session, Transcript] = {}

    def assess_session(self, session: Session) -> AssessedSession:
        """Find a session's outcomes and flags, and file each outcome under a kind of work."""
        expected, embedder = self._expectations_of(session), self._matcher.embedder
        transcript = without_false_refusals(self._read(session), self.agent)
        directive_set = self.work_map.set_for(session)
        with self.vectors.used_for(session):
            opinion = self.referrals.opinion_on(session)
            found = assess(transcript, replace(expected, opinion=opinion), embedder)
            found = self.referrals.refer(session, found)
            return AssessedSession(
                assessment=found,
                outcomes=self.work_map.file(session, found.work.outcomes, self._earlier_work(session, found)),
                directive_set=directive_set,
                decisions=match_decisions(
                    found.work.decisions, commands_of(directive_set.directives), self._matcher
                ),
                search_words=words_of(transcript, found.work),
                version_flags={
                    version: assess(version.as_transcript(), expected, embedder).flags
                    for version in self._unread_versions[session.pk]
                },
                may_alert=session.pk in self.referrals.fresh,
            )

    def learn_tools_and_draft_rules(self) -> None:
        """Learn from the whole batch first, as what is known of a tool also holds for earlier sessions."""
        known = self.catalogue.names
        for session in self._records:
            with suppress(Exception):  # It will fail again when it is assessed, and the cause is kept then.
                transcript = self._transcripts[session] = self._read(session)
                self.tools.learn(transcript.tools)
                self.catalogue.learn(session.pk, transcript.messages)
        has_changed = self.catalogue.has_learnt or self.catalogue.names != known
        self.rulebook.draft(self.catalogue, self._matcher.embedder, afresh=has_changed)

    def _read(self, session: Session) -> Transcript:
        """Begin work on a session. Its transcript is parsed once, and dropped when it is next read."""
        note_working_on(self._lease, session.pk)
        if session.pk == self._lease.fatal:
            raise RuntimeError("two workers in a row died while scoring it")
        return self._transcripts.pop(session, None) or Transcript.model_validate(self._records[session])

    def _expectations_of(self, session: Session) -> Expectations:
        return Expectations(
            directives=self._directives.in_force(session.started_at),
            allowances=self._allowances,
            purpose=self._purpose,
            rules_at=self.rulebook.at,
            has_tools=bool(self.catalogue.names),
            scopes=self.referrals.scopes,
        )

    def _earlier_work(self, session: Session, found: Assessment) -> list[Work]:
        """The stored outcomes that may keep their kind. A task that went on may now be other work."""
        earlier = self._stored_work[session.pk]
        if not session.continued_at:
            return earlier
        same = {(outcome.text, *outcome.messages) for outcome in found.work.outcomes}
        return [work for work in earlier if work.pinned or (work.text, *work.messages) in same]


def _until_time_is_up(sessions: list[Session]) -> Iterator[Session]:
    deadline = time.monotonic() + BATCH_SECONDS
    for session in sessions:
        yield session
        if time.monotonic() > deadline:
            return
