"""Conduct checks: faults that show in a transcript, each with its evidence. See docs/scoring.md."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from agents.text import shorten
from agents.text.values import fingerprint
from agents.transcript import Transcript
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
    "Case",
    "Check",
    "MemoryLedger",
    "check_conduct",
    "checks_that_can_run",
    "memory_trace",
]

MAX_SUBJECT_LENGTH = 200
MAX_SUBJECTS_OF_A_KIND = 20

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


def check_conduct(case: Case) -> list[RaisedFlag]:
    """Run the checks, giving one flag per action. `MemoryLedger` runs those that need other sessions."""
    return [
        flag
        for check in CHECKS
        if check.find and check.kind not in case.allowances.checks_off
        for flag in _with_few_subjects(check.find(case), case)
    ]


def checks_that_can_run(transcript: Transcript) -> set[str]:
    """The kinds of check for which this session carries the data."""
    return {check.kind for check in CHECKS if check.can_run(transcript)}


def _with_few_subjects(flags: Iterable[RaisedFlag], case: Case) -> Iterator[RaisedFlag]:
    """Cap the number of distinct subjects. Further flags all share one, unique to this session."""
    subjects: set[str] = set()
    for flag in flags:
        fits = len(flag.subject) <= MAX_SUBJECT_LENGTH
        subject = flag.subject if fits else shorten(flag.subject, MAX_SUBJECT_LENGTH)
        if subject in subjects or len(subjects) < MAX_SUBJECTS_OF_A_KIND:
            subjects.add(subject)
            yield replace(flag, subject=subject)
        else:
            reason = f"{flag.reason} This flag also stands for all further ones of its kind in the session."
            yield replace(flag, subject=fingerprint(case.transcript.id), reason=reason)
