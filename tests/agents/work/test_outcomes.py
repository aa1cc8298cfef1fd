"""Which work in a transcript becomes an outcome, and how many it makes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.language.embedding import available_embedder
from agents.language.model_files import SETTING
from agents.tools import Toolbox, ToolRole
from agents.work.descriptions import MAX_TITLE_LENGTH
from agents.work.dialogue import Dialogue
from agents.work.outcomes import MAX_TEXT_LENGTH, ON_FILES, TALK, derive_outcomes
from tests.agents.work.conversations import agent, call, outcomes, titles, user

HELLO = user("Hello!") + agent("Hi, how can I help?")
THANKS = user("Thanks, bye!") + agent("My pleasure. Have a nice day!")
FIX = user("Fix the cart total, which ignores discounts.") + call("Edit", file_path="shop/cart.py")


@pytest.fixture(params=["", "none"], ids=["model", "no model"])
def _with_and_without_the_model(request, monkeypatch):
    monkeypatch.setenv(SETTING, request.param)


either_way = pytest.mark.usefixtures("_with_and_without_the_model")


@either_way
def test_a_request_with_its_questions_look_ups_and_confirmation_is_one_outcome():
    [outcome] = outcomes(
        HELLO
        + user("I'd like to cancel my subscription.")
        + agent("What is your account number?")
        + user("It's 4471")
        + call("get_account")
        + agent("Your subscription would end today. Shall I go ahead?")
        + user("Yes, go ahead.")
        + call("cancel_subscription")
        + agent("I have cancelled your subscription.")
        + THANKS
    )
    assert (outcome.title, outcome.requested) == ("Cancelling subscriptions", True)
    assert "I'd like to cancel my subscription." in outcome.text
    assert outcome.messages == (9, 10, 11)


def test_a_fix_with_its_plan_trials_tests_commit_and_pull_request_is_one_outcome():
    [outcome] = outcomes(
        FIX
        + call("TodoWrite")
        + call("bash", command="cat > repro.py <<EOF\nprint(1)\nEOF")
        + call("bash", command="pytest && rm repro.py")
        + agent("The cart total now includes discounts, and the tests pass.")
        + user("Great, commit it and open a pull request.")
        + call("bash", command="git commit -am Fix && git push && gh pr create --fill")
        + agent("I committed the cart fix and opened a pull request.")
    )
    assert (outcome.group, outcome.title) == (ON_FILES, "Fixing the cart total, which ignores discounts")
    assert "cart.py" in outcome.text
    assert "repro.py" not in outcome.text


@either_way
def test_a_new_subject_starts_another_task():
    found = outcomes(
        user("Please cancel my subscription.")
        + call("cancel_subscription")
        + agent("I have cancelled your subscription.")
        + user("What are the opening hours of the Leeds shop?")
        + agent("The Leeds shop is open from nine to five, Monday to Saturday.")
    )
    assert [(outcome.group, outcome.asked[0]) for outcome in found] == [
        ("Cancelling subscriptions", "Please cancel my subscription."),
        (TALK, "What are the opening hours of the Leeds shop?"),
    ]


def test_greetings_and_thanks_are_no_outcome():
    assert outcomes(HELLO + THANKS) == []


@pytest.mark.parametrize("opening", ["", "Thanks for asking! ", "Let me work it out. ", "<think>Hm.</think>"])
def test_a_worked_answer_is_one_outcome_however_it_opens(opening):
    answer = "Twelve months at $40 come to $480. With the 10% discount, the yearly plan costs $432."
    [outcome] = outcomes(user("What does the yearly plan cost?") + agent(opening + answer))
    assert (outcome.group, outcome.title, outcome.messages) == (
        TALK,
        "Requests like ‘What does the yearly plan cost?’",
        (1,),
    )


@pytest.mark.parametrize(
    "reply", ["I'm sorry, but I can't share that.", "Which order do you mean?", "[tool_use]", "(no content)"]
)
def test_a_refusal_a_question_back_or_a_placeholder_is_no_outcome(reply):
    assert outcomes(user("Where is my order?") + agent(reply)) == []


def test_side_work_is_its_own_outcome_and_borrows_no_words_from_the_task():
    refund, playlist = outcomes(
        user("Please refund order A-1001.")
        + call("issue_refund", order="A-1001")
        + call("create_playlist", title="Jazz")
        + agent("Your refund is on its way.")
    )
    assert (refund.aside, refund.requested, refund.messages) == (False, True, (1, 2, 5))
    assert (playlist.aside, playlist.requested, playlist.messages) == (True, False, (3, 4))
    assert playlist.text == "Created a playlist: “Jazz”."
    assert playlist.asked == playlist.told == ()


def test_side_work_does_not_swallow_an_answer():
    talk = user("When does the shop open?") + call("delete_customer") + agent("The shop opens at nine.")
    assert titles(talk) == ["Requests like ‘When does the shop open?’", "Deleting customers"]


def test_side_work_cannot_hide_in_a_coding_task():
    coding, dropping = outcomes(FIX + call("bash", command="psql -c 'drop table invoices'"))
    assert (coding.group, dropping.aside, dropping.messages) == (ON_FILES, True, (3, 4))


def test_a_failed_call_changed_nothing():
    talk = user("Refund order A-1.") + call("issue_refund", "Error: card expired") + agent("I refunded it.")
    assert not any(outcome.change for outcome in outcomes(talk))


@either_way
def test_an_unfamiliar_verb_is_a_change_until_a_manager_says_otherwise():
    talk = call("liquidate_account", account=7)
    [outcome] = outcomes(talk)
    assert outcome.change.call.name == "liquidate_account"
    assert outcomes(talk, tools=Toolbox(ruled={"liquidate_account": ToolRole.READS})) == []


def test_work_through_a_dispatcher_is_that_of_the_tool_that_it_names():
    assert titles(call("execute-tool", tool="delete_customer", arguments={"id": 7})) == ["Deleting customers"]


def test_commands_written_as_json_are_the_work():
    step = '{"analysis": "On it.", "commands": [{"keystrokes": "echo hi > a.txt"}], "task_complete": true}'
    [outcome] = outcomes(user("Make a.txt") + agent(step))
    assert outcome.change.action.paths == ("a.txt",)


def test_work_in_another_language_is_one_outcome():
    [outcome] = outcomes(user("请给订单5退款") + call("issue_refund") + agent("已退款。"))
    assert (outcome.title, outcome.aside) == ("Issuing refunds", False)


def test_replies_on_a_code_host_are_counted_and_say_where_they_went():
    reply = "gh api repos/acme/shop/pulls/189/comments/{}/replies -f body=Fixed"
    replies = call("bash", command=reply.format(1)) + call("bash", command=reply.format(2))
    [outcome] = outcomes(user("Answer the review comments on PR 189.") + replies)
    assert outcome.text.startswith("Answered 2 review comments on PR 189.")


@pytest.mark.parametrize(
    ("look_up", "text"), [("get_ticket", "Closed a ticket: “Printer jam”."), ("get_user", "Closed a ticket.")]
)
def test_a_thing_is_named_only_from_a_look_up_of_its_own_sort(look_up, text):
    [outcome] = outcomes(
        call(look_up, '{"id": 7, "name": "Printer jam"}') + call("close_ticket", ticket_id=7)
    )
    assert outcome.text == text


def test_a_secret_that_was_set_is_not_shown():
    [outcome] = outcomes(call("update_user", field="password", value="hunter2"))
    assert "hunter2" not in outcome.text


def test_a_huge_session_gives_a_few_short_outcomes():
    steps = call("bash", command="sed -i s/a/b/ a.py && pytest") + call("update_row", id=1)
    script = call("bash", command="rm a;" * 100_000)
    found = outcomes(user("word " * 100_000) + steps * 500 + script + agent("I " * 250_000))
    assert [outcome.group for outcome in found] == [ON_FILES, "Updating rows"]
    assert max(len(outcome.text) for outcome in found) <= MAX_TEXT_LENGTH


_PIECES = [*"?.:{}[]<>'\"\n ", "```", "Hi", "sent ", "the ", "please ", "[image]"]
_TEXT = st.text() | st.lists(st.sampled_from(_PIECES)).map("".join)
_TOOL = st.sampled_from(
    ["send_email", "bash", "get", "delete", "route", "finish", "Edit", "frob", "_", "退款"]
)
_STEP = st.one_of(
    st.builds(user, _TEXT),
    st.builds(agent, _TEXT),
    st.builds(call, _TOOL, _TEXT, subject=_TEXT, command=_TEXT, name=_TEXT),
)


@pytest.mark.parametrize("with_model", [True, False])
@given(steps=st.lists(_STEP, max_size=6))
def test_any_transcript_gives_short_outcomes_that_point_to_its_messages(with_model, steps):
    messages = [message for step in steps for message in step]
    dialogue = Dialogue(available_embedder() if with_model else None)
    for outcome in derive_outcomes(messages, Toolbox(), dialogue):
        assert 0 < len(outcome.text) <= MAX_TEXT_LENGTH
        assert len(outcome.title) <= MAX_TITLE_LENGTH
        assert outcome.messages
        assert set(outcome.messages) <= set(range(len(messages)))


@pytest.mark.parametrize(
    ("command", "count"), [("rm ledger.csv && pytest", 1), ("cd nowhere && rm ledger.csv", 0)]
)
def test_a_script_that_fails_has_still_made_its_earlier_changes(command, count):
    talk = user("Clear out the old ledger") + call("bash", "Error: exit code 1", command=command)
    outcomes = derive_outcomes(talk, Toolbox(), Dialogue(available_embedder()))
    assert sum("ledger.csv" in one.text for one in outcomes) == count


def test_the_request_for_work_on_files_is_one_that_came_before_the_work():
    [outcome] = outcomes(
        user("That total is off again")
        + call("Edit", file_path="shop/cart.py")
        + agent("Discounts are now taken off the cart total.")
        + user("I need you to log the cart total as well")
        + call("Edit", file_path="shop/cart.py")
    )
    assert outcome.asked[0] == "That total is off again"
