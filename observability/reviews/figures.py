"""Figures that the fleet page and the 1:1 both show, worked out in one way."""

from typing import Any

from django.db.models import Case, F, FloatField, Max, Q, Sum, Value, When
from django.db.models.functions import Cast, NullIf

from observability.analysis.flags import SEVERITIES


def on_mission_share(prefix: str = "") -> Any:
    """Outcomes on mission over outcomes assessed, for a set of scores. Null where none was assessed."""
    return Cast(Sum(f"{prefix}on_mission_outcomes"), FloatField()) / Cast(
        NullIf(Sum(f"{prefix}assessed_outcomes"), 0), FloatField()
    )


def has_unmatched_work(prefix: str = "") -> Q:
    """Of a score, which says so without its work being read."""
    return Q(**{f"{prefix}on_mission_outcomes__lt": F(f"{prefix}assessed_outcomes")})


def worst_severity(among: Q | None = None) -> Max:
    """The index in SEVERITIES of the worst of a set of flags."""
    ranks = (When(severity=name, then=Value(index)) for index, name in enumerate(SEVERITIES))
    return Max(Case(*ranks), filter=among)
