"""Finding the files in folders, and opening them."""

import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from agents.readers.problems import BadInputError, Problem

# What Claude Code and Gemini CLI keep beside their logs. A tool's result can be anything, a transcript too.
_SPILLED_RESULTS = ("tool-results", "tool-outputs")
_NOTES = ("memory/*.md", "subagents/*.meta.json")


@dataclass(frozen=True)
class File:
    """A file to import."""

    path: Path
    is_named: bool
    """Named by the user, and not merely found in a folder."""


def files_in(paths: Iterable[Path]) -> Iterator[File]:
    """The named files, and those of folders in name order, less hidden ones and a log's side files."""
    for path in paths:
        if not path.is_dir():
            yield File(path, is_named=True)
        else:
            yield from (File(one, is_named=False) for one in sorted(_inside(path)))


def _inside(top: Path) -> Iterator[Path]:
    """Walk a folder's files. An unreadable folder is itself yielded, so that opening it reports the error."""
    closed: list[OSError] = []
    for folder, inner, names in os.walk(top, onerror=closed.append):
        inner[:] = [name for name in inner if not name.startswith(".") and name not in _SPILLED_RESULTS]
        paths = (Path(folder, name) for name in names if not name.startswith("."))
        yield from (path for path in paths if path.is_file() and not any(map(path.match, _NOTES)))
    yield from (Path(error.filename) for error in closed if isinstance(error, PermissionError))


def open_file(path: Path) -> IO[bytes]:
    """Open a file as a seekable stream. Readers go back to the start, which a pipe does not allow."""
    try:
        return path.open("rb") if path.is_file() else io.BytesIO(path.read_bytes())
    except OSError as error:
        raise BadInputError(Problem(str(error.strerror).lower(), source=str(path))) from None
