"""Sessions from files, folders and uploads."""

import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from agents.readers.lines import lines_of
from agents.readers.problems import BadInputError, Problem
from agents.readers.records import read_each, records_in
from agents.transcript import Transcript

Reader = Callable[[Any], Transcript]

_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    """Files as named, and from folders those that hold JSON, in name order."""
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for found in sorted(path.rglob("*")):
            hidden = any(part.startswith(".") for part in found.relative_to(path).parts)
            if not hidden and found.is_file() and _may_hold_sessions(found):
                yield found


def _may_hold_sessions(path: Path) -> bool:
    if _JSON_SUFFIXES & {suffix.lower() for suffix in path.suffixes}:
        return True
    try:
        with path.open("rb") as stream:
            first = next((line for line in lines_of(stream) if str(line).strip()), "")
    except OSError:
        return True  # Reading it will say why it cannot be read.
    return isinstance(first, str) and first.lstrip("[ \t\r\n")[:1] in ("{", "") and bool(first)


def open_file(path: Path) -> IO[bytes]:
    """Readers look at the first bytes and go back, which a pipe does not allow."""
    try:
        return path.open("rb") if path.is_file() else io.BytesIO(path.read_bytes())
    except OSError as error:
        raise BadInputError(Problem(str(error.strerror).lower(), source=str(path))) from None


def read_sessions(stream: IO[bytes], source: str, read: Reader) -> Iterator[Transcript | Problem]:
    """Every session in the stream, with problems in the place of a bad one."""
    return read_each(records_in(lines_of(stream)), read, source)
