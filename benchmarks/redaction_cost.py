"""What redaction costs, and what it touches, on any sessions: python -m benchmarks.redaction_cost PATH..."""

import sys
import time
from pathlib import Path

from agents.readers.native import read_session
from agents.redaction.redactor import KINDS, Redactor, ephemeral_key
from agents.redaction.sessions import redacted
from agents.text import as_text
from agents.transcript import Transcript
from observability.cli.terminal import read_with_progress


def main(paths: list[Path]) -> None:
    sessions = [one for one in read_with_progress(paths, read_session) if isinstance(one, Transcript)]
    size = sum(len(as_text(one.as_record())) for one in sessions) / len(sessions)
    sys.stdout.write(f"{len(sessions):,} sessions of {size:,.0f} characters on average\n")
    for kinds in (*((kind,) for kind in KINDS), KINDS):
        redactor, start = Redactor(frozenset(kinds), ephemeral_key), time.process_time()
        touched = sum(redacted(one, redactor) is not one for one in sessions)
        each = (time.process_time() - start) / len(sessions) * 1000
        sys.stdout.write(f"{', '.join(kinds)}: {touched:,} touched, {each:.2f} ms a session\n")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
