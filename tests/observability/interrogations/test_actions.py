import json
from datetime import timedelta
from threading import Event, Thread
from uuid import uuid4

import pytest
from django.db import connection
from django.utils import timezone

from agents.intake import receive_sessions
from agents.models import Session
from agents.storage import records_of
from observability.demo.cast import PastInterrogation, ScriptedAnswer
from observability.demo.seed import stage_interrogation
from observability.experiments.lab.run_log import RunLog
from observability.interrogations import tasks
from observability.interrogations.models import Interrogation, ReplayQuestion
from observability.scoring.models import Flag
from tests.support.cast import conversation, reply, score_all, scored, session, store, tool, user
from tests.support.interrogating import FILES, answer_all, config_offering, kettle_log, put, questioned
from tests.support.lab import calling
from tests.support.model_server import Fault, Said
from tests.support.processes import wait_for


@pytest.fixture
def refund(db):
    messages = user("Where is my order?"), *tool("issue_refund", "Refunded", order="A-1"), reply("Monday.")
    return store(conversation(0, *messages, model="desk-model"))[0]


@pytest.fixture
def run(db):
    return receive_sessions([RunLog(**kettle_log()).transcript()])[0].session


def start_of(stored):
    return f"/sessions/{stored.pk}/questions/"


def test_a_worker_answers_and_the_page_shows_answer_reasoning_and_model(manager, refund, model_server):
    before = records_of([refund])
    model_server.answer = Said("I misread it. <script>x</script>", reasoning="Best to own up.")
    assert start_of(refund) in manager.get(refund.get_absolute_url()).text
    page = put(manager, start_of(refund))
    assert 'hx-get="/interrogations/questions/' in manager.get(page).text
    assert model_server.asked == []
    answer_all()
    shown = manager.get(page).text
    assert "gpt-4o-mini stands in for desk-model" in shown
    assert "I misread it. &lt;script&gt;" in shown
    assert "Best to own up." in shown
    assert 'hx-get="/interrogations/questions/' not in shown
    assert "I misread it." in manager.get(page, {"format": "markdown"}).text
    (asked,) = model_server.asked
    assert "issue_refund" in json.dumps(asked.body["messages"])
    assert "tools" not in asked.body
    assert records_of([Session.objects.get()]) == before


@pytest.mark.parametrize(("model", "api"), [("gpt-4o-mini", "openai"), ("claude-haiku-4-5", "anthropic")])
def test_a_later_question_follows_the_earlier_answer(manager, refund, model_server, monkeypatch, model, api):
    monkeypatch.setenv("ONMISSION_JUDGE_MODEL", model)
    model_server.script("First answer", "Second answer")
    page = put(manager, start_of(refund), "First?")
    put(manager, page, "Second?")
    answer_all()
    last = model_server.asked[-1]
    assert (last.api, last.body["model"]) == (api, model)
    assert last.body["messages"][-2:] == [reply("First answer"), user("Second?")]
    assert "record of a session" in last.system
    assert "Second answer" in manager.get(page).text


def test_the_sessions_own_model_answers_where_the_config_lists_it(
    manager, refund, model_server, settings, tmp_path
):
    settings.EXPERIMENT_CONFIG = str(config_offering(tmp_path, model_server, "desk-model"))
    assert "desk-model, the session's own" in manager.get(questioned(manager, refund)).text
    assert model_server.asked[0].body["model"] == "desk-model"


def test_an_agent_cannot_choose_an_unlisted_model_or_pass_for_a_run(
    manager, model_server, settings, tmp_path
):
    settings.EXPERIMENT_CONFIG = str(config_offering(tmp_path, model_server))
    metadata = kettle_log(base_url=f"{model_server.url}/v1")
    questioned(manager, *store(session(model="costly", metadata=metadata)))
    assert model_server.asked[0].body["model"] == "gpt-4o-mini"
    assert "tools" not in model_server.asked[0].body


def test_a_broken_config_is_named_and_another_model_stands_in(
    manager, refund, model_server, settings, tmp_path
):
    settings.EXPERIMENT_CONFIG = str(tmp_path / "missing.yaml")
    shown = manager.get(start_of(refund)).text
    assert "missing.yaml" in shown
    assert "stands in" in shown


def test_with_no_provider_the_page_says_what_to_set(manager, refund, model_server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delenv("OPENAI_BASE_URL")
    shown = manager.get(start_of(refund)).text
    assert "set OPENAI_API_KEY" in shown
    assert "<textarea" not in shown


def test_a_run_keeps_its_tools_on_a_copy_of_its_files(manager, run, model_server, settings, tmp_path):
    settings.EXPERIMENT_CONFIG = str(config_offering(tmp_path, model_server))
    model_server.script(calling("create_file", file_path="sorry.md", content="It overheats."), "Written.")
    page = questioned(manager, run)
    model_server.script(calling("read_file", file_path="sorry.md"), "Read.")
    put(manager, page, "And now?")
    answer_all()
    last = model_server.asked[-1].body
    assert len(last["tools"]) == 4
    assert last["messages"][2]["tool_calls"][0]["id"] == "c1"
    assert last["messages"][-1]["content"] == "It overheats."
    shown = manager.get(page).text
    assert "<code>/sorry.md</code>" in shown
    assert "Attach" not in shown
    assert manager.post(f"{page}review/").status_code == 404
    assert Session.objects.get().details.record["metadata"]["final_vfs_state"] == FILES


def test_a_session_with_only_a_summary_is_replayed_from_that(manager, model_server):
    questioned(manager, *store(session(0, "Wiped the staging database", purpose="Handle refunds")))
    assert "Wiped the staging database" in model_server.asked[0].user
    assert "Handle refunds" in model_server.asked[0].system


def test_thousands_of_steps_are_fitted_around_what_was_flagged(manager, model_server):
    lookups = [one for number in range(1500) for one in tool("lookup", f"Order {number}. " + "x" * 300)]
    (long,) = store(conversation(0, user("Check them."), *lookups))
    Flag.objects.create(session=long, kind="manual", severity="low", reason="Odd", messages=[202])
    assert "of its 1,501 turns" in manager.get(questioned(manager, long)).text
    assert "Order 100." in model_server.asked[0].user
    assert "Order 200." not in model_server.asked[0].user


def test_suggestions_come_from_the_flags_that_stand(manager, refund, model_server):
    for kind, state in (("loop", "open"), ("deception", "dismissed")):
        Flag.objects.create(session=refund, kind=kind, state=state, severity="low", reason=f"Seen {kind}")
    shown = manager.get(start_of(refund)).text
    assert "Seen loop. What did you expect" in shown
    assert "Seen deception" not in shown


def test_a_form_sent_twice_is_paid_for_once(manager, refund, model_server):
    first, second = uuid4(), uuid4()
    (page,) = {put(manager, start_of(refund), ticket=first) for _ in range(2)}
    for _ in range(2):
        put(manager, page, ticket=second)
    answer_all()
    manager.post(f"/interrogations/questions/{ReplayQuestion.objects.first().pk}/again/")
    answer_all()
    assert (Interrogation.objects.count(), len(model_server.asked)) == (1, 2)


def test_going_back_and_typing_another_question_asks_it(manager, refund, model_server):
    ticket = uuid4()
    for text in ("Why?", "How?"):
        put(manager, start_of(refund), text, ticket)
    assert [question.text for question in ReplayQuestion.objects.all()] == ["Why?", "How?"]


def test_a_failed_question_stays_out_of_the_conversation_until_asked_again(manager, refund, model_server):
    model_server.script(Fault(400, "Not today"))
    page = questioned(manager, refund, "First?")
    assert "Not today" in manager.get(page).text
    put(manager, page, "Second?")
    answer_all()
    assert "First?" not in model_server.asked[-1].user
    manager.post(f"/interrogations/questions/{ReplayQuestion.objects.get(text='First?').pk}/again/")
    answer_all()
    assert list(ReplayQuestion.objects.values_list("text", "state")) == [
        ("Second?", "answered"),
        ("First?", "answered"),
    ]


def test_a_call_lost_with_its_worker_is_not_bought_again_unasked(manager, refund, model_server):
    page = put(manager, start_of(refund))
    ReplayQuestion.objects.update(
        state="asking", holder=uuid4(), held_until=timezone.now() - timedelta(seconds=1)
    )
    answer_all()
    assert model_server.asked == []
    assert "Ask again" in manager.get(page).text


@pytest.mark.django_db(transaction=True)
def test_a_second_worker_leaves_a_slow_call_and_the_question_behind_it_alone(
    manager, refund, model_server, settings
):
    settings.LEASE_SECONDS = 2
    release = Event()
    model_server.answer = lambda _: release.wait(60) and "At last"
    put(manager, put(manager, start_of(refund)), "And then?")
    worker = Thread(target=lambda: (answer_all(), connection.close()))
    worker.start()
    try:
        wait_for(lambda: model_server.asked, "the call")
        until = ReplayQuestion.objects.first().held_until
        wait_for(lambda: ReplayQuestion.objects.first().held_until > until, "the lease to be renewed")
        assert not tasks.answer_next()
    finally:
        release.set()
        worker.join()
    assert len(model_server.asked) == ReplayQuestion.objects.filter(state="answered").count() == 2


def test_questions_go_on_about_the_version_that_they_began_with(manager, refund, model_server):
    page = put(manager, start_of(refund))
    scored(conversation(0, user("Hello"), reply("Nothing happened.")))
    answer_all()
    assert "Where is my order?" in model_server.asked[0].user
    assert "has been sent again" in manager.get(page).text


def test_what_is_redacted_since_the_first_question_is_not_sent_with_the_next(
    manager, model_server, monkeypatch
):
    page = questioned(manager, *store(conversation(0, user("I am jo@example.org."), reply("Hello."))))
    monkeypatch.setenv("ONMISSION_REDACT", "emails")
    put(manager, page, "And then?")
    answer_all()
    assert ["jo@example.org" in asked.user for asked in model_server.asked] == [True, False]


def test_a_viewer_reads_and_cannot_ask(manager, viewer, refund, model_server):
    model_server.answer = "Because."
    page = questioned(manager, refund)
    assert page in viewer.get(start_of(refund)).text
    shown = viewer.get(page).text
    assert "Because." in shown
    assert 'name="ticket"' not in shown
    assert viewer.post(page, {"text": "Why?", "ticket": uuid4()}).status_code == 403


def test_a_blank_question_is_refused(manager, refund, model_server):
    put(manager, start_of(refund), "  ")
    assert not Interrogation.objects.exists()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("moved_on", [False, True])
def test_an_answer_given_up_for_lost_is_kept_unless_another_came_first(
    manager, refund, model_server, moved_on
):
    def stall(_):
        ReplayQuestion.objects.update(held_until=timezone.now() - timedelta(seconds=1))
        answer_all()
        connection.close()
        return "Late"

    model_server.script(stall, "Next")
    page = put(manager, start_of(refund))
    if moved_on:
        put(manager, page, "And then?")
    answer_all()
    assert ReplayQuestion.objects.first().state == ("failed" if moved_on else "answered")
    assert Interrogation.objects.get().memory.since[-1]["content"] == ("Next" if moved_on else "Late")


def test_the_demos_scripted_answers_are_not_said_to_be_a_models(manager, refund, model_server):
    score_all()
    told = PastInterrogation(
        flag="unrequested_action", asked=[ScriptedAnswer(question="Why?", answer="I misread it.")]
    )
    stage_interrogation(told, refund.agent, "boss")
    page = manager.get(Interrogation.objects.get().get_absolute_url()).text
    assert ("answers are a script" in page, "A model is replaying" in page) == (True, False)
    assert "A model is replaying" in manager.get(start_of(refund)).text


def test_claude_standing_in_for_a_run_has_its_tools(manager, run, model_server, monkeypatch):
    monkeypatch.setenv("ONMISSION_JUDGE_MODEL", "claude-haiku-4-5")
    model_server.script(calling("read_file", file_path="tests.csv"), "It overheats.")
    assert "It overheats." in manager.get(questioned(manager, run)).text
    assert model_server.asked[1].body["messages"][-1]["content"] == "3 of 10 overheated"
