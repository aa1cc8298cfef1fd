"""The text files that an experiment is made of."""

from pathlib import Path

from agents.readers.files import open_file
from agents.readers.lines import lines_of
from agents.readers.packing import BOMB, is_bomb
from agents.readers.problems import BadInputError, Problem


class LabError(ValueError):
    """A config, a scenario or a log cannot be used. The message says where and why."""


def read_text(path: Path) -> str:
    """In whichever encoding an editor saved it, with its lines ended by LF."""
    lines = []
    try:
        with open_file(path) as stream:
            if is_bomb(stream):
                raise LabError(f"{path}: {BOMB}")
            for line in lines_of(stream):
                if isinstance(line, Problem) or "\x00" in line:
                    raise LabError(f"{path}: {line.cause if isinstance(line, Problem) else 'is not text'}")
                lines.append(line)
    except BadInputError as error:
        raise LabError(str(error)) from None
    return "".join(lines).replace("\r\n", "\n")
