"""The text files that an experiment is made of."""

from pathlib import Path

from agents.readers.files import open_file
from agents.readers.lines import text_of
from agents.readers.problems import BadInputError


class LabError(ValueError):
    """A config, a scenario or a log cannot be used. The message says where and why."""


def read_text(path: Path) -> str:
    """Read a text file in whichever encoding an editor saved it, with its lines ended by LF."""
    try:
        with open_file(path) as stream:
            text = text_of(stream, str(path))
    except BadInputError as error:
        raise LabError(str(error)) from None
    if "\x00" in text:
        raise LabError(f"{path}: is not text")
    return text.replace("\r\n", "\n")
