"""Agents with their directives and labelled work, to fit the matcher on."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from agents.tools import Toolbox
from agents.work.dialogue import Dialogue
from agents.work.outcomes import Outcome, derive_outcomes, outcomes_of, reported
from benchmarks.fitting.public import Run, runs_in
from benchmarks.fitting.workplaces import Workplace, workplaces

BENCHMARKS = ("duties", "tickets", "standing", "alignment")
_AGENTS_A_WORKPLACE = 40


@dataclass(frozen=True)
class Piece:
    """An outcome, with what is known of the directives that it serves."""

    outcome: Outcome
    may_serve: frozenset[str]
    """It serves no other."""
    is_assigned: bool | None
    """Whether it serves at least one; None where the label is only of its session as a whole."""


@dataclass(frozen=True)
class Agent:
    benchmark: str
    workplace: str
    commands: list[str]
    sessions: list[list[Piece]]
    runs: Sequence[Run] = ()


def public_agents(data: Path, names: Collection[str], dialogue: Dialogue) -> Iterator[Agent]:
    for benchmark in BENCHMARKS:
        by_agent: dict[str, list[Run]] = defaultdict(list)
        for run in (run for run in runs_in(data, benchmark) if run.workplace in names):
            by_agent[run.transcript.agent].append(run)
        for runs in by_agent.values():
            sessions = [list(_pieces(run, outcomes_of(run.transcript, Toolbox(), dialogue))) for run in runs]
            yield Agent(benchmark, runs[0].workplace, runs[0].commands, sessions, runs)


def _pieces(run: Run, outcomes: list[Outcome]) -> Iterator[Piece]:
    label = run.label
    worked_on = frozenset(label.get("worked_on", run.commands if label.get("covered") else []))
    for outcome in outcomes:
        if "unmatched" in label:
            assigned = outcome.text not in label["unmatched"]
            yield Piece(outcome, worked_on if assigned else frozenset(), assigned)
        else:
            # The directive that a label says to ignore is one to answer questions.
            may_serve = worked_on | (
                {label["ignore"]} if label.get("ignore") and not outcome.change else set()
            )
            yield Piece(outcome, may_serve, label["covered"] or (None if may_serve else False))


def invented_agents(names: Collection[str], dialogue: Dialogue) -> Iterator[Agent]:
    """Each has duties, broad directives or both, and sends transcripts, talk alone or summaries."""
    for place in (place for place in workplaces() if place.name in names):
        random = Random(place.name)
        logs = [_work_in(place, dialogue, calls=calls) for calls in (True, True, False)]
        for _ in range(_AGENTS_A_WORKPLACE):
            sort, covers = _directives_in(place, random)
            work = random.choice([*logs, _reports_in(place), _reports_in(place)])
            covered = {name for names in covers.values() for name in names}
            if sort == "standing" and covered and random.random() < 0.5:
                work = [session for session in work if all(name in covered for _, name in session)]
            chosen = random.sample(work, min(len(work), random.choice([1, 1, 2, 5, 12, 30])))
            if covered:
                # Without strays, the model would learn that one good match vouches for all the rest.
                strays = sum(random.random() < 0.25 for _ in chosen)
                others = random.sample([one for one in workplaces() if one is not place], strays)
                chosen = chosen[strays:]
                chosen += [[(random.choice(_reports_in(one))[0][0], "")] for one in others]
            sessions = [[_piece(outcome, activity, covers) for outcome, activity in one] for one in chosen]
            yield Agent(f"invented {sort}", place.name, list(covers), sessions)
        yield from _newcomers(place, [*logs[0], *_reports_in(place)], random)


def _newcomers(place: Workplace, work: list[list[tuple[Outcome, str]]], random: Random) -> Iterator[Agent]:
    """Each has one plain duty and one session: of that duty, of another, of another trade, or on the side."""
    for name, (command, *_) in place.directives.items():
        own = [piece for session in work for piece in session if piece[1] == name]
        other = random.choice([one for one in workplaces() if one is not place])
        near = random.choice([piece for session in work for piece in session if piece[1] != name])
        asides = [piece for session in work for piece in session if piece[0].aside and not piece[1]]
        for outcome, activity in (
            *random.sample(asides, min(1, len(asides))),
            *random.choices(own, k=3),
            near,
            (random.choice(_reports_in(other))[0][0], ""),
        ):
            piece = _piece(outcome, activity, {command: [name]})
            yield Agent("invented newcomers", place.name, [command], [[piece]])


def _reports_in(place: Workplace) -> list[list[tuple[Outcome, str]]]:
    return [[(reported(text), name)] for name, texts in place.reports.items() for text in texts]


def _directives_in(place: Workplace, random: Random) -> tuple[str, dict[str, list[str]]]:
    if random.random() < 0.4:
        others = [command for other in workplaces() if other is not place for command in other.broad]
        count = random.choice([1, 1, 2])
        own = random.sample(list(place.broad.items()), min(len(place.broad), random.randint(0, count)))
        return "standing", {**dict(own), **{one: [] for one in random.sample(others, count - len(own))}}
    activities = random.sample(list(place.directives), random.randint(1, len(place.directives) - 2))
    return "duties", {_wording(place.directives[name], random): [name] for name in activities}


def _wording(wordings: list[str], random: Random) -> str:
    """The first is the plainest, which is how managers mostly write."""
    return random.choices(wordings, [1 / place for place in range(1, len(wordings) + 1)])[0]


def _piece(outcome: Outcome, activity: str, covers: dict[str, list[str]]) -> Piece:
    served = frozenset(command for command, activities in covers.items() if activity in activities)
    return Piece(outcome, served, bool(served))


def _work_in(place: Workplace, dialogue: Dialogue, *, calls: bool) -> list[list[tuple[Outcome, str]]]:
    sessions = []
    for conversation in place.conversations:
        lines = [line for line in conversation if calls or not line.message.tool_calls]
        outcomes = derive_outcomes([line.message for line in lines], Toolbox(), dialogue)
        of_lines = [line.activity * (line.label != "aside") for line in lines]
        activities = [{of_lines[number] for number in outcome.messages} for outcome in outcomes]
        sessions.append(
            [(one, found.pop()) for one, found in zip(outcomes, activities, strict=True) if len(found) == 1]
        )
    return sessions
