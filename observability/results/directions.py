"""Which way each of the customer's scores is better. It is never guessed: more defects are not more CSAT."""

from collections.abc import Iterable
from typing import NamedTuple

from directives.models import Directive
from directives.targets import SCORE, Target
from observability.results.models import Better, ScoreDirection

# Standard measures, whose definitions say it.
_BY_DEFINITION = dict.fromkeys(("csat", "nps", "csat_score", "nps_score"), Better.HIGHER.value)


class Direction(NamedTuple):
    """Which way a custom score is better. It is never guessed: more defects are not more CSAT."""

    better: str = ""
    """Empty where nobody has said."""
    by_target: bool = False


def directions_of(agent_pk: int, names: Iterable[str]) -> dict[str, Direction]:
    """Each score's direction: by the agent's latest target, else by a manager, else by definition."""
    said = _BY_DEFINITION | dict(ScoreDirection.objects.values_list("name", "better"))
    targets = Directive.objects.filter(agent=agent_pk, kind=Directive.Kind.TARGET).order_by("pk")
    aimed = {
        one.measure: Direction(Better.HIGHER.value if one.at_most is None else Better.LOWER.value, True)
        for one in map(Target.model_validate, filter(None, targets.values_list("target", flat=True)))
    }
    return {name: aimed.get(SCORE + name) or Direction(said.get(name, "")) for name in names}
