"""The backup file. Every later release must read what this one writes: add to it, and change nothing.

It is JSON lines in one zstd frame with a checksum: a `BackupHeader`, then for each table a `TableHeader`
and its rows as arrays, then `"end"`.
"""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from pydantic import AwareDatetime, BaseModel, ValidationError

from agents.readers.lines import DAMAGE, zstd

FORMAT = "onmission-backup"
VERSION = 1
END = b'"end"\n'

_OPENING = f'{{"format":"{FORMAT}"'.encode()
_PACKING: dict[int, int] = {zstd.CompressionParameter.checksum_flag: 1}


class BackupError(Exception):
    """A backup, restore or upgrade was refused. The message tells the operator why."""


class BackupHeader(BaseModel):
    """The first line of a backup."""

    format: str = FORMAT
    version: int = VERSION
    release: str
    made_at: AwareDatetime
    migrations: list[tuple[str, str]]
    secret_key: str | None
    """None where the operator sets the key, and so keeps it."""


class TableHeader(BaseModel):
    """The line before a table's rows."""

    table: str
    columns: list[str]
    rows: int
    last_id: int | None
    """The highest id ever given out, so that an old link never leads to a new row."""


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a private temporary file, which replaces `path` if the block succeeds."""
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".part")
    os.close(handle)
    draft = Path(name)
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # Windows cannot open a folder.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def backup_writer(path: Path, header: BackupHeader) -> Iterator[IO[bytes]]:
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or _is_backup(path))):
        raise BackupError(f"{path} is there already, and is not a backup. Choose another name.")
    with atomic_write(path.resolve()) as draft, zstd.open(draft, "wb", options=_PACKING) as packed:
        packed.write(as_line(header))
        yield packed  # type: ignore[misc]
        packed.write(END)


def as_line(record: BaseModel) -> bytes:
    return f"{record.model_dump_json()}\n".encode()


def checked_header(path: Path) -> BackupHeader:
    """Return a backup's header, after reading the file to its end to verify the checksum."""
    try:
        with zstd.open(path) as packed:
            if not _is_backup(path):
                raise BackupError(f"{path} is not an Onmission backup, or is damaged or cut short.")
            first, tail = packed.readline(), b""
            while block := packed.read(2**20):
                tail = (tail + block)[-len(END) :]
        if json.loads(first)["version"] > VERSION:
            raise BackupError(f"{path} was made by a newer release of Onmission. Upgrade, then restore it.")
        if tail != END:
            raise EOFError
        return BackupHeader.model_validate_json(first)
    except EOFError:
        raise BackupError(f"{path} is cut short: its end is missing.") from None
    except (*DAMAGE, ValidationError) as error:
        raise BackupError(f"{path} is damaged: {str(error).splitlines()[0]}") from None


def tables_in(path: Path) -> Iterator[tuple[TableHeader, Iterator[list[Any]]]]:
    """Yield each table's header and rows. Read those rows before asking for the next table."""
    with zstd.open(path) as packed:
        packed.readline()
        while (line := packed.readline()) != END:
            heading = TableHeader.model_validate_json(line)
            yield heading, (json.loads(packed.readline()) for _ in range(heading.rows))


def have_same_contents(one: Path, other: Path) -> bool:
    """Whether two backups differ only in when they were made. False if either cannot be read."""
    with suppress(OSError, ValidationError, *DAMAGE):
        return _contents_of(one) == _contents_of(other)
    return False


def _contents_of(path: Path) -> tuple[dict[str, Any], bytes]:
    with zstd.open(path) as packed:
        header = BackupHeader.model_validate_json(packed.readline())
        return header.model_dump(exclude={"made_at"}), hashlib.file_digest(packed, "sha256").digest()


def _is_backup(path: Path) -> bool:
    with suppress(*DAMAGE), zstd.open(path) as packed:
        return packed.read(len(_OPENING)) == _OPENING
    return False
