"""Taking the words out of a session's own rows, and leaving its figures."""

import json
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.db.models import Max, Min
from django.utils import timezone

from agents.models import CustomScore, Details, Message, Session, Tool, Version
from agents.storage import iso
from agents.text import shorten
from observability.analysis.assessment import History
from observability.analysis.drift.signals import wordless
from observability.judges.models import Judgement, Verdict
from observability.privacy.quotes import REMOVED
from observability.scoring.models import (
    Checkpoint,
    Flag,
    Referral,
    Score,
    ScoreDetails,
    SearchEntry,
    ToolSample,
    VectorBlock,
    Wording,
    Work,
)

TITLE = "Session whose transcript was removed"
_NO_REASON = "What it quoted was removed with the transcript."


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
    Work.objects.filter(session__in=pks).update(text=REMOVED, messages=[])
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
    for flag in flags.filter(kind="manual"):  # Release 0.1.0 took the message for a reason that was left out.
        cited = Message.objects.filter(session=flag.session_id, number__in=flag.messages)
        for content in cited.exclude(content=None).values_list("content", flat=True):
            if flag.reason.endswith(f": {shorten(content or '', 200)}"):
                flags.filter(pk=flag.pk).update(reason=_NO_REASON)
    flags.update(cited_in_version=[])
    flags.exclude(kind__in=("drift", "manual")).update(reason=_NO_REASON)


def _strip_verdicts(pks: Collection[int]) -> None:
    Judgement.objects.filter(session__in=pks).update(error="")  # Which also leaves nothing to retry.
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
