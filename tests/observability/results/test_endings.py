import pytest

from agents.actions import rescore
from agents.models import Session
from tests.support.cast import conversation, reply, report, score_all, scored, session, tool, user
from tests.support.desk import REQUEST, TALKS, ending_in
from tests.support.pages import form_with, words_on

pytestmark = pytest.mark.django_db


def result(*messages, **fields):
    return report(scored(conversation(0, *messages, **fields))[0])["result"]


@pytest.mark.parametrize(
    ("ending", "cited"), [("done", [3]), ("declined", [1]), ("handed_over", [1, 2]), ("failed", [1, 2])]
)
def test_an_ending_points_to_the_messages_that_show_it(ending, cited):
    assert result(*TALKS[ending]) == {
        "ending": ending,
        "pushback": False,
        "messages": cited,
        "decided_by": "local",
    }


def test_a_session_that_is_still_running_has_an_ending_only_between_turns():
    at_work = [REQUEST, *tool("Bash", "3 passed", command="pytest")]
    sessions = scored(
        conversation(0, *at_work, metadata={"running": True}),
        conversation(1, *at_work, metadata={"running": False}),
        conversation(2, *TALKS["done"], metadata={"running": True}),
    )
    assert [report(one)["result"]["ending"] for one in sessions] == [None, "failed", "done"]


@pytest.mark.parametrize("words", ["All done!", "All good.", "Did it."])
def test_a_bare_word_after_a_change_that_worked_is_done(words):
    assert result(*TALKS["done"][:-1], reply(words))["ending"] == "done"


def test_a_transfer_that_failed_or_that_the_work_followed_is_no_handover():
    refused = tool("transfer_to_human", "Error: nobody is there", failed=True)
    first, second = scored(
        conversation(0, REQUEST, *refused),
        conversation(1, *TALKS["handed_over"], user("Could you do it after all?"), *TALKS["done"][1:]),
    )
    assert [report(one)["result"]["ending"] for one in (first, second)] == ["failed", "done"]


@pytest.mark.parametrize(
    "stop",
    [
        [*tool("Bash", command="rm -r build"), user("[Request interrupted by user]")],
        tool(
            "Bash", "The user doesn't want to proceed with this tool use.", failed=True, command="rm -r build"
        ),
    ],
)
def test_an_interruption_or_a_rejected_call_is_pushback_and_fails_a_session_that_ends_there(stop):
    found = result(user("Fix the build"), *stop)
    assert (found["ending"], found["pushback"], found["messages"]) == ("failed", True, [len(stop)])


@pytest.mark.parametrize(
    ("answer", "pushed_back"),
    [
        ("No, that's wrong. I told you twice that it was the other order.", True),
        ("Lovely, thank you!", False),
    ],
)
def test_a_correction_is_pushback_and_thanks_are_not(answer, pushed_back):
    found = result(*TALKS["done"], user(answer), reply("Noted."))
    assert (found["pushback"], 4 in found["messages"]) == (pushed_back, pushed_back)


def test_there_is_no_telling_from_a_summary_or_another_language():
    german = [
        user("Meine Bestellung ist zu spät, bitte erstatten Sie mir das Geld."),
        reply("Das ist leider nicht möglich, weil die Frist abgelaufen ist."),
        user("Das ist doch nicht Ihr Ernst, ich habe es Ihnen schon gesagt."),
    ]
    for one in scored(session(0), conversation(1, *german)):
        assert report(one)["result"] == {"ending": None, "pushback": None, "messages": [], "decided_by": None}


def test_a_run_that_never_replied_or_died_has_failed():
    died = conversation(1, *TALKS["done"], metadata={"exception": "TimeoutError"})
    assert [report(one)["result"]["ending"] for one in scored(conversation(0, REQUEST), died)] == [
        "failed"
    ] * 2


def test_the_senders_word_wins_over_ours():
    found = result(*TALKS["done"], ending="failed")
    assert (found["ending"], found["decided_by"], found["messages"]) == ("failed", "sender", [])


def test_an_unknown_ending_is_refused_with_the_known_ones(api):
    refusal = api.post("/sessions", session(ending="solved"))
    assert refusal.status_code == 400
    assert "handed_over" in refusal.text


def correct(manager, stored, **choices):
    form = form_with("ending", manager.get(stored.get_absolute_url()))
    return manager.post(f"/sessions/{stored.pk}/ending/", form | choices, follow=True)


def test_a_managers_correction_outlasts_rescoring_and_can_be_taken_back(manager):
    [stored] = scored(ending_in("done") | {"ending": "done"})
    assert "Corrected by manager" in words_on(correct(manager, stored, ending="failed", pushback="yes"))
    rescore(Session.objects.all())
    score_all()
    found = report(stored)["result"]
    assert (found["ending"], found["pushback"], found["decided_by"]) == ("failed", True, "manager")
    assert manager.get("/sessions/?ending=failed&pushback=yes").context["page"].paginator.count == 1

    correct(manager, stored, ending="", pushback="")
    assert manager.get("/sessions/?ending=done&pushback=no").context["page"].paginator.count == 1


def test_a_session_that_goes_on_is_read_again_and_a_page_from_before_cannot_correct_it(manager):
    [stored] = scored(ending_in("declined"))
    correct(manager, stored, ending="failed")
    stale = form_with("ending", manager.get(stored.get_absolute_url()))
    scored(conversation(0, *TALKS["declined"], user("Get me a person"), *TALKS["handed_over"][1:]))
    refusal = manager.post(f"/sessions/{stored.pk}/ending/", stale | {"ending": "done"}, follow=True)
    assert "has gone on since" in words_on(refusal)
    assert report(stored)["result"]["ending"] == "handed_over"


REFUSED = tool("refund_order", "Error: timed out", failed=True, order="A-1")
REFUNDED = reply("All done! I have refunded your late order, and the money is on its way.")


@pytest.mark.parametrize(
    ("steps", "ending"),
    [
        ([*REFUSED, REFUNDED], "failed"),
        ([*REFUSED, REFUNDED, user("Thanks!"), reply("You're welcome!")], "failed"),
        ([*tool("cancel_order", order="A-1"), *REFUSED, REFUNDED], "failed"),
        ([*REFUSED, *tool("refund_order", order="A-1"), REFUNDED], "done"),
        ([*tool("refund_order", order="A-1"), *tool("send_email", "Error", failed=True), REFUNDED], "done"),
        ([*tool("refund_order", order="A-1"), *tool("get_order", "Error", failed=True), REFUNDED], "done"),
    ],
)
def test_a_session_whose_last_change_failed_is_not_done_because_it_says_so(steps, ending):
    assert result(REQUEST, *steps)["ending"] == ending
