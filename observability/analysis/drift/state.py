"""All that a tracker remembers, and its checkpoint."""

import json
import zlib
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np

from observability.analysis.drift.result import Component
from observability.analysis.drift.rhythm import Pace
from observability.analysis.drift.samples import SAMPLE, OpenSample, Samples, ToolList, no_samples
from observability.analysis.drift.signals import Excerpt

FORMAT = b"drift 6\n"
"""Opens every checkpoint. Change it with the layout, the signals or the method."""


@dataclass
class Episode:
    """One unbroken alarm."""

    since: float
    window: int
    """How many of the latest samples must look usual for it to end: more for a faint change."""
    calm: int = 0
    """Samples in a row that have shown no change."""


@dataclass
class State:
    """All that a tracker remembers, which is saved as its checkpoint."""

    baseline: Samples = field(default_factory=no_samples)
    recent: Samples = field(default_factory=no_samples)
    """The latest samples, not yet trusted as usual."""
    precedents: Samples = field(default_factory=no_samples)
    """Samples of short episodes that ended by themselves, such as a first weekend."""
    open_sample: OpenSample = field(default_factory=OpenSample)
    tools: ToolList = field(default_factory=ToolList)
    pace: Pace = field(default_factory=Pace)
    episode: Episode | None = None
    components: tuple[Component, ...] = ()
    score: float = 0
    sessions_seen: int = 0
    excerpts: list[Excerpt] = field(default_factory=list)
    """Excerpts of the latest few sessions, to put a name to a habit that has changed."""

    def dump(self) -> bytes:
        parts = (self.baseline, self.recent, self.precedents)
        header = {
            "lengths": [len(part) for part in parts],
            "open_sample": vars(self.open_sample),
            "tools": vars(self.tools),
            "pace": vars(self.pace),
            "episode": self.episode and vars(self.episode),
            "components": [component.as_record() for component in self.components],
            "excerpts": self.excerpts,
            "counts": {name: getattr(self, name) for name in ("score", "sessions_seen")},
        }
        text = json.dumps(header, default=np.ndarray.tolist).encode()
        return FORMAT + zlib.compress(b"".join([text, b"\n", *(part.tobytes() for part in parts)]), 1)

    @classmethod
    def load(cls, saved: bytes) -> "State":
        if saved[: len(FORMAT)] != FORMAT:
            raise ValueError("the drift checkpoint is of another format version")
        try:
            text, _, rows = zlib.decompress(saved[len(FORMAT) :]).partition(b"\n")
        except zlib.error as error:
            raise ValueError(f"the drift checkpoint is damaged: {error}") from error
        header = json.loads(text)
        baseline, recent, precedents = np.split(
            np.frombuffer(rows, SAMPLE), np.cumsum(header["lengths"][:-1])
        )
        sample = header["open_sample"]
        return cls(
            baseline,
            recent,
            precedents,
            OpenSample(**sample | {name: np.array(sample[name]) for name in ("totals", "traits")}),
            ToolList(**header["tools"]),
            Pace(**header["pace"]),
            header["episode"] and Episode(**header["episode"]),
            tuple(map(_component, header["components"])),
            excerpts=header["excerpts"],
            **header["counts"],
        )


def _component(record: dict[str, Any]) -> Component:
    record["since"] = datetime.fromisoformat(record["since"])
    return Component(**record)
