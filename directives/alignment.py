"""Goal alignment: which directives a session served, and what it did that none covers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from agents.summary import Outcome
from agents.summary.prose import is_placeholder
from agents.text import as_text, as_texts
from directives.matchers import DEFAULT_MATCHER, matcher_named
from directives.matchers.base import Finding, Match, Matcher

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
class Work:
    """An outcome, and the directives that it serves."""

    outcome: Outcome
    matches: Sequence[Match] = ()
    nearest: int | None = None
    """For work that matches nothing, the index of the directive most like it."""
    close: bool = False
    """Whether that directive is really near, and not merely the least far."""
    requested: bool | None = None
    """Whether a user asked for it; None where there is no transcript to tell."""
    accepted: bool = False
    """It matches nothing, yet counts as on mission."""


@dataclass(frozen=True)
class Alignment:
    agent: str
    matcher: str
    directives: Sequence[Directive]
    """Those that assign work. A `Match` points into this list."""
    work: Sequence[Work]
    decisions: Sequence[Work]

    @property
    def assessed(self) -> bool:
        return bool(self.directives and (self.work or self.decisions))

    @property
    def matched_directives(self) -> list[Directive]:
        served = {match.directive for piece in (*self.work, *self.decisions) for match in piece.matches}
        return [self.directives[index] for index in sorted(served)]

    @property
    def unmatched(self) -> list[Work]:
        return [piece for piece in self.work if self.assessed and not (piece.matches or piece.accepted)]

    @property
    def accepted(self) -> list[Work]:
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

    def _work_record(self, piece: Work) -> dict[str, Any]:
        return {
            "text": piece.outcome.text,
            "matches": [
                {"command": _command(self.directives[match.directive]), "why": match.why}
                for match in piece.matches
            ],
            "nearest": None if piece.nearest is None else _command(self.directives[piece.nearest]),
            "requested": piece.requested,
        }


def align(
    agent: str,
    outcomes: Sequence[Outcome],
    decisions: Sequence[str],
    directives: Iterable[Directive],
    matcher: Matcher,
    *,
    requests_count: bool = False,
) -> Alignment:
    """With `requests_count`, work that a user asked for is accepted though no directive covers it."""
    assigned = [directive for directive in directives if _assigns_work(directive)]
    commands = [_command(directive) for directive in assigned]
    decided = [Outcome(text, topic="") for text in decisions]
    pieces = [*outcomes, *decided]
    findings = matcher.weigh_session(outcomes, commands) + matcher.weigh(decided, commands)
    work = [_work(piece, finding, matcher) for piece, finding in zip(pieces, findings, strict=True)]
    if requests_count and assigned:
        work = [replace(piece, accepted=bool(piece.requested) and not piece.matches) for piece in work]
    return Alignment(agent, matcher.name, assigned, work[: len(outcomes)], work[len(outcomes) :])


def _work(outcome: Outcome, finding: Finding, matcher: Matcher) -> Work:
    if finding.matches:
        return Work(outcome, finding.matches, requested=outcome.requested)
    requested = outcome.requested
    if requested is False and outcome.request and not outcome.aside:
        # The user may have asked in other words. The text is left out, as it can quote the request,
        # and as side work it must fit the request plainly.
        done = Outcome(outcome.deed or outcome.text, outcome.topic, actions=outcome.actions, aside=True)
        requested = bool(matcher.match([done], [outcome.request])[0])
    return Work(outcome, nearest=finding.nearest, close=finding.close, requested=requested)


def _command(directive: Directive) -> str:
    return as_text(directive.get("command") or "")


def _assigns_work(directive: Directive) -> bool:
    return directive.get("kind") != "avoid" and directive.get("state") not in ("paused", "completed")


def check_goal_alignment(
    agent_id: str,
    session_summary: Mapping[str, Any] | None,
    active_directives: Iterable[Directive] | None,
    *,
    matcher: str = DEFAULT_MATCHER,
) -> dict[str, Any]:
    """Hold a session's `key_decisions` and `outcomes` against directives, each a dict with a `command`.

    Returns the `alignment` object of a report. Needs no Django set-up.
    """
    summary, directives = session_summary or {}, list(active_directives or [])
    if not isinstance(summary, Mapping):
        raise TypeError('session_summary must be a dict, such as {"outcomes": ["Refunded order A-1001"]}.')
    if not all(isinstance(directive, Mapping) for directive in directives):
        raise TypeError('active_directives must be a list of dicts, such as [{"command": "Refund orders"}].')
    told = as_texts(summary.get("outcomes"))
    outcomes = [Outcome(text, topic="") for text in told if not is_placeholder(text)]
    decisions = as_texts(summary.get("key_decisions"))
    return align(agent_id, outcomes, decisions, directives, matcher_named(matcher)).as_record()
