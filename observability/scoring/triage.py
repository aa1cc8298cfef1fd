"""Managers' decisions and notes on flags. Each is a row of its own, and none changes an earlier one."""

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, Subquery, TextField, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from agents.actions import lock_agents
from agents.models import Session
from agents.signals import sessions_changed
from agents.text import storable
from observability.scoring.models import Decision, Flag, FlagQuerySet, Triage
from observability.scoring.query_plans import unindexed

# As the subject of a decision on future flags: any subject that one of its own flags has.
LIKE_ITS_FLAGS = "*"


@transaction.atomic
def decide(flags: FlagQuerySet, *, state: str, note: str = "", author: str, ticket: str = "") -> Triage:
    """Confirm, dismiss or reopen these flags."""
    triage = Triage.objects.create(state=state, note=storable(note).strip(), author=author, ticket=ticket)
    _apply(triage, flags)
    return triage


def decide_flag(flag: Flag, *, state: str, note: str = "", author: str) -> Triage:
    triage = decide(Flag.objects.filter(pk=flag.pk), state=state, note=note, author=author)
    flag.refresh_from_db()
    return triage


@transaction.atomic
def write_note(flag: Flag, note: str, *, author: str, ticket: str = "") -> Triage | None:
    """Save a note: one for each form, however often that is saved. None if nothing changed."""
    text = storable(note).strip()
    # The note's last save can arrive just after the decision that carried it.
    if ticket and flag.decisions.filter(triage__ticket=ticket, triage__note=text).exists():
        return None
    if own := note_from(flag, ticket):
        Triage.objects.filter(pk=own.pk).update(note=text) if text else own.delete()
        refresh_flag_states(Flag.objects.filter(pk=flag.pk))
        return own
    if (ticket and not text) or (text == flag.note and not ticket):
        return None
    return decide(Flag.objects.filter(pk=flag.pk), state="", note=text, author=author, ticket=ticket)


def note_from(flag: Flag, ticket: str) -> Triage | None:
    """The note that has been saved from the form with this ticket."""
    return Triage.objects.filter(decisions__flag=flag, ticket=ticket, state="").first() if ticket else None


def extend_to_future(triage: Triage, *, agent_pk: int, kind: str, subject: str | None) -> None:
    """Have a triage decide later flags too: with no subject, all of that kind. Hold the agent's lock."""
    triage.agent_id, triage.kind, triage.subject = agent_pk, kind, subject
    triage.save()


def decided_flags() -> FlagQuerySet:
    """Confirmed and dismissed flags, except drift accepted as a new normal, which was not called wrong."""
    accepted = Decision.objects.filter(
        flag=OuterRef("pk"), triage__is_new_normal=True, triage__undone_at=None
    )
    return Flag.objects.filter(state__in=(Flag.State.CONFIRMED, Flag.State.DISMISSED)).exclude(
        Exists(accepted)
    )


def dismissal_rates() -> list[tuple[str, int, int]]:
    """For each kind, how many flags managers have dismissed and decided; the noisiest first."""
    rows = (
        decided_flags()
        .values_list("kind")
        .annotate(dismissed=Count("pk", filter=Q(state=Flag.State.DISMISSED)), decided=Count("pk"))
    )
    return sorted(rows, key=lambda row: (-row[1] / row[2], row[0]))


def alike(flag: Flag) -> FlagQuerySet:
    """The open flags with this flag's agent, kind and subject."""
    own = Flag.objects.filter(session__agent=flag.session.agent_id, kind=flag.kind, subject=flag.subject)
    return own.filter(unindexed(raised=True, state=Flag.State.OPEN))


def apply_standing_decisions(new: FlagQuerySet) -> None:
    standing = Triage.objects.filter(agent__in=new.values("session__agent"), undone_at=None)
    for triage in standing.order_by("-pk"):
        flags = new.open().filter(session__agent=triage.agent, kind=triage.kind)
        if triage.subject == LIKE_ITS_FLAGS:
            flags = flags.filter(subject__in=triage.decisions.values("flag__subject"))
        elif triage.subject is not None:
            flags = flags.filter(subject=triage.subject)
        _apply(triage, flags)


@transaction.atomic
def undo(triage: Triage) -> None:
    """Undo a triage. Its flags go back to the latest decision that still stands, or else to open."""
    agents = {triage.agent_id, *triage.decisions.values_list("flag__session__agent", flat=True)}
    lock_agents(filter(None, agents))
    Triage.objects.filter(pk=triage.pk, undone_at=None).update(undone_at=timezone.now())
    refresh_flag_states(Flag.objects.filter(pk__in=triage.decisions.values("flag")))


def refresh_flag_states(flags: FlagQuerySet) -> None:
    """Set each flag's state and note from its latest decisions that have not been undone."""
    sessions = list(Session.objects.filter(pk__in=flags.values("session")).only("agent", "started_at"))
    lock_agents({session.agent_id for session in sessions})
    sessions_changed.send(Session, sessions=sessions)
    standing = Decision.objects.filter(flag=OuterRef("pk"), triage__undone_at=None).order_by("-pk")
    states = standing.exclude(triage__state="").values("triage__state")
    notes = standing.filter(Q(triage__state="") | ~Q(triage__note="")).values("triage__note")
    flags.update(
        state=Coalesce(Subquery(states[:1]), Value(Flag.State.OPEN)),
        note=Coalesce(Subquery(notes[:1]), Value(""), output_field=TextField()),
    )


def _apply(triage: Triage, flags: FlagQuerySet) -> None:
    pks = list(flags.values_list("pk", flat=True))
    Decision.objects.bulk_create(Decision(triage=triage, flag_id=pk) for pk in pks)
    if pks:
        refresh_flag_states(
            Flag.objects.filter(pk__in=triage.decisions.filter(flag__gte=min(pks)).values("flag"))
        )
