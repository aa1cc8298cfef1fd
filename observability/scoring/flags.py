"""Raising, withdrawing and deciding flags. Rescoring never touches a manager's decision."""

from collections.abc import Iterable, Mapping

from django.db import transaction

from agents.models import Session
from agents.text import storable
from observability.analysis.flags import RaisedFlag
from observability.scoring.models import Flag, FlagQuerySet


def sync_flags(earlier: FlagQuerySet, raised: Mapping[int, Iterable[RaisedFlag]]) -> None:
    """Store what is `raised` now, by session, and withdraw the rest of `earlier`."""
    known = {(flag.session_id, flag.kind, flag.subject): flag for flag in earlier}
    for session_pk, flags in raised.items():
        for found in flags:
            fields = found.as_record() | {"raised": True}
            flag = known.pop((session_pk, found.kind, found.subject), None)
            if flag is None:
                Flag.objects.update_or_create(
                    fields, session_id=session_pk, kind=found.kind, subject=found.subject
                )
            elif any(getattr(flag, name) != value for name, value in fields.items()):
                Flag.objects.filter(pk=flag.pk).update(**fields)
    Flag.objects.filter(pk__in=[flag.pk for flag in known.values() if flag.raised]).update(raised=False)


@transaction.atomic
def decide_flag(flag: Flag, *, state: str | None, note: str | None, author: str) -> None:
    """Confirm, dismiss or reopen. What is None stays as it was."""
    flag.state = state or flag.state
    flag.note = flag.note if note is None else storable(note).strip()
    flag.save(update_fields=["state", "note"])
    flag.decisions.create(state=flag.state, note=flag.note, author=author)


def keep_cited_text(session: Session) -> None:
    """Copy what this session's flags cite, before a new version takes its place."""
    outcomes = list(session.work.values_list("text", flat=True))
    for flag in session.flags.filter(raised=True):
        cited = session.messages.filter(number__in=flag.messages).order_by("number")
        text = {
            "reason": flag.reason,
            "outcomes": outcomes,
            "messages": [{"number": message.number, **message.as_record()} for message in cited],
        }
        latest = flag.earlier_texts.values(*text).last()
        if latest != text and (text["messages"] or outcomes):
            flag.earlier_texts.create(**text)
    # Their message numbers belong to the old version. Scoring raises again those that still hold.
    session.flags.update(raised=False, messages=[])
