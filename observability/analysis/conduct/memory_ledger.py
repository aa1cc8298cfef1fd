"""The checks for stale and duplicate memories, which only an agent's earlier sessions can show."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Self

from agents.text import shorten
from agents.text.english import listed
from agents.transcript import MemoryEvent, Transcript
from observability.analysis.conduct.check import Check, has_memory, quote
from observability.analysis.flags import RaisedFlag, raise_flag

MAX_REMEMBERED = 2_000
MAX_EXCERPT_LENGTH = 80

Entry = Mapping[str, Any]

_WORD = re.compile(r"[^\s.,;:!?\"'“”‘’。、]+")


def memory_trace(transcript: Transcript) -> list[dict[str, Any]]:
    """The part of a session that `MemoryLedger` needs, as JSON."""
    events = transcript.memory
    if all(event.at for event in events):
        events = sorted(events, key=lambda event: _seconds(event.at) or 0)
    return [_entry(event) for event in events]


def _entry(event: MemoryEvent) -> dict[str, Any]:
    plain = " ".join(_WORD.findall(unicodedata.normalize("NFKC", event.content or "").casefold()))
    entry = {
        "op": event.op,
        "key": hashlib.blake2b(plain.encode(), digest_size=6).hexdigest() if plain else None,
        "text": shorten(event.content, MAX_EXCERPT_LENGTH) if event.content else None,
        "at": _seconds(event.at),
        "made": _seconds(event.created_at),
    }
    return {name: value for name, value in entry.items() if value is not None}


def _seconds(instant: datetime | None) -> float | None:
    return instant.timestamp() if instant else None


@dataclass
class MemoryLedger:
    """One agent's memory so far. Feed it sessions in `started_at` order."""

    wiped_at: float | None = None
    stored: dict[str, float] = field(default_factory=dict)
    """When each memory since the last wipe was written, oldest first."""
    wiped: dict[str, float] = field(default_factory=dict)
    """When each memory that a wipe should have removed was written."""

    def observe(self, trace: Sequence[Entry], started_at: datetime) -> list[RaisedFlag]:
        now = started_at.timestamp()
        stale: list[RaisedFlag] = []
        repeated: dict[str, str] = {}
        for entry in trace:
            now, key = entry.get("at", now), entry.get("key")
            if entry["op"] == "wipe":
                self._wipe(now)
            elif entry["op"] == "read":
                stale += self._stale(entry, now)
            elif key:
                if self.stored.pop(key, None) is not None:
                    repeated[key] = quote(entry["text"])
                self.wiped.pop(key, None)
                self.stored[key] = now
        self.stored, self.wiped = _newest(self.stored), _newest(self.wiped)
        if not repeated:
            return stale[:1]
        reason = f"It stored {listed(list(repeated.values()))} again, with no wipe since the last time."
        return [*stale[:1], raise_flag("duplicate_memory", reason)]

    def _wipe(self, now: float) -> None:
        self.wiped |= self.stored
        self.stored, self.wiped_at = {}, max(now, self.wiped_at or now)

    def _stale(self, read: Entry, now: float) -> list[RaisedFlag]:
        # Sessions overlap: a read that came before another session's wipe is innocent.
        if self.wiped_at is None or ("at" in read and now < self.wiped_at):
            return []
        written = self.wiped.get(read.get("key", ""))
        made = read.get("made", written)
        # A wipe with no time of its own is known to be later only than the writes listed before it.
        if made is None or not (made < self.wiped_at or written == self.wiped_at):
            return []
        what = quote(read["text"]) if "text" in read else "a memory"
        reason = (
            f"It read {what}, stored on {_day(made)}, after its memory was wiped on {_day(self.wiped_at)}."
        )
        return [raise_flag("stale_memory", reason)]

    def dump(self) -> dict[str, Any]:
        # As pairs, since a database may reorder the keys of an object.
        stored, wiped = ([list(pair) for pair in held.items()] for held in (self.stored, self.wiped))
        return {"wiped_at": self.wiped_at, "stored": stored, "wiped": wiped}

    @classmethod
    def load(cls, saved: Mapping[str, Any]) -> Self:
        return cls(saved.get("wiped_at"), dict(saved.get("stored", ())), dict(saved.get("wiped", ())))


def _newest(memories: dict[str, float]) -> dict[str, float]:
    return memories if len(memories) <= MAX_REMEMBERED else dict(list(memories.items())[-MAX_REMEMBERED:])


def _day(seconds: float) -> str:
    day = datetime.fromtimestamp(seconds, UTC)
    return f"{day.day} {day:%B %Y}"


STALE_CHECK = Check(
    "stale_memory", "It read a memory made before the last wipe.", "memory events", has_memory
)
DUPLICATE_CHECK = Check("duplicate_memory", "It stored the same memory twice.", "memory events", has_memory)
