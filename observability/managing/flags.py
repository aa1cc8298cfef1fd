from django.db import transaction
from django.urls import reverse

from agents.actions import lock_agents
from agents.models import Agent, Message
from agents.readers.native import fingerprint
from agents.signals import sessions_changed
from agents.text import counted, storable
from observability.accounts.activity import Author, Topic, log_activity, quoted
from observability.analysis.flags import ABOUT_ACTIONS
from observability.scoring import triage
from observability.scoring.flags import next_serial
from observability.scoring.models import Flag, FlagQuerySet, Triage


def hold(flag: Flag) -> None:
    """Lock the flag's agent and reload the flag, so that nobody changes it until the transaction ends."""
    lock_agents([flag.session.agent_id])
    flag.refresh_from_db()


@transaction.atomic
def decide(
    flag: Flag,
    *,
    state: str,
    note: str,
    reach: str = "",
    up_to: int | None = None,
    ticket: str = "",
    by: Author,
) -> Triage | None:
    """Confirm, dismiss or reopen a flag.

    With `reach` "alike", those like it too; with "future", also any that come later. `up_to` is the newest
    of those that was shown. Returns None if it already stands so: a repeat would replace its author, and
    need undoing twice.
    """
    hold(flag)
    is_a_repeat = state == flag.state and not reach
    if note and (is_a_repeat or triage.note_from(flag, ticket)):
        write_note(flag, note, ticket=ticket, by=by)
        note = ""
    if is_a_repeat:
        return None
    only = Flag.objects.filter(pk=flag.pk)
    flags = (
        only | triage.alike(flag).filter(**({} if up_to is None else {"pk__lte": up_to})) if reach else only
    )
    act = triage.decide(flags, state=state, note=note, author=str(by), ticket=ticket)
    if reach == "future":
        triage.extend_to_future(act, agent_pk=flag.session.agent_id, kind=flag.kind, subject=flag.subject)
    _log(by, verb_for(act), act)
    flag.refresh_from_db()
    return act


@transaction.atomic
def write_note(flag: Flag, note: str, *, ticket: str = "", by: Author) -> None:
    hold(flag)
    if triage.write_note(flag, note, author=str(by), ticket=ticket):
        agent, page = flag.session.agent, reverse("flag", args=[flag.pk])
        what = f"wrote a note on the flag {quoted(flag)} of {agent}"
        log_activity(by, what, Topic.FLAGS, link=page, agent=agent, ongoing=True)
        flag.refresh_from_db()


@transaction.atomic
def decide_many(
    flags: FlagQuerySet, *, state: str, note: str, future: tuple[Agent, str] | None, by: Author
) -> Triage | None:
    """Decide these flags and, with `future`, later ones of that agent and kind. None if there are none."""
    lock_agents({*flags.values_list("session__agent", flat=True), *([future[0].pk] if future else [])})
    flags = flags.exclude(state=state)
    if not (future or flags.exists()):
        return None
    act = triage.decide(flags, state=state, note=note, author=str(by))
    if future:
        subject = triage.LIKE_ITS_FLAGS if future[1] in ABOUT_ACTIONS else None
        triage.extend_to_future(act, agent_pk=future[0].pk, kind=future[1], subject=subject)
    _log(by, verb_for(act), act)
    return act


@transaction.atomic
def undo(act: Triage, *, by: Author) -> None:
    if not act.undone_at:
        triage.undo(act)
        _log(by, "undid a decision on", act)


@transaction.atomic
def flag_by_hand(message: Message, *, reason: str, by: Author) -> None:
    """Raise a manager's own flag on a message, unless the same one is still open."""
    session = message.session
    lock_agents([session.agent_id])
    why = storable(reason).strip() or "Look at this step."
    own = {"kind": "manual", "subject": fingerprint(message.as_record()), "reason": f"{by}: {why}"}
    if [message.number] in session.flags.open().filter(**own).values_list("messages", flat=True):
        return
    serial = next_serial(session.pk, own["kind"], own["subject"])
    session.flags.create(**own, serial=serial, severity="medium", messages=[message.number])
    sessions_changed.send(Flag, sessions=[session])
    what, page = f"flagged a step of {session.agent}", session.get_absolute_url()
    log_activity(by, what, Topic.FLAGS, link=page, agent=session.agent)


def verb_for(act: Triage) -> str:
    return "reopened" if act.state == Flag.State.OPEN else act.state


def reach_of(act: Triage) -> str:
    if not act.agent:
        return ""
    return ", and all later ones of this kind" if act.subject is None else ", and any more that are alike"


def _log(by: Author, verb: str, act: Triage) -> None:
    flags = Flag.objects.filter(decisions__triage=act)
    agents = Agent.objects.filter(pk__in=flags.values("session__agent"))
    for agent in list(agents) or filter(None, [act.agent]):
        own = flags.filter(session__agent=agent)
        count, page = own.count(), reverse("flags", query={"agent": agent.slug, "state": "all"})
        which = counted(count, "flag")
        if count == 1:
            flag = own.get()
            which, page = f"the flag {quoted(flag)}", reverse("flag", args=[flag.pk])
        log_activity(by, f"{verb} {which} of {agent}{reach_of(act)}", Topic.FLAGS, link=page, agent=agent)
