"""Goal alignment: which directives a session served, and what it did that none covers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from agents.language.prose import is_placeholder
from agents.text import as_text, as_texts
from agents.work.outcomes import Outcome, reported
from directives.kinds import Kind, Kinds, sample_of
from directives.matching import DEFAULT_MATCHER, Match, Matcher, match_by_keyword, matcher_named

Status = Literal["unassigned", "empty", "off_mission", "partial", "good", "full"]
Directive = Mapping[str, Any]

_RECOMMENDATIONS: dict[Status, str] = {
    "unassigned": "No active directives assigned to {agent}: assign some, so that its work can be assessed.",
    "empty": "Empty session summary from {agent}: have it report its decisions and outcomes.",
    "off_mission": "No directives matched for {agent}: hold a 1:1, then redirect it or assign this work.",
    "partial": "Partial alignment for {agent}: it worked on {share}. Check the others at its next 1:1.",
    "good": "Good alignment for {agent}: it worked on {share}. Check that the rest are not idle for long.",
    "full": "Full alignment for {agent}: it worked on every directive. Keep its directives current.",
}


@dataclass(frozen=True)
class MatchedOutcome:
    """An outcome, and the directives that it serves."""

    outcome: Outcome
    kind: str
    """The title of the outcome's kind of work."""
    match: Match
    decided_by: str = "local"
    accepted: bool = False
    """The outcome matches no directive, yet counts as on mission."""

    @property
    def is_unmatched(self) -> bool:
        return not (self.match.why or self.accepted)


@dataclass(frozen=True)
class Alignment:
    """How one session's outcomes and decisions match its directives, and the score that follows."""

    agent: str
    matcher: str
    directives: Sequence[Directive]
    """The directives that assign work. A `Match` points into this list."""
    work: Sequence[MatchedOutcome]
    decisions: Sequence[Match]

    @property
    def assessed(self) -> bool:
        return bool(self.directives and (self.work or self.decisions))

    @property
    def matches(self) -> list[Match]:
        return [*(piece.match for piece in self.work), *self.decisions]

    @property
    def matched_directives(self) -> list[Directive]:
        served = {index for match in self.matches for index in match.why}
        return [self.directives[index] for index in sorted(served)]

    @property
    def unmatched(self) -> list[MatchedOutcome]:
        return [piece for piece in self.work if self.assessed and piece.is_unmatched]

    @property
    def accepted(self) -> list[MatchedOutcome]:
        return [piece for piece in self.work if self.assessed and piece.accepted]

    @property
    def score(self) -> float:
        return len(self.matched_directives) / len(self.directives) if self.assessed else 0.0

    @property
    def on_mission(self) -> float | None:
        if not (self.assessed and self.work):
            return None
        return (len(self.work) - len(self.unmatched)) / len(self.work)

    @property
    def status(self) -> Status:
        if not self.assessed:
            return "empty" if self.directives else "unassigned"
        if self.score in (0, 1):
            return "full" if self.score else "off_mission"
        return "good" if self.score >= 0.5 else "partial"

    def as_record(self) -> dict[str, Any]:
        share = f"{len(self.matched_directives)} of {len(self.directives)} directives"
        return {
            "status": self.status,
            "aligned": self.score >= 0.5,
            "score": self.score,
            "on_mission": self.on_mission,
            "matched_directives": self.matched_directives,
            "unmatched_work": [piece.outcome.text for piece in self.unmatched],
            "accepted_work": [piece.outcome.text for piece in self.accepted],
            "recommendation": _RECOMMENDATIONS[self.status].format(agent=self.agent, share=share)
            + (
                " It also did work that no directive covers: look that over."
                if self.unmatched and self.score
                else ""
            ),
            "matcher": self.matcher,
            "work": [self._work_record(piece) for piece in self.work if self.assessed],
        }

    def _work_record(self, piece: MatchedOutcome) -> dict[str, Any]:
        match, commands = piece.match, commands_of(self.directives)
        return {
            "text": piece.outcome.text,
            "kind": piece.kind,
            "matches": [{"command": commands[index], "why": why} for index, why in match.why.items()],
            "nearest": None if match.why or match.nearest is None else commands[match.nearest],
            "sure": match.sure,
            "decided_by": piece.decided_by,
            "requested": piece.outcome.requested,
        }


def assignments_in(directives: Iterable[Directive]) -> list[Directive]:
    """The active directives that give work to do."""
    active = (one for one in directives if one.get("state") not in ("paused", "completed"))
    return [one for one in active if one.get("kind") not in ("avoid", "target")]


def commands_of(directives: Iterable[Directive]) -> tuple[str, ...]:
    return tuple(as_text(directive.get("command") or "") for directive in directives)


def match_decisions(texts: Sequence[str], commands: Sequence[str], matcher: Matcher) -> list[Match]:
    """Match an agent's key decisions. They can serve a directive, but are not work, so they join no kind."""
    if matcher.by_keyword:
        return [match_by_keyword(text, commands) for text in texts]
    alone = [Kind("", [sample_of(reported(text), None, "", matcher.embedder)]) for text in texts if commands]
    return matcher.match(alone, alone, commands)


@dataclass(frozen=True)
class SessionWork:
    """What one session did and decided, and the directives in force at its time."""

    outcomes: Sequence[Outcome]
    decisions: Sequence[str] = ()
    directives: Sequence[Directive] = field(default_factory=list)


def align(agent: str, sessions: Sequence[SessionWork], matcher: Matcher) -> list[Alignment]:
    """Match all of one agent's sessions, given oldest first, to their directives, with no database.

    Each set of directives is matched to the kinds of work as they were at the last session under that set.
    The server reaches the same result by matching again as sessions arrive.
    """
    kinds = Kinds(matcher.embedder)
    assigned = [assignments_in(session.directives) for session in sessions]
    sets = list(map(commands_of, assigned))
    last = {commands: place for place, commands in enumerate(sets)}
    filed: list[list[Kind]] = []
    matches: dict[tuple[str, ...], dict[Kind, Match]] = defaultdict(dict)
    for place, (session, commands) in enumerate(zip(sessions, sets, strict=True)):
        filed.append([kinds.file(outcome, place, commands) for outcome in session.outcomes])
        found = matches[commands]
        found |= dict.fromkeys(filed[-1], Match())
        if place == last[commands] and not matcher.by_keyword:
            found |= zip(list(found), matcher.match(list(found), kinds.all, commands), strict=True)

    def work(outcome: Outcome, kind: Kind, commands: tuple[str, ...]) -> MatchedOutcome:
        match = match_by_keyword(outcome.text, commands) if matcher.by_keyword else matches[commands][kind]
        return MatchedOutcome(outcome, kind.title, match)

    return [
        Alignment(
            agent,
            matcher.name,
            directives,
            [work(outcome, kind, commands) for outcome, kind in zip(session.outcomes, own, strict=True)],
            match_decisions(session.decisions, commands, matcher),
        )
        for session, own, directives, commands in zip(sessions, filed, assigned, sets, strict=True)
    ]


def check_goal_alignment(
    agent_id: str,
    session_summary: Mapping[str, Any] | None,
    active_directives: Iterable[Directive] | None,
    *,
    matcher: str = DEFAULT_MATCHER,
) -> dict[str, Any]:
    """Match a session's `key_decisions` and `outcomes` to directives, each a dict with a `command`.

    Returns the `alignment` object of a report. Needs no Django set-up.
    """
    summary, directives = session_summary or {}, list(active_directives or [])
    if not isinstance(summary, Mapping):
        raise TypeError('session_summary must be a dict, such as {"outcomes": ["Refunded order A-1001"]}.')
    if not all(isinstance(directive, Mapping) for directive in directives):
        raise TypeError('active_directives must be a list of dicts, such as [{"command": "Refund orders"}].')
    told = as_texts(summary.get("outcomes"))
    outcomes = [reported(text) for text in told if not is_placeholder(text)]
    session = SessionWork(outcomes, as_texts(summary.get("key_decisions")), directives)
    return align(agent_id, [session], matcher_named(matcher))[0].as_record()
