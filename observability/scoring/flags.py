"""Raising and withdrawing flags. Rescoring never touches a manager's decision."""

from collections.abc import Collection, Iterable, Mapping

from agents.models import Session
from agents.readers.native import fingerprint
from observability.analysis.flags import RaisedFlag
from observability.scoring.models import Flag, FlagQuerySet
from observability.scoring.signals import flags_raised
from observability.scoring.triage import apply_standing_decisions


def sync_flags(
    earlier: FlagQuerySet, raised: Mapping[int, Iterable[RaisedFlag]], *, fresh: Collection[int]
) -> None:
    """Store what is `raised` now, by session, and withdraw the rest of `earlier`.

    The `fresh` sessions are being scored for the first time.
    """
    known = {(flag.session_id, flag.kind, flag.subject): flag for flag in earlier}
    new = []
    for session_pk, flags in raised.items():
        for found in flags:
            fields = found.as_record() | {"raised": True}
            flag = known.pop((session_pk, found.kind, found.subject), None)
            if flag is None:
                flag, created = Flag.objects.update_or_create(
                    fields, session_id=session_pk, kind=found.kind, subject=found.subject
                )
                new += [flag.pk] if created else []
            elif any(getattr(flag, name) != value for name, value in fields.items()):
                Flag.objects.filter(pk=flag.pk).update(**fields)
    Flag.objects.filter(pk__in=[flag.pk for flag in known.values() if flag.raised]).update(raised=False)
    if new:
        apply_standing_decisions(Flag.objects.filter(pk__in=new))
        flags_raised.send(Flag, flags=Flag.objects.upheld().filter(pk__in=new, session__in=fresh))


def withdraw_flags(session: Session) -> None:
    """All but those that a manager raised by hand."""
    session.flags.exclude(kind="manual").update(raised=False)


def find_flagged_messages(session_pks: Collection[int]) -> None:
    """After a session was sent again, point flags raised by hand at their messages' new numbers."""
    for flag in Flag.objects.filter(session__in=session_pks, kind="manual", messages=[]):
        stored = flag.session.messages.order_by("number")
        flag.messages = [one.number for one in stored if fingerprint(one.as_record()) == flag.subject][:1]
        flag.save(update_fields=["messages"])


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
    session.flags.update(messages=[])
    withdraw_flags(session)
