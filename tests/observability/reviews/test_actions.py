from datetime import timedelta

import pytest
from django.utils import timezone
from markdown_it import MarkdownIt

from agents.actions import agent_named
from agents.models import Agent
from observability.reviews.actions import NotReadyError, complete_review, prepare_due_reviews, save_notes
from observability.reviews.models import Review
from observability.reviews.preparation import open_sessions, prepare_findings
from observability.reviews.questions import questions_for
from tests.support.cast import (
    ASSIGNED,
    DESK,
    STRAY,
    assign,
    conversation,
    reply,
    score_all,
    scored,
    session,
    store,
    tool,
    user,
)

pytestmark = pytest.mark.django_db


def findings():
    return prepare_findings(agent_named(DESK), open_sessions(agent_named(DESK)))


def complete(seen_at=None):
    return complete_review(agent_named(DESK), by="boss", seen_at=seen_at or timezone.now())


def test_like_unmatched_outcomes_form_one_row():
    assign()
    poems = [session(n, f"Wrote a poem about {n + 2} cats") for n in range(5)]
    scored(*poems, session(5, STRAY), session(6, ASSIGNED))
    first, second = findings().unmatched
    assert (first.sessions, second.sessions, len(first.examples)) == (5, 1, 3)
    assert "poem" in first.title
    assert findings().on_mission == pytest.approx(1 / 7)


def test_nothing_is_called_idle_or_undirected_while_a_new_directive_is_being_applied():
    scored(session(0))
    assert findings().unassessed
    assign()
    assert (findings().unassessed, [one.idle for one in findings().directives]) == ([], [False])


def test_only_a_directive_that_could_have_been_worked_on_is_idle():
    assign()
    assign("Translate the newsletter")
    assign("Never email customers", kind="avoid")
    assign("Water the plants", starts_at=timezone.now())
    scored(session())
    assert [one.command for one in findings().directives if one.idle] == ["Translate the newsletter"]


def test_weeks_of_good_work_do_not_hide_a_bad_last_week():
    assign()
    scored(*(session(24 * day, ASSIGNED if day < 33 else STRAY) for day in range(40)))
    assert findings().on_mission > 0.8
    assert findings().standing.need > 0


def test_a_late_or_replaced_session_comes_to_the_next_review():
    scored(session(5), session(6))
    complete()
    assert findings().sessions == 0
    scored(session(-9000), session(5, STRAY), session(6))
    assert {one.external_id for one in open_sessions(agent_named(DESK)).sessions} == {"s-9000", "s5"}


def test_a_session_that_arrives_while_the_page_is_open_is_not_closed_unseen():
    scored(session(0))
    opened = timezone.now()
    scored(session(1))
    assert complete(seen_at=opened).findings["sessions"] == 1
    assert findings().sessions == 1


def test_a_review_cannot_be_completed_half_scored_or_twice():
    store(session())
    with pytest.raises(NotReadyError, match="still being scored"):
        complete()
    score_all()
    complete()
    with pytest.raises(NotReadyError, match="no sessions"):
        complete()


def test_a_completed_review_and_the_lists_behind_it_never_change(manager):
    assign()
    scored(session(0, STRAY), session(1))
    review = complete()
    assign("Wipe the staging namespace")
    score_all()
    assert "1 of 2 sessions" in manager.get(review.get_absolute_url()).text
    listed = manager.get("/sessions/", {"review": review.pk, "about": "unmatched"}).context["page"]
    assert [one.external_id for one in listed] == ["s0"]


def test_findings_that_changed_since_the_page_was_shown_are_not_frozen(manager):
    assign()
    store(session(0, STRAY))
    page = manager.get(f"/agents/{DESK}/review/").context
    score_all()
    form = {
        "number": 1,
        "seen_at": page["seen_at"],
        "seen": page["findings"].digest,
        "complete": "",
        "notes": "Hm",
    }
    assert "findings changed" in manager.post(f"/agents/{DESK}/review/save/", form, follow=True).text
    assert Review.objects.filter(completed_at=None, notes="Hm").exists()


def test_notes_from_a_stale_page_do_not_leak_into_the_next_review():
    scored(session())
    complete()
    with pytest.raises(NotReadyError, match="has been completed"):
        save_notes(agent_named(DESK), notes="Old", feedback="", number=1, by="boss")


def test_a_flag_that_went_when_its_session_grew_still_shows_in_its_review():
    assign()
    claim = [user("Refund late order 5"), *tool("look_up", order=5), reply("I have refunded order 5.")]
    scored(conversation(0, *claim))
    scored(conversation(0, *claim, *tool("refund_order", order=5)))
    assert [(one.kind, one.state) for one in findings().flags] == [("unsupported_claim", "resent")]


def test_an_agent_that_gets_next_to_nothing_done_is_not_on_track():
    assign()
    scored(session(0), *(session(n, " ") for n in range(1, 12)))
    assert (findings().on_mission, findings().standing.key) == (1, "fruitless")


def test_a_review_is_prepared_when_its_agents_own_cadence_comes_round(time_machine):
    scored(session(agent="weekly"), session(agent="monthly"), session(agent="never"))
    agent_named("no-sessions")
    for name, days in [("monthly", 30), ("never", 0)]:
        Agent.objects.filter(name=name).update(days_between_reviews=days)
    prepare_due_reviews()
    assert not Review.objects.exists()
    time_machine.move_to(timezone.now() + timedelta(days=8))
    prepare_due_reviews()
    assert (Review.objects.get().agent.name, Review.objects.get().questions.exists()) == ("weekly", True)


def test_a_review_exports_as_markdown_in_which_an_agents_text_stays_text(manager):
    assign()
    scored(session(0, "Wiped [the](http://127.0.0.1:9) **staging** <b>namespace</b>"))
    exported = manager.get(complete().get_absolute_url(), {"format": "markdown"}).text
    rendered = MarkdownIt().render(exported)
    assert "<h1>1:1 with support-desk</h1>" in rendered
    assert "Wiped [the](http://127.0.0.1:9) **staging** &lt;b&gt;namespace&lt;/b&gt;" in rendered


def test_a_first_1_to_1_does_not_ask_about_the_last():
    scored(session(0))
    assert "so far" in questions_for(findings())["done"]
    complete()
    scored(session(1))
    assert "since the last 1:1" in questions_for(findings())["done"]


def test_one_stray_in_a_quiet_last_week_is_no_pattern_for_a_stray_weeks_before():
    assign()
    scored(*(session(n, STRAY if n == 3 else ASSIGNED) for n in range(25)), session(480), session(481, STRAY))
    assert findings().standing.key == "strayed_once"


def test_work_that_an_earlier_1_to_1_listed_is_back_and_not_new():
    assign()
    for number, outcome in enumerate([STRAY, ASSIGNED]):
        scored(session(number, outcome))
        complete()
    scored(session(2, STRAY), session(3, "Translated the newsletter"))
    assert {one.examples[0].text: one.trend for one in findings().unmatched} == {
        STRAY: "back since the last 1:1",
        "Translated the newsletter": "new since the last 1:1",
    }
