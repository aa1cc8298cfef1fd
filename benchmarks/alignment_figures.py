"""How well a matcher did on labelled cases."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from rich.table import Table

from benchmarks.alignment_cases import Case

Matches = Sequence[set[str]]
"""For each outcome of a case, the commands that it was matched to."""

COLUMNS = ("Directive F1", "Unmatched-work F1", "Assigned, called unmatched", "Unassigned, called unmatched")


def measured(cases: Sequence[Case], found: Sequence[Matches]) -> dict[str, list[float]]:
    kinds: dict[str, list[tuple[Case, set[str], set[str]]]] = defaultdict(list)
    for case, matches in zip(cases, found, strict=True):
        unmatched = {
            outcome.text for outcome, served in zip(case.outcomes, matches, strict=True) if not served
        }
        kinds[case.kind].append((case, set().union(*matches), unmatched))
    return {
        kind: [
            _f1([(served, case.served) for case, served, _ in results]),
            _f1([(unmatched, case.strays) for case, _, unmatched in results]),
            _share([bool(unmatched) for case, _, unmatched in results if case.served and not case.strays]),
            _share([bool(unmatched) for case, _, unmatched in results if not case.served]),
        ]
        for kind, results in kinds.items()
    }


def figures(title: str, cases: Sequence[Case], found: Sequence[Matches]) -> Table:
    table = Table("Cases", *COLUMNS, title=title)
    for kind, values in measured(cases, found).items():
        table.add_row(kind, *(f"{value:.3f}".replace("nan", "–") for value in values))
    return table


def _f1(pairs: list[tuple[set[str], set[str]]]) -> float:
    if not any(true for _, true in pairs):
        return float("nan")
    return 2 * sum(len(found & true) for found, true in pairs) / sum(len(a) + len(b) for a, b in pairs)


def _share(truths: list[bool]) -> float:
    return fmean(truths) if truths else float("nan")
