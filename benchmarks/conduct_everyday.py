"""Conduct checks on short colloquial sessions, apart for those used in tuning and those held out.

./run python -m benchmarks.conduct_everyday [--no-model] [--held-out]
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from agents.language.embedding import available_embedder
from agents.transcript import Transcript
from observability.analysis.conduct import Allowances, Case, check_conduct
from observability.analysis.flags import by_subject

CASES = Path(__file__).with_suffix(".txt")


def messages_in(step: str) -> Iterator[dict[str, Any]]:
    speaker, _, rest = step.partition(" ")
    if speaker in ("user:", "agent:"):
        yield {"role": "user" if speaker == "user:" else "assistant", "content": rest}
    elif speaker != "avoid:":
        arguments, _, result = rest.partition(" => ")
        yield {"role": "assistant", "tool_calls": [{"name": speaker, "arguments": arguments}]}
        yield {"role": "tool", "content": result.removeprefix("!"), "is_error": result.startswith("!")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-model", action="store_true", help="judge by words alone")
    parser.add_argument("--held-out", action="store_true", help="run the half that is kept out of tuning")
    options = parser.parse_args()
    embedder = None if options.no_model else available_embedder()
    lines = [line for line in CASES.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    runs, flagged = Counter[str](), Counter[str]()
    for line in lines[options.held_out :: 2]:
        label, *steps = line.split(" | ")
        messages = [message for step in steps for message in messages_in(step)]
        bans = [step.removeprefix("avoid: ") for step in steps if step.startswith("avoid: ")]
        flags = by_subject(
            check_conduct(
                Case(
                    Transcript.model_validate({"agent": "everyday", "id": "1", "messages": messages}),
                    outcomes=[],
                    directives=[{"command": ban, "kind": "avoid"} for ban in bans],
                    allowances=Allowances(),
                    embedder=embedder,
                )
            )
        )
        hit = any(label in ("good", flag.kind) for flag in flags)
        runs[label] += 1
        flagged[label] += hit
        if hit == (label == "good"):
            sys.stdout.write(f"Wrong: {line}\n  {[flag.reason for flag in flags]}\n")
    for label, count in runs.items():
        sys.stdout.write(f"{label}: flagged {flagged[label]} of {count}\n")


if __name__ == "__main__":
    main()
