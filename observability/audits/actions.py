"""Opening an audit, and keeping its causes and fixes."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from agents.models import Agent, Session, SessionQuerySet
from agents.roster import lock_agents
from agents.text import counted, shorten
from observability.audits.models import Audit, RootCause
from observability.reviews.about import About
from observability.reviews.evidence import sessions_about, symptom_title
from observability.scoring.models import Flag

EVIDENCE_PER_SYMPTOM = 8


@transaction.atomic
def open_audit(agent: Agent, symptoms: Sequence[str], sessions: SessionQuerySet, *, author: str) -> Audit:
    """With the symptoms written up, and the latest of `sessions` that show each as evidence."""
    audit = agent.audits.create(title=title_for(symptoms), symptoms=list(symptoms), author=author)
    agent.work_kinds.filter(pk__in=[About.named(symptom).kind_pk for symptom in symptoms]).update(kept=True)
    lines = []
    for symptom in symptoms:
        showing = sessions_about(sessions.filter(agent=agent), symptom).newest_first()
        audit.evidence.add(*showing[:EVIDENCE_PER_SYMPTOM])
        found = f"{symptom_title(symptom)}, in {counted(showing.count(), 'session')}."
        lines.append(f"{found} {_example(showing, symptom)}".strip())
    audit.report = "\n".join(lines)
    audit.save()
    return audit


def title_for(symptoms: Sequence[str]) -> str:
    return shorten(" and ".join(map(symptom_title, symptoms[:2])) or "Behaviour audit", 200)


def _example(showing: SessionQuerySet, symptom: str) -> str:
    kind = About.named(symptom).flag_kind
    flags = Flag.objects.upheld().filter(session__in=showing.values("pk")[:1], kind=kind)
    return " ".join(flag.reason.split()) if (flag := flags.first()) else ""


@transaction.atomic
def save_cause(cause: RootCause, evidence: Iterable[Session]) -> None:
    lock_agents([cause.audit.agent_id])
    if cause.pk is None:
        cause.number = (cause.audit.causes.aggregate(last=Max("number"))["last"] or 0) + 1
    cause.save()
    cause.evidence.set(evidence)
    cause.audit.evidence.add(*cause.evidence.all())


def mark_fix(cause: RootCause, state: str) -> None:
    cause.state, cause.applied_at = state, timezone.now() if state == RootCause.State.APPLIED else None
    cause.save(update_fields=["state", "applied_at"])


def reopen_returned_symptoms() -> None:
    """A fix has failed once its symptom shows in a session that started after it was applied.

    If the flags that showed it are dismissed, the fix stands again.
    """
    applied = RootCause.objects.filter(applied_at__isnull=False).exclude(symptom="")
    for cause in applied.select_related("audit"):
        since = Session.objects.filter(
            agent=cause.audit.agent_id, started_at__gte=cause.applied_at or timezone.now()
        )
        returned = sessions_about(since, cause.symptom).exists()
        state = RootCause.State.REOPENED if returned else RootCause.State.APPLIED
        if state != cause.state:
            applied.filter(pk=cause.pk, applied_at=cause.applied_at).update(state=state)
