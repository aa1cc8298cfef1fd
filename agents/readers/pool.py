"""Records that wait for others in later files. They wait on disk, and only their keys stay in memory."""

import marshal
import os
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar

from agents.readers.values import Json

Note = TypeVar("Note")

_IN_MEMORY_BYTES = 2**23


class Ties:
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


class Pool(Generic[Note]):
    """Holds records that wait for others in later files. They are on disk, with only their keys in memory."""

    def __init__(self) -> None:
        self._spool = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._ties = Ties()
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
