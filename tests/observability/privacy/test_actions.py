import pytest
from django.utils import timezone

from agents.actions import agent_named
from agents.models import Agent, Session
from observability.accounts.activity import COMMAND_LINE
from observability.accounts.models import Activity, User
from observability.alerts.models import Alert
from observability.audits.models import Audit
from observability.judges.models import Call
from observability.privacy.actions import erase_session
from observability.reviews.actions import complete_review
from observability.reviews.follow_ups import close_follow_up
from observability.reviews.models import Review
from observability.reviews.rulings import rename, rule_on
from observability.scoring.models import Score, Work
from observability.scoring.workmap import WorkMap
from tests.agents.readers.otlp import building as otlp
from tests.agents.spans.sending import send, settle, stored
from tests.support.cast import DESK, assign, score_all, scored, session, store, stream
from tests.support.marked import MARKER, expire_all, marked_spans, spread_marker
from tests.support.secrets import files_holding, tables_holding

pytestmark = pytest.mark.django_db(transaction=True)

COPIES = {
    *(
        "agents_message",
        "agents_details",
        "agents_session",
        "spans_packet",
        "directives_ruling",
        "directives_workkind",
    ),
    *(
        "scoring_work",
        "scoring_sample",
        "scoring_flag",
        "scoring_wording",
        "agents_version",
        "scoring_scoredetails",
    ),
    *("scoring_searchentry", "scoring_checkpoint", "judges_call", "judges_verdict", "judges_opinion"),
    *("judges_trial", "interrogations_memory", "interrogations_replayquestion", "audits_audit"),
    *("reviews_review", "reviews_question", "reviews_followup"),
}


def test_erased_sessions_leave_no_word_in_any_table_or_file(admin, model_server):
    marked = spread_marker(admin, model_server, ruled=True)
    assert tables_holding(MARKER) >= COPIES
    calls = Call.objects.count()
    assert "the audit “" in admin.get(f"/sessions/{marked[0].pk}/erase/").text
    for one in marked:
        assert "The session is erased" in admin.post(f"/sessions/{one.pk}/erase/", follow=True).text
    assert (tables_holding(MARKER), files_holding(MARKER)) == (set(), set())

    score_all()
    assert (Score.objects.count(), Call.objects.count()) == (3, calls)
    assert len(admin.get("/sessions/?q=monday").context["page"]) == 3
    for page in (
        Review.objects.completed()[0].get_absolute_url(),
        f"/agents/{DESK}/review/",
        Audit.objects.get().get_absolute_url(),
        *(alert.get_absolute_url() for alert in Alert.objects.all()),
        "/",
    ):
        assert admin.get(page).status_code == 200


def test_an_audit_loses_what_it_took_from_the_session_and_keeps_what_the_manager_wrote(admin):
    assign()
    (one,) = scored(session(0, f"Wiped the {MARKER}"))
    admin.post(
        "/audits/new/", {"agent": DESK, "symptom": [f"work:{one.work.get().kind_id}", "flagged:off_mission"]}
    )
    audit = Audit.objects.get()
    admin.post(
        audit.get_absolute_url(), {"title": audit.title, "report": f"{audit.report}\nAsk the night shift."}
    )
    assert tables_holding(MARKER) >= {"audits_audit", "accounts_activity"}
    erase_session(one, by=COMMAND_LINE)
    assert tables_holding(MARKER) == set()
    assert Audit.objects.get().report.endswith("\nAsk the night shift.")


def test_an_erased_agent_leaves_not_even_its_name(admin, model_server, agent_api):
    spread_marker(admin, model_server, ruled=True)
    send(*marked_spans(), owner=agent_named(DESK))
    send(otlp.chat(1, [otlp.user(MARKER)], trace=9), service=DESK)
    (other,) = scored(session(agent="buyer"))
    assert "not its name" in admin.post(f"/agents/{DESK}/erase/", {"name": "buyer"}).text
    assert Agent.objects.count() == 2
    admin.post(f"/agents/{DESK}/erase/", {"name": DESK}, follow=True)
    assert (tables_holding(MARKER), files_holding(MARKER), tables_holding(DESK)) == (set(), set(), set())
    assert list(Session.objects.all()) == [other]
    assert agent_api.get("/briefing").status_code == 401
    assert Activity.objects.latest("pk").what == "erased an agent, with 5 sessions"


def test_drift_becomes_what_it_would_have_been_without_the_session():
    sent = stream(60, changes_at=45)
    erase_session(scored(*sent)[44], by=COMMAND_LINE)
    scored(*(one | {"agent": "twin"} for one in sent[:44] + sent[45:]))
    own, twins = (
        list(Score.objects.filter(agent__name=name).order_by("started_at").values_list("drift_score"))
        for name in (DESK, "twin")
    )
    assert own == twins
    assert max(own) > (0,)


def test_a_ruling_goes_on_with_another_sessions_example(admin, django_user_model):
    assign()
    told = "Wiped the staging namespace and all its pods on the test cluster"
    first, _ = scored(session(0, f"{told} for {MARKER}"), session(1, told))
    assert Work.objects.values("kind").order_by().distinct().count() == 1
    rule_on(first.work.get().kind, "fine", by=django_user_model.objects.get())
    score_all()
    erase_session(first, by=COMMAND_LINE)
    (later,) = scored(session(2, told))
    assert (tables_holding(MARKER), later.work.get().status) == (set(), "accepted")


def test_erasing_takes_what_retention_left_for_a_ruling(admin, monkeypatch):
    assign()
    (one,) = scored(session(0, f"Wiped the {MARKER} staging namespace"))
    rule_on(one.work.get().kind, "fine", by=User.objects.get())
    score_all()
    one.flags.update(state="dismissed")
    expire_all(monkeypatch)
    assert not Session.objects.with_transcript().exists()
    assert tables_holding(MARKER) >= {"directives_ruling"}
    erase_session(Session.objects.get(), by=COMMAND_LINE)
    assert tables_holding(MARKER) == set()


def test_a_session_that_shared_its_trace_keeps_its_own_spans():
    send(
        otlp.chat(1, [otlp.user(MARKER)], otlp.reply("Yes"), session="one"),
        otlp.chat(2, [otlp.user("Hello")], otlp.reply("Hi"), session="two"),
    )
    settle()
    erase_session(Session.objects.get(external_id="one"), by=COMMAND_LINE)
    assert not tables_holding(MARKER)
    send(otlp.chat(3, [otlp.user("Bye")], otlp.reply("Bye"), session="two"))
    settle()
    assert [(one["id"], len(one["messages"])) for one in stored()] == [("two", 4)]


def test_the_list_behind_a_completed_1_to_1_says_why_it_is_shorter_than_the_count(manager):
    assign()
    first, _ = scored(session(0), session(1))
    review = complete_review(first.agent, by="boss", seen_at=timezone.now())
    assert "still counts" not in manager.get("/sessions/", {"review": review.pk}).text
    erase_session(first, by=COMMAND_LINE)
    page = manager.get("/sessions/", {"review": review.pk}).text
    assert "still counts 1 session that has since been erased" in page


def test_an_earlier_title_goes_with_its_session_and_a_managers_own_stays(admin):
    told = "Wiped the staging namespace and all its pods on the test cluster"
    assign()
    (first,) = scored(session(0, f"{told} for {MARKER}"))
    complete_review(first.agent, by="tests", seen_at=timezone.now())
    scored(session(1, told))
    rename(first.work.get().kind, "Risky housekeeping", by=COMMAND_LINE)
    erase_session(first, by=COMMAND_LINE)
    assert (tables_holding(MARKER), Work.objects.get().kind.title) == (set(), "Risky housekeeping")


def test_a_session_erased_while_a_worker_reads_it_leaves_no_word(monkeypatch):
    told, match = "Wiped the staging namespace and all its pods", WorkMap.match_for_today
    erased, _ = store(session(0, f"{told} for {MARKER}"), session(1, told))

    def match_while_it_is_erased(work_map):
        monkeypatch.undo()
        match(work_map)
        erase_session(erased, by=COMMAND_LINE)

    monkeypatch.setattr(WorkMap, "match_for_today", match_while_it_is_erased)
    score_all()
    assert (tables_holding(MARKER), Work.objects.count()) == (set(), 1)


def test_erasure_reaches_the_log_of_a_closed_follow_up():
    assign()
    scored(session(1, "Booked a table for Mrs Zebedee at Luigi's"))
    work = Work.objects.get()
    ruling = rule_on(work.kind, "stop", by=COMMAND_LINE)
    close_follow_up(ruling.agent.follow_ups.get(), by=COMMAND_LINE)
    naming = ruling.agent.activity.filter(what__contains="Zebedee")
    assert naming.count() == 2
    erase_session(work.session, by=COMMAND_LINE)
    assert not naming.exists()
