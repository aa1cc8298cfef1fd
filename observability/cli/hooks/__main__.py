"""The program that Claude Code runs: `python -m observability.cli.hooks FOLDER [send | answer N TEXT]`."""

import json
import sys
from pathlib import Path

from observability.cli.hooks.connection import Connection, NoAnswerError
from observability.cli.hooks.events import respond_to


def main(folder: Path, arguments: list[str]) -> None:
    match arguments:
        case []:
            _answer_event(folder)
        case ["send"]:
            from observability.cli.hooks.delivery import send_while_wanted

            send_while_wanted(Connection.load(folder))
        case ["answer", number, text] if number.isdecimal():
            try:
                Connection.load(folder).request(f"/questions/{number}/answer", {"text": text})
            except NoAnswerError as error:
                sys.exit(f"The answer was not taken: {error}")
            sys.stdout.write("Your manager has the answer.\n")
        case _:
            sys.exit("Give `answer`, the question's number, and the answer in quotes.")


def _answer_event(folder: Path) -> None:
    try:
        output = respond_to(json.load(sys.stdin.buffer), Connection.load(folder))
    except Exception as error:  # Whatever went wrong here, the agent goes on.
        sys.stderr.write(f"Onmission's hook did nothing: {error!r}\n")
        return
    sys.stdout.write(json.dumps(output) if output else "")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
