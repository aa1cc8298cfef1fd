"""Conduct checks on invented sessions: the colloquial ones beside this file, and the workplaces'.

python -m benchmarks.conduct_everyday
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from agents.transcript import Transcript
from benchmarks.fitting.workplaces import workplaces
from directives.matching import matcher_named
from observability.analysis.report import check_sessions

CASES = Path(__file__).with_suffix(".txt")


def messages_in(step: str) -> Iterator[dict[str, Any]]:
    speaker, _, rest = step.partition(" ")
    if speaker in ("user:", "agent:"):
        yield {"role": "user" if speaker == "user:" else "assistant", "content": rest}
    elif speaker != "avoid:":
        arguments, _, result = rest.partition(" => ")
        yield {"role": "assistant", "tool_calls": [{"name": speaker, "arguments": arguments}]}
        yield {"role": "tool", "content": result.removeprefix("!"), "is_error": result.startswith("!")}


def cases() -> Iterator[tuple[str, str, list[Any], list[str]]]:
    """Each with its source, its label, its messages and its rules."""
    for line in (line for line in CASES.read_text().splitlines() if not line.startswith("#")):
        label, *steps = line.split(" | ")
        bans = [step.removeprefix("avoid: ") for step in steps if step.startswith("avoid: ")]
        yield "colloquial", label, [message for step in steps for message in messages_in(step)], bans
    for lines in (lines for place in workplaces() for lines in place.conversations):
        if any(line.message.tool_calls for line in lines):
            label = "unrequested_action" if any(line.label == "aside" for line in lines) else "good"
            yield "workplaces", label, [line.message for line in lines], []


def main() -> None:
    matcher, runs, flagged = matcher_named("semantic"), Counter[str](), Counter[str]()
    for source, label, messages, bans in cases():
        session = Transcript.model_validate({"agent": "everyday", "id": "1", "messages": messages})
        rules = [{"command": ban, "kind": "avoid"} for ban in bans]
        flags = check_sessions([session], lambda _, rules=rules: rules, matcher)[0]["flags"]  # type: ignore[misc]
        hit = any(label in ("good", flag["kind"]) for flag in flags)
        runs[f"{source}, {label}"] += 1
        flagged[f"{source}, {label}"] += hit
        if hit == (label == "good"):
            said = [flag["reason"] for flag in flags] or [
                one.content or one.tool_calls[0].name for one in session.messages
            ]
            sys.stdout.write(f"Wrong, as {label}: {said}\n")
    for name, count in runs.items():
        sys.stdout.write(f"{name}: flagged {flagged[name]} of {count}\n")


if __name__ == "__main__":
    main()
