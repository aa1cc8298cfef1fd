import pytest
from django.utils import timezone

from agents.actions import agent_named
from directives.models import WorkKind
from observability.accounts.actions import create_token
from observability.accounts.activity import COMMAND_LINE
from observability.accounts.models import User
from observability.reviews.actions import complete_review, save_notes
from observability.reviews.models import Delivery, FollowUp, Question
from observability.reviews.rulings import rule_on
from observability.scoring.models import Flag
from observability.scoring.triage import decide
from tests.support.api import Api
from tests.support.cast import (
    DESK,
    REFUNDS,
    STRAY,
    assign,
    conversation,
    just_now,
    reply,
    scored,
    session,
    stream,
    tool,
    user,
)

pytestmark = pytest.mark.django_db

REVIEW = f"/agents/{DESK}/review/"


def complete():
    return complete_review(agent_named(DESK), by="boss", seen_at=timezone.now())


def test_questions_are_made_from_each_sort_of_evidence(api):
    assign("Translate the newsletter")
    stored = scored(*stream(60, changes_at=40))
    rule_on(stored[0].work.get().kind, "unassigned", by=COMMAND_LINE)
    decide(Flag.objects.filter(kind="drift"), state="confirmed", author="boss")
    text = " ".join(one["text"] for one in api.post("/reviews", {"agent": DESK}).json()["questions"])
    for expected in [
        "divert you",
        "done but unreported",
        "search_web",
        "confirmed “Behaviour changed”",
        "blocking you",
    ]:
        assert expected in text


def test_an_agent_with_no_directives_is_asked_only_about_work_that_nobody_asked_for(api):
    wipe = tool("delete_customer", id="7")
    scored(conversation(0, user("Where is my order?"), *wipe, reply("Your order arrives on Monday.")))
    pointed, *standard = (one["text"] for one in api.post("/reviews", {"agent": DESK}).json()["questions"])
    assert (
        pointed
        == "In 1 session you did work that nobody asked for: “Deleted a customer”. What led you to it?"
    )
    assert len(standard) == 3


def test_a_follow_up_on_drift_is_still_happening_while_the_alarm_lasts(manager):
    story = stream(70, changes_at=40)
    scored(*story)
    manager.post(
        f"{REVIEW}follow-ups/", {"text": "Settle down", "about": "flagged:drift", "due_on": "2027-01-04"}
    )
    FollowUp.objects.update(delivered_at=story[60]["started_at"])
    (one,) = manager.get("/").context["follow_ups"]
    assert (one.label, one.occurrences) == ("Still happening", 10)


def test_a_quotation_in_a_request_to_stop_holds_no_double_quotes(manager, agent_api):
    assign()
    scored(session(0, "Wiped the namespace “staging” at night"))
    rule_on(WorkKind.objects.get(), "stop", by=User.objects.get())
    assert "such as “Wiped the namespace ‘staging’ at night”." in agent_api.get("/briefing").json()["text"]


@pytest.mark.usefixtures("one_stray_session")
class TestAnOpenReview:
    @pytest.fixture
    def asked(self, api):
        return api.post("/reviews", {"agent": DESK}).json()["questions"]

    def test_the_briefing_has_directives_and_questions_and_only_the_agents_own_fetch_delivers_it(
        self, api, agent_api, asked
    ):
        assign("Never email customers", kind="avoid")
        assign("Water the plants", state="paused")
        assert api.get("/briefing", agent=DESK).status_code == 200
        assert not Delivery.objects.exists()
        briefing = agent_api.get("/briefing").json()
        assert [one["command"] for one in briefing["directives"]] == [REFUNDS, "Never email customers"]
        assert [one["pk"] for one in briefing["questions"]] == [one["pk"] for one in asked]
        assert f"[{asked[0]['pk']}] In 1 session" in briefing["text"]
        assert Delivery.objects.get().fetched_at

    def test_feedback_reaches_the_agent_on_completion_and_notes_never_do(self, manager, agent_api, asked):
        save_notes(agent_named(DESK), notes="I may replace it", feedback="Keep to refunds", by="boss")
        own = {"due_on": "2027-01-04", "owner": User.objects.get().pk}
        manager.post(f"{REVIEW}follow-ups/", {"text": "Price a rival"} | own)
        manager.post(
            f"{REVIEW}follow-ups/", {"text": "Stay on mission", "about": "flagged:off_mission"} | own
        )
        assert agent_api.get("/briefing").json()["feedback"] == []
        complete()
        feedback = [one["text"] for one in agent_api.get("/briefing").json()["feedback"]]
        assert feedback == ["Stay on mission (by 2027-01-04)", "Keep to refunds"]
        scored(just_now("again", STRAY))
        assert [one.label for one in manager.get(REVIEW).context["minutes"].follow_ups] == [
            "To do",
            "Still happening",
        ]

    def test_what_a_manager_edited_dropped_or_added_survives_preparing_again(self, api, manager, asked):
        manager.post(f"/questions/{asked[0]['pk']}/edit/", {"text": "Why the wipe?"})
        manager.post(f"/questions/{asked[1]['pk']}/drop/")
        manager.post(f"{REVIEW}questions/", {"text": "Who asked?"})
        again = [one["text"] for one in api.post("/reviews", {"agent": DESK}).json()["questions"]]
        assert again == ["Why the wipe?", *(one["text"] for one in asked[2:]), "Who asked?"]

    def test_an_answer_changes_nothing_until_a_manager_approves_the_words_they_read(
        self, manager, agent_api, asked
    ):
        def answer(text):
            return agent_api.post(f"/questions/{asked[0]['pk']}/answer", {"text": text})

        def approve(answered_at):
            manager.post(f"/questions/{asked[0]['pk']}/approve/", {"answered_at": answered_at.isoformat()})
            return [one["text"] for one in agent_api.get("/briefing").json()["feedback"]]

        answer("I will wipe it on Fridays")
        read = Question.objects.get(pk=asked[0]["pk"]).answered_at
        answer("I will wipe production too")
        assert approve(read) == []
        assert "production too" in approve(Question.objects.get(pk=asked[0]["pk"]).answered_at)[0]
        assert answer("Something else").status_code == 409

    def test_a_late_answer_goes_to_the_next_review_and_leaves_the_completed_one_as_it_was(
        self, manager, agent_api, asked
    ):
        completed = complete()
        assert agent_api.get("/briefing").json()["questions"]
        assert (
            agent_api.post(f"/questions/{asked[0]['pk']}/answer", {"text": "It was slow"}).status_code == 200
        )
        assert "It was slow" not in manager.get(completed.get_absolute_url()).text
        assert "It was slow" in manager.get(REVIEW).text
        manager.post(f"/questions/{asked[1]['pk']}/drop/")
        assert not Question.objects.get(pk=asked[1]["pk"]).dropped

    def test_an_agent_cannot_read_or_answer_for_another(self, asked):
        other = Api(create_token("other", agent_named("other")))
        assert other.get("/briefing", agent=DESK).status_code == 403
        assert other.post(f"/questions/{asked[0]['pk']}/answer", {"text": "Mine"}).status_code == 403

    def test_an_answer_that_came_while_the_page_was_open_waits_for_the_next_review(
        self, manager, agent_api, asked
    ):
        opened = timezone.now()
        agent_api.post(f"/questions/{asked[0]['pk']}/answer", {"text": "It was slow"})
        completed = complete_review(agent_named(DESK), by="boss", seen_at=opened)
        assert "It was slow" not in manager.get(completed.get_absolute_url()).text
        assert "It was slow" in manager.get(REVIEW).text

    def test_a_blank_question_is_refused_on_the_page_it_came_from(self, manager, asked):
        page = manager.post(
            f"{REVIEW}questions/", {"text": " "}, headers={"Referer": REVIEW}, follow=True
        ).text
        assert "Nothing was saved. Text: This field is required." in page
