"""Fit the matcher's weights, and report held-out figures: python -m benchmarks.fit_alignment DATA"""

import argparse
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.table import Table

from benchmarks.alignment_cases import Case, all_cases
from benchmarks.alignment_figures import figures
from directives.matchers.embedding import Embedder, available_embedder, fetch_model
from directives.matchers.meaning import Meaning
from directives.matchers.rivalry import after_rivalry
from directives.matchers.weights import A_DUTY, BASE, OTHERWISE, WEIGHTS_FILE, Weights, tempered
from directives.matchers.wording import Signals, WorkWords, directive_words, word_signals

Numbers = NDArray[np.float64]

SIGNALS = {
    "words": {
        "breadth": ["length", "particulars", "capitals", "grammar", "field words"],
        "task": ["coverage", "coverage behind the best"],
        "standing": ["same field"],
    },
    "semantic": {
        "breadth": [
            "length",
            "particulars",
            "grammar",
            "shares its field",
            "names a field",
            "sounds like a job",
        ],
        "task": [
            *("echo", "best echo", "cosine by length", "gist of the rest", "like the best"),
            *("coverage", "coverage of the rest", "same number", "word count"),
        ],
        "standing": ["same field", "echo", "gist behind the best"],
    },
}
# What it costs to miss a true match, against 1 for a false one: under a task, and a standing directive.
# Calling assigned work unmatched is the worse mistake where directives stand, or only words are known.
MISS_COUNTS = {"semantic": (0.8, 8.0), "words": (2.5, 5.0)}
KIND_COUNTS = {"fifty directives": 0.3, "one directive": 0.5, "other trades": 0.5, "duties": 3}
# These are only measured: a part of a report often has nothing in it to learn from.
KIND_COUNTS["one task, told in parts"] = 0
DUTY_SIGNALS = [OTHERWISE, "context", "echo in context", "acts, and was to answer", "deletes unbidden"]
DUTY_KIND_COUNTS = {"lists of duties": 1, "duties": 0.4}
# A false match counts for less where the work does serve one of the agent's other duties.
DUTY_MISS_COUNT, BESIDE_A_MATCH_COUNT = 3, 0.4
# There are far fewer standing wordings than tasks.
BROAD_COUNTS = 3.0
RIDGE = 0.5
FOLDS = 3
# Each fold leaves out one source of single tasks and some of standing work. The rest go by a hash.
FOLD_OF = {"office": 0, "email": 0, "project_management": 0, "relay": 1, "calendar": 1}
FOLD_OF |= {"backlog": 2, "coding": 2, "airline": 2}


@dataclass(frozen=True)
class Pair:
    """One outcome held against one directive."""

    case: Case
    command: str
    breadth: Signals
    signals: Signals
    serves: bool

    def count(self, matcher: str) -> float:
        miss = MISS_COUNTS[matcher][self.case.broad]
        return KIND_COUNTS.get(self.case.kind, 1) * (miss if self.serves else 1)


Grid = list[list[Pair]]


def pairs_of(case: Case, meaning: Meaning | None) -> Grid:
    commands, works = tuple(case.commands), list(map(WorkWords, case.outcomes))
    words = directive_words(commands)
    rows, breadths = [word_signals(work, words) for work in works], [each.breadth for each in words]
    if meaning:
        meanings = meaning.directives(commands)
        breadths = [each.breadth for each in meanings]
        for work, row in zip(works, rows, strict=True):
            for signals, each, more in zip(row, meanings, meaning.signals(work, meanings), strict=True):
                signals |= more | meaning.as_a_duty(each, work)
    return [
        [Pair(case, *each) for each in zip(commands, breadths, row, serves, strict=True)]
        for row, serves in zip(rows, _who_serves_what(case, rows) if rows else [], strict=True)
    ]


def _who_serves_what(case: Case, rows: list[list[Signals]]) -> list[list[bool]]:
    """Labels are for whole sessions. Among tasks, each outcome and directive takes its likest partner."""
    may = np.outer(
        [o.text not in case.strays for o in case.outcomes], [c in case.served for c in case.commands]
    )
    fit = np.where(may, [[each.get("cosine", 0) + each["coverage"] for each in row] for row in rows], -np.inf)
    likest = (fit == fit.max(axis=0)) | (fit == fit.max(axis=1, keepdims=True))
    return list((may if case.broad else may & likest).tolist())


def _table(rows: Sequence[Signals], names: list[str]) -> Numbers:
    return np.array([[1, *(row[name] for name in names)] for row in rows], dtype=np.float64)


def _logistic(table: Numbers, truths: list[bool], counts: list[float]) -> list[float]:
    """Newton's method, with a ridge on weights in units of each signal's spread."""
    ridge = np.diag(RIDGE * table.var(axis=0) + 1e-6)
    weights = np.zeros(table.shape[1])
    for _ in range(20):
        chance = (1 + np.tanh(table @ weights / 2)) / 2
        slope = table.T @ (counts * (chance - np.array(truths))) + ridge @ weights
        weights -= np.linalg.solve((table.T * (counts * chance * (1 - chance))) @ table + ridge, slope)
    return [round(float(weight), 3) for weight in weights]


def fit(pairs: Sequence[Pair], matcher: str) -> Weights:
    others = [pair for pair in pairs if not pair.case.kind.startswith("lists of duties")]
    weights = _fit_by_breadth(others, matcher)
    return replace(weights, duty=_fit_duty(pairs, weights)) if matcher == "semantic" else weights


def _fit_duty(pairs: Sequence[Pair], weights: Weights) -> dict[str, float]:
    pairs = [pair for pair in pairs if A_DUTY in pair.signals and pair.case.kind in DUTY_KIND_COUNTS]
    rows = [
        pair.signals
        | {OTHERWISE: tempered(weights.by_breadth(pair.signals, weights.breadth_of(pair.breadth)))}
        for pair in pairs
    ]
    counts = [
        DUTY_KIND_COUNTS[pair.case.kind]
        * (DUTY_MISS_COUNT if pair.serves else BESIDE_A_MATCH_COUNT if pair.case.served else 1)
        for pair in pairs
    ]
    fitted = _logistic(_table(rows, DUTY_SIGNALS), [pair.serves for pair in pairs], counts)
    return dict(zip([BASE, *DUTY_SIGNALS], fitted, strict=True))


def _fit_by_breadth(pairs: Sequence[Pair], matcher: str) -> Weights:
    names = SIGNALS[matcher]

    def named(part: str, weights: list[float]) -> dict[str, float]:
        return dict(zip([BASE, *names[part]], weights, strict=True))

    # Once for each kind of case, or the few wordings that a benchmark repeats would define what is broad.
    wordings = list({(pair.command, pair.case.kind): pair for pair in pairs}.values())
    broad = [pair.case.broad for pair in wordings]
    table = _table([pair.breadth for pair in wordings], names["breadth"])
    gate = named("breadth", _logistic(table, broad, [BROAD_COUNTS if is_broad else 1 for is_broad in broad]))
    breadth = np.array([[Weights(gate, {}, {}).breadth_of(pair.breadth)] for pair in pairs])
    rows = [pair.signals for pair in pairs]
    table = np.hstack(
        [(1 - breadth) * _table(rows, names["task"]), breadth * _table(rows, names["standing"])]
    )
    weights = _logistic(table, [pair.serves for pair in pairs], [pair.count(matcher) for pair in pairs])
    cut = len(names["task"]) + 1
    return Weights(gate, named("task", weights[:cut]), named("standing", weights[cut:]))


def _fold(case: Case) -> int:
    return FOLD_OF.get(case.source, zlib.crc32(case.source.encode()) % FOLDS)


def held_out(cases: list[Case], grids: list[Grid], matcher: str) -> Iterator[Weights]:
    """For each case, weights that saw neither its source nor any wording that its source serves."""
    pairs = [pair for grid in grids for row in grid for pair in row]
    folds = []
    for fold in range(FOLDS):
        unseen = {command for case in cases if _fold(case) == fold for command in case.served}
        folds.append(fit([p for p in pairs if _fold(p.case) != fold and p.command not in unseen], matcher))
    return (folds[_fold(case)] for case in cases)


def matches(grid: Grid, weights: Weights, *, rivalry: bool) -> list[set[str]]:
    odds = [[weights.odds(pair.signals, weights.breadth_of(pair.breadth)) for pair in row] for row in grid]
    if rivalry and grid:
        odds = after_rivalry(odds, [weights.breadth_of(pair.breadth) for pair in grid[0]])
    return [
        {pair.command for pair, each in zip(row, its_odds, strict=True) if each > 0}
        for row, its_odds in zip(grid, odds, strict=True)
    ]


class _MeaningWithout(Meaning):
    def __init__(self, embedder: Embedder, field: int) -> None:
        super().__init__(embedder)
        # Blanked and not deleted, so that the other fields keep their numbers.
        self._fields[field] = 0


def without_own_field(cases: list[Case], embedder: Embedder, weights: Weights) -> Table:
    """As for a job that the list of fields does not know: each source loses the field nearest to its work."""
    listed, found, standing = Meaning(embedder), [], [case for case in cases if case.kind == "standing"]
    standing.sort(key=lambda case: case.source)
    for _, group in groupby(standing, key=lambda case: case.source):
        alike = list(group)
        served = tuple(sorted({command for case in alike for command in case.served}))
        own = int(np.sum([each.fields for each in listed.directives(served)], axis=0).argmax())
        meaning = _MeaningWithout(embedder, own)
        found += [matches(pairs_of(case, meaning), weights, rivalry=True) for case in alike]
    return figures("semantic, fitted, without the job's own field", standing, found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with alignment and standing, and their labels")
    parser.add_argument("--write", action="store_true", help=f"replace {WEIGHTS_FILE.name}")
    options, console = parser.parse_args(), Console()
    fetch_model(progress=True)
    embedder = available_embedder() or parser.error("fitting needs an embedding model")
    meaning = Meaning(embedder)
    cases = all_cases(options.data)
    record = {}
    for name in SIGNALS:
        grids = [pairs_of(case, meaning if name == "semantic" else None) for case in cases]
        weights = fit([pair for grid in grids for row in grid for pair in row], name)
        record[name] = asdict(weights)
        found = partial(matches, rivalry=name == "semantic")
        unseen = list(map(found, grids, held_out(cases, grids, name)))
        console.print(figures(f"{name}, fitted", cases, [found(grid, weights) for grid in grids]))
        console.print(figures(f"{name}, held out", cases, unseen))
    console.print(without_own_field(cases, embedder, Weights(**record["semantic"])))
    if options.write:
        WEIGHTS_FILE.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
