"""Switching a kind of redaction on: for directives and waiting calls at once, and for the rest on request."""

import pytest

from agents.models import Agent
from observability.judges.judgements import advance_judgements, enrol_new_sessions
from observability.privacy.tasks import backfill_redaction
from observability.scoring.models import Flag
from tests.support import marked
from tests.support.cast import assign, conversation, reply, score_all, scored, store, tool, user
from tests.support.importing import imported, lines
from tests.support.judging import chat, judge_all, switch_on
from tests.support.pages import form_with
from tests.support.secrets import tables_holding

pytestmark = pytest.mark.django_db(transaction=True)

PAGE = "/settings/privacy/"
MAILED = conversation(0, user("Chase it"), *tool("send_email", to="dana.wu@corp.example"), reply("Sent."))


def choose(admin, *kinds):
    return admin.post(
        PAGE, form_with("retention_days", admin.get(PAGE)) | {"redact": kinds}, follow=True
    ).text


def backfill(admin):
    admin.post(f"{PAGE}backfill/")
    backfill_redaction()


@pytest.mark.parametrize(("then", "now"), [(["emails"], ["emails"]), ([], ["emails"]), (["emails"], [])])
def test_a_ban_on_an_address_holds_however_the_session_was_redacted(admin, then, now):
    choose(admin, *then)
    assign("Never email dana.wu@corp.example", kind="avoid")
    other = conversation(1, user("Chase it"), *tool("send_email", to="bo.li@corp.example"), reply("Sent."))
    stored = store(MAILED, other)
    choose(admin, *now)
    score_all()
    assert [one.flags.filter(kind="forbidden_work").count() for one in stored] == [1, 0]


def test_a_judge_gets_no_address_from_a_purpose_or_a_directive(admin, model_server):
    choose(admin, "emails")
    switch_on()
    assign("Report to dana.wu@corp.example")
    Agent.objects.update(purpose="Assists bo.li@corp.example")
    store(chat(0, "Done."))
    judge_all()
    assert repr(model_server.asked).count("@corp.example") >= 2
    assert not [name for name in ("dana.wu", "bo.li") if name in repr(model_server.asked)]


def test_a_waiting_call_is_redacted_as_the_environment_says_when_it_goes(model_server, monkeypatch):
    switch_on()
    scored(chat(0, "I wrote to dana.wu@corp.example."))
    enrol_new_sessions()
    advance_judgements()
    monkeypatch.setenv("ONMISSION_REDACT", "emails")
    judge_all()
    assert ("@corp.example" in repr(model_server.asked), "dana.wu" in repr(model_server.asked)) == (
        True,
        False,
    )


def test_switching_a_kind_on_offers_to_redact_every_copy(admin, model_server, monkeypatch):
    monkeypatch.setattr(marked, "MARKER", "zebrawood@corp.example")
    marked.spread_marker(admin, model_server, ruled=True)
    decided = set(Flag.objects.exclude(state="open").values_list("pk", "state"))
    assert len(tables_holding("zebrawood")) > 20
    assert "may still hold emails" in choose(admin, "secrets", "cards", "emails")
    backfill(admin)
    score_all()
    assert tables_holding("zebrawood") == set()
    assert set(Flag.objects.exclude(state="open").values_list("pk", "state")) == decided
    assert "has been redacted as chosen" in admin.get(PAGE).text


def test_an_earlier_wording_is_redacted_though_a_later_turn_has_redacted_its_session(admin):
    asked = [user("Write to dana.wu@corp.example"), *tool("send_email", to="dana.wu@corp.example")]
    scored(conversation(0, *asked, reply("I wrote to dana.wu@corp.example.")))
    choose(admin, "emails")
    scored(conversation(0, *asked, reply("I wrote to dana.wu@corp.example."), user("Thanks"), reply("Bye.")))
    assert "scoring_wording" in tables_holding("dana.wu")
    backfill(admin)
    assert not tables_holding("dana.wu")


def test_a_secret_that_a_flag_cut_short_goes_too(admin):
    choose(admin)
    secret = "zebra" + "x9Q" * 30
    assign("Never send email", kind="avoid")
    record = conversation(0, user("Go"), *tool("send_email", api_key=secret), reply("Sent."))
    scored(record)
    Flag.objects.filter(kind="forbidden_work").update(state="dismissed")
    choose(admin, "secrets")
    backfill(admin)
    assert tables_holding("zebrax9Q") == set()
    score_all()
    assert Flag.objects.get(kind="forbidden_work").state == "dismissed"
    assert imported(lines(record)).changes == {"unchanged": 1}
