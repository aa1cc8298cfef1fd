"""The CPU time that matching takes for each session: python -m benchmarks.alignment_cost DATA"""

import argparse
import time
from pathlib import Path

from rich.console import Console

from agents.summary import Outcome
from benchmarks.alignment_cases import all_cases
from directives.matchers import matcher_named
from directives.matchers.semantic import WordsMatcher


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with alignment and standing, and their labels")
    cases, console = all_cases(parser.parse_args().data), Console()
    for matcher in (matcher_named("semantic"), WordsMatcher()):
        for kind in ("standing", "alignment"):
            chosen = [case for case in cases if case.kind == kind]
            # An agent keeps its directives, so reading them is no part of what a session costs.
            spent = 0.0
            for case in chosen:
                matcher.weigh([Outcome("Warm up", topic="")], case.commands)
                started = time.process_time()
                matcher.weigh(case.outcomes, case.commands)
                spent += time.process_time() - started
            console.print(f"{matcher.name} on {kind}: {1000 * spent / len(chosen):.1f} ms a session")


if __name__ == "__main__":
    main()
