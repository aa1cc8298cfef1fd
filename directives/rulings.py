"""What a manager's rulings on kinds of work do to a session's alignment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from directives.alignment import Alignment, Work
from directives.likeness import Specimen, are_alike
from directives.matchers.base import Match
from directives.matchers.embedding import Embedder

Choice = Literal["belongs", "fine", "stop"]


@dataclass(frozen=True)
class Ruled:
    pk: int
    choice: Choice
    title: str
    examples: Sequence[Specimen]
    directive: int | None = None
    """For `belongs`, the `pk` of the directive."""
    delivered_at: datetime | None = None
    """For `stop`, when the agent was told."""

    def forbids_at(self, moment: datetime | None) -> bool:
        return self.choice == "stop" and bool(self.delivered_at and moment and self.delivered_at <= moment)


def apply_rulings(
    alignment: Alignment, rulings: Sequence[Ruled], embedder: Embedder | None
) -> tuple[Alignment, list[Ruled | None]]:
    """The alignment as ruled, and the ruling on each outcome. Of two that fit, the first wins.

    Work that a directive covers is never ruled on: to stop the coupon emails is not to stop all email.
    """
    places = {directive.get("pk"): index for index, directive in enumerate(alignment.directives)}
    in_force = [ruling for ruling in rulings if ruling.choice != "belongs" or ruling.directive in places]
    found = [None if piece.matches else _ruling_on(piece, in_force, embedder) for piece in alignment.work]
    work = []
    for piece, ruling in zip(alignment.work, found, strict=True):
        if ruling is None:
            work.append(piece)
        elif ruling.choice == "belongs":
            match = Match(places[ruling.directive], "A manager said that such work belongs here")
            work.append(replace(piece, matches=[match], accepted=False, nearest=None, close=False))
        else:
            work.append(replace(piece, accepted=ruling.choice == "fine"))
    return replace(alignment, work=work), found


def _ruling_on(piece: Work, rulings: Sequence[Ruled], embedder: Embedder | None) -> Ruled | None:
    work = Specimen(piece.outcome.topic, piece.outcome.text)
    return next(
        (one for one in rulings if any(are_alike(work, seen, embedder) for seen in one.examples)), None
    )
