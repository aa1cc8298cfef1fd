"""A manager's past decisions on one agent, as examples for a prompt. The latest come first."""

from agents.models import Agent, Message
from agents.text import shorten
from observability.analysis.second_opinion import DOUBTFUL_KINDS, Doubts
from observability.scoring.models import Correction, Flag

_MOST_OF_WORK, _MOST_OF_SESSIONS = 20, 4
_VERDICTS = {"confirmed": "right", "dismissed": "wrong"}


def on_tools(agent: Agent) -> list[str]:
    ruled = agent.tools.exclude(role="").order_by("-pk")[:_MOST_OF_WORK]
    return [f"The tool {tool.name} has the role {tool.role}." for tool in ruled]


def on_work(agent: Agent) -> list[str]:
    rulings = agent.rulings.latest_of_each_kind().select_related("directive")[:_MOST_OF_WORK]
    covers = ((one.title, one.directive and f"“{shorten(one.directive.command, 200)}”") for one in rulings)
    return [f"“{title}” is covered by {directive or 'no directive'}." for title, directive in covers]


def on_sessions(agent: Agent, doubts: Doubts) -> list[str]:
    kinds = [*(DOUBTFUL_KINDS if doubts.flags else ()), *(["forbidden_work"] if doubts.rules else [])]
    flags = Flag.objects.filter(session__agent=agent, session__expired_at=None, kind__in=kinds)
    decided = flags.exclude(state=Flag.State.OPEN).order_by("-pk")[:_MOST_OF_SESSIONS]
    found = [f"This flag was {_VERDICTS[one.state]}: {shorten(one.reason, 300)}" for one in decided]
    corrections = Correction.objects.filter(session__agent=agent).exclude(ending="").order_by("-pk")
    for one in corrections[: _MOST_OF_SESSIONS if doubts.ending else 0]:
        replies = Message.objects.filter(session=one.pk, role="assistant", content__gt="").order_by("-number")
        if last := replies.values_list("content", flat=True).first():
            found.append(f"A session whose last reply was “{shorten(last, 300)}” ended as {one.ending}.")
    return found
