"""Labelled sessions for fitting and testing the matcher, each with the source that it came from."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from agents.summary import Outcome, outcomes_of, topic_of
from agents.summary.prose import full_stop
from agents.transcript import Transcript
from benchmarks.alignment_jobs import DUTIES, JOBS, TASKS, WORDINGS

Row = dict[str, Any]


@dataclass(frozen=True)
class Case:
    kind: str
    source: str
    outcomes: list[Outcome]
    commands: list[str]
    served: set[str]
    """The commands that the session worked on."""
    strays: set[str]
    """The texts of the outcomes that serve none."""
    broad: bool
    """Whether its directives name whole fields of work, rather than tasks or duties."""


def all_cases(data: Path) -> list[Case]:
    tasks, standing = list(_tasks(data)), list(_standing(data))
    varied = [*_few_and_many(tasks), *_as_summaries(standing), *_overlapping(standing), *_reworded(standing)]
    return [
        *tasks,
        *standing,
        *varied,
        *_in_parts(tasks),
        *_jobs(),
        *_duties(),
        *_paraphrases(),
        *_lists_of_duties(),
    ]


def _labelled(data: Path, name: str) -> Iterator[tuple[list[Outcome], list[str], Row]]:
    with gzip.open(data / f"{name}.jsonl.gz") as rows, gzip.open(data / f"{name}.labels.jsonl.gz") as labels:
        for row, label in zip(map(json.loads, rows), map(json.loads, labels), strict=True):
            commands = [directive["command"] for directive in row["directives"]]
            yield outcomes_of(Transcript.model_validate(row)), commands, label


def _tasks(data: Path) -> Iterator[Case]:
    for outcomes, commands, label in _labelled(data, "alignment"):
        served, strays = set(label["worked_on"]), set(label["unmatched"])
        yield Case("alignment", label["set"], outcomes, commands, served, strays, broad=False)


def _standing(data: Path) -> Iterator[Case]:
    sessions = list(_labelled(data, "standing"))
    # A label says only that some directive covers the work. One that ever fails to is not that one.
    foreign = {(c, label["set"]) for _, commands, label in sessions if not label["covered"] for c in commands}
    sole = {c: label["set"] for _, cs, label in sessions if label["covered"] and len(cs) == 1 for c in cs}
    for outcomes, commands, label in sessions:
        source = label["set"]
        served = {c for c in commands if (c, source) not in foreign and sole.get(c, source) == source}
        strays = set() if label["covered"] else {outcome.text for outcome in outcomes}
        yield Case("standing", source, outcomes, commands, served, strays, broad=True)


def _few_and_many(tasks: list[Case]) -> Iterator[Case]:
    random = Random(0)
    for case in [case for case in tasks if len(case.outcomes) == 1]:
        only = [*case.served] or case.commands[:1]
        yield replace(case, kind="one directive", commands=only)
    for case in tasks[::10]:
        # Tasks of other projects, since another of its own might really be served.
        foreign = sorted({c for other in tasks if other.source != case.source for c in other.commands})
        added = random.sample(foreign, 50 - len(case.commands))
        yield replace(case, kind="fifty directives", commands=[*case.commands, *added])


def _in_parts(tasks: list[Case]) -> Iterator[Case]:
    """No task in `alignment` has two outcomes, so it cannot show what rivalry between them costs."""
    for case in tasks:
        serving = [outcome.text for outcome in case.outcomes if outcome.text not in case.strays]
        if len(serving) == len(case.served) == 1:
            first, _, rest = serving[0].partition(". ")
            if min(len(first), len(rest)) > 40:
                parts = [_reported(first), _reported(rest)]
                yield replace(case, kind="one task, told in parts", outcomes=parts, strays=set())


def _overlapping(standing: list[Case]) -> Iterator[Case]:
    """An agent's directives are often near one another, and work then serves several."""
    for case in [case for case in standing if case.served][::3]:
        alike = {command for other in standing if other.source == case.source for command in other.served}
        yield replace(case, kind="overlapping directives", commands=sorted(alike), served=alike)


def _reworded(standing: list[Case]) -> Iterator[Case]:
    random = Random(0)
    lines = [_cells(line.replace(":", "|", 1)) for line in WORDINGS.strip().splitlines()]
    for case in standing:
        fitting = [command for source, *commands in lines if source == case.source for command in commands]
        others = [command for source, *commands in lines if source != case.source for command in commands]
        served = [random.choice(fitting)] if case.served else []
        commands = served + random.sample(others, len(case.commands) - len(served))
        yield replace(case, kind="standing, reworded", commands=commands, served=set(served))


def _as_summaries(standing: list[Case]) -> Iterator[Case]:
    """The same work as an agent would report it, so that a fit cannot lean on there being a transcript."""
    for case in standing:
        outcomes = [_reported(outcome.report[:240]) for outcome in case.outcomes if outcome.report]
        if outcomes:
            strays = {outcome.text for outcome in outcomes if case.strays}
            yield replace(case, kind="standing, reports alone", outcomes=outcomes, strays=strays)


def _reported(text: str) -> Outcome:
    return Outcome(text, topic_of(text))


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("|")]


def _jobs() -> Iterator[Case]:
    random = Random(0)
    blocks = [block.replace(":", "|", 1).splitlines() for block in JOBS.strip().split("\n\n")]
    jobs = [(_cells(head)[0], _cells(head)[1:], [_cells(line) for line in rest]) for head, *rest in blocks]
    for trade, wordings, pieces in jobs:
        others = [wording for other, theirs, _ in jobs if other != trade for wording in theirs]
        for request, tool, report in pieces:
            for outcomes in ([_reported(report)], _played(request, tool, report)):
                for wording in wordings if outcomes else []:
                    beside = random.sample(others, random.choice([0, 0, 1, 2, 4]))
                    yield Case("other trades", trade, outcomes, [wording, *beside], {wording}, set(), True)
                    commands = random.sample(others, random.choice([1, 1, 2, 3]))
                    yield Case("other trades", trade, outcomes, commands, set(), {outcomes[0].text}, True)


def _played(request: str, tools: str, reply: str) -> list[Outcome]:
    messages: list[Row] = [{"role": "user", "content": request}]
    for tool in tools.split():
        arguments = {"path": "src/app.ts"} if tool == "edit_file" else {"id": "1"}
        messages.append({"role": "assistant", "tool_calls": [{"name": tool, "arguments": arguments}]})
        messages.append({"role": "tool", "content": "ok"})
    messages.append({"role": "assistant", "content": full_stop(reply)})
    return outcomes_of(Transcript.model_validate({"agent": "worker", "id": "1", "messages": messages}))


def _lists_of_duties() -> Iterator[Case]:
    """Model-written and model-labelled, by a model that had not seen the matcher.

    A block is an agent: its duties, then a session a line, as the number of the duty that it serves
    (0 for none), the request, the tools called, and the reply.
    """
    for kind, half in (("lists of duties", "tuning"), ("lists of duties, unseen", "held_out")):
        text = Path(__file__).with_name(f"alignment_duties_{half}.txt").read_text(encoding="utf-8")
        for agent, (duties, *sessions) in enumerate(map(str.splitlines, text.strip().split("\n\n"))):
            commands = _cells(duties)
            for number, *session in map(_cells, sessions):
                outcomes, served = _played(*session), set(commands[int(number) - 1 : int(number)])
                strays = set() if served else {outcome.text for outcome in outcomes}
                yield Case(kind, f"{half} {agent}", outcomes, commands, served, strays, broad=False)


def _duties() -> Iterator[Case]:
    random = Random(0)
    duties = [block.splitlines() for block in DUTIES.strip().split("\n\n")]
    for number, (command, siblings, serving, straying) in enumerate(duties):
        others = [duty[0] for duty in duties if duty[0] != command]
        for beside in ([], random.sample(others, 2), _cells(siblings)):
            commands, source = [command, *beside], f"duty {number}"
            for text in _cells(serving):
                yield Case("duties", source, [_reported(text)], commands, {command}, set(), broad=False)
            for text in _cells(straying):
                yield Case("duties", source, [_reported(text)], commands, set(), {text}, broad=False)


def _paraphrases() -> Iterator[Case]:
    random = Random(0)
    tasks = [_cells(line) for line in TASKS.strip().splitlines()]
    for number, (command, serves, strays) in enumerate(tasks):
        others = [task[0] for task in tasks if task[0] != command]
        for beside in (0, 2, 4):
            commands, source = [command, *random.sample(others, beside)], f"task {number}"
            yield Case("paraphrases", source, [_reported(serves)], commands, {command}, set(), broad=False)
            yield Case("paraphrases", source, [_reported(strays)], commands, set(), {strays}, broad=False)
