from django.db import transaction
from django.urls import reverse

from agents.models import Agent
from agents.text import counted
from observability.accounts.activity import Author, Topic, log_activity, quoted
from observability.scoring import triage
from observability.scoring.models import Flag, FlagQuerySet, Triage


@transaction.atomic
def decide(flag: Flag, *, state: str, note: str, reach: str = "", by: Author) -> Triage | None:
    """None if it already stands so. A repeat would replace its author, and need undoing twice."""
    if (state, note, reach) == (flag.state, flag.note, ""):
        return None
    only_a_note = state == flag.state and not reach
    act = triage.decide_like(flag, state=state, note=note, reach=reach, author=str(by))
    _log(by, "wrote a note on" if only_a_note else verb_for(act), act)
    flag.refresh_from_db()
    return act


@transaction.atomic
def decide_many(
    flags: FlagQuerySet, *, state: str, note: str, future: tuple[Agent, str] | None, by: Author
) -> Triage | None:
    """With `future`, every later flag of that agent and kind too. None if there is nothing to decide."""
    if future:
        agent, kind = future
        act = triage.decide_kind(flags, agent_pk=agent.pk, kind=kind, state=state, note=note, author=str(by))
    elif flags.exists():
        act = triage.decide(flags, state=state, note=note, author=str(by))
    else:
        return None
    _log(by, verb_for(act), act)
    return act


@transaction.atomic
def undo(act: Triage, *, by: Author) -> None:
    if not act.undone_at:
        triage.undo(act)
        _log(by, "undid a decision on", act)


def verb_for(act: Triage) -> str:
    return "reopened" if act.state == Flag.State.OPEN else act.state


def reach_of(act: Triage) -> str:
    return ", and any more that are alike" if act.agent else ""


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
