"""How well alignments agree with their labels. docs/accuracy.md says what each figure means."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from benchmarks.fitting.agents import Agent
from directives.alignment import Alignment, commands_of

Results = Sequence[tuple[Agent, list[Alignment]]]


def figures_of(benchmark: str, results: Results) -> dict[str, float]:
    pairs = [pair for agent, found in results if agent.runs for pair in zip(agent.runs, found, strict=True)]
    if benchmark == "alignment":
        return {
            "F1 of directives": f1((_credited(one), set(run.label["worked_on"])) for run, one in pairs),
            "F1 of unmatched work": f1(
                ({work.outcome.text for work in one.unmatched}, set(run.label["unmatched"]))
                for run, one in pairs
            ),
        }
    # Public labels are of sessions, and invented ones of outcomes.
    verdicts = [
        (run.label["covered"], bool(one.unmatched), all(work.match.sure for work in one.work))
        for run, one in pairs
    ] or [
        (piece.is_assigned, work.is_unmatched, work.match.sure)
        for agent, found in results
        for pieces, one in zip(agent.sessions, found, strict=True)
        for piece, work in zip(pieces, one.work, strict=True)
    ]
    figures = rates_of(verdicts)
    if benchmark in ("duties", "tickets"):
        credits = (
            (_credited(one) - {run.label["ignore"]}, set(run.label["worked_on"])) for run, one in pairs
        )
        figures["F1 of directives"] = f1(credits)
    return figures


def rates_of(verdicts: Sequence[tuple[bool | None, bool, bool]]) -> dict[str, float]:
    """Each verdict says whether the work was assigned, was called unmatched, and was called so for sure."""
    return {
        "assigned called unmatched": fmean(unmatched for assigned, unmatched, _ in verdicts if assigned),
        "unassigned found": fmean(unmatched for assigned, unmatched, _ in verdicts if not assigned),
        "sure": fmean(sure for _, _, sure in verdicts),
        "wrong when sure": fmean(
            [assigned == unmatched for assigned, unmatched, sure in verdicts if sure] or [0]
        ),
    }


def _credited(alignment: Alignment) -> set[str]:
    return set(commands_of(alignment.matched_directives))


def f1(pairs: Iterable[tuple[set[str], set[str]]]) -> float:
    counts = [(len(found & true), len(found) + len(true)) for found, true in pairs]
    return 2 * sum(hits for hits, _ in counts) / max(1, sum(size for _, size in counts))
