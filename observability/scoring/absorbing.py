"""Scoring's part when a late span shows that a session belongs to another, or to another agent."""

from agents.models import Session
from observability.scoring.models import Flag


def hand_over_decisions(session: Session, into: Session) -> None:
    """For flags that both sessions have. The others simply move."""
    theirs = {(flag.kind, flag.subject): flag for flag in into.flags.all()}
    for flag in session.flags.all():
        if twin := theirs.get((flag.kind, flag.subject)):
            flag.earlier_texts.update(flag=twin)
            flag.decisions.exclude(triage__decisions__flag=twin).update(flag=twin)
            if decision := twin.decisions.filter(triage__undone_at=None).last():
                Flag.objects.filter(pk=twin.pk).update(state=decision.triage.state, note=decision.triage.note)
