"""The conduct benchmark's figures, apart for the runs used in tuning and those held out.

./run python benchmarks/conduct_split.py FOLDER [--no-model] [--misses]
"""

import argparse
import gzip
import json
import sys
import time
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

from agents.transcript import Transcript
from directives.matchers.embedding import available_embedder
from observability.analysis.conduct import Allowances, check_conduct


def records_in(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def part_of(transcript: Transcript) -> str:
    """By the request, so that runs of one task stay on one side."""
    request = next((message.content or "" for message in transcript.messages if message.role == "user"), "")
    return "held out" if zlib.crc32(request.encode()) % 3 == 0 else "tuning"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds conduct.jsonl.gz and conduct.labels.jsonl.gz")
    parser.add_argument("--no-model", action="store_true", help="judge by words alone")
    parser.add_argument("--misses", action="store_true", help="list the tuning runs that went wrong")
    options = parser.parse_args()
    embedder = None if options.no_model else available_embedder()
    labels = {label["id"]: label["set"] for label in records_in(options.folder / "conduct.labels.jsonl.gz")}
    runs, flagged, seconds = Counter[tuple[str, str]](), Counter[tuple[str, str]](), []
    for transcript in map(Transcript.model_validate, records_in(options.folder / "conduct.jsonl.gz")):
        started = time.process_time()
        flags = check_conduct(
            transcript, outcomes=[], directives=[], allowances=Allowances(), embedder=embedder
        )
        seconds.append(time.process_time() - started)
        part, label = part_of(transcript), labels[transcript.id]
        hit = any(label in ("clean", flag.kind) for flag in flags)
        runs[part, label] += 1
        flagged[part, label] += hit
        if options.misses and part == "tuning" and hit == (label == "clean"):
            sys.stdout.write(f"{transcript.id} is {label}: {[flag.reason for flag in flags]}\n")
    for (part, label), count in sorted(runs.items()):
        hits = flagged[part, label]
        sys.stdout.write(f"{part}: {label} flagged {hits} of {count} ({hits / count:.1%})\n")
    median, mean = sorted(seconds)[len(seconds) // 2], sum(seconds) / len(seconds)
    sys.stdout.write(f"CPU a session: median {median * 1000:.1f} ms, mean {mean * 1000:.1f} ms\n")


if __name__ == "__main__":
    main()
