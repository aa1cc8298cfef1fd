"""Better or worse, from sessions as they arrive to the fleet page and the alert."""

import html
import re
from datetime import datetime, timedelta

import pytest
from time_machine import travel

from agents.intake import import_sessions
from agents.readers.native import read_session
from observability.alerts.models import Alert
from observability.alerts.tasks import look_for_alerts
from observability.results.actions import refresh_results
from observability.results.models import Comparison, DailyTotal
from tests.support.cast import DESK, MARCH, STRAY, assign, score_all, scored, session, store
from tests.support.desk import BAD, GOOD, week
from tests.support.pages import form_with, words_on

pytestmark = pytest.mark.django_db

SECOND_SUNDAY = MARCH + timedelta(days=13)


@pytest.fixture(scope="module", autouse=True)
def _assigned(module_db):
    with travel(MARCH - timedelta(days=30)):
        assign()


@pytest.fixture(autouse=True)
def _on_the_second_sunday(time_machine):
    time_machine.move_to(SECOND_SUNDAY)


def verdicts():
    return [(one.verdict, [what for what, _, _ in one.changes]) for one in Comparison.objects.all()]


def prompted(sessions, text):
    return [one | {"messages": [{"role": "system", "content": text}, *one["messages"]]} for one in sessions]


def test_an_agent_that_got_worse_leads_the_fleet_with_a_sentence_and_alerts_once(manager):
    assign(agent="astray")
    scored(*(session(300 + number, STRAY, agent="astray") for number in range(9)))
    before, after = week(GOOD, model="large"), week(BAD, 1, model="small")
    scored(*before, *after[:-1])
    scored(after[-1])
    page = manager.get("/")
    first = page.context["fleet"].agents[0]
    assert (first.agent.name, first.standing.label) == (DESK, "Getting worse")
    assert "its model changed (from large to small)." in words_on(page)
    assert "Sessions done fell from 80% to 20%" in words_on(page)
    [alert] = Alert.objects.filter(kind="worse")
    assert alert.title == f"{DESK} got worse"
    assert "Sessions done fell from 80% to 20%" in alert.reason


def test_imported_history_sends_no_alert():
    import_sessions(list(map(read_session, [*week(GOOD, model="large"), *week(BAD, 1, model="small")])))
    score_all()
    assert (verdicts()[0][0], Alert.objects.count()) == ("worse", 0)


@pytest.mark.parametrize(
    ("endings", "count", "verdict"), [(GOOD, 50, "better"), (BAD, 50, "unclear"), (GOOD, 8, "too_early")]
)
def test_a_new_release_is_compared(endings, count, verdict):
    scored(*week(BAD, metadata={"release": 1}), *week(endings, 1, count=count, metadata={"release": "1.1"}))
    [(found, causes)] = verdicts()
    assert (found, causes[0]) == (verdict, "release")


def test_a_score_that_comes_later_can_make_a_new_prompt_worse(api):
    scored(*prompted(week(GOOD), "Be kind"), *prompted(week(GOOD, 1), "Be brief"))
    assert verdicts() == [("unclear", ["prompt"])]
    rated = [
        {"agent": DESK, "id": f"w{number}-{at}", "name": "csat", "value": 4 - 2 * number + at % 2}
        for number in (0, 1)
        for at in range(50)
    ]
    api.post("/scores", rated)
    score_all()
    assert verdicts() == [("worse", ["prompt"])]


@pytest.mark.parametrize(("name", "verdict"), [("CSAT", "worse"), ("qa_passed", "changed")])
def test_a_fall_in_a_score_with_no_known_cause_is_worse_only_where_that_is_its_definition(name, verdict):
    scored(*(session(3 * at, scores={name: at < 60 or at % 4 == 0}) for at in range(104)))
    assert (verdicts(), Alert.objects.get().kind) == ([(verdict, [])], verdict)


def test_an_alert_on_cost_does_not_stand_in_for_one_on_results(api):
    scored(*week(GOOD, model="a", usage={"cost_usd": 1}), *week(GOOD, 1, model="b", usage={"cost_usd": 3}))
    rated = [
        {"agent": DESK, "id": f"w{number}-{at}", "name": "csat", "value": number == 0}
        for number in (0, 1)
        for at in range(50)
    ]
    api.post("/scores", rated)
    score_all()
    assert [one.title for one in Alert.objects.order_by("pk")] == [f"{DESK} costs more", f"{DESK} got worse"]


def test_a_busy_agent_is_compared_by_a_sample_of_whole_weeks_which_its_links_list(manager, monkeypatch):
    monkeypatch.setattr("observability.analysis.comparisons.SIDE_AT_MOST", 100)
    told = [session(at / 3, ending="done" if at < 500 or at % 4 == 0 else "failed") for at in range(900)]
    scored(*told)
    page = manager.get("/")
    worse = page.context["fleet"].agents[0].worsening
    assert worse.one_in > 1
    assert worse.at - worse.start > timedelta(days=4)
    behind = re.findall(r'href="([^"]*one_in=[^"]*ending=failed)">(\d+%)', page.text)
    assert len(behind) == 2
    for address, share in behind:
        assert f"{share} of the" in words_on(manager.get(html.unescape(address)))


def test_a_backlog_puts_off_an_agents_results_for_some_minutes_only(time_machine):
    scored(session(0))
    for number, stale in ((1, 1), (2, 0)):
        time_machine.shift(timedelta(minutes=3))
        store(session(number))
        refresh_results()
        assert DailyTotal.objects.exclude(stale_since=None).count() == stale


def test_a_collapse_of_a_few_days_is_not_taken_for_noise():
    def ending(at):
        return "failed" if at % 7 == 0 or (150 <= at < 210 and at % 5) else "done"

    scored(*(session(1.6 * at - 150, ending=ending(at), model="ab"[at >= 150]) for at in range(285)))
    assert verdicts()[0] == ("worse", ["model"])


def test_a_fall_among_daily_releases_names_the_release_of_its_day():
    ended = ("done" if at < 96 or at % 3 == 0 else "failed" for at in range(156))
    scored(*(session(2 * at, ending=one, metadata={"release": at // 12}) for at, one in enumerate(ended)))
    assert [causes for verdict, causes in verdicts() if verdict == "worse"] == [["release"]]


def test_a_week_in_which_an_agent_got_worse_and_recovered_says_both(manager):
    after = [one | {"model": "b"} for one in week(BAD, 1, count=70)[:35]] + week(
        GOOD, 1, count=70, model="c"
    )[35:]
    scored(*week(GOOD, model="a"), *after)
    assert "got worse after its model changed, and recovered." in words_on(manager.get("/report/"))
    assert manager.get("/").context["fleet"].agents[0].worsening is None


def test_a_fall_with_no_known_cause_is_found(manager):
    told = [session(3 * at, ending="done" if at < 60 or at % 3 == 0 else "failed") for at in range(104)]
    scored(*told)
    assert verdicts() == [("worse", [])]
    assert "with no known cause" in words_on(manager.get("/"))


def test_an_agent_that_is_only_slower_is_neither_ranked_nor_alerted(manager):
    def lasting(seconds, sessions):
        ends = (
            datetime.fromisoformat(one["started_at"]) + timedelta(seconds=seconds + at % 3)
            for at, one in enumerate(sessions)
        )
        return [one | {"ended_at": end.isoformat()} for one, end in zip(sessions, ends, strict=True)]

    scored(*lasting(10, week(["done"])), *lasting(60, week(["done"], 1)))
    [scorecard] = manager.get("/").context["fleet"].agents
    assert verdicts() == [("unclear", ["drift"])]
    assert (scorecard.standing.tone, Alert.objects.count()) == ("good", 0)


def test_the_weekly_digest_carries_last_weeks_summary(time_machine):
    scored(*week(GOOD, model="large"), *week(BAD, 1, model="small"))
    time_machine.move_to(SECOND_SUNDAY + timedelta(days=1))
    look_for_alerts()
    look_for_alerts()
    [digest] = Alert.objects.filter(kind="digest")
    assert f"{DESK} got worse after its model" in digest.reason
    assert "50 sessions, 20% done" in digest.reason
    assert digest.path == "/report/?week=2026-03-09"


class TestAFallInAScore:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def _scored(cls, class_db):
        with travel(SECOND_SUNDAY):
            scored(
                *week(GOOD, model="large", scores={"wait": 50}),
                *week(GOOD, 1, model="small", scores={"wait": 9}),
            )

    @pytest.mark.parametrize(("side", "verdict"), [("at_most", "better"), ("at_least", "worse")])
    def test_a_target_says_which_way_a_score_is_better(self, api, side, verdict):
        target = {"measure": "score:wait", side: 20}
        api.post("/directives", {"agent": DESK, "command": "Mind the wait", "target": target})
        score_all()
        assert verdicts() == [(verdict, ["model"])]

    @pytest.mark.parametrize(
        ("better", "verdict", "alerts"), [("lower", "better", []), ("higher", "worse", ["worse"])]
    )
    def test_a_score_with_no_direction_only_changed_until_one_click_gives_it_one(
        self, manager, better, verdict, alerts
    ):
        assert verdicts() == [("changed", ["model"])]
        assert manager.get("/").context["fleet"].agents[0].worsening is None
        assert "Score “wait” fell from 50 to 9" in Alert.objects.get(kind="changed").reason
        assert "Changed" in words_on(manager.get("/report/"))

        page = manager.get(f"/agents/{DESK}/")
        assert "Nobody has said which way “wait” is better" in words_on(page)
        manager.post("/scores/direction/", form_with("name", page) | {"better": better})
        score_all()
        assert verdicts() == [(verdict, ["model"])]
        assert [one.kind for one in Alert.objects.order_by("pk")] == ["changed", *alerts]
