"""The log of who changed what."""

import re
from datetime import timedelta
from enum import StrEnum
from typing import Protocol

from django.db.models import Q
from django.utils import timezone

from agents.models import Agent
from agents.text import shorten, storable
from observability.accounts.models import Activity, Token, User

Topic = Activity.Topic

_LONGEST = 500
_ERASED = "(an erased agent)"
_ONE_SITTING = timedelta(minutes=30)


class UnnamedActor(StrEnum):
    """An actor with neither an account nor a token."""

    COMMAND_LINE = "The command line"
    SYSTEM = "Onmission"
    VISITOR = "Someone"


COMMAND_LINE, SYSTEM, VISITOR = UnnamedActor
_VIA = {COMMAND_LINE: Activity.Via.COMMAND, SYSTEM: Activity.Via.SYSTEM, VISITOR: Activity.Via.VISITOR}

Author = User | Token
Actor = Author | UnnamedActor


class HasPage(Protocol):
    def get_absolute_url(self) -> str: ...


def quoted(text: object) -> str:
    return f"“{shorten(str(text), 100)}”"


def log_activity(
    actor: Actor,
    what: str,
    topic: Topic = Topic.SETTINGS,
    subject: HasPage | None = None,
    *,
    link: str = "",
    agent: Agent | None = None,
    ongoing: bool = False,
) -> None:
    """Add a line to the activity log.

    `what` goes on from the actor's name, as in "paused a directive", and never quotes a message. `link` is
    the path of the page that shows the change, and `agent` the one it concerns; a `subject` gives both. An
    `ongoing` change, like notes that save as they are typed, is logged once per sitting.
    """
    if subject is not None:
        link = subject.get_absolute_url()
        agent = subject if isinstance(subject, Agent) else getattr(subject, "agent", None)
    via = Activity.Via.TOKEN if isinstance(actor, Token) else Activity.Via.PERSON
    if isinstance(actor, UnnamedActor):
        via = _VIA[actor]
    line = {"actor": shorten(str(actor), _LONGEST), "what": shorten(storable(what), _LONGEST), "link": link}
    if not (ongoing and Activity.objects.filter(**line, at__gt=timezone.now() - _ONE_SITTING).exists()):
        Activity.objects.create(**line, via=via, topic=topic, agent=agent)


def forget_activity_about(agent: Agent) -> None:
    """Remove from the log all that was said about an erased agent. Who acted and when stays."""
    agent.activity.update(what="changed something about an agent that has since been erased", link="")
    # Other lines name it too: an upload's, a judge's, or those of a token that was named after it.
    for name in agent.aliases.values_list("name", flat=True):
        for written in {name, shorten(name, 60), shorten(name, 100)}:
            whole = re.compile(rf"(?<![\w-]){re.escape(written)}(?![\w-])")
            for line in Activity.objects.filter(Q(what__contains=written) | Q(actor__contains=written)):
                line.what = whole.sub(_ERASED, line.what)
                line.actor = whole.sub(_ERASED, line.actor) if line.via == Activity.Via.TOKEN else line.actor
                line.save(update_fields=["what", "actor"])
    for slug in agent.aliases.values_list("slug", flat=True):
        Activity.objects.filter(
            Q(link__contains=f"/agents/{slug}/") | Q(link__contains=f"agent={slug}&")
        ).update(link="")
