"""Erasing a session, an agent or an experiment, and changing redaction and retention."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from agents.actions import announce_waiting, lock_agents
from agents.identity import Erasures
from agents.models import Agent, Session, SessionQuerySet
from agents.safeguards.models import Safeguards, safeguards
from agents.signals import sessions_changed
from agents.spans.removal import remove_spans_of, remove_unassembled_spans
from agents.text import counted
from agents.text.english import listed
from observability.accounts.activity import Actor, forget_activity_about, log_activity
from observability.alerts.models import Alert
from observability.celery import enqueue
from observability.experiments.actions import discard
from observability.experiments.models import Experiment
from observability.judges.models import Call, Opinion
from observability.privacy.copies import REMOVED, forget_copies, forget_judges_copies, forget_unclaimed_calls
from observability.privacy.sqlite_purge import clear_leftovers
from observability.privacy.tasks import backfill_redaction
from observability.scoring.models import Preview, Triage
from observability.scoring.replay import discard_score
from observability.scoring.workmap import remove_empty_kinds

# Sessions in one transaction, which other writers must wait for.
BATCH_SESSIONS = 200

LOG_NOT_EMPTIED = (
    "The database was busy, so its write-ahead log may hold a copy until the server is next stopped."
)


def erase_session(session: Session, *, by: Actor) -> bool:
    """Erase a session and every copy of its words. False if SQLite's log could not be emptied yet."""
    pk = session.pk
    with transaction.atomic():
        remove_spans_of([pk])
        lock_agents([session.agent_id])
        if not (agent := Agent.everyone.filter(sessions=pk).first()):  # Someone else erased it first.
            return True
        forget_copies(agent, [pk], erasing=True)
        _orphaned_opinions(agent).filter(case__transcript__id=session.external_id).delete()
        discard_score(session)  # Drift is worked out again as if it had never been.
        agent.comparisons.filter(start__lte=session.started_at, end__gt=session.started_at).delete()
        _delete([pk])
        remove_empty_kinds(agent.pk)
        agent.tools.filter(uses=None, role="").delete()
        log_activity(by, f"erased session {pk} of {agent}", agent=agent)
        announce_waiting(agent.pk)
    return _finish()


def erase_agent(agent: Agent, *, by: Actor) -> bool:
    """Erase an agent, returning as `erase_session` does. If it is cut short, call it again to go on."""
    agent.tokens.all().delete()
    count = _in_batches(Session.objects.filter(agent=agent))
    with transaction.atomic():
        remove_unassembled_spans(agent)
        lock_agents([agent.pk])
        count += _in_batches(Session.objects.filter(agent=agent))  # Any that came meanwhile.
        _orphaned_opinions(agent).delete()
        for name in agent.aliases.values_list("name", flat=True):
            Alert.objects.filter(agent=None, reason__contains=name).update(reason=REMOVED)
        Preview.objects.all().delete()
        forget_activity_about(agent)
        agent.delete()
        log_activity(by, f"erased an agent, with {counted(count, 'session')}")
    return _finish()


def erase_experiment(experiment: Experiment, *, by: Actor) -> bool:
    """Erase an experiment and its runs, returning as `erase_session` does."""
    with transaction.atomic():
        count = experiment.runs.count()
        discard(experiment)
        log_activity(by, f"erased an experiment, with {counted(count, 'run')}")
    return _finish()


def _in_batches(sessions: SessionQuerySet) -> int:
    count = 0
    # The newest first, so that what is left at any moment is a history that needs no replay.
    while batch := dict(sessions.newest_first().values_list("pk", "agent")[:BATCH_SESSIONS]):
        with transaction.atomic():
            remove_spans_of(list(batch))
            lock_agents(set(batch.values()))
            forget_judges_copies(list(batch))
            _delete(list(batch))
        count += len(batch)
    return count


def _delete(session_pks: list[int]) -> None:
    sessions = list(Session.objects.of_fleet().filter(pk__in=session_pks).select_related("agent"))
    Erasures({session.agent for session in sessions}).mark(sessions)
    decided = list(Triage.objects.filter(decisions__flag__session__in=session_pks).distinct())
    Opinion.objects.filter(session__in=session_pks).delete()
    sessions_changed.send(Session, sessions=sessions)
    Session.objects.filter(pk__in=session_pks).delete()
    # A manager's note may quote what it was about.
    Triage.objects.filter(pk__in=[one.pk for one in decided], decisions=None, agent=None).delete()


def _orphaned_opinions(agent: Agent) -> QuerySet[Opinion]:
    """Corrected cases that outlived their session, as after a merge."""
    names = list(agent.aliases.values_list("name", flat=True))
    return Opinion.objects.filter(session=None, case__transcript__agent__in=names)


def _finish() -> bool:
    forget_unclaimed_calls(timezone.now())
    return clear_leftovers()


@transaction.atomic
def change_safeguards(changes: Mapping[str, Any], *, by: Actor) -> None:
    Safeguards.objects.filter(pk=safeguards().pk).update(**changes)
    if (kinds := changes.get("redact")) is not None:
        # What comes in while a kind is off is not redacted, and a running backfill must start again.
        Safeguards.objects.update(backfilled=[one for one in safeguards().backfilled if one in kinds])
        Safeguards.objects.exclude(backfill_after=None).update(backfill_after=0)
        Call.objects.queued().delete()  # Their judgements then write their prompts afresh.
        what = f"set redaction to {listed(kinds)}" if kinds else "switched redaction off"
        log_activity(by, what, link=reverse("privacy"))
    if (days := changes.get("retention_days")) is not None:
        what = f"had transcripts kept for {counted(days, 'day') if days else 'ever'}"
        log_activity(by, what, link=reverse("privacy"))


@transaction.atomic
def start_backfill(*, by: Actor) -> None:
    Safeguards.objects.filter(pk=safeguards().pk).update(backfill_after=0)
    log_activity(by, "had what is stored redacted", link=reverse("privacy"))
    transaction.on_commit(partial(enqueue, backfill_redaction))
