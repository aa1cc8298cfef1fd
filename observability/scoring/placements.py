"""Laying rulings and a model's answers over placements, and recounting sessions' alignment."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.utils import timezone

from agents.language.prose import full_stop
from agents.signals import sessions_changed
from agents.text.values import fingerprint
from agents.work.outcomes import Outcome
from directives import alignment
from directives.alignment import Alignment, assignments_in
from directives.history import DirectiveHistory
from directives.matching import Match
from directives.models import Directive, Ruling
from observability.analysis.assessment import off_mission
from observability.analysis.conduct.check import quote
from observability.analysis.flags import RaisedFlag, raise_flag
from observability.scoring.flags import sync_flags
from observability.scoring.models import Coverage, DirectiveSet, Flag, Oversight, Placement, Score, Work

_SUBJECT_LENGTH = 200


_BY_RULING = "A manager said that such work belongs here"


def work_by_session(session_pks: Collection[int]) -> dict[int, list[Work]]:
    found = defaultdict(list)
    # Joined, since SQLite refuses Django's prefetch of a foreign key that has over 1,000 values.
    for work in Work.objects.filter(session__in=session_pks).select_related("kind", "ruling", "placement"):
        found[work.session_id].append(work)
    return found


def scores_with_sets(session_pks: Collection[int]) -> list[Score]:
    """These sessions' scores, except those of release 0.1.0, whose alignment is stored whole."""
    scores = Score.objects.filter(pk__in=session_pks, directive_set__isnull=False)
    return list(scores.select_related("agent").prefetch_related("directive_set").order_by("pk"))


def outcome_in(work: Work) -> Outcome:
    return Outcome(
        work.text, messages=tuple(work.messages), requested=work.requested, unreported=work.unreported
    )


def alignment_of(score: Score, rows: Sequence[Work]) -> Alignment:
    assert score.directive_set
    directives = {one["pk"]: one for one in score.directive_set.directives}
    # A ruling can credit work to a directive that had yet to begin.
    for match in (match for work in rows for match in work.matches):
        directives.setdefault(match["pk"], {"pk": match["pk"], "command": match["command"], "kind": "do"})
    places = {pk: place for place, pk in enumerate(directives)}
    work = [
        alignment.MatchedOutcome(
            outcome_in(row),
            row.kind.title if row.kind else "",
            Match(
                {places[match["pk"]]: match["why"] for match in row.matches},
                places.get(row.directive_id),
                sure=row.status != Work.Status.UNSURE,
            ),
            decided_by=row.decided_by,
            accepted=row.status == Work.Status.ACCEPTED,
        )
        for row in rows
        if row.status != Work.Status.UNASSESSED
    ]
    decisions = [Match({places[pk]: "" for pk in served}, sure=sure) for served, sure in score.decisions]
    return Alignment(score.agent.name, score.matcher, list(directives.values()), work, decisions)


def recount(session_pks: Collection[int], fresh: Collection[int] = (), *, deferred: bool = False) -> None:
    """Update these sessions' scores, coverage and flags from their work. Only `fresh` ones can alert."""
    rows, scores = work_by_session(session_pks), scores_with_sets(session_pks)
    pks, served, flags = [score.pk for score in scores], set(), {}
    for score in scores:
        found = alignment_of(score, rows[score.pk])
        sure = [piece for piece in found.work if piece.match.sure]
        score.status, score.unsure_outcomes = found.status, len(found.work) - len(sure)
        score.assessed_outcomes = len(sure)
        score.on_mission_outcomes = sum(not piece.is_unmatched for piece in sure)
        served |= {
            (score.pk, found.directives[at]["pk"]) for one in found.matches if one.sure for at in one.why
        }
        flags[score.pk] = [*off_mission(found), *_stopped_work(rows[score.pk], score.started_at)]
    # An upsert of rows that exist: many times quicker than the CASE statement of `bulk_update`.
    counts = ["status", "assessed_outcomes", "on_mission_outcomes", "unsure_outcomes"]
    Score.objects.bulk_create(scores, update_conflicts=True, unique_fields=["session"], update_fields=counts)
    sessions_changed.send(Score, sessions=scores, deferred=deferred)
    Coverage.objects.filter(session__in=pks).delete()
    # One may have been taken back, while its sessions wait to be scored again.
    existing = set(Directive.objects.filter(pk__in={pk for _, pk in served}).values_list("pk", flat=True))
    Coverage.objects.bulk_create(
        Coverage(session_id=session_pk, directive_id=pk, cost_usd=_cost_of(pk, rows[session_pk]))
        for session_pk, pk in served
        if pk in existing
    )
    sync_flags(
        Flag.objects.filter(session__in=pks, kind__in=("off_mission", "stopped_work")), flags, fresh=fresh
    )


def _cost_of(directive_pk: int, rows: Sequence[Work]) -> float | None:
    shares = [
        work.cost_usd / len(work.matches)
        for work in rows
        if work.cost_usd is not None and work.status == Work.Status.MATCHED
        if any(match["pk"] == directive_pk for match in work.matches)
    ]
    return sum(shares) if shares else None


def _stopped_work(rows: Sequence[Work], started_at: datetime) -> Iterator[RaisedFlag]:
    stopped = {
        work.ruling.title[:_SUBJECT_LENGTH]: work
        for work in rows
        if work.ruling
        and work.ruling.choice == Ruling.Choice.STOP
        and work.ruling.delivered_at
        and work.ruling.delivered_at <= started_at
    }
    for title, work in stopped.items():
        reason = full_stop(f"It was asked to stop “{title}”, and did it again: {quote(work.text, 200)}")
        yield raise_flag("stopped_work", reason, tuple(work.messages), title)


@dataclass(frozen=True)
class Resolution:
    """Which directives a placement serves, once a model's answer and rulings are applied."""

    served: dict[int, str]
    """The directives by `pk`, each with why."""
    nearest: int | None
    sure: bool
    ruling: Ruling | None = None


def set_at(agent_pk: int, history: DirectiveHistory, moment: datetime) -> DirectiveSet:
    """The unsaved `DirectiveSet` in force at a moment. It is known by its digest."""
    directives = assignments_in(history.in_force(moment))
    digest = fingerprint([directives, sorted(history.lapsed(moment))])
    return DirectiveSet(agent_id=agent_pk, digest=digest, directives=directives, moment=moment)


class PlacementResolver:
    """One agent's rulings and directives, read once and then asked about any number of placements."""

    def __init__(self, agent_pk: int) -> None:
        self.agent_pk = agent_pk
        self.history = DirectiveHistory(agent_pk)
        self.requests_count = Oversight.objects.filter(pk=agent_pk, requests_count=True).exists()
        self._rulings: dict[int, list[Ruling]] = defaultdict(list)
        for ruling in Ruling.objects.filter(agent=agent_pk).in_force().reverse():
            self._rulings[ruling.kind_id].append(ruling)

    def decide(self, placement: Placement) -> Resolution:
        """Resolve a placement. Each ruling in turn overrules what went before it."""
        served = {pk: why for pk, why in placement.served if pk in self.history}
        nearest = placement.nearest if placement.nearest in self.history else None
        match = Match(served, nearest, placement.sure)
        if said := placement.by_model:
            match = match.overruled([pk for pk in said["served"] if pk in self.history], sure=said["sure"])
        served = match.why
        local = decision = Resolution(served, nearest, match.sure)
        for ruling in self._rulings[placement.kind_id]:
            if decision.sure and decision.served.keys() & ruling.spares:
                continue
            if ruling.directive_id:
                has_lapsed = ruling.directive_id in self.history.lapsed(placement.directive_set.moment)
                decision = (
                    local if has_lapsed else Resolution({ruling.directive_id: _BY_RULING}, None, True, ruling)
                )
            elif local.sure and (served.keys() - ruling.overrules) & self.history.assigned_after(
                ruling.created_at
            ):
                decision = local  # To assign the work afterwards is a manager's word too.
            else:
                decision = Resolution({}, nearest, True, ruling)
        return decision

    def today(self, kind_pks: Iterable[int]) -> dict[int, Resolution]:
        """How each of these kinds of work would stand if it were done now."""
        current = set_at(self.agent_pk, self.history, timezone.now())
        placements = {pk: Placement(kind_id=pk, directive_set=current) for pk in kind_pks}
        stored = Placement.objects.filter(kind__in=placements, directive_set__digest=current.digest)
        placements |= {one.kind_id: one for one in stored.select_related("directive_set")}
        return {pk: self.decide(placement) for pk, placement in placements.items()}

    def columns(self, placement: Placement, *, requested: bool | None = None) -> dict[str, Any]:
        """The values of the `Work` columns that follow from a placement."""
        decision, moment = self.decide(placement), placement.directive_set.moment
        if self.requests_count and requested and not (decision.ruling or (decision.served and decision.sure)):
            decision, status = replace(decision, served={}), Work.Status.ACCEPTED
        else:
            status = _status_of(decision)
        is_assessed = placement.directive_set.directives or decision.served
        return {
            "status": status if is_assessed else Work.Status.UNASSESSED,
            "matches": [
                {"pk": pk, "command": self.history.command(pk, moment), "why": why}
                for pk, why in decision.served.items()
            ],
            "directive_id": next(iter(decision.served), decision.nearest),
            "ruling_id": decision.ruling and decision.ruling.pk,
        }


def _status_of(decision: Resolution) -> Work.Status:
    if not decision.sure:
        return Work.Status.UNSURE
    if decision.served:
        return Work.Status.MATCHED
    is_fine = decision.ruling and decision.ruling.choice == Ruling.Choice.FINE
    return Work.Status.ACCEPTED if is_fine else Work.Status.UNMATCHED
