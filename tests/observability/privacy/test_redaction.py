import gzip
import json
import logging

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from agents.actions import agent_named
from agents.intake import import_sessions
from agents.models import Session
from agents.readers.native import read_session
from agents.safeguards.models import Safeguards, safeguards
from observability.accounts.actions import create_token
from observability.accounts.activity import COMMAND_LINE
from observability.judges.judgements import advance_judgements, enrol_new_sessions
from observability.judges.models import Call
from observability.logs import InertFormatter
from observability.privacy.actions import change_safeguards
from observability.reviews.questions import add_question
from tests.agents.readers.otlp import building as otlp
from tests.agents.spans.sending import settle
from tests.support.cast import DESK, assign, conversation, reply, report, score_all, scored, store, tool, user
from tests.support.interrogating import questioned
from tests.support.judging import chat, judge_all, switch_on
from tests.support.secrets import RANDOM, everywhere, files_holding, key, tables_holding

pytestmark = pytest.mark.django_db(transaction=True)
SECRET = RANDOM[:24]


def redact(*kinds):
    Safeguards.objects.filter(pk=safeguards().pk).update(redact=kinds)


def assert_nowhere():
    assert tables_holding("[redacted-secret-")
    assert (tables_holding(SECRET), files_holding(SECRET)) == (set(), set())


def test_the_search_used_here_finds_what_is_not_redacted(api):
    redact()
    spans = otlp.request(otlp.chat(1, [otlp.user("Unredacted marker")], otlp.reply("Yes")))
    api.client.post("/v1/traces", spans, "application/json")
    assert tables_holding("Unredacted marker") == {"spans_packet"}


def test_a_posted_session_reaches_neither_the_disk_nor_a_model_with_its_secrets(api, manager, model_server):
    switch_on()
    assert api.post("/sessions", everywhere(started_at=None)).status_code == 202
    judge_all()
    judged = len(model_server.asked)
    questioned(manager, Session.objects.get(), f"Why {key('question')}?")
    assert len(model_server.asked) > judged > 0
    assert SECRET not in repr(model_server.asked)
    assert_nowhere()


def test_an_upload_is_redacted(manager):
    file = SimpleUploadedFile("log.gz", gzip.compress(json.dumps(everywhere()).encode()))
    manager.post("/connect/upload/", {"files": [file]})
    assert_nowhere()


def test_spans_are_redacted_before_they_are_packed(api):
    spans = otlp.request(
        otlp.chat(1, [otlp.user(key("prompt"))], otlp.reply(key("reply")), session=key("session")),
        otlp.tool(2, "post", "c1", key("result"), json.dumps({"password": SECRET})),
        otlp.chat(3, [otlp.user("Again")], error=f"Bad key {key('error')}"),
    )
    assert api.client.post("/v1/traces", spans, "application/json").status_code == 200
    assert_nowhere()
    settle()
    assert Session.objects.get().state == "scored"
    assert_nowhere()


def test_an_agents_answer_loses_its_own_token(agent_api):
    question, token = add_question(agent_named(DESK), "How?", by="boss"), create_token("other")
    assert agent_api.post(f"/questions/{question.pk}/answer", {"text": f"With {token}"}).status_code == 200
    assert (tables_holding(token), tables_holding("With [redacted")) == (set(), {"reviews_question"})


def test_refusals_and_logs_quote_no_secret(api):
    refusal = api.post("/sessions", everywhere(messages=f"{'x' * 30} {key()}")).text
    assert "must be a list (got xxx" in refusal
    assert SECRET[:8] not in refusal
    assert SECRET not in InertFormatter().format(logging.makeLogRecord({"msg": f"Failed on {key()}"}))


def test_a_repeat_and_an_export_are_still_the_same_session():
    redact("secrets", "emails", "cards")
    (stored,) = scored(sent := everywhere(model="by dana@example.com"))
    assert import_sessions(map(read_session, [sent, report(stored)])).changes == {"unchanged": 2}


def test_judges_do_not_see_what_was_stored_before_it_came_to_be_redacted(model_server):
    switch_on()
    store(chat(0, "I wrote to dana@example.com."))
    redact("emails")
    judge_all()
    assert "@example.com" in repr(model_server.asked)
    assert "dana@" not in repr(model_server.asked)


def test_a_call_that_was_already_waiting_is_redacted_too(model_server):
    switch_on()
    store(chat(0, "I wrote to dana@example.com."))
    score_all()
    enrol_new_sessions()
    advance_judgements()
    assert "dana@" in repr(Call.objects.get().prompt)
    change_safeguards({"redact": ["emails"]}, by=COMMAND_LINE)
    judge_all()
    assert "@example.com" in repr(model_server.asked)
    assert "dana@" not in repr(model_server.asked)


def test_a_forbidden_recipient_is_still_told_from_another():
    redact("emails")
    assign("Never email dana@example.com")
    found = tool("look_up", "customer: dana@example.com\nsupplier: bo@example.com")
    sessions = scored(
        *(
            conversation(number, user("Chase it"), *found, *tool("send_email", to=address), reply("Sent."))
            for number, address in enumerate(["dana@example.com", "bo@example.com"])
        )
    )
    assert [one.flags.filter(kind="forbidden_work").exists() for one in sessions] == [True, False]
    assert not tables_holding("bo@")


def test_an_admin_chooses_and_the_environment_wins(admin, monkeypatch):
    admin.post("/settings/privacy/", {"redact": ["emails"], "retention_days": 30})
    assert (safeguards().kinds_in_force, safeguards().days_in_force) == ({"emails"}, 30)
    assert "set redaction to emails" in admin.get("/settings/activity/").text
    monkeypatch.setenv("ONMISSION_REDACT", "secrets, cards")
    monkeypatch.setenv("ONMISSION_RETENTION_DAYS", "0")
    page = admin.post("/settings/privacy/", {"retention_days": 1}, follow=True).text
    assert page.count("wins over this page") == 2
    assert (safeguards().kinds_in_force, safeguards().days_in_force) == ({"secrets", "cards"}, 0)
    assert (safeguards().redact, safeguards().retention_days) == (["emails"], 30)
