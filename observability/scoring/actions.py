"""A manager's actions on flags, on sessions' endings, and on how an agent is checked."""

from django.db import transaction
from django.forms import model_to_dict
from django.urls import reverse

from agents.actions import announce_waiting, lock_agents, rescore
from agents.models import Agent, Message, Session, Tool
from agents.signals import sessions_changed
from agents.text import counted, storable
from agents.text.values import fingerprint
from agents.tools import ToolRole
from observability.accounts.activity import Actor, Author, Topic, log_activity, quoted
from observability.analysis.flags import ABOUT_ACTIONS
from observability.scoring import triage
from observability.scoring.flags import next_serial
from observability.scoring.models import Correction, Flag, FlagQuerySet, NewNormal, Oversight, Score, Triage
from observability.scoring.queries import oversight_of, results_of
from observability.scoring.replay import replay_from
from observability.scoring.rules import ROLES
from observability.scoring.triage import decide_flag


def lock_flag(flag: Flag) -> None:
    """Lock the flag's agent and reload the flag, so that nobody changes it until the transaction ends."""
    lock_agents([flag.session.agent_id])
    flag.refresh_from_db()


@transaction.atomic
def triage_flag(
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
    lock_flag(flag)
    is_a_repeat = state == flag.state and not reach
    if note and (is_a_repeat or triage.note_from(flag, ticket)):
        save_flag_note(flag, note, ticket=ticket, by=by)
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
    _log_triage(by, triage_verb(act), act)
    flag.refresh_from_db()
    return act


@transaction.atomic
def save_flag_note(flag: Flag, note: str, *, ticket: str = "", by: Author) -> None:
    lock_flag(flag)
    if triage.write_note(flag, note, author=str(by), ticket=ticket):
        agent, page = flag.session.agent, reverse("flag", args=[flag.pk])
        what = f"wrote a note on the flag {quoted(flag)} of {agent}"
        log_activity(by, what, Topic.FLAGS, link=page, agent=agent, ongoing=True)
        flag.refresh_from_db()


@transaction.atomic
def triage_flags(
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
    _log_triage(by, triage_verb(act), act)
    return act


@transaction.atomic
def undo_triage(act: Triage, *, by: Author) -> None:
    if not act.undone_at:
        triage.undo(act)
        _log_triage(by, "undid a decision on", act)


@transaction.atomic
def raise_manual_flag(message: Message, *, reason: str, by: Author) -> None:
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
    log_activity(by, f"flagged a step of {session.agent}", Topic.FLAGS, session)


def triage_verb(act: Triage) -> str:
    return "reopened" if act.state == Flag.State.OPEN else act.state


def triage_scope(act: Triage) -> str:
    if not act.agent:
        return ""
    return ", and all later ones of this kind" if act.subject is None else ", and any more that are alike"


def _log_triage(by: Author, verb: str, act: Triage) -> None:
    flags = Flag.objects.filter(decisions__triage=act)
    agents = Agent.objects.filter(pk__in=flags.values("session__agent"))
    for agent in list(agents) or filter(None, [act.agent]):
        own = flags.filter(session__agent=agent)
        count, page = own.count(), reverse("flags", query={"agent": agent.slug, "state": "all"})
        which = counted(count, "flag")
        if count == 1:
            flag = own.get()
            which, page = f"the flag {quoted(flag)}", reverse("flag", args=[flag.pk])
        log_activity(by, f"{verb} {which} of {agent}{triage_scope(act)}", Topic.FLAGS, link=page, agent=agent)


@transaction.atomic
def save_oversight(oversight: Oversight, *, by: Actor) -> None:
    """Save how an agent is checked. It applies to the past too, so a check switched off loses its flags."""
    lock_agents([oversight.pk])
    log_activity(by, f"changed the checks on {oversight.agent}", Topic.AGENTS, oversight.agent)
    if model_to_dict(oversight) == model_to_dict(oversight_of(oversight.pk)):
        return
    oversight.save()
    rescore(Session.objects.filter(agent=oversight.pk))


@transaction.atomic
def accept_as_normal(agent: Agent, *, by: Actor) -> None:
    """Start the agent's baseline again at its latest session, and close the flag of its drift."""
    lock_agents([agent.pk])
    latest = agent.scores.order_by("started_at", "session").last()
    if latest is None:
        return
    place, author = {"started_at": latest.started_at, "session_pk": latest.pk}, str(by)
    NewNormal.objects.get_or_create(agent=agent, **place, defaults={"author": author})
    episodes = Flag.objects.filter(session__agent=agent, kind="drift", raised=True)
    if (flag := episodes.order_by("session__started_at").last()) and flag.state == Flag.State.OPEN:
        act = decide_flag(flag, state=Flag.State.DISMISSED, note="Accepted as the new normal.", author=author)
        Triage.objects.filter(pk=act.pk).update(is_new_normal=True)
    replay_from(agent.pk, (latest.started_at, latest.pk))
    announce_waiting(agent.pk)


@transaction.atomic
def correct_result(session: Session, *, ending: str, pushback: bool | None, by: Author) -> None:
    """Correct a session's ending or pushback. What is left blank goes back to how it was read."""
    lock_agents([session.agent_id])
    session.refresh_from_db()
    Correction.objects.filter(session=session).delete()
    if ending or pushback is not None:
        Correction.objects.create(
            session=session,
            ending=ending,
            pushback=pushback,
            author=str(by),
            message_count=session.message_count,
        )
    for pk, result in results_of([session.pk]).items():
        Score.objects.filter(pk=pk).update(ending=result.ending or "", pushback=result.pushback)
    sessions_changed.send(Session, sessions=[session])
    log_activity(by, f"corrected how a session of {session.agent} ended", Topic.SESSIONS, session)


@transaction.atomic
def set_role(tool: Tool, role: str, *, by: Author) -> None:
    """Set a tool's role, and rescore the sessions that called it. Blank goes back to our own reading."""
    lock_agents([tool.agent_id])
    if (
        not Tool.objects.filter(pk=tool.pk)
        .exclude(role=role)
        .update(role=role, ruled_by=str(by) if role else "")
    ):
        return
    # One that is with a worker now has no rows yet, and may have been read without this.
    rescore(Session.objects.filter(agent=tool.agent_id, state=Session.State.WAITING))
    rescore(Session.objects.filter(tool_uses__tool=tool))
    said = ROLES[ToolRole(role)].lower() if role else "as Onmission reads it"
    log_activity(
        by, f"marked the tool {quoted(tool)} of {tool.agent}: {said}", Topic.AGENTS, agent=tool.agent
    )
