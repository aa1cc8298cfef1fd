"""Judges on the server, as tests set them up and run them."""

from datetime import timedelta

from django.utils import timezone

from agents.actions import agent_named
from observability.judges.actions import save_judge
from observability.judges.models import Judge
from observability.judges.tasks import work_once
from tests.support.cast import DESK, conversation, reply, score_waiting, user

FINE = "YES - it serves the request."
BLOCK = "NO - it changed the subject."
# Judges leave older sessions to "Judge past sessions".
EARLIER_TODAY = timezone.now() - timedelta(hours=3)


def switch_on(kind="alignment", agents=(DESK,), **fields):
    judge = Judge.objects.filter(kind=kind).first() or Judge(kind=kind, title=f"My {kind}")
    for name, value in fields.items():
        setattr(judge, name, value)
    save_judge(judge, [agent_named(name) for name in agents], by="boss")
    return judge


def chat(number=0, *answers, **fields):
    """A session with one turn for each answer, and a request that no other session has."""
    turns = [(user(f"Where is order {number}?"), reply(said)) for said in answers or ["It is on its way."]]
    fields.setdefault("started_at", (EARLIER_TODAY + timedelta(minutes=number)).isoformat())
    return conversation(number, *(message for turn in turns for message in turn), **fields)


def judge_all():
    score_waiting()
    while work_once():
        pass
