"""A small installation with rows in every table. Run it in a process of its own, on an empty database."""

import os

from django.conf import settings
from django.test import Client
from django.utils import timezone

from agents.actions import agent_named
from agents.custom_scores import receive_scores
from agents.models import Session
from agents.spans.assembly import assemble_due
from agents.transcript import SentScore
from observability.accounts.actions import create_token
from observability.accounts.activity import COMMAND_LINE
from observability.accounts.models import User
from observability.alerts.notifications import send_waiting
from observability.assistance.actions import switch
from observability.demo.experiment import stage_experiment
from observability.judges.batches import GATHER_TIME
from observability.judges.models import Call, Judgement
from observability.judges.trials import give_opinion
from observability.privacy.actions import erase_session
from observability.scoring.actions import accept_as_normal, correct_result, save_oversight
from observability.scoring.embedding_model import adopt_chosen_model
from observability.scoring.models import UnsettledSession
from observability.scoring.queries import oversight_of
from tests.agents.readers.otlp import building as otlp
from tests.support.assisting import assist_all
from tests.support.cast import (
    MARCH,
    STRAY,
    conversation,
    just_now,
    reply,
    score_all,
    scored,
    session,
    stream,
    tool,
    user,
)
from tests.support.furnished import furnish
from tests.support.interrogating import answer_all
from tests.support.judging import BLOCK, FINE, chat, judge_all, switch_on
from tests.support.model_server import serving_models
from tests.support.webhook import webhook

PASSWORD = "the sample's pass phrase"
_TEXT = "Zoë's 发票 🙂 back\\slash\ttab \\N"


def fill():
    """Returns what a test needs to get in."""
    with serving_models() as models, webhook() as listening:
        os.environ.update(models.environment)
        settings.NOTIFY_URLS, settings.QUIET_SECONDS = listening.url, 0
        models.answer = lambda asked: BLOCK if "coupon" in asked.user else FINE
        adopt_chosen_model()
        furnish(text=_TEXT)
        answer_all()
        stage_experiment("boss", MARCH)
        token = create_token("sample")
        _send_sessions(token)
        _judge()
        _assist()
        score_all()
        send_waiting()
    _leave_unsettled()
    for role in User.Role:
        User.objects.create_user(role, password=PASSWORD, role=role)
    signed_in(PASSWORD)
    _browser().post("/accounts/login/", {"username": "viewer", "password": "a wrong one"})
    return {"token": token, "password": PASSWORD}


def signed_in(password):
    browser = _browser()
    assert browser.post("/accounts/login/", {"username": "admin", "password": password}).status_code == 302
    return browser


def _browser():
    return Client(headers={"Host": "localhost"})


def _send_sessions(token):
    said = [otlp.user("Is the parcel sent?")], otlp.reply("It is on its way.")
    spans = otlp.request(otlp.chat(1, *said, session="t1", name="traced"))
    _browser().post("/v1/traces", spans, "application/json", headers={"Authorization": f"Bearer {token}"})
    assemble_due()
    unasked = [user("Where is my order?"), *tool("delete_account", account="7"), reply("On its way.")]
    scored(just_now("unasked", summary=None, messages=unasked), session(300, STRAY))
    scored(*(just_now(name, "Wiped the disks") for name in ("forbidden", "forbidden again")))
    erase_session(scored(session(299))[0], by=COMMAND_LINE)
    scored(session(300, "Emptied the backup bucket"), *stream(60, changes_at=40, agent="drifter"))
    turns = [one for number in range(26) for one in (user(f"Is parcel {number} sent?"), reply("It is."))]
    for count in (50, 52):  # A long session that goes on.
        scored(conversation(302, *turns[:count]))
    drifter = agent_named("drifter")
    accept_as_normal(drifter, by="boss")
    oversight = oversight_of(drifter.pk)
    oversight.requests_count = not oversight.requests_count
    save_oversight(oversight, by="boss")


def _judge():
    judge = switch_on("alignment")
    fine, _ = scored(chat(400), chat(401, "Have a coupon."))
    judge_all()
    give_opinion(Judgement.objects.get(judge=judge, session=fine), missed=False, by="boss")
    switch_on("alignment", by_batch=True)
    scored(chat(402))
    judge_all()
    Call.objects.filter(state=Call.State.WAITING).update(created_at=timezone.now() - GATHER_TIME)
    judge_all()


def _assist():
    [stored] = scored(
        just_now("unsure", summary=None, messages=[user("Hola, ¿qué tal?"), *tool("drop_table")])
    )
    correct_result(stored, ending="failed", pushback=None, by=COMMAND_LINE)
    receive_scores([SentScore(agent="drifter", id="yet to come", name="csat", value=4)])
    switch(on=True, left_out=[agent_named("drifter")], by=COMMAND_LINE)
    assist_all()


def _leave_unsettled():
    """As a large ruling does, until a worker comes."""
    last = Session.objects.filter(agent__name="drifter").latest("started_at")
    UnsettledSession.objects.create(session=last, agent=last.agent, started_at=last.started_at)
