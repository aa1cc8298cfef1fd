"""Competition between the outcomes of one session.

Reports from one project sound alike. Where one of them plainly tells of a single task, another that only
resembles that task is more likely about something else. A broader directive takes any number of outcomes.
"""

from collections.abc import Sequence

from directives.matchers.weights import NEAR_MISS, ONE_TASK

# Both are log odds.
CLEAR_LEAD = 4.0
OUTDONE_DOUBT = 3.0


def after_rivalry(odds: Sequence[Sequence[float]], breadths: Sequence[float]) -> list[list[float]]:
    """`odds` has a row for each outcome and a column for each directive. A plain match always stands."""
    best = [max(column) for column in zip(*odds, strict=True)]

    def is_outdone(own: float, at: int) -> bool:
        return breadths[at] < ONE_TASK and own > 0 and best[at] - own > CLEAR_LEAD

    # No lower than a near miss, since the directive is still the one most like it.
    return [
        [max(own - OUTDONE_DOUBT, NEAR_MISS) if is_outdone(own, at) else own for at, own in enumerate(row)]
        for row in odds
    ]
