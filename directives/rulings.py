"""What a manager's rulings on kinds of work do to a session's alignment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from directives.alignment import Alignment, Work
from directives.likeness import Kinds, Specimen, as_command
from directives.matchers.base import Match

Choice = Literal["belongs", "fine", "stop"]


@dataclass(frozen=True)
class Ruled:
    pk: int
    choice: Choice
    title: str
    examples: Sequence[Specimen]
    directive: int | None = None
    """For `belongs`, the `pk` of the directive."""
    made_directive: bool = False
    delivered_at: datetime | None = None
    """For `stop`, when the agent was told."""

    def forbids_at(self, moment: datetime | None) -> bool:
        return self.choice == "stop" and bool(self.delivered_at and moment and self.delivered_at <= moment)


@dataclass(frozen=True)
class Filed:
    """Where one outcome stands among its agent's kinds of work."""

    title: str = ""
    """Blank for work that a directive covers in its own right."""
    ruling: Ruled | None = None


def apply_rulings(
    alignment: Alignment, rulings: Sequence[Ruled], kinds: Kinds
) -> tuple[Alignment, list[Filed]]:
    """The alignment as ruled, and where each outcome was filed.

    Work that a directive covers is never ruled on: to stop the coupon emails is not to stop all email.
    """
    places = {directive.get("pk"): index for index, directive in enumerate(alignment.directives)}
    in_force = {one.title: one for one in rulings if one.choice != "belongs" or one.directive in places}
    # A directive made with one click is its row and no more, until a manager rewords it.
    one_click = {
        places[one.directive]
        for one in in_force.values()
        if one.made_directive
        and alignment.directives[places[one.directive]]["command"] == as_command(one.title)
    }
    work, filed = [], []
    for piece in (_without(piece, one_click) for piece in alignment.work):
        title = "" if piece.matches else kinds.title_for(Specimen(piece.outcome.topic, piece.outcome.text))
        ruling = in_force.get(title)
        filed.append(Filed(title, ruling))
        if ruling and ruling.choice == "belongs":
            match = Match(places[ruling.directive], "A manager said that such work belongs here")
            work.append(replace(piece, matches=[match], accepted=False, nearest=None, close=False))
        else:
            work.append(replace(piece, accepted=ruling.choice == "fine") if ruling else piece)
    decisions = [_without(piece, one_click) for piece in alignment.decisions]
    return replace(alignment, work=work, decisions=decisions), filed


def _without(piece: Work, directives: set[int]) -> Work:
    kept = [match for match in piece.matches if match.directive not in directives]
    if kept or not piece.matches:
        return replace(piece, matches=kept)
    return replace(piece, matches=[], nearest=piece.matches[0].directive, close=True)
