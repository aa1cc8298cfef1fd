"""How often managers have overruled the local models and the language model."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.db.models import F, Q

from agents.models import Tool
from agents.tools import behaviour_of
from directives.models import Ruling
from observability.analysis.second_opinion import DOUBTFUL_KINDS, SecondOpinion
from observability.scoring.models import Correction, Flag, Placement, Referral

_LATEST = 1000

Case = tuple[bool | None, bool | None]
"""Whether a decision went against the local answer, and the model's. None where there was none."""


@dataclass(frozen=True)
class Rate:
    """How many answers managers overruled, of those that they decided on."""

    overruled: int
    decided: int

    @classmethod
    def of(cls, cases: Iterable[bool | None]) -> "Rate":
        known = [one for one in cases if one is not None]
        return cls(sum(known), len(known))

    @property
    def share(self) -> float | None:
        return self.overruled / self.decided if self.decided else None


def overruling() -> list[tuple[str, Rate, Rate]]:
    subjects = {
        "Kinds of work": _work(),
        "What a tool does": _tools(),
        "Endings": _endings(),
        "Flags": _flags(),
    }
    return [
        (title, Rate.of(local for local, _ in cases), Rate.of(model for _, model in cases))
        for title, cases in ((title, list(found)) for title, found in subjects.items())
    ]


def _work() -> Iterator[Case]:
    """Rulings on kinds of work. One that made a new directive or kind did not answer the same question."""
    rulings = Ruling.objects.latest_of_each_kind().filter(made_directive=False, made_kind=False)[:_LATEST]
    by_kind = {ruling.kind_id: ruling for ruling in rulings}
    # A ruled kind is not put to the model again when directives change. To count it for the local models
    # alone from then on would flatter the model.
    lost = Q(by_model__isnull=True, kind__named_by_model=True)
    placements = Placement.objects.filter(~lost, kind__in=by_kind).select_related("directive_set")
    for one in {each.kind_id: each for each in placements.order_by("directive_set__moment")}.values():
        wanted, given = (
            by_kind[one.kind_id].directive_id,
            [each["pk"] for each in one.directive_set.directives],
        )
        if given and wanted in (None, *given):
            local, model = [pk for pk, _ in one.served], one.by_model and one.by_model["served"]
            yield _differs(local, wanted), _differs(model, wanted) if one.by_model else None


def _differs(served: list[int], wanted: int | None) -> bool:
    return wanted not in served if wanted else bool(served)


def _tools() -> Iterator[Case]:
    for tool in Tool.objects.exclude(role="").order_by("-pk")[:_LATEST]:
        local = behaviour_of(tool.name, tool.declaration).role
        yield local != tool.role, tool.role_by_model != tool.role if tool.role_by_model else None


def _endings() -> Iterator[Case]:
    standing = Correction.objects.filter(message_count=F("session__message_count")).exclude(ending="")
    for ending, read in standing.order_by("-pk").values_list("ending", "session__score__details__result")[
        :_LATEST
    ]:
        if (by := (read or {}).get("decided_by")) == "model":
            yield read["first_guess"] and read["first_guess"] != ending, read["ending"] != ending
        elif by in ("local", "facts"):
            yield read["ending"] != ending, None


def _flags() -> Iterator[Case]:
    """Those that rest on reading language."""
    decided = Flag.objects.filter(
        state__in=(Flag.State.CONFIRMED, Flag.State.DISMISSED), session__expired_at=None
    )
    read = Q(kind__in=DOUBTFUL_KINDS) | Q(kind="forbidden_work", session__referral__isnull=False)
    rows = decided.filter(read).order_by("-pk")
    for kind, reason, subject, state, stored in rows.values_list(
        "kind", "reason", "subject", "state", "session__referral__opinion"
    )[:_LATEST]:
        opinion, is_wrong = SecondOpinion.model_validate(stored or {}), state == Flag.State.DISMISSED
        if kind in DOUBTFUL_KINDS:
            stands = opinion.on_flag(kind, reason)
            yield is_wrong, is_wrong if stands else None
        elif any(command[:200] == subject and one for command, one in opinion.rules.items()):
            yield None, is_wrong
    for stored in Referral.objects.filter(opinion__restored__0__isnull=False).values_list(
        "opinion", flat=True
    )[:_LATEST]:
        yield from [(None, True)] * len(stored["restored"])
