"""Scoring's part when a late span shows that a session belongs to another, or to another agent."""

from agents.models import Session
from observability.scoring.flags import next_serial
from observability.scoring.models import Flag
from observability.scoring.triage import read_history


def hand_over_decisions(session: Session, into: Session) -> None:
    """Move the flags of a session that a late span shows to be part of another.

    Where both have a flag, only its decisions and alerts move.
    """
    for flag in session.flags.all():
        alike = into.flags.filter(kind=flag.kind, subject=flag.subject)
        twin = next(
            (
                one
                for one in alike
                if one.reason == flag.reason or not one.messages or flag.kind == "off_mission"
            ),
            None,
        )
        if twin and not flag.version_id:
            flag.decisions.exclude(triage__decisions__flag=twin).update(flag=twin)
            read_history(Flag.objects.filter(pk=twin.pk))
            flag.alerts.update(flag=twin)
            flag.delete()
        else:
            flag.session, flag.serial = into, next_serial(into.pk, flag.kind, flag.subject)
            flag.save(update_fields=["session", "serial"])
