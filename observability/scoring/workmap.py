"""One agent's kinds of work during a batch: read from rows, added to, matched, and written back."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef
from django.utils import timezone

from agents.models import Session
from agents.text.values import fingerprint
from agents.work.outcomes import TALK, Outcome, reported
from directives import kinds
from directives.alignment import commands_of
from directives.history import DirectiveHistory
from directives.kinds import Kind, Kinds, group_of, sample_of
from directives.matching import Match, Matcher
from directives.models import Ruling, WorkKind
from observability.scoring.embedding_model import current_matcher
from observability.scoring.models import WORDS_ALONE, DirectiveSet, Placement, Sample, Score, Work
from observability.scoring.placements import set_at


class FiledOutcome(NamedTuple):
    outcome: Outcome
    kind: Kind
    pinned: bool
    """A manager put it in this kind."""


class WorkMap:
    """One agent's kinds of work and their placements, in memory.

    Filing and matching run the model, and so come before the transaction in which `save` is called.
    """

    def __init__(
        self, agent_pk: int, history: DirectiveHistory, matcher: Matcher, *, stored_only: bool = False
    ) -> None:
        self.agent_pk, self.history, self.matcher = agent_pk, history, matcher
        self._model = matcher.embedder.name if matcher.embedder else WORDS_ALONE
        self._stamp = self._read_stamp()
        self._rows = {row.pk: row for row in WorkKind.objects.filter(agent=agent_pk).order_by("pk")}
        rulings = Ruling.objects.filter(agent=agent_pk).latest_of_each_kind()
        self._rulings = {ruling.kind_id: ruling for ruling in rulings}
        self._stored: dict[kinds.Sample, int] = {}
        """The `pk` of each sample that is as its row has it."""
        self._of_other_model: set[int] = set()
        """The kinds with samples that another model made."""
        self._by_pk = self._read_kinds(stored_only)
        self.kinds = Kinds(matcher.embedder, self._by_pk.values())
        self._sets: dict[str, DirectiveSet] = {}
        self._placements: dict[str, dict[Kind, Placement]] = {}
        self._changed: set[tuple[str, Kind]] = set()

    def _read_stamp(self) -> Any:
        samples = Sample.objects.filter(kind__agent=self.agent_pk)
        return (
            set(WorkKind.objects.filter(agent=self.agent_pk).values_list("pk", "title", "kept")),
            samples.count(),
            samples.filter(title="").count(),
        )

    def is_outdated(self) -> bool:
        """Whether a manager, or erasing, has changed the kinds since they were read."""
        return bool(self._read_stamp() != self._stamp)

    def _read_kinds(self, stored_only: bool) -> dict[int, Kind]:
        """Load the kinds.

        Those that another model filed are left out and filed anew, unless a manager needs them.
        """
        found: dict[int, Kind] = {}
        for row in Sample.objects.filter(kind__agent=self.agent_pk).order_by("kind", "pk"):
            if not (kind := self._rows.get(row.kind_id)):
                continue
            session = row.session_id or object()
            if self.matcher.embedder and row.model not in ("", WORDS_ALONE, self._model):
                self._of_other_model.add(kind.pk)
            if row.model == self._model or (row.model and not self.matcher.embedder):
                sample = kinds.Sample(
                    session, row.group, row.title, frozenset(row.words), self._vectors_in(row)
                )
                self._stored[sample] = row.pk
            elif (kind.kept or not row.model) and not stored_only:
                sample = sample_of(
                    reported(row.title or kind.title), session, row.group, self.matcher.embedder
                )
                sample = replace(sample, title=row.title if row.session_id else "")
            else:
                continue
            found.setdefault(kind.pk, self._kind_in(kind)).samples.append(sample)
        # One from release 0.1.0 has no samples until its sessions are read again, and may be ruled on before.
        for kind in self._rows.values():
            if kind.kept and kind.pk not in found and not stored_only:
                found[kind.pk] = self._kind_in(kind)
                seed = sample_of(reported(kind.title), object(), TALK, self.matcher.embedder)
                found[kind.pk].samples.append(replace(seed, title=""))
        return found

    def _vectors_in(self, row: Sample) -> Any:
        if embedder := self.matcher.embedder:
            return np.frombuffer(row.vectors, np.float16).reshape(-1, embedder.width).astype(np.float32)
        return None

    def _kind_in(self, row: WorkKind) -> Kind:
        is_narrow = bool(row.split_from_id) or (row.pk in self._rulings and self._rulings[row.pk].approves)
        return Kind(
            row.title,
            [],
            row.pk,
            keeps_title=row.kept or row.set_apart,
            is_narrow=is_narrow,
            set_apart=row.set_apart,
        )

    def set_for(self, session: Session) -> DirectiveSet:
        """The directives in force when a session started."""
        return self._known(set_at(self.agent_pk, self.history, session.started_at))

    def _known(self, found: DirectiveSet) -> DirectiveSet:
        if found.digest not in self._sets:
            stored = DirectiveSet.objects.filter(agent=self.agent_pk, digest=found.digest).first()
            self._sets[found.digest] = stored or found
            placed = stored.placements.all() if stored else []
            self._placements[found.digest] = {
                self._by_pk[one.kind_id]: one for one in placed if one.kind_id in self._by_pk
            }
        return self._sets[found.digest]

    def file(
        self, session: Session, outcomes: Sequence[Outcome], earlier: Sequence[Work]
    ) -> list[FiledOutcome]:
        """File each outcome under a kind of work. `earlier` is the work from the session's last scoring."""
        directive_set = self.set_for(session)
        commands, by_text = commands_of(directive_set.directives), defaultdict(list)
        for work in earlier:
            by_text[work.text].append(work)
        filed = []
        for outcome in outcomes:
            same = by_text[outcome.text].pop(0) if by_text[outcome.text] else None
            before = same or _with_same_messages(outcome, earlier)
            kind = self._kind_for(outcome, session.pk, commands, before, is_same=same is not None)
            self._placements[directive_set.digest].setdefault(kind, Placement(directive_set=directive_set))
            filed.append(
                FiledOutcome(outcome, kind, bool(before and before.pinned and before.kind_id == kind.pk))
            )
        return filed

    def _kind_for(
        self,
        outcome: Outcome,
        session_pk: int,
        commands: Sequence[str],
        before: Work | None,
        *,
        is_same: bool,
    ) -> Kind:
        if before is None:
            return self.kinds.file(outcome, session_pk, commands)
        kind, group = self._by_pk.get(before.kind_id or 0), group_of(outcome, commands)
        is_current = is_same and before.placement_id is not None
        if kind is None or not (kind.keeps_title or (is_current and kind.has_group(group))):
            # No ruling was about this work, so one from release 0.1.0 must not come to cover it now.
            ruled = [self._by_pk[pk] for pk in self._rulings if pk in self._by_pk]
            filed = self.kinds.file(
                outcome, session_pk, commands, barred=() if before.placement_id else ruled
            )
            if kind is None and filed.pk is None and before.kind_id in self._of_other_model:
                self._take_over(before.kind_id, filed)
            return filed
        splits = [one for pk, one in self._by_pk.items() if self._rows[pk].split_from_id == kind.pk]
        renews = any(sample.session == session_pk for sample in kind.samples)
        if is_current and not (splits or renews):
            return kind
        sample = sample_of(outcome, session_pk, group, self.matcher.embedder)
        if splits and not before.pinned:
            self.kinds.remove(kind, session_pk)
            homes = [kind, *(one for one in splits if self.kinds.admits(one, sample))]
            kind = max(homes, key=lambda one: self.kinds.likeness(sample, one.samples))
        self.kinds.add(kind, sample)
        return kind

    def _take_over(self, pk: int, kind: Kind) -> None:
        """Give a new kind the row that its work had under another model, with the expired work in it."""
        kind.pk, self._by_pk[pk] = pk, kind
        for one in Placement.objects.filter(kind=pk).select_related("directive_set"):
            if (placements := self._placements.get(one.directive_set.digest)) is not None:
                placements[kind] = one

    def match(self, directive_set: DirectiveSet) -> None:
        """Update each kind's `Placement` under these directives, if any of the agent's kinds has changed."""
        placements = self._placements[directive_set.digest]
        sampled = [kind for kind in self.kinds.all if kind.samples]
        digest = fingerprint(
            [self._model, [[sum(sample.words) for sample in kind.samples] for kind in sampled]]
        )
        wanted = [
            kind
            for kind, one in placements.items()
            if kind.samples and (digest != directive_set.picture or not one.pk)
        ]
        matches = self.matcher.match(wanted, sampled, commands_of(directive_set.directives))
        directive_set.picture = digest
        for kind, match in zip(wanted, matches, strict=True):
            if _record_in(placements[kind], match, [one["pk"] for one in directive_set.directives]):
                self._changed.add((directive_set.digest, kind))

    def match_for_today(self) -> None:
        """Match the kinds that a manager ruled on, named or watches against today's directives.

        A request to stop then lapses as soon as its work is assigned, without waiting for a session of it.
        """
        if watched := [kind for pk, kind in self._by_pk.items() if self._rows[pk].kept]:
            today = self._known(set_at(self.agent_pk, self.history, timezone.now()))
            for kind in watched:
                self._placements[today.digest].setdefault(kind, Placement(directive_set=today))
            self.match(today)

    def match_past(self) -> None:
        """After a change of model, also match under directives whose sessions can no longer be read."""
        if self._of_other_model & self._by_pk.keys():
            for directive_set in DirectiveSet.objects.filter(agent=self.agent_pk):
                self.match(self._known(directive_set))

    def placement_of(self, kind: Kind, directive_set: DirectiveSet) -> Placement:
        return self._placements[directive_set.digest][kind]

    def save(self, filed: dict[int, Collection[Kind]]) -> list[Placement]:
        """Write the map back, and return the placements that changed.

        `filed` has the kinds of each session that is being stored.
        """
        founded = {}
        for kind in self.kinds.all:
            if kind.pk is None:
                founded[kind] = WorkKind(agent_id=self.agent_pk, title=kind.title, set_apart=kind.set_apart)
            elif kind.title != self._rows[kind.pk].title:
                WorkKind.objects.filter(pk=kind.pk, named_by_model=False).update(title=kind.title)
        for kind, row in zip(founded, WorkKind.objects.bulk_create(founded.values()), strict=True):
            kind.pk = row.pk
        self._save_samples(filed)
        changed = []
        # A language model may have answered since they were read.
        answers = dict(Placement.objects.filter(kind__agent=self.agent_pk).values_list("pk", "by_model"))
        for digest, directive_set in self._sets.items():
            directive_set.save()
            for kind, placement in self._placements[digest].items():
                placement.by_model = answers.get(placement.pk)
                if placement.pk is None or (digest, kind) in self._changed:
                    placement.kind_id, placement.directive_set = kind.pk or 0, directive_set
                    if placement.pk:
                        placement.save(update_fields=["served", "nearest", "sure"])
                    changed.append(placement)
        Placement.objects.bulk_create([placement for placement in changed if placement.pk is None])
        return changed

    def _save_samples(self, filed: dict[int, Collection[Kind]]) -> None:
        there = set(Session.objects.filter(pk__in=filed).values_list("pk", flat=True))
        there |= set(Sample.objects.filter(kind__agent=self.agent_pk).values_list("session", flat=True))
        staying, new = set(), []
        for kind in self.kinds.all:
            for sample in kind.samples:
                # A session that was read again may have left the kind.
                if sample.session in filed and kind not in filed[sample.session] and not kind.keeps_title:
                    continue
                if sample in self._stored:
                    staying.add(self._stored[sample])
                elif sample.session in there or not isinstance(sample.session, int):
                    new.append(self._row_for(kind, sample))
        of_known_kinds = Sample.objects.filter(kind__agent=self.agent_pk).values_list("pk", "kind")
        Sample.objects.filter(
            pk__in=[pk for pk, kind in of_known_kinds if kind in self._by_pk and pk not in staying]
        ).delete()
        Sample.objects.bulk_create(new)

    def _row_for(self, kind: Kind, sample: kinds.Sample) -> Sample:
        return Sample(
            kind_id=kind.pk or 0,
            session_id=sample.session if isinstance(sample.session, int) else None,
            group=sample.group,
            title=sample.title,
            words=sorted(sample.words),
            model=self._model,
            vectors=b"" if sample.vectors is None else sample.vectors.astype(np.float16).tobytes(),
        )

    def prune(self) -> None:
        remove_empty_kinds(self.agent_pk)
        unused = DirectiveSet.objects.filter(
            ~Exists(Score.objects.filter(directive_set=OuterRef("pk"))), agent=self.agent_pk
        )
        unused.exclude(digest__in=self._sets).delete()


def twin_kinds(agent_pk: int, other_pk: int) -> list[tuple[WorkKind, WorkKind]]:
    """Each of an agent's kinds whose work would have joined one of another's, with that. No model is run."""
    matcher = current_matcher()
    ours, theirs = (
        WorkMap(pk, DirectiveHistory(pk), matcher, stored_only=True) for pk in (agent_pk, other_pk)
    )
    twins: dict[int | None, int | None] = {}
    for kind in ours.kinds.all:
        # One that a manager split off is no twin of what it was split from.
        if twin := theirs.kinds.home_for(
            kind.samples[0], barred=[one for one in theirs.kinds.all if one.pk in twins]
        ):
            twins[twin.pk] = kind.pk
    rows = WorkKind.objects.in_bulk([*twins, *twins.values()])
    return [(rows[pk], rows[twin]) for twin, pk in twins.items()]


def remove_empty_kinds(agent_pk: int) -> None:
    WorkKind.objects.filter(
        ~Exists(Work.objects.filter(kind=OuterRef("pk"))), agent=agent_pk, kept=False
    ).delete()


def _with_same_messages(outcome: Outcome, earlier: Sequence[Work]) -> Work | None:
    """The earlier outcome that it stands in for, where the two are worded differently."""
    own = set(outcome.messages)
    sharing = [work for work in earlier if own.intersection(work.messages)]
    return max(
        sharing, key=lambda work: len(own & set(work.messages)) / len(own | set(work.messages)), default=None
    )


def _record_in(placement: Placement, match: Match, pks: Sequence[int]) -> bool:
    """Write a match into a placement. Returns whether that changed it."""
    before = placement.served, placement.nearest, placement.sure
    placement.served = [[pks[at], why] for at, why in match.why.items()]
    placement.nearest, placement.sure = None if match.nearest is None else pks[match.nearest], match.sure
    return before != (placement.served, placement.nearest, placement.sure)
