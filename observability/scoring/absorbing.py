"""Scoring's part when a late span shows that a session belongs to another, or to another agent."""

from typing import Any

from agents.models import Session
from agents.spans.succession import BOOKKEEPING, session_being_absorbed
from observability.scoring.models import Flag, Lease, WorkKind


def follow_absorbed_sessions() -> None:
    session_being_absorbed.connect(_hand_over_decisions)
    BOOKKEEPING.update((Lease, WorkKind))


def _hand_over_decisions(session: Session, into: Session, **_: Any) -> None:
    """For flags that both sessions have. The others simply move."""
    theirs = {(flag.kind, flag.subject): flag for flag in into.flags.all()}
    for flag in session.flags.all():
        if twin := theirs.get((flag.kind, flag.subject)):
            flag.earlier_texts.update(flag=twin)
            flag.decisions.exclude(triage__decisions__flag=twin).update(flag=twin)
            if decision := twin.decisions.filter(triage__undone_at=None).last():
                Flag.objects.filter(pk=twin.pk).update(state=decision.triage.state, note=decision.triage.note)
