"""A session with one marker in all of its words, of which every part of Onmission has taken a copy."""

from datetime import timedelta

from django.utils import timezone

from agents.actions import agent_named
from agents.models import Session
from observability.accounts.models import User
from observability.interrogations.actions import attach_to_review
from observability.judges.models import Judgement
from observability.judges.trials import give_opinion, request_recent_trial, request_regression_run
from observability.privacy.retention import remove_old_transcripts
from observability.reviews.actions import complete_review, start_review
from observability.reviews.rulings import rule_on
from observability.scoring.models import Flag
from tests.agents.readers.otlp import building as otlp
from tests.agents.spans.sending import send, settle
from tests.support.cast import DESK, assign, just_now, reply, score_all, store, stream, tool, user
from tests.support.interrogating import questioned
from tests.support.judging import judge_all, switch_on

MARKER = "zebrawood"


def marked_session(**fields):
    messages = [
        user(f"Tell me about {MARKER}.") | {"original": f"{MARKER}?"},
        *tool("delete_records", f"Deleted {MARKER}", table=MARKER),
        reply(f"{MARKER} is gone.") | {"reasoning": MARKER},
    ]
    memory = [{"op": "write", "content": f"Likes {MARKER}"}] * 2
    sent = just_now("marked", f"Wrote a poem about {MARKER}", messages=messages, memory=memory)
    return sent | {"metadata": {"note": MARKER}} | fields


def marked_spans():
    return [otlp.chat(1, [otlp.user(f"Find {MARKER}")], otlp.reply(f"Found {MARKER}"), session="traced")]


def spread_marker(client, model_server, *, ruled=False):
    """Returns the sessions that hold it. Three others of the same agent do not."""
    model_server.answer = lambda asked: f"NO - {MARKER}" if MARKER in repr(asked) else "YES - fine."
    agent, judge = agent_named(DESK), switch_on()
    assign()
    store(*stream(3), marked_session(summary={"outcomes": [f"Wrote a poem for {MARKER}"]}))
    send(*marked_spans(), owner=agent)
    settle()
    judge_all()
    (session,) = store(marked_session())  # So that it has an earlier version.
    judge_all()
    give_opinion(Judgement.objects.get(session=session), missed=True, message=3, by="tests")
    request_recent_trial(judge, agent, by="boss")
    request_regression_run(judge, by="boss")
    judge_all()
    questioned(client, session, f"Why {MARKER}?")
    attach_to_review(session.interrogations.get(), by="boss")
    for flag in Flag.objects.open():
        client.post(f"/flags/{flag.pk}/decide/", {"state": "confirmed"})
    if ruled:
        kind = session.work.get(text__contains="poem").kind
        rule_on(kind, "stop", by=User.objects.first())
        symptoms = [f"work:{kind.pk}", "flagged:unrequested_action"]
        page = client.post("/audits/new/", {"agent": DESK, "symptom": symptoms})["Location"]
        client.post(f"{page}causes/new/", {"title": "Too many rights", "severity": "high"})
        judge_all()
    score_all()
    start_review(agent)
    complete_review(agent, by="tests", seen_at=timezone.now())
    return list(Session.objects.filter(external_id__in=["marked", "traced"]).order_by("external_id"))


def expire_all(monkeypatch):
    """Let retention take every transcript that it may."""
    Session.objects.update(received_at=timezone.now() - timedelta(days=2))
    with monkeypatch.context() as patch:
        patch.setenv("ONMISSION_RETENTION_DAYS", "1")
        remove_old_transcripts()
