"""Importing a set of files or uploads, by handing each record to its format."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from typing import IO, Any

from agents.fields import MAX_ID_LENGTH, RUNS_PREFIX
from agents.readers.contents import contents_of
from agents.readers.format import Format
from agents.readers.formats import format_of
from agents.readers.messages import is_message
from agents.readers.problems import BadInputError, Problem, names_of
from agents.readers.records import Record, read_each
from agents.readers.spool import RecordSpool
from agents.text import TOO_DEEP
from agents.text.limits import MAX_PROBLEMS_A_FILE
from agents.text.values import Json, fingerprint
from agents.transcript import Transcript

Reader = Callable[[Any], Transcript]
ReadResults = Iterator[Transcript | Problem]

_NOT_A_FILE_OF_SESSIONS = "is neither JSON nor a table with a column of outcomes or decisions"
_NOT_A_SESSION = "it is in no other format that Onmission reads"
_DATA_FILE = re.compile(r"\.(jsonl?|ndjson|[ct]sv)(\.gz|\.zst)?$", re.IGNORECASE)


class DuplicateIds:
    """Tells apart the different sessions of one import that have the same id."""

    def __init__(self) -> None:
        self._firsts: dict[tuple[str, str, str], str] = {}
        self._starts: dict[tuple[str, str, str], datetime] = {}

    def by_content(self, session: Transcript, sent: object) -> Transcript:
        """Tell apart sessions whose id is a name. The first keeps the plain name, so its id never changes."""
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


@dataclass(frozen=True, eq=False)
class _Run:
    """Records of one file that are read together, and where they start."""

    format: Format | None
    source: str
    line: int
    position: int | None

    def placed(self, error: Exception) -> list[Problem]:
        """Turn an error in reading these records into problems, each with its file and line."""
        problems = error.problems if isinstance(error, BadInputError) else [Problem(TOO_DEEP)]
        return [replace(problem, source=self.source, line=self.line) for problem in problems]


class Importer:
    """One import: each record goes to its format, and sessions that span files are built at the end."""

    def __init__(self, read: Reader) -> None:
        self._read = read
        self._pool: RecordSpool[_Run] = RecordSpool()
        self._namesakes = DuplicateIds()
        self.passed_over: list[str] = []
        """Files that were found in a folder and skipped, as they hold no sessions."""

    def file(self, stream: IO[bytes], source: str, *, is_named: bool = True) -> ReadResults:
        """Read a file's sessions, with problems in place of bad ones. A named file must hold some."""
        problems = 0
        for found in self._file(stream, source, is_named):
            yield found
            if (problems := problems + isinstance(found, Problem)) >= MAX_PROBLEMS_A_FILE:
                cause = f"has reached the limit of {MAX_PROBLEMS_A_FILE:,} bad records; the rest was not read"
                yield Problem(cause, source=source, gave_up=True)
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
                strangers += self._why_no_session(run, value)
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
        """Read the sessions that span files. Call it after the last file."""
        try:
            for run, values in self._pool.groups():
                if run.format:
                    yield from self._sessions(run, run.format, values)
        finally:
            self._pool.close()

    def _why_no_session(self, run: _Run, value: Json) -> list[Problem]:
        """Explain why an unrecognised object is not a valid native record."""
        found = read_each([Record(value, run.line)], self._read, run.source)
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
            except (RecursionError, ValueError) as error:
                yield from run.placed(error)

    def _sessions(self, run: _Run, known: Format, values: Iterator[Json]) -> ReadResults:
        records = (Record(session, run.line, run.position) for session in known.read(values))
        try:
            for found in read_each(records, self._read, run.source):
                if isinstance(found, Transcript) and not known.name_as_id:
                    yield self._namesakes.by_start(found)
                else:
                    yield found
        except (BadInputError, RecursionError) as error:
            yield from run.placed(error)


def ties_in(stream: IO[bytes], source: str) -> set[Hashable]:
    """The grouping keys (`Format.ties`) of a file's records. Files that share any must be read together."""
    keys: set[Hashable] = set()
    for run, values in _runs(contents_of(stream) or [], source, []):
        if run.format and run.format.ties:
            for value in values:
                with suppress(BadInputError, RecursionError):  # The error is reported when the file is read.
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


def read_streams(streams: Iterable[tuple[IO[bytes], str]], read: Reader) -> ReadResults:
    """Read every session in these named streams, with problems in place of bad ones."""
    reading = Importer(read)
    for stream, source in streams:
        yield from reading.file(stream, source)
    yield from reading.rest()
