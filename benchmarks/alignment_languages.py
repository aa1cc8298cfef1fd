"""Matching in other languages, with the model that is set: python -m benchmarks.alignment_languages

The cases are model-written and model-labelled: six jobs in each language, a directive and three reports each.
Every report is held against its own directive, and against each of the other five.
"""

from pathlib import Path
from statistics import fmean

from rich.console import Console
from rich.table import Table

from directives.alignment import check_goal_alignment

Job = list[str]


def jobs_by_language() -> dict[str, list[Job]]:
    blocks = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split("\n\n")
    return {name: [line.split(" | ") for line in lines] for name, *lines in map(str.splitlines, blocks)}


def shares_unmatched(assigned: list[Job], done: list[Job]) -> list[str]:
    """Of assigned work, then of unassigned."""
    unmatched: dict[bool, list[bool]] = {True: [], False: []}
    for own, (command, *_) in enumerate(assigned):
        for job, (_, *reports) in enumerate(done):
            for report in reports:
                found = check_goal_alignment("worker", {"outcomes": [report]}, [{"command": command}])
                unmatched[job == own].append(bool(found["unmatched_work"]))
    return [f"{fmean(shares):.0%}" for shares in unmatched.values()]


def main() -> None:
    languages = jobs_by_language()
    table = Table("Reports in", "Directives in", "Assigned, called unmatched", "Unassigned, called unmatched")
    for name, jobs in languages.items():
        for other in dict.fromkeys([name, "English"]):
            table.add_row(name, other, *shares_unmatched(languages[other], jobs))
    Console().print(table)


if __name__ == "__main__":
    main()
