"""Removing old transcripts. Their sessions stay, with their scores."""

import time
from collections import defaultdict
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from agents.actions import lock_agents
from agents.models import Agent, CustomScore, EarlyScore, Session, SessionQuerySet
from agents.safeguards.models import safeguards
from agents.spans.models import Origin
from agents.spans.removal import remove_spans_of
from agents.text import counted
from observability.accounts.activity import SYSTEM, log_activity
from observability.audits.models import Audit, RootCause
from observability.interrogations.models import Interrogation, ReplayQuestion
from observability.judges.models import Judgement
from observability.privacy.copies import forget_copies
from observability.privacy.judging import forget_unclaimed_calls
from observability.privacy.leftovers import clear_leftovers
from observability.privacy.stripping import strip_sessions
from observability.reviews.models import Membership, Review
from observability.scoring.models import Flag, Refusal, Score, Work
from observability.scoring.planning import unindexed

# Sessions in one transaction, which other writers must wait for.
BATCH_SESSIONS = 100
# Other tasks on the errands queue wait no longer than this.
SHIFT_SECONDS = 5


def older_than(days: int) -> SessionQuerySet:
    """Sessions with a transcript that arrived over `days` ago. Their stated time is the agent's to choose."""
    return Session.objects.of_fleet().with_transcript().filter(received_at__lt=_cutoff(days))


def spared(days: int) -> SessionQuerySet:
    return older_than(days).filter(_is_evidence())


def due(days: int) -> SessionQuerySet:
    return older_than(days).exclude(_is_evidence()).exclude(_is_being_worked_on())


def remove_old_transcripts() -> bool:
    """Remove expired transcripts for a few seconds. True if there may be more to do."""
    if not (days := safeguards().days_in_force):
        return False
    deadline, removed = time.monotonic() + SHIFT_SECONDS, 0
    # Ten batches at a time, so that each agent's are many and the spared are seldom passed over again.
    while found := list(due(days).order_by("received_at").values_list("agent", "pk")[: 10 * BATCH_SESSIONS]):
        by_agent = defaultdict(list)
        for agent_pk, pk in found:
            by_agent[agent_pk].append(pk)
        for agent_pk, pks in by_agent.items():
            removed += _expire(agent_pk, pks[:BATCH_SESSIONS], days)
            if time.monotonic() > deadline and due(days).exists():
                _note(removed, days)
                return True
    _note(removed, days)
    _remove_spans_sent_again()
    EarlyScore.objects.filter(received_at__lt=_cutoff(days)).delete()
    Refusal.objects.filter(session=None, at__lt=_cutoff(days)).exclude(call="").update(call="")
    late = CustomScore.objects.filter(session__expired_at__isnull=False).exclude(comment="")
    late.update(comment="")  # They came after their transcript had gone.
    forget_unclaimed_calls(_cutoff(days))
    if removed:
        clear_leftovers()
    return False


def _cutoff(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)


def _is_evidence() -> Q:
    own = {"session": OuterRef("pk")}
    # An open 1:1 holds every session since the last, but cites only these.
    cited = Exists(
        Work.objects.filter(**own, status__in=(Work.Status.UNMATCHED, Work.Status.UNSURE))
    ) | Exists(Flag.objects.upheld().filter(**own))
    in_open_review = ~Exists(Membership.objects.filter(**own, current=True)) & Exists(
        Review.objects.filter(agent=OuterRef("agent"), completed_at=None)
    )
    attached = Q(audits__isnull=False) | Q(attachments__isnull=False, attachments__review__completed_at=None)
    return Q(
        Exists(Flag.objects.filter(unindexed(raised=True, state=Flag.State.OPEN), **own))
        | (in_open_review & cited)
        | Exists(Interrogation.objects.filter(attached, **own))
        | Exists(Audit.evidence.through.objects.filter(**own))
        | Exists(RootCause.evidence.through.objects.filter(**own))
    )


def _is_being_worked_on() -> Q:
    own = {"session": OuterRef("pk")}
    return (
        Q(state=Session.State.WAITING)
        | Exists(Score.objects.filter(**own, replay_due=True))
        | Exists(Judgement.objects.filter(**own, state__in=Judgement.UNFINISHED))
        | Exists(
            ReplayQuestion.objects.filter(
                interrogation__session=OuterRef("pk"), state__in=ReplayQuestion.PENDING
            )
        )
        | Exists(Origin.objects.filter(**own, bundle__waiting_since__isnull=False))
    )


@transaction.atomic
def _expire(agent_pk: int, pks: list[int], days: int) -> int:
    still_due = due(days).filter(pk__in=pks, agent=agent_pk).values_list("pk", flat=True)
    pks = list(still_due)
    remove_spans_of(pks)
    lock_agents([agent_pk])
    if not pks or still_due.all().count() < len(pks):  # One was sent again, or flagged, meanwhile.
        transaction.set_rollback(True)
        return 0
    forget_copies(Agent.objects.get(pk=agent_pk), pks, erasing=False)
    strip_sessions(agent_pk, pks)
    return len(pks)


@transaction.atomic
def _remove_spans_sent_again() -> None:
    """Delete spans resent for expired sessions: they are stored before that can be known."""
    again = Origin.objects.filter(session__expired_at__isnull=False, bundle__waiting_since=None)
    remove_spans_of(list(again.values_list("session", flat=True)[: 10 * BATCH_SESSIONS]))


def _note(removed: int, days: int) -> None:
    if removed:
        log_activity(SYSTEM, f"removed transcripts older than {counted(days, 'day')}", ongoing=True)
