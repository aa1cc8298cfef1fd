"""Which directive a kind of work serves: its placement, overruled by a model and then by rulings."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.utils import timezone

from agents.text.values import fingerprint
from directives.alignment import assignments_in
from directives.history import DirectiveHistory
from directives.matching import Match
from directives.models import Ruling
from observability.scoring.models import DirectiveSet, Oversight, Placement, Work

_BY_RULING = "A manager said that such work belongs here"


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
