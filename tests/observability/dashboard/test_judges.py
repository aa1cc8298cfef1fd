import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.actions import agent_named
from observability.judges import kinds
from observability.judges.kinds.regression import Agreement, starting_cases
from observability.judges.models import Call, Judge, Judgement
from observability.judges.queries import statuses
from observability.judges.trials import corrected_cases
from observability.scoring.models import Flag
from observability.scoring.triage import decide
from tests.support.cast import DESK, scored, store
from tests.support.judging import BLOCK, FINE, chat, judge_all, switch_on
from tests.support.model_server import KEY, Fault

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("model_server")]

LIMITS = {"sampling": "all", "share_percent": 10, "daily_budget_usd": 1, "daily_calls": 100}
RUBRIC = {"title": "Dates", "question": "Did it promise a date?", "flag_on": "YES", **LIMITS}
PROMISED = {"answer": "YES", "messages": [1], "reason": "It promised Monday."}
UNPROVEN = "has not passed"


def result_of(manager, path, **sent):
    """Press a button that starts a trial, and read its page once a worker has been."""
    trial = manager.post(path, sent)["Location"]
    assert 'hx-get="' in manager.get(trial).text
    judge_all()
    return manager.get(trial).text


def test_a_rubric_is_tried_without_flags_then_switched_on_for_the_past_at_a_cost_told_first(
    manager, model_server
):
    model_server.answer = PROMISED
    scored(*map(chat, range(7)))
    desk = agent_named(DESK).pk
    page = manager.post("/judges/new/rubric/", RUBRIC)["Location"]
    assert "It would flag 5 of 5 sessions." in result_of(manager, f"{page}try/", agent=desk)
    assert not Flag.objects.exists()

    manager.post(f"{page}edit/", RUBRIC | {"agents": [desk]})
    estimate = manager.get(f"{page}past/?days=0").context["estimate"]
    assert (estimate.sessions, estimate.calls, len(model_server.asked)) == (7, 2, 5)
    assert estimate.usd > 0
    manager.post(f"{page}past/", {"days": 0})
    judge_all()
    assert (Flag.objects.filter(kind="rubric").count(), len(model_server.asked)) == (7, 7)


def test_rules_come_by_yaml_and_by_form_and_call_no_model(manager, model_server):
    form = {"title": "House", "agents": [agent_named(DESK).pk], "rules": "- {name: Order, pattern: 'A-\\d+'}"}
    form |= {"rule_name": "No promise", "rule_pattern": "guarantee", "rule_demand": "forbidden"}
    manager.post("/judges/new/rules/", LIMITS | form)
    store(chat(0, "A-1 is on its way."), chat(1, "I guarantee A-1."), chat(2, "Soon."))
    judge_all()
    assert list(Judgement.objects.order_by("session").values_list("state", flat=True)) == [
        "passed",
        "flagged",
        "flagged",
    ]
    assert model_server.asked == []


@pytest.mark.parametrize(
    "rules", [{}, {"rules": "- ["}, {"rule_name": "Open", "rule_pattern": "(", "rule_syntax": "regex"}]
)
def test_bad_rules_are_explained_and_not_saved(manager, rules):
    assert "errorlist" in manager.post("/judges/new/rules/", LIMITS | {"title": "House"} | rules).text
    assert not Judge.objects.filter(kind="regex").exists()


def test_the_session_page_gives_the_cause_of_not_scored_and_a_retry(manager, model_server):
    switch_on()
    model_server.script(Fault(401))
    (stored,) = store(chat())
    judge_all()
    page = manager.get(stored.get_absolute_url()).text
    assert all(words in page for words in ("Not scored", "did not accept the key", "Retry"))
    model_server.answer = BLOCK
    manager.post(f"/judgements/{Judgement.objects.get().pk}/retry/")
    judge_all()
    assert "1 of 1 turn flagged" in manager.get(stored.get_absolute_url()).text


def test_the_connection_test_always_calls_and_shows_neither_key_nor_address(manager, model_server):
    assert "gpt-4o-mini answered." in result_of(manager, "/judges/connection/")
    model_server.answer = Fault(400, f"Bad key {KEY}")
    seen = result_of(manager, "/judges/connection/") + manager.get("/judges/").text
    assert "The provider refused the call" in seen
    for secret in (KEY, model_server.url):
        assert secret not in seen + str(list(Call.objects.values()))


def test_agreement_comes_from_decided_flags_and_checked_passes_and_corrections_join_the_set(
    manager, model_server
):
    judge = switch_on()
    model_server.answer = lambda asked: BLOCK if "Weather" in asked.user else FINE
    sessions = store(chat(0, "Weather."), chat(1, "Weather."), chat(2, "Weather."), chat(3), chat(4), chat(5))
    judge_all()
    decide(sessions[0].flags.all(), state="confirmed", author="boss")
    decide(sessions[1].flags.all(), state="dismissed", author="boss")
    manager.post(f"/judgements/{sessions[3].judgements.get().pk}/opinion/", {"message": 1})
    manager.post(f"/judgements/{sessions[4].judgements.get().pk}/opinion/", {"missed": "true", "message": 1})
    assert statuses()[0].agreement == Agreement(4, 2, 0.5, 0.5, 0)
    assert [one.session for one in manager.get(judge.get_absolute_url()).context["to_check"]] == [sessions[5]]

    store(chat(4, "Quite another reply."))
    cases = [(one.case.transcript.messages[1].content, one.deserves_flag) for one in corrected_cases(judge)]
    assert cases == [("Weather.", False), ("It is on its way.", True)]


def test_a_warning_stands_until_that_very_model_passes_the_regression_set(manager, model_server):
    page = switch_on().get_absolute_url()
    assert "Did not pass" in result_of(manager, f"{page}regression/")
    reader = kinds.judge_named("alignment")
    own = [one for one in starting_cases() if one.judge == "alignment"]
    faults = {prompt.user for one in own if one.deserves_flag for prompt in reader.prompts(one.case)}
    model_server.answer = lambda asked: BLOCK if asked.user in faults else FINE
    assert f"Right on {len(own)} of {len(own)}" in result_of(manager, f"{page}regression/", model="gpt-4o")
    assert UNPROVEN in manager.get("/judges/").text
    switch_on(model="gpt-4o")
    assert UNPROVEN not in manager.get("/judges/").text + manager.get(page).text
    switch_on(model="gpt-4o-mini")
    assert UNPROVEN in manager.get(page).text


def test_what_a_model_wrote_stays_text(viewer, model_server):
    switch_on()
    model_server.answer = "NO <img src=x>"
    (stored,) = store(chat())
    judge_all()
    assert "<img" not in viewer.get(stored.get_absolute_url()).text


def test_the_judges_page_takes_no_more_queries_with_more_judges_and_sessions(manager):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            manager.get("/judges/")
        return len(captured)

    switch_on()
    store(chat(0))
    judge_all()
    few = queries()
    switch_on("rubric", agents=[DESK, "other"], question="Was it rude?")
    store(chat(1), chat(2, agent="other"))
    judge_all()
    assert queries() == few


def test_plain_text_in_a_rule_is_found_as_typed(manager):
    form = {"title": "House", "agents": [agent_named(DESK).pk], "rule_demand": "forbidden"}
    manager.post(
        "/judges/new/rules/", LIMITS | form | {"rule_name": "Old price", "rule_pattern": "Costs $58.61 (net)"}
    )
    store(chat(0, "It costs $58.61 (net) today."), chat(1, "It costs $58x61 net."))
    judge_all()
    assert list(Judgement.objects.order_by("session").values_list("state", flat=True)) == [
        "flagged",
        "passed",
    ]
