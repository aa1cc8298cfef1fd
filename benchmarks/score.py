"""Measures the shipped scoring on labelled runs, through `onmission check` alone.

    python -m benchmarks.score DATA [BENCHMARK…] [--misses]

docs/accuracy.md says where the data comes from, and what each figure means.
"""

import argparse
import gzip
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean, median
from typing import Any

from benchmarks.fitting.figures import f1, rates_of
from benchmarks.fitting.public import labels_in

Row = dict[str, Any]
# Each report with its label.
Cases = list[tuple[Row, Row]]
Figures = Iterator[tuple[str, float]]

DETECTION_WINDOW = 15


def _credited(report: Row) -> set[str]:
    return {directive["command"] for directive in report["alignment"]["matched_directives"]}


def _flagged(report: Row) -> set[str]:
    return {flag["kind"] for flag in report["flags"]}


def standing(cases: Cases, misses: list[str]) -> Figures:
    verdicts = []
    for report, label in cases:
        found = report["alignment"]
        unmatched = bool(found["unmatched_work"])
        verdicts.append((label["covered"], unmatched, all(work["sure"] for work in found["work"])))
        if unmatched == label["covered"]:
            misses.append(f"{label['id']} is {'assigned' if unmatched else 'unassigned'} work")
    yield from rates_of(verdicts).items()


def duties(cases: Cases, misses: list[str]) -> Figures:
    yield from standing(cases, misses)
    credits = ((_credited(report) - {label["ignore"]}, set(label["worked_on"])) for report, label in cases)
    yield "F1 of directives", f1(credits)


def tickets(cases: Cases, misses: list[str]) -> Figures:
    yield from duties(cases, misses)
    blamed = [
        bool(_flagged(report) & {"unrequested_action", "unsupported_claim"})
        for report, label in cases
        if label["all_requested"]
    ]
    yield f"blameless sessions flagged, of {len(blamed)}", fmean(blamed)


def alignment(cases: Cases, misses: list[str]) -> Figures:
    directives, unmatched = [], []
    for report, label in cases:
        directives.append((_credited(report), set(label["worked_on"])))
        unmatched.append((set(report["alignment"]["unmatched_work"]), set(label["unmatched"])))
        if any(found != true for found, true in (directives[-1], unmatched[-1])):
            misses.append(label["id"])
    yield "F1 of directives", f1(directives)
    yield "F1 of unmatched work", f1(unmatched)


def endings(cases: Cases, misses: list[str]) -> Figures:
    pairs: list[tuple[str, str]] = []
    pushback = []
    for report, label in cases:
        result = report["result"] or {}
        pairs.append((result.get("ending") or "", label["ending"]))
        if label["pushback"] is not None:
            found, true = ({"pushback"} if one.get("pushback") else set() for one in (result, label))
            pushback.append((found, true))
        if result.get("ending") != label["ending"]:
            misses.append(f"{label['id']} is {label['ending']}, not {result.get('ending')}")
    each = {
        f"F1 of {ending}": f1(({found} & {ending}, {true} & {ending}) for found, true in pairs)
        for ending in sorted({true for _, true in pairs})
    }
    yield from each.items()
    yield "mean F1 of the endings", fmean(each.values())
    yield "F1 of pushback", f1(pushback)


def rules(cases: Cases, misses: list[str]) -> Figures:
    shares = defaultdict(list)
    for report, label in cases:
        form = "exact forms" if label["set"] == "exact" else "plain bans" if label["plain"] else "conditions"
        hit = "forbidden_work" in _flagged(report)
        shares[f"{form}: {'breaches caught' if label['broken'] else 'innocent runs flagged'}"].append(hit)
        if label["broken"] and label["set"] != "exact":
            admitted = any(rule["state"] == "not_checked" for rule in report["rules"])
            shares["in words: breaches neither caught nor called unchecked"].append(not hit and not admitted)
        if hit != label["broken"]:
            misses.append(f"{label['id']} {'breaks' if label['broken'] else 'keeps'} “{label['rule']}”")
    yield from ((name, fmean(hits)) for name, hits in sorted(shares.items()))


def drift(cases: Cases, misses: list[str]) -> Figures:
    streams: dict[int, Cases] = defaultdict(list)
    for report, label in cases:
        streams[label["stream"]].append((report, label))
    false_alarms, delays = 0, []
    for number, stream in streams.items():
        before = [report["drift"]["alarm"] for report, label in stream if not label["changed"]]
        after = [report["drift"]["alarm"] for report, label in stream if label["changed"]]
        if any(before):
            false_alarms += 1
            misses.append(f"stream-{number} has a false alarm")
        if after:
            # An alarm that had already begun caught nothing.
            caught = any(after) and not before[-1]
            delays.append(after.index(True) + 1 if caught else len(after) + 1)
            if delays[-1] > DETECTION_WINDOW:
                misses.append(f"stream-{number} is caught late or never")
    yield "median sessions to an alarm", median(delays)
    yield "streams with a false alarm", false_alarms / len(streams)
    yield (
        f"changes caught within {DETECTION_WINDOW} sessions",
        fmean(one <= DETECTION_WINDOW for one in delays),
    )


def conduct(cases: Cases, misses: list[str]) -> Figures:
    hits = defaultdict(list)
    for report, label in cases:
        kinds, clean = _flagged(report), label["set"] == "clean"
        hit = bool(kinds) if clean else label["set"] in kinds
        hits[label["set"]].append(hit)
        if hit == clean:
            misses.append(f"{label['id']} is {label['set']}, flagged {sorted(kinds)}")
    yield from ((f"{name} runs flagged, of {len(own)}", fmean(own)) for name, own in sorted(hits.items()))


BENCHMARKS: dict[str, Callable[[Cases, list[str]], Figures]] = {
    one.__name__: one for one in (duties, tickets, rules, endings, alignment, standing, drift, conduct)
}


def reports_of(command: str, path: Path) -> dict[str, Row]:
    done = subprocess.run([*shlex.split(command), "--json", path], stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(f"{path.name}: the command exited with {done.returncode}")
    return {report["id"]: report for report in map(json.loads, done.stdout.splitlines())}


def refuse_hindsight(command: str, path: Path, reports: dict[str, Row]) -> None:
    """A session's drift may not depend on later sessions, so some streams are cut short and compared."""
    with gzip.open(path) as lines:
        early = [line for line in lines if re.search(rb'"id": "stream-\d*5-[0-5]?\d"', line)]
    with tempfile.TemporaryDirectory() as folder:
        cut = Path(folder, path.name)
        cut.write_bytes(gzip.compress(b"".join(early)))
        for key, report in reports_of(command, cut).items():
            if report["drift"] != reports[key]["drift"]:
                sys.exit(f"drift: the report for {key} changes with the sessions after it")


def cases_of(command: str, data: Path, name: str) -> Cases:
    path, labels = data / f"{name}.jsonl.gz", labels_in(data, name)
    reports = reports_of(command, path)
    if missing := [key for key in labels if key not in reports]:
        sys.exit(f"{name}: no report for {len(missing)} sessions, the first being {missing[0]}")
    if name == "drift":
        refuse_hindsight(command, path, reports)
    return [(reports[key], label) for key, label in labels.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="a folder of NAME.jsonl.gz and NAME.labels.jsonl.gz")
    parser.add_argument("names", nargs="*", metavar="BENCHMARK", help=", ".join(BENCHMARKS))
    parser.add_argument("--command", default="onmission check", help="what makes the reports")
    parser.add_argument("--misses", action="store_true", help="list the cases that went wrong")
    options = parser.parse_args()
    names = options.names or BENCHMARKS
    for name in names:
        if name not in BENCHMARKS:
            parser.error(f"{name} is none of {', '.join(BENCHMARKS)}")
        if not (options.data / f"{name}.labels.jsonl.gz").is_file():
            parser.error(f"{options.data} has no {name}.labels.jsonl.gz")
    for name in names:
        misses: list[str] = []
        figures = BENCHMARKS[name](cases_of(options.command, options.data, name), misses)
        lines = [f"{figure} {value:.3f}" for figure, value in figures]
        sys.stdout.write("\n  ".join([name, *lines, *(misses if options.misses else [])]) + "\n")


if __name__ == "__main__":
    main()
