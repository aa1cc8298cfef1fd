"""A manager's decisions on flags: one, many, or all alike from now on, and each can be undone."""

from django.db import transaction
from django.db.models import Count, OuterRef, Q, Subquery, TextField, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from agents.models import Message
from agents.readers.native import fingerprint
from agents.roster import lock_agents
from agents.text import shorten, storable
from observability.scoring.models import Decision, Flag, FlagQuerySet, Triage

NEW_NORMAL_NOTE = "Accepted as the new normal."


@transaction.atomic
def decide(flags: FlagQuerySet, *, state: str, note: str = "", author: str) -> Triage:
    """Confirm, dismiss or reopen these flags."""
    triage = Triage.objects.create(state=state, note=storable(note).strip(), author=author)
    _apply(triage, flags)
    return triage


def decide_flag(flag: Flag, *, state: str, note: str = "", author: str) -> Triage:
    triage = decide(Flag.objects.filter(pk=flag.pk), state=state, note=note, author=author)
    flag.refresh_from_db()
    return triage


@transaction.atomic
def decide_kind(
    flags: FlagQuerySet, *, agent_pk: int, kind: str, state: str, note: str, author: str
) -> Triage:
    """These flags, and every later one of this agent and kind."""
    triage = decide(flags, state=state, note=note, author=author)
    _extend_to_future(triage, agent_pk=agent_pk, kind=kind, subject=None)
    return triage


def note_on(flag: Flag, note: str) -> None:
    """For a flag that is not decided yet."""
    Flag.objects.open().filter(pk=flag.pk).update(note=storable(note).strip())


def _extend_to_future(triage: Triage, *, agent_pk: int, kind: str, subject: str | None) -> None:
    """With no subject, it decides every flag of that kind."""
    lock_agents([agent_pk])
    triage.agent_id, triage.kind, triage.subject = agent_pk, kind, subject
    triage.save()


@transaction.atomic
def decide_like(flag: Flag, *, state: str, note: str, reach: str, author: str) -> Triage:
    """This flag; with `reach` "alike", those like it too; with "future", also any that come later."""
    only = Flag.objects.filter(pk=flag.pk)
    triage = decide(only | alike(flag) if reach else only, state=state, note=note, author=author)
    if reach == "future":
        _extend_to_future(triage, agent_pk=flag.session.agent_id, kind=flag.kind, subject=flag.subject)
    return triage


def dismissal_rates() -> list[tuple[str, int, int]]:
    """For each kind, how many flags managers have dismissed and decided; the noisiest first."""
    # Accepting a new normal dismisses a drift flag without calling it wrong.
    decided = Flag.objects.exclude(state=Flag.State.OPEN).exclude(note=NEW_NORMAL_NOTE).values_list("kind")
    rows = decided.annotate(dismissed=Count("pk", filter=Q(state=Flag.State.DISMISSED)), decided=Count("pk"))
    return sorted(rows, key=lambda row: (-row[1] / row[2], row[0]))


def alike(flag: Flag) -> FlagQuerySet:
    """The open flags of its agent, kind and subject."""
    return Flag.objects.open().filter(
        session__agent=flag.session.agent_id, kind=flag.kind, subject=flag.subject
    )


def apply_standing_decisions(new: FlagQuerySet) -> None:
    standing = Triage.objects.filter(agent__in=new.values("session__agent"), undone_at=None)
    for triage in standing.order_by("-pk"):
        flags = new.open().filter(session__agent=triage.agent, kind=triage.kind)
        _apply(triage, flags if triage.subject is None else flags.filter(subject=triage.subject))


@transaction.atomic
def undo(triage: Triage) -> None:
    """Its flags go back to the latest decision that still stands, or else to open."""
    lock_agents([triage.agent_id] if triage.agent_id else [])
    Triage.objects.filter(pk=triage.pk, undone_at=None).update(undone_at=timezone.now())
    standing = Decision.objects.filter(flag=OuterRef("pk"), triage__undone_at=None).order_by("-pk")
    Flag.objects.filter(pk__in=triage.decisions.values("flag")).update(
        state=Coalesce(Subquery(standing.values("triage__state")[:1]), Value(Flag.State.OPEN)),
        note=Coalesce(Subquery(standing.values("triage__note")[:1]), Value(""), output_field=TextField()),
    )


def flag_by_hand(message: Message, *, reason: str, author: str) -> Flag:
    why = storable(reason).strip() or shorten(message.content or "A tool call", 200)
    fields = {
        "severity": "medium",
        "reason": f"{author}: {why}",
        "messages": [message.number],
        "raised": True,
    }
    # Known by what the message says, since its number can move when the session is sent again.
    subject = fingerprint(message.as_record())
    return Flag.objects.update_or_create(fields, session=message.session, kind="manual", subject=subject)[0]


def _apply(triage: Triage, flags: FlagQuerySet) -> None:
    Decision.objects.bulk_create(
        Decision(triage=triage, flag_id=pk) for pk in flags.values_list("pk", flat=True)
    )
    flags.update(state=triage.state, note=triage.note)
