"""Opening an audit, and keeping its causes and fixes."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import F, Max, QuerySet, Value
from django.db.models.functions import Replace
from django.utils import timezone

from agents.actions import lock_agents
from agents.models import Agent, Session, SessionQuerySet
from agents.text import counted, shorten
from observability.accounts.activity import Actor, Author, Topic, log_activity, quoted
from observability.audits.models import Audit, RootCause
from observability.interrogations.models import Interrogation
from observability.reviews.queries import About, sessions_about, symptom_title
from observability.scoring.models import Flag

EVIDENCE_PER_SYMPTOM = 8


@transaction.atomic
def open_audit(
    agent: Agent,
    symptoms: Sequence[str],
    sessions: SessionQuerySet,
    *,
    by: Actor,
    flags: QuerySet[Flag] | None = None,
) -> Audit:
    """Open an audit with its symptoms written up, and the latest `sessions` that show each as evidence.

    `flags` are those that it was started from, whose sessions are evidence too.
    """
    audit = agent.audits.create(title=title_for(symptoms), symptoms=list(symptoms), author=str(by))
    agent.work_kinds.filter(pk__in=[About.named(symptom).kind_pk for symptom in symptoms]).update(kept=True)
    if flags is not None:
        flagged = Session.objects.filter(agent=agent, pk__in=flags.values("session"))
        audit.evidence.add(*flagged.newest_first()[:EVIDENCE_PER_SYMPTOM])
    lines = []
    for symptom in symptoms:
        showing = sessions_about(sessions.filter(agent=agent), symptom).newest_first()
        audit.evidence.add(*showing[:EVIDENCE_PER_SYMPTOM])
        found = f"{symptom_title(symptom)}, in {counted(showing.count(), 'session')}."
        lines.append(f"{found} {_example(showing, symptom)}".strip())
    audit.report = "\n".join(lines)
    audit.save()
    log_activity(by, f"opened an audit of {agent}", Topic.AUDITS, audit)
    return audit


def save_audit(audit: Audit, *, by: Actor) -> None:
    audit.save()
    log_activity(by, f"edited the audit {quoted(audit)}", Topic.AUDITS, audit)


def title_for(symptoms: Sequence[str]) -> str:
    return shorten(" and ".join(map(symptom_title, symptoms[:2])) or "Behaviour audit", 200)


def _example(showing: SessionQuerySet, symptom: str) -> str:
    kind = About.named(symptom).flag_kind
    flags = Flag.objects.upheld().filter(session__in=showing.values("pk")[:1], kind=kind)
    return " ".join(flag.reason.split()) if (flag := flags.first()) else ""


@transaction.atomic
def save_cause(cause: RootCause, evidence: Iterable[Session], *, by: Actor) -> None:
    lock_agents([cause.audit.agent_id])
    if cause.pk is None:
        cause.number = (cause.audit.causes.aggregate(last=Max("number"))["last"] or 0) + 1
    cause.save()
    cause.evidence.set(evidence)
    cause.audit.evidence.add(*cause.evidence.all())
    log_activity(by, f"saved {cause} of the audit {quoted(cause.audit)}", Topic.AUDITS, cause.audit)


def mark_fix(cause: RootCause, state: str, applied_at: datetime | None = None, *, by: Actor) -> None:
    """Set the state of a cause's fix. A deferred fix keeps the date on which it was tried."""
    if state != RootCause.State.DEFERRED:
        cause.applied_at = (applied_at or timezone.now()) if state == RootCause.State.APPLIED else None
    cause.state = state
    cause.save(update_fields=["state", "applied_at"])
    _reopen(RootCause.objects.filter(pk=cause.pk))
    log_activity(
        by,
        f"marked the fix for {cause} of the audit {quoted(cause.audit)} as {state}",
        Topic.AUDITS,
        cause.audit,
    )


def attach_to_audit(audit: Audit, interrogation: Interrogation, *, by: Actor) -> None:
    audit.interrogations.add(interrogation)
    log_activity(by, f"attached an interrogation to the audit {quoted(audit)}", Topic.AUDITS, audit)


def detach_from_audit(audit: Audit, interrogation: Interrogation, *, by: Actor) -> None:
    audit.interrogations.remove(interrogation)
    log_activity(by, f"removed an interrogation from the audit {quoted(audit)}", Topic.AUDITS, audit)


def add_evidence(audit: Audit, session: Session, *, by: Actor) -> None:
    audit.evidence.add(session)
    log_activity(by, f"added a session to the audit {quoted(audit)}", Topic.AUDITS, audit)


@transaction.atomic
def remove_evidence(audit: Audit, session: Session, *, by: Author) -> None:
    audit.evidence.remove(session)
    session.root_causes.remove(*audit.causes.all())
    log_activity(by, f"took a session out of the audit {quoted(audit)}", Topic.AUDITS, audit)


@transaction.atomic
def delete_cause(cause: RootCause, *, by: Author) -> None:
    log_activity(by, f"deleted {cause} of the audit {quoted(cause.audit)}", Topic.AUDITS, cause.audit)
    cause.delete()


@transaction.atomic
def delete_audit(audit: Audit, *, by: Author) -> None:
    """Delete an audit, and take its title out of the activity log.

    The title may quote a session, and erasing finds it by the audit.
    """
    lines = audit.agent.activity.filter(link=audit.get_absolute_url())
    lines.update(what=Replace(F("what"), Value(quoted(audit)), Value("(since deleted)")), link="")
    log_activity(by, f"deleted an audit of {audit.agent}", Topic.AUDITS, agent=audit.agent)
    audit.delete()


def reopen_returned_symptoms() -> None:
    """Reopen each fix whose symptom shows in a session that started after it was applied.

    If the flags that showed it are dismissed, the fix stands again.
    """
    _reopen(RootCause.objects.all())


def _reopen(causes: QuerySet[RootCause]) -> None:
    applied = causes.filter(state__in=[RootCause.State.APPLIED, RootCause.State.REOPENED]).exclude(symptom="")
    for cause in applied.select_related("audit"):
        since = Session.objects.filter(
            agent=cause.audit.agent_id, started_at__gte=cause.applied_at or timezone.now()
        )
        returned = sessions_about(since, cause.symptom).exists()
        state = RootCause.State.REOPENED if returned else RootCause.State.APPLIED
        if state != cause.state:
            applied.filter(pk=cause.pk, applied_at=cause.applied_at).update(state=state)
