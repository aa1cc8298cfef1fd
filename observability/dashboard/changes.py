"""What the activity log says of a change. The API shares the sentences that it needs too."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol

from django.http import HttpRequest
from django.urls import reverse

from agents.models import Agent
from agents.text import counted, shorten
from directives.models import Directive
from directives.terms import Terms
from observability.accounts.activity import Actor, Topic, log_activity
from observability.dashboard.links import link
from observability.dashboard.requests import person
from observability.scoring.models import Flag, Triage

_VERBS = {"active": "resumed", "paused": "paused", "completed": "completed", "open": "reopened"}
_TERMS = {"command": "wording", "starts_at": "start", "ends_at": "end", "due_at": "due date"}


class HasPage(Protocol):
    def get_absolute_url(self) -> str: ...


def quoted(text: object) -> str:
    return f"“{shorten(str(text), 100)}”"


def log_change(
    request: HttpRequest, topic: Topic, what: str, subject: HasPage, *, ongoing: bool = False
) -> None:
    agent = subject if isinstance(subject, Agent) else getattr(subject, "agent", None)
    log_activity(person(request), what, topic, link=subject.get_absolute_url(), agent=agent, ongoing=ongoing)


def log_in_review(request: HttpRequest, what: str, agent: Agent, *, ongoing: bool = False) -> None:
    what, page = f"{what} in the 1:1 with {agent}", reverse("review", args=[agent.slug])
    log_activity(person(request), what, Topic.REVIEWS, link=page, agent=agent, ongoing=ongoing)


def log_assigned(actor: Actor, directives: Sequence[Directive]) -> None:
    by_agent = defaultdict(list)
    for directive in directives:
        by_agent[directive.agent].append(directive)
    for agent, own in by_agent.items():
        what = f"gave {agent} {counted(len(own), 'directive')}: {', '.join(map(quoted, own))}"
        log_activity(actor, what, Topic.DIRECTIVES, link=link("directives", agent=agent.slug), agent=agent)


def log_edited(actor: Actor, directive: Directive, before: Terms, *, retroactive: bool = False) -> None:
    changed = [name for name, value in directive.terms if value != getattr(before, name)]
    which = f"the directive {quoted(before.command)} of {directive.agent}"
    if changed == ["state"]:
        what = f"{_VERBS[directive.state]} {which}"
    elif changed:
        what = f"changed the {', '.join(_TERMS.get(name, name) for name in changed)} of {which}"
        what += f", to {quoted(directive)}" if "command" in changed else ""
        what += ", for past sessions too" if retroactive else ""
    elif retroactive:
        what = f"applied {which} to past sessions"
    else:
        return
    page = reverse("directive", args=[directive.pk])
    log_activity(actor, what, Topic.DIRECTIVES, link=page, agent=directive.agent)


def log_triage(actor: Actor, act: Triage, *, undone: bool = False, only_a_note: bool = False) -> None:
    flags = Flag.objects.filter(decisions__triage=act)
    decided = "wrote a note on" if only_a_note else _VERBS.get(act.state, act.state)
    verb = "undid a decision on" if undone else decided
    future = ", and any more that are alike" if act.agent else ""
    agents = Agent.objects.filter(pk__in=flags.values("session__agent"))
    for agent in list(agents) or filter(None, [act.agent]):
        own = flags.filter(session__agent=agent)
        count, page = own.count(), link("flags", agent=agent.slug, state="all")
        which = counted(count, "flag")
        if count == 1:
            flag = own.get()
            which, page = f"the flag {quoted(flag)}", reverse("flag", args=[flag.pk])
        log_activity(actor, f"{verb} {which} of {agent}{future}", Topic.FLAGS, link=page, agent=agent)
