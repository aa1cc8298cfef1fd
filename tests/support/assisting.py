"""A scripted model for assistance, on the loopback server, and the workers that ask it."""

from observability.accounts.activity import COMMAND_LINE
from observability.assistance.actions import switch
from observability.assistance.tasks import assist
from tests.support.cast import score_waiting
from tests.support.questions import Script


def switch_on(server, left_out=(), **answers):
    """Each answer is a reply, or makes one from the prompt. Other topics get one that says nothing new."""
    server.answer = script = Script(answers)
    switch(on=True, left_out=left_out, by=COMMAND_LINE)
    return script


def assist_all():
    for _ in range(30):
        score_waiting()
        if not assist():
            return
    raise AssertionError("Assistance never settled")
