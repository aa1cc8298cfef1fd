"""Redacting what was stored before its kind was switched on."""

import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from operator import eq
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents.actions import lock_agents, rescore
from agents.identity import free_id
from agents.models import CustomScore, Session, Version
from agents.redaction.redactor import Redactor
from agents.redaction.sessions import redact_steps, redacted
from agents.safeguards.models import Safeguards, redactor_in_force, safeguards
from agents.spans.bundles import lock_bundles, pack, unpack
from agents.spans.models import Bundle, Packet
from agents.storage import digest_of, records_of, title_for, write_records
from agents.transcript import Transcript
from observability.judges.models import Call, Opinion
from observability.privacy.columns import OF_AGENT, OF_ANY, OF_SESSION, Columns
from observability.privacy.copies import forget_unclaimed_calls
from observability.privacy.sqlite_purge import clear_leftovers
from observability.scoring.models import SearchEntry, VectorBlock
from observability.scoring.replay import replay_from

# Sessions in one transaction, which other writers must wait for.
BATCH_SESSIONS = 100
# Other tasks on the errands queue wait no longer than this.
TASK_SECONDS = 5

_OPENING = 4


def redact_stored() -> bool:
    """Redact stored sessions for a few seconds, if an admin has asked. True if there is more to do."""
    deadline = time.monotonic() + TASK_SECONDS
    while (after := safeguards().backfill_after) is not None:
        if time.monotonic() > deadline:
            return True
        under_way, redactor = Safeguards.objects.filter(backfill_after=after), redactor_in_force()
        if pks := list(
            Session.objects.filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)[:BATCH_SESSIONS]
        ):
            _redact_sessions(pks, redactor)
            under_way.update(backfill_after=pks[-1])
        else:
            _redact_the_rest(redactor)
            under_way.update(backfill_after=None, backfilled=sorted(redactor.kinds))
            clear_leftovers()
    return False


class _Copies:
    """Redacts text that was made from sessions, where a value may be cut short or have lost its name."""

    def __init__(self, redactor: Redactor) -> None:
        self.redactor, self.found = redactor, defaultdict(list)
        for value, placeholder in sorted((redactor.noting or {}).items(), key=lambda one: -len(one[0])):
            self.found[value[:_OPENING].lower()].append((value.lower(), placeholder))
        self.openings = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, self.found))})", re.IGNORECASE)

    def text(self, text: str) -> str:
        parts, at = [], 0
        for match in self.openings.finditer(text) if self.found else ():
            for value, placeholder in self.found[match[0].lower()] if match.start() >= at else ():
                there = text[match.start() : match.start() + len(value)].lower()
                same = sum(takewhile(bool, map(eq, value, there)))
                after = text[match.start() + same : match.start() + same + 1]
                if after == "…" or (same == len(value) and not (after.isalnum() and value[-1].isalnum())):
                    parts += [text[at : match.start()], placeholder]
                    at = match.start() + same
                    break
        return "".join([*parts, text[at:]])

    def value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.value(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self.value, value))
        return self.redactor.text(self.text(value)) if isinstance(value, str) else value

    def rewrite(self, rows: QuerySet[Any], names: Sequence[str]) -> None:
        for pk, *values in list(rows.values_list("pk", *names)):
            clean = zip(names, values, map(self.value, values), strict=True)
            if changes := {name: new for name, old, new in clean if new != old}:
                rows.model._base_manager.filter(pk=pk).update(**changes)

    def rewrite_all(self, tables: Iterable[Columns], owners: Collection[int] | None = None) -> None:
        for model, names, owner, only in tables:
            own = {f"{owner}__in": owners} if owner and owners is not None else {}
            self.rewrite(model._base_manager.filter(**own, **only or {}), names)


@transaction.atomic
def _redact_sessions(pks: list[int], in_force: Redactor) -> None:
    redactor = replace(in_force, noting={})
    _redact_spans(Bundle.objects.filter(origins__session__in=pks), redactor)
    lock_agents(Session.objects.filter(pk__in=pks).values_list("agent", flat=True))
    sessions = list(Session.objects.filter(pk__in=pks).select_related("agent").in_order())
    versions = Version.objects.filter(session__in=pks).select_related("session__agent")
    with_version = {one.session_id for one in versions if _redact_version(one, redactor)}
    changed = [
        session
        for session, record in zip(sessions, records_of(sessions), strict=True)
        if _redact_session(session, record, redactor) or session.pk in with_version
    ]
    commented = CustomScore.objects.filter(session__in=pks).exclude(comment="")
    _Copies(redactor).rewrite(commented, ("comment",))
    # Also for sessions that a later turn has redacted already.
    VectorBlock.objects.filter(session__in=pks).delete()
    copies, own = _Copies(redactor), [one.pk for one in changed]
    copies.rewrite_all(OF_SESSION, pks)
    if not changed:
        return
    agents = {one.agent_id: one for one in reversed(changed)}
    copies.rewrite_all((*OF_AGENT, *OF_ANY), agents)
    copies.rewrite(Call.objects.filter(trials__isnull=False), ("prompt", "reply", "error"))
    SearchEntry.objects.filter(session__in=own).delete()
    rescore(Session.objects.filter(pk__in=own))
    for agent_pk, first in agents.items():
        replay_from(agent_pk, (first.started_at, first.pk))


def _redact_session(session: Session, record: dict[str, Any], redactor: Redactor) -> bool:
    sent = Transcript.model_validate(record)
    if (clean := redacted(sent, redactor)) is sent:
        return False
    if clean.id != sent.id:
        is_taken = session.agent.sessions.filter(external_id=clean.id).exists()
        session.sent_id = clean.id if is_taken else session.sent_id and redactor.text(session.sent_id)
        session.external_id = free_id([session.agent], clean.id) if is_taken else clean.id
    record = clean.as_record() | {"id": session.external_id}
    digest, session.model = digest_of(record), clean.model or ""
    session.release = clean.release or redactor.text(session.release)
    session.interrogations.filter(fingerprint=session.fingerprint).update(fingerprint=digest)
    if session.expired_at:
        session.save()
    else:
        session.fingerprint, session.title = digest, title_for(clean)
        write_records([(session, record)], {})
    return True


def _redact_version(version: Version, redactor: Redactor) -> bool:
    sent = version.as_transcript()
    if (clean := redacted(sent, redactor)) is not sent:
        record = clean.as_record() | {"agent": None}
        Version.objects.filter(pk=version.pk).update(
            record=record, fingerprint=version.fingerprint and digest_of(record)
        )
    return clean is not sent


def _redact_spans(bundles: QuerySet[Bundle], redactor: Redactor) -> None:
    for packet in Packet.objects.filter(bundle__in=lock_bundles(bundles.values_list("pk", flat=True))):
        redact_steps(steps := unpack(bytes(packet.steps)), redactor)
        if (packed := pack(steps)) != bytes(packet.steps):
            # As a new row, so that a worker which has read the old one does not write it back.
            Packet.objects.create(bundle_id=packet.bundle_id, steps=packed)
            packet.delete()


@transaction.atomic
def _redact_the_rest(redactor: Redactor) -> None:
    """Redact text that belongs to no session, or has outlived its transcript."""
    _redact_spans(Bundle.objects.filter(origins=None), redactor)
    copies = _Copies(redactor)
    copies.rewrite_all((*OF_AGENT, *OF_ANY))
    copies.rewrite(Opinion.objects.filter(session=None), ("case", "title"))
    forget_unclaimed_calls(timezone.now())
