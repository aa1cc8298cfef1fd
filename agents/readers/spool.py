"""Records that wait on disk for the others of their session, which may be in later files."""

import marshal
import os
from collections.abc import Hashable, Iterator, Sequence
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar

from agents.text.values import Json

Note = TypeVar("Note")

_IN_MEMORY_BYTES = 2**23


class DisjointSets:
    """A union-find structure: keys that were joined, directly or not, have the same leader."""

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


class RecordSpool(Generic[Note]):
    """Holds records that wait for others in later files. They are on disk, with only their keys in memory."""

    def __init__(self) -> None:
        self._spool = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._ties = DisjointSets()
        self._shelves: dict[Hashable, tuple[Note, list[tuple[int, int]]]] = {}
        """By first key: a note, and where each record starts and its size."""

    def add(self, value: Json, keys: Sequence[Hashable], note: Note) -> None:
        start = self._spool.seek(0, os.SEEK_END)
        size = self._spool.write(marshal.dumps(value))
        self._shelves.setdefault(keys[0], (note, []))[1].append((start, size))
        self._ties.join(keys)

    def groups(self) -> Iterator[tuple[Note, Iterator[Json]]]:
        """Records that are tied together, in the order they came, with the note of the first."""
        tied: dict[Hashable, tuple[Note, list[tuple[int, int]]]] = {}
        for key, (note, places) in self._shelves.items():
            tied.setdefault(self._ties.leader(key), (note, []))[1].extend(places)
        return ((note, self._load(sorted(places))) for note, places in tied.values())

    def close(self) -> None:
        self._spool.close()

    def _load(self, places: list[tuple[int, int]]) -> Iterator[Json]:
        for start, size in places:
            self._spool.seek(start)
            yield marshal.loads(self._spool.read(size))
