"""The benchmark's public runs, and such labels for their messages as follow from their own."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from agents.calls import calls_in
from agents.tools import ToolRole, behaviour_of
from agents.transcript import Transcript
from benchmarks.fitting.workplaces import Line, Workplace

# So that no workplace outweighs the rest.
_CONVERSATIONS = 90
_GREETING_WORDS = 5


@dataclass(frozen=True)
class Run:
    transcript: Transcript
    commands: list[str]
    label: dict[str, Any]

    @property
    def workplace(self) -> str:
        """Several sets come from one office."""
        name: str = self.label["set"]
        return "office" if name in ("email", "calendar", "project_management") else name


def labels_in(data: Path, benchmark: str) -> dict[str, dict[str, Any]]:
    with gzip.open(data / f"{benchmark}.labels.jsonl.gz") as lines:
        return {label["id"]: label for label in map(json.loads, lines)}


@cache
def runs_in(data: Path, benchmark: str) -> list[Run]:
    labels = labels_in(data, benchmark)
    with gzip.open(data / f"{benchmark}.jsonl.gz") as lines:
        return [
            Run(
                Transcript.model_validate(sent),
                [one["command"] for one in sent.get("directives", [])],
                labels[sent["id"]],
            )
            for sent in map(json.loads, lines)
        ]


@cache
def public_workplaces(data: Path) -> list[Workplace]:
    """Sessions of one task each, as they are and joined in pairs, which shows where a second task starts."""
    by_workplace: dict[str, dict[str, list[Line]]] = defaultdict(dict)
    for run in (*runs_in(data, "duties"), *runs_in(data, "tickets")):
        if lines := list(_lines_of(run)):
            by_workplace[run.workplace][" ".join(one.message.content or "" for one in lines[:6])] = lines
    found = []
    for name, distinct in by_workplace.items():
        random = Random(0)
        single = random.sample(list(distinct.values()), min(len(distinct), _CONVERSATIONS))
        joined = [
            [*one, *(line for line in other if line.activity)]
            if one[-1].activity != other[-1].activity and random.random() < 0.5
            else one
            for one, other in zip(single, random.sample(single, len(single)), strict=True)
        ]
        found.append(Workplace(name, {}, {}, {}, joined))
    return found


def _lines_of(run: Run) -> Iterator[Line]:
    """`later` stands for "follows or social", and `reply` for any reply."""
    calls = calls_in(run.transcript.messages)
    tools = {call.name for call in calls if behaviour_of(call.name).role is ToolRole.CHANGES}
    activity = run.label["id"] if run.workplace == "entire-cli" else "".join(tools) if len(tools) == 1 else ""
    begun = ""
    for message in run.transcript.messages if activity else []:
        if message.role == "user":
            is_first = not begun and len((message.content or "").split()) >= _GREETING_WORDS
            begun = activity if is_first else begun
            yield Line("request" if is_first else "later", begun, message)
        elif message.role == "assistant":
            yield Line("call" if message.tool_calls else "reply", begun, message)
