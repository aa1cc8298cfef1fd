"""Removing old transcripts. Their sessions stay, with their scores."""

import json
import time
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, Min, OuterRef, Q
from django.utils import timezone

from agents.actions import lock_agents
from agents.models import (
    Agent,
    CustomScore,
    Details,
    EarlyScore,
    Message,
    Session,
    SessionQuerySet,
    Tool,
    Version,
)
from agents.safeguards.models import safeguards
from agents.spans.models import Origin
from agents.spans.removal import remove_spans_of
from agents.storage import iso
from agents.text import counted, shorten
from observability.accounts.activity import SYSTEM, log_activity
from observability.analysis.drift.signals import wordless
from observability.analysis.history import History
from observability.audits.models import Audit, RootCause
from observability.interrogations.models import Interrogation, ReplayQuestion
from observability.judges.models import Judgement, Verdict
from observability.privacy.copies import REMOVED, forget_copies, forget_unclaimed_calls
from observability.privacy.sqlite_purge import clear_leftovers
from observability.reviews.models import Membership, Review
from observability.scoring.models import (
    Checkpoint,
    Flag,
    Referral,
    Refusal,
    Score,
    ScoreDetails,
    SearchEntry,
    ToolSample,
    VectorBlock,
    Wording,
    Work,
)
from observability.scoring.query_plans import unindexed

TITLE = "Session whose transcript was removed"
_NO_REASON = "What it quoted was removed with the transcript."


# Sessions in one transaction, which other writers must wait for.
BATCH_SESSIONS = 100
# Other tasks on the errands queue wait no longer than this.
TASK_SECONDS = 5


def strip_sessions(agent_pk: int, pks: Collection[int]) -> None:
    """Take the words out of these sessions' own rows, and leave their figures."""
    now, sessions = timezone.now(), Session.objects.filter(pk__in=pks)
    _strip_flags(pks)
    for rows in (
        Message.objects,
        Version.objects,
        Referral.objects,
        SearchEntry.objects,
        ToolSample.objects,
        VectorBlock.objects,
        Wording.objects.filter(kind=None),
    ):
        rows.filter(session__in=pks).delete()
    CustomScore.objects.filter(session__in=pks).update(comment="")
    Score.objects.filter(pk__in=pks).update(topic=b"")
    Wording.objects.filter(session__in=pks).update(text=REMOVED)
    Work.objects.filter(session__in=pks).update(text=REMOVED, brief="", messages=[])
    for work in Work.objects.filter(session__in=pks).exclude(matches=[]):
        Work.objects.filter(pk=work.pk).update(matches=_without_why(work.matches))
    for details in Details.objects.filter(session__in=pks):
        details.record |= {"purpose": None, "summary": None, "memory": []}
        details.record.pop("tools", None)
        details.record["metadata"] = {"transcript_removed_at": iso(now)}
        details.save()
    _strip_verdicts(pks)
    excerpts = [_strip_score(details) for details in ScoreDetails.objects.filter(pk__in=pks)]
    span = sessions.aggregate(first=Min("started_at"), last=Max("started_at"))
    _strip_checkpoints(agent_pk, span["first"], span["last"], excerpts)
    sessions.exclude(error="").update(error=REMOVED)
    sessions.update(expired_at=now, title=TITLE, release="")
    if not Session.objects.with_transcript().filter(agent=agent_pk).exists():
        Tool.objects.filter(agent=agent_pk).update(description="")


def _without_why(matches: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [match | {"why": ""} for match in matches]


def _strip_flags(pks: Collection[int]) -> None:
    flags = Flag.objects.filter(session__in=pks)
    for flag in flags.filter(kind="manual"):  # Release 0.1.0 quoted the message if no reason was given.
        cited = Message.objects.filter(session=flag.session_id, number__in=flag.messages)
        for content in cited.exclude(content=None).values_list("content", flat=True):
            if flag.reason.endswith(f": {shorten(content or '', 200)}"):
                flags.filter(pk=flag.pk).update(reason=_NO_REASON)
    flags.update(cited_in_version=[])
    flags.exclude(kind__in=("drift", "manual")).update(reason=_NO_REASON)


def _strip_verdicts(pks: Collection[int]) -> None:
    Judgement.objects.filter(session__in=pks).update(error="")  # This also leaves nothing to retry.
    for verdict in Verdict.objects.filter(judgement__session__in=pks):
        error = verdict.record["error"] and REMOVED
        details = {"partly_read": REMOVED} if "partly_read" in verdict.record.get("details", {}) else {}
        verdict.record |= {"reason": REMOVED, "error": error, "cited": [], "details": details, "replies": []}
        verdict.save(update_fields=["record"])


def _strip_score(details: ScoreDetails) -> Any:
    """Remove the words from a score's details, and return its excerpt.

    A replay goes by hashes and figures, and needs words only to name a habit.
    """
    trace = json.loads(details.trace)
    if found := details.alignment:
        for key in ("unmatched_work", "accepted_work"):
            found[key] = [REMOVED] * len(found[key])
        found["work"] = [
            one | {"text": REMOVED, "matches": _without_why(one["matches"])} for one in found["work"]
        ]
    if excerpt := trace["signals"].get("excerpt"):
        trace["signals"]["excerpt"] = wordless(excerpt)
    for event in trace.get("memory", []):
        event |= {"text": REMOVED} if "text" in event else {}
    details.trace = json.dumps(trace, separators=(",", ":"))
    details.save(update_fields=["alignment", "trace"])
    return excerpt


def _strip_checkpoints(agent_pk: int, first: datetime, last: datetime, excerpts: list[Any]) -> None:
    """Remove these excerpts from checkpoints, each of which quotes the few sessions before it."""
    own = Checkpoint.objects.filter(agent=agent_pk).order_by("started_at", "session")
    for checkpoint in (*own.filter(started_at__range=(first, last)), *own.filter(started_at__gt=last)[:2]):
        with suppress(ValueError):
            history = History.load(bytes(checkpoint.history))
            history.tracker.forget_words(excerpts)
            checkpoint.history = history.dump()
            checkpoint.save(update_fields=["history"])
            continue
        checkpoint.delete()  # Another release wrote it, and no replay can use it.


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
    deadline, removed = time.monotonic() + TASK_SECONDS, 0
    # Fetch ten batches' worth, so that each agent's batch is large and spared rows are seldom rescanned.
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
