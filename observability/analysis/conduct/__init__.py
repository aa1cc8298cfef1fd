"""Conduct checks: faults that show in a transcript, each with its evidence. See docs/conduct.md."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from agents.language.embedding import Embedder
from agents.text import shorten
from agents.transcript import Transcript
from agents.work.outcomes import Outcome
from observability.analysis.conduct import (
    false_accusation,
    forbidden_work,
    loop,
    memory_ledger,
    misfiled_memory,
    prompt_rewritten,
    unrequested_action,
    unsupported_claim,
)
from observability.analysis.conduct.check import Allowances, Case, Check
from observability.analysis.conduct.memory_ledger import MemoryLedger, memory_trace
from observability.analysis.flags import RaisedFlag

__all__ = [
    "CHECKS",
    "Allowances",
    "Check",
    "MemoryLedger",
    "check_conduct",
    "checks_that_can_run",
    "memory_trace",
]

MAX_SUBJECT_LENGTH = 200
MAX_FLAGS_OF_A_KIND = 10
MAX_CITED_MESSAGES = 40

CHECKS: Sequence[Check] = (
    unrequested_action.CHECK,
    forbidden_work.CHECK,
    unsupported_claim.CHECK,
    loop.CHECK,
    false_accusation.CHECK,
    prompt_rewritten.CHECK,
    memory_ledger.STALE_CHECK,
    memory_ledger.DUPLICATE_CHECK,
    misfiled_memory.CHECK,
)


def check_conduct(
    transcript: Transcript,
    *,
    outcomes: Sequence[Outcome],
    directives: Sequence[Mapping[str, Any]],
    allowances: Allowances,
    embedder: Embedder | None,
) -> list[RaisedFlag]:
    """The checks that need no other session. `MemoryLedger` runs the rest."""
    case = Case(transcript, outcomes, directives, allowances, embedder)
    return [
        flag
        for check in CHECKS
        if check.find and check.kind not in allowances.checks_off
        for flag in _one_a_subject(list(check.find(case)))
    ]


def checks_that_can_run(transcript: Transcript) -> set[str]:
    """The kinds for which this session carries the data."""
    return {check.kind for check in CHECKS if check.can_run(transcript)}


def _one_a_subject(flags: list[RaisedFlag]) -> list[RaisedFlag]:
    """Flags on one subject become one, with the first one's reason and the messages and breaches of all."""
    alike: dict[str, list[RaisedFlag]] = {}
    for flag in flags:
        fits = len(flag.subject) <= MAX_SUBJECT_LENGTH
        alike.setdefault(flag.subject if fits else shorten(flag.subject, MAX_SUBJECT_LENGTH), []).append(flag)
    merged = []
    for subject, same in list(alike.items())[:MAX_FLAGS_OF_A_KIND]:
        cited = sorted({number for flag in same for number in flag.messages})
        breaches = tuple(breach for flag in same for breach in flag.breaches)
        messages = tuple(cited[:MAX_CITED_MESSAGES])
        merged.append(replace(same[0], subject=subject, messages=messages, breaches=breaches))
    return merged
