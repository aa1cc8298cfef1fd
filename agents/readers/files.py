"""Importing sessions from files, folders and uploads. Each record is handed to its format."""

import io
import marshal
import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, Generic, TypeVar

from agents.fields import MAX_ID_LENGTH, RUNS_PREFIX
from agents.readers.format import Format
from agents.readers.formats import format_of
from agents.readers.formats.inspect_ai import records_in_archive
from agents.readers.formats.saved_otlp import may_be_protobuf, records_in_protobuf
from agents.readers.lines import (
    BOMB,
    DAMAGE,
    DAMAGED,
    PIECE_CHARACTERS,
    ZIP_MAGIC,
    has_content,
    is_bomb,
    lines_of,
    opening_of,
    room_for,
    unpacked,
)
from agents.readers.messages import is_message
from agents.readers.native import fingerprint
from agents.readers.problems import BadInputError, Problem, names_of
from agents.readers.records import Record, read_each, records_in
from agents.readers.tables.summaries import summaries_in
from agents.text import TOO_DEEP
from agents.text.limits import MAX_PROBLEMS_A_FILE, TOO_MANY_PROBLEMS
from agents.text.values import Json
from agents.transcript import Transcript

Note = TypeVar("Note")

_IN_MEMORY_BYTES = 2**23


_OPENING_BYTES = 2**14
_LINES_TO_SNIFF = 5
_UNREADABLE = "?"
_MAX_PROTOBUF_BYTES = 2**30


Reader = Callable[[Any], Transcript]
ReadResults = Iterator[Transcript | Problem]

_NOT_A_FILE_OF_SESSIONS = "is neither JSON nor a table with a column of outcomes or decisions"
_NOT_A_SESSION = "it is in no other format that Onmission reads"
_DATA_FILE = re.compile(r"\.(jsonl?|ndjson|[ct]sv)(\.gz|\.zst)?$", re.IGNORECASE)


# What Claude Code and Gemini CLI keep beside their logs. A tool's result can be anything, a transcript too.
_SPILLED_RESULTS = ("tool-results", "tool-outputs")
_NOTES = ("memory/*.md", "subagents/*.meta.json")


class DisjointSets:
    """Union-find: keys that were ever joined, also by way of others, have one leader."""

    def __init__(self) -> None:
        self._next: dict[Hashable, Hashable] = {}

    def join(self, keys: Sequence[Hashable]) -> None:
        for key in keys[1:]:
            if (other := self.leader(key)) != (first := self.leader(keys[0])):
                self._next[other] = first

    def leader(self, key: Hashable) -> Hashable:
        passed = []
        while key in self._next:
            passed.append(key)
            key = self._next[key]
        self._next |= dict.fromkeys(passed, key)
        return key


@dataclass(frozen=True)
class _Shelf(Generic[Note]):
    note: Note
    places: list[tuple[int, int]]


class RecordSpool(Generic[Note]):
    """Holds records that wait for others in later files. They are on disk, with only their keys in memory."""

    def __init__(self) -> None:
        self._spool = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._ties = DisjointSets()
        self._shelves: dict[Hashable, _Shelf[Note]] = {}

    def add(self, value: Json, keys: Sequence[Hashable], note: Note) -> None:
        start = self._spool.seek(0, os.SEEK_END)
        size = self._spool.write(marshal.dumps(value))
        self._shelves.setdefault(keys[0], _Shelf(note, [])).places.append((start, size))
        self._ties.join(keys)

    def groups(self) -> Iterator[tuple[Note, Iterator[Json]]]:
        """Records that are tied together, in the order they came, with the note of the first."""
        tied = defaultdict(list)
        for key, shelf in self._shelves.items():
            tied[self._ties.leader(key)].append(shelf)
        for shelves in tied.values():
            yield shelves[0].note, self._load(sorted(place for shelf in shelves for place in shelf.places))

    def close(self) -> None:
        self._spool.close()

    def _load(self, places: list[tuple[int, int]]) -> Iterator[Json]:
        for start, size in places:
            self._spool.seek(start)
            yield marshal.loads(self._spool.read(size))


class DuplicateIds:
    """Tells apart the different sessions of one import that have the same id."""

    def __init__(self) -> None:
        self._firsts: dict[tuple[str, str, str], str] = {}
        self._starts: dict[tuple[str, str, str], datetime] = {}

    def by_content(self, session: Transcript, sent: object) -> Transcript:
        """Tell apart sessions whose id is a name. The first keeps it bare, so that a second changes no id."""
        digest = fingerprint(sent)[:12]
        if self._firsts.setdefault(_key(session), digest) == digest:
            # An experiment's run that is made again takes the place of the last attempt.
            return session if session.agent.startswith(RUNS_PREFIX) else session.within(digest)
        return session.model_copy(update={"id": f"{session.id[: MAX_ID_LENGTH - len(digest) - 1]}-{digest}"})

    def by_start(self, session: Transcript) -> Transcript:
        start = session.started_at
        if start is None or self._starts.setdefault(_key(session), start) == start:
            return session
        return session.within(start.timestamp())


def _key(session: Transcript) -> tuple[str, str, str]:
    return session.agent, session.id, session.reader_notes.scope


def contents_of(stream: IO[bytes]) -> Iterator[Record | Problem] | None:
    """A file's records, whether it is JSON, a table, an archive or protobuf; None for anything else."""
    if is_bomb(stream):
        return iter([Problem(BOMB)])
    room = room_for(stream)
    try:
        plain = unpacked(stream)
        opening = opening_of(plain, _OPENING_BYTES)
        if opening.startswith(ZIP_MAGIC):
            return records_in_archive(plain, room)
        if may_be_protobuf(opening):
            return records_in_protobuf(plain.read(_MAX_PROTOBUF_BYTES))
    except DAMAGE:
        if not any(isinstance(line, str) for line in islice(lines_of(stream), 1)):
            return iter([Problem(DAMAGED, unfinished=True)])
    first = _first_lines(stream)
    if first and not _opens_as_json(first[0]):
        if (table := summaries_in(stream)) is not None:
            return table
        # The first line of a log may be the broken one.
        is_misencoded = first[0] == _UNREADABLE and opening_of(stream, 1) in (b"{", b"[")
        if not is_misencoded and not any(line.startswith('{"') for line in first):
            return None
    return records_in(lines_of(stream, PIECE_CHARACTERS))


def _first_lines(stream: IO[bytes]) -> list[str]:
    pieces = (piece if isinstance(piece, str) else _UNREADABLE for piece in lines_of(stream, _OPENING_BYTES))
    return list(islice(filter(has_content, map(str.strip, pieces)), _LINES_TO_SNIFF))


def _opens_as_json(line: str) -> bool:
    return line.lstrip("[ \t\r\x00\x1e")[:1] in ("{", "]", "")


@dataclass(frozen=True, eq=False)
class _Run:
    """Records of one file that are read together, and where they start."""

    format: Format | None
    source: str
    line: int
    position: int | None


class Importer:
    """One import: each record goes to its format, and sessions that span files are built at the end."""

    def __init__(self, read: Reader) -> None:
        self._read = read
        self._pool: RecordSpool[_Run] = RecordSpool()
        self._namesakes = DuplicateIds()
        self.passed_over: list[str] = []
        """Files of other data, which were only lying in a folder."""

    def file(self, stream: IO[bytes], source: str, *, is_named: bool = True) -> ReadResults:
        """A file's sessions, with problems in place of a bad one. A file that `is_named` must hold some."""
        problems = 0
        for found in self._file(stream, source, is_named):
            yield found
            if (problems := problems + isinstance(found, Problem)) >= MAX_PROBLEMS_A_FILE:
                yield Problem(TOO_MANY_PROBLEMS, source=source)
                return

    def _file(self, stream: IO[bytes], source: str, is_named: bool) -> ReadResults:
        records = contents_of(stream)
        if records is None:
            if is_named:
                yield Problem(_NOT_A_FILE_OF_SESSIONS, source=source)
            elif _DATA_FILE.search(source):
                self.passed_over.append(source)
            return
        broken: list[Problem] = []
        strangers: list[Problem] = []
        keys: dict[str, None] = {}
        is_ours = False
        for run, values in _runs(records, source, broken):
            if run.format is None:
                value = next(values)
                keys = keys or dict.fromkeys(value)
                strangers += self._placed(run, self._why_no_session(value))
            else:
                is_ours = True
                yield from self._take(run, run.format, values)
            if is_ours:
                yield from _drained(strangers)
            yield from _drained(broken)
            if len(strangers) >= MAX_PROBLEMS_A_FILE:
                break
        yield from broken
        if strangers and is_named:
            yield Problem(_of_no_known_format(keys), source=source)
        elif strangers:
            self.passed_over.append(source)

    def rest(self) -> ReadResults:
        """The sessions that had to wait for the last file."""
        try:
            for run, values in self._pool.groups():
                if run.format:
                    yield from self._sessions(run, run.format, values)
        finally:
            self._pool.close()

    def _why_no_session(self, value: Json) -> list[Problem]:
        """The problems that an unrecognised object has as a native record."""
        found = read_each([Record(value, line=0)], self._read)
        return [
            replace(one, cause=f"{one.cause}; {_NOT_A_SESSION}") for one in found if isinstance(one, Problem)
        ]

    def _take(self, run: _Run, known: Format, values: Iterator[Json]) -> ReadResults:
        if known.name_as_id:
            for value in values:
                for found in self._sessions(run, known, iter([value])):
                    if isinstance(found, Transcript) and known.name_as_id(value):
                        yield self._namesakes.by_content(found, known.told_apart_by(value))
                    else:
                        yield found
            return
        if known.ties is None:
            yield from self._sessions(run, known, values)
            return
        for value in values:
            try:
                if keys := _keys(known, value, run.source):
                    self._pool.add(value, keys, run)
            except BadInputError as error:
                yield from self._placed(run, error.problems)
            except (RecursionError, ValueError):
                yield from self._placed(run, [Problem(TOO_DEEP)])

    def _sessions(self, run: _Run, known: Format, values: Iterator[Json]) -> ReadResults:
        records = (Record(session, run.line, run.position) for session in known.read(values))
        try:
            for found in read_each(records, self._read, run.source):
                if isinstance(found, Transcript) and not known.name_as_id:
                    yield self._namesakes.by_start(found)
                else:
                    yield found
        except BadInputError as error:
            yield from self._placed(run, error.problems)
        except RecursionError:
            yield from self._placed(run, [Problem(TOO_DEEP)])

    @staticmethod
    def _placed(run: _Run, problems: Iterable[Problem]) -> list[Problem]:
        return [replace(problem, source=run.source, line=run.line) for problem in problems]


def ties_in(stream: IO[bytes], source: str) -> set[Hashable]:
    """The keys of a file's records. Files that share any must be read together."""
    keys: set[Hashable] = set()
    for run, values in _runs(contents_of(stream) or [], source, []):
        if run.format and run.format.ties:
            for value in values:
                with suppress(BadInputError, RecursionError):  # Reading it will say why.
                    keys.update(_keys(run.format, value, source))
        elif run.format and run.format.name_as_id:
            keys.update((id(run.format), name) for name in map(run.format.name_as_id, values) if name)
        elif run.format and not keys:
            break  # A file is of one kind, so there is no need to go through the rest.
    return keys


def _of_no_known_format(keys: Iterable[str]) -> str:
    seen = names_of(keys)
    return "is JSON in no format that Onmission reads" + (seen and f": its first record has {seen}")


def _keys(known: Format, value: Json, source: str) -> list[Hashable]:
    return [(id(known), key or source) for key in (known.ties(value) if known.ties else [])]


def _drained(problems: list[Problem]) -> list[Problem]:
    taken = problems.copy()
    problems.clear()
    return taken


def _runs(
    records: Iterable[Record | Problem], source: str, broken: list[Problem]
) -> Iterator[tuple[_Run, Iterator[Json]]]:
    """Group records into runs of one format. A broken line goes to `broken`, and does not end its run."""
    for run, pairs in groupby(_with_runs(records, source, broken), key=lambda pair: pair[0]):
        yield run, (value for _, value in pairs)


def _with_runs(
    records: Iterable[Record | Problem], source: str, broken: list[Problem]
) -> Iterator[tuple[_Run, Json]]:
    run = None
    for record in records:
        if isinstance(record, Problem):
            broken.append(replace(record, source=source))
            if len(broken) >= MAX_PROBLEMS_A_FILE:
                return
            continue
        value = _as_object(record.value)
        # Each list of messages is a conversation of its own.
        if not (run and run.format and record.position != 0 and run.format.goes_on_with(value)):
            try:
                known = format_of(value)
            except RecursionError:
                known = None
            is_whole_list = known and known.goes_on_with(value)
            run = _Run(known, source, record.line, None if is_whole_list else record.position)
        yield run, value


def _as_object(value: Any) -> Json:
    if isinstance(value, list) and any(map(is_message, value)):
        return {"messages": value}
    return value if isinstance(value, dict) else {}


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
    """A folder's files. One that cannot be listed is given itself, so that opening it says why."""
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


def read_streams(streams: Iterable[tuple[IO[bytes], str]], read: Reader) -> ReadResults:
    """Every session in these files, each given with its name, and problems in the place of a bad one."""
    reading = Importer(read)
    for stream, source in streams:
        yield from reading.file(stream, source)
    yield from reading.rest()
