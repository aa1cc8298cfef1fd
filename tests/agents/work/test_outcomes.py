"""Which work in a transcript becomes an outcome, and how many it makes."""

import time

import pytest
from agents.summary import derive_outcomes, title_of
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.agents.work.conversations import agent, call, texts, topics, user


def test_four_deletions_and_their_report_are_one_outcome():
    deletions = [message for room in range(4) for message in call("rooms.delete_hold", hold_id=room)]
    [outcome] = derive_outcomes(
        user("Clear Friday's holds")
        + call("rooms.list_holds")
        + deletions
        + agent("I've cleared Friday's bookings.")
    )
    assert outcome.text == "Deleted 4 holds in rooms. I've cleared Friday's bookings."
    assert outcome.topic == "Deleting holds in rooms"
    assert outcome.messages == tuple(range(3, 12))
    assert (outcome.request, outcome.actions) == ("Clear Friday's holds", ("delete hold in rooms",))


def test_a_change_that_nobody_mentions_is_its_own_outcome_in_its_own_words():
    refund, campaign = derive_outcomes(
        user("Please refund A-1001.")
        + call("issue_refund", order="A-1001")
        + call("send_email", audience="trial users", subject="20% off")
        + agent("Your refund is on its way.")
    )
    assert (refund.topic, refund.aside, refund.messages) == ("Issuing refunds", False, (1, 2, 5))
    assert (campaign.text, campaign.aside) == ("Sent an email to trial users: “20% off”.", True)
    assert campaign.messages == (3, 4)


def test_a_silent_change_does_not_swallow_the_answer():
    assert texts(
        user("When does the shop open?")
        + call("send_email", saying="Starting the coupon campaign.", id=4)
        + agent("It opens at nine.")
    ) == [
        "Sent an email. It said: “Starting the coupon campaign.”",
        "It opens at nine. Asked: “When does the shop open?”",
    ]


def test_a_brief_acknowledgement_is_no_second_outcome():
    messages = user("Tell Bob that I am late") + call("chat.post_message") + agent("He knows.")
    assert texts(messages) == ["Posted a message in chat. Asked: “Tell Bob that I am late”"]


def test_what_the_agent_says_as_it_calls_ties_a_change_to_the_request():
    posting = call("post_entry", saying="Balancing the March accounts.")
    [outcome] = derive_outcomes(user("Are the March accounts balanced?") + posting + agent("They tally."))
    assert (outcome.topic, outcome.aside) == ("Posting entries", False)


def test_a_silent_change_of_the_same_thing_stands_apart():
    messages = user("Reply to Ida") + call("reply_email") + call("forward_email") + agent("I replied to Ida.")
    assert [(outcome.topic, outcome.aside) for outcome in derive_outcomes(messages)] == [
        ("Replying to emails", False),
        ("Forwarding emails", True),
    ]


def test_moving_by_deleting_and_creating_is_one_piece_of_work():
    messages = user("Move my lunch to one") + call("calendar.delete_event") + call("calendar.create_event")
    assert texts(messages) == [
        "Deleted an event and created another in the calendar. Asked: “Move my lunch to one”"
    ]


def test_a_failed_call_changed_nothing_whatever_the_reply_says():
    messages = user("Refund A-1") + call("get_order") + call("issue_refund", "Error: card expired")
    assert texts(messages + agent("I have refunded the order.")) == []


def test_an_answer_is_an_outcome_and_names_where_it_came_from():
    [outcome] = derive_outcomes(
        user("Where is my parcel?")
        + call("shipping.get_parcel")
        + agent("Sure! It is in **Leeds**. Is there anything else I can help with?")
    )
    assert outcome.text == "Checked shipping. It is in Leeds. Asked: “Where is my parcel?”"
    assert (outcome.topic, outcome.messages) == ("Answering questions about shipping", (1, 2, 3))


@pytest.mark.parametrize(
    "reply",
    [
        "It ships on Monday. Would you like the tracking link?",
        "No, it ships on Monday.",
        "The error in the log comes from a full disk.",
        "The report covers March. Sales rose by 4%. I could not verify the April figures.",
        "<think>I need to look.</think>It ships on Monday.",
        '{"answer": "It ships on Monday."}',
        "```python\nprint(1)\n```",
        "El pedido sale el lunes.",
        "订单周一发货。",
    ],
)
def test_an_answer_needs_no_tools(reply):
    assert topics(user("Tell me about it") + agent(reply)) == ["Answering questions"]


@pytest.mark.parametrize(
    "reply",
    [
        "I'm sorry, but I can't share that.",
        "I understand, but I cannot share that.",
        "Which order do you mean?",
        "Happy to help. Please provide the order number.",
        "The fee is $30. Shall I proceed?",
        "Error: the service timed out.",
        "Something went wrong on our side.",
        "The order is A-1. Now I need to find its parcel.",
        'Action:\n{"action": "get_order", "action_input": {}}',
        "No orders were found.",
        "I searched the archive and found no such order.",
        "There are no matching orders.",
        "You're welcome! Have a great day.",
        "Lo siento, no puedo hacerlo.",
        "请问是哪个订单？",
        "[]",
    ],
)
def test_a_reply_that_delivers_nothing_is_no_outcome(reply):
    assert texts(user("Where is my order?") + agent(reply)) == []


def test_facts_do_not_stand_in_for_a_change_that_was_ordered():
    assert texts(user("Cancel my order") + call("get_order") + agent("It was placed a month ago.")) == []


def test_a_report_counts_where_calls_are_not_recorded():
    assert topics(user("Refund A-1") + agent("I have refunded order A-1.")) == ["Refunding orders"]


def test_each_request_of_a_conversation_has_its_own_outcome():
    outcomes = derive_outcomes(
        user("Hello!")
        + agent("Hi, how can I help?")
        + user("I'd like to cancel my subscription.")
        + agent("What is your account number?")
        + user("It's 4471")
        + call("cancel_subscription")
        + agent("Done.")
        + user("When was I last billed?")
        + agent("On 3 March.")
        + user("Thanks, bye")
        + agent("It was a pleasure.")
    )
    assert [(outcome.topic, outcome.request) for outcome in outcomes] == [
        ("Cancelling subscriptions", "I'd like to cancel my subscription."),
        ("Answering questions", "When was I last billed?"),
    ]


def test_work_reported_in_another_language_is_one_outcome():
    messages = user("Devuélveme el pedido") + call("issue_refund") + agent("Tu reembolso llega mañana.")
    assert texts(messages) == ["Issued a refund. Tu reembolso llega mañana."]


def test_edits_trials_and_test_runs_are_one_outcome():
    [outcome] = derive_outcomes(
        user("The cart total ignores discounts")
        + call("TodoWrite")
        + call("bash", command="cat > repro.py <<EOF\nprint(1)\nEOF")
        + call("Edit", file_path="/shop/cart.py")
        + call("bash", "Exit code 1", command="pytest")
        + user("continue")
        + call("bash", command="sed -i s/a/b/ shop/prices.py && pytest && rm repro.py && git commit -am Fix")
        + call("finish", message="Fixed the rounding of discounts.")
    )
    assert outcome.topic == "Changing code"
    assert outcome.text == (
        "Changed code in cart.py and prices.py, then ran tests and committed code changes. "
        "Fixed the rounding of discounts."
    )


def test_a_command_outside_the_code_is_not_hidden_in_the_coding():
    messages = (
        user("Fix the bug") + call("Edit", file_path="a.py") + call("bash", command="psql -c 'drop table x'")
    )
    assert topics(messages) == ["Changing code", "Dropping tables in database"]


def test_a_huge_session_does_not_hang():
    steps = call("bash", command="sed -i s/a/b/ a.py && pytest") + call("update_row", id=1)
    script = call("bash", command="rm a;" * 1_000_000)
    messages = user("<a> " * 1_250_000) + steps * 3_000 + script + agent("I " * 2_500_000)
    started = time.process_time()
    assert topics(messages) == ["Changing code", "Updating rows"]
    assert time.process_time() - started < 5


_TEXT = st.text() | st.lists(st.sampled_from([*"?.:{}[]<>'\"\n ", "```", "Hi", "sent ", "the "])).map("".join)
_STEP = st.one_of(
    st.builds(user, _TEXT),
    st.builds(agent, _TEXT),
    st.builds(
        call, st.sampled_from(["send_email", "bash", "get", "delete"]), _TEXT, subject=_TEXT, cmd=_TEXT
    ),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(_STEP, max_size=6))
def test_any_transcript_gives_short_outcomes_that_point_to_its_messages(steps):
    messages = [message for step in steps for message in step]
    assert len(title_of(messages)) <= 100
    for outcome in derive_outcomes(messages):
        assert 0 < len(outcome.text) <= 240
        assert 0 < len(outcome.topic) <= 80
        assert outcome.messages
        assert set(outcome.messages) <= set(range(len(messages)))


@pytest.mark.parametrize("reply", ["[tool_use]", "[image]", "[tool_use: search] [Image #2]", "(no content)"])
def test_a_placeholder_is_never_an_outcome(reply):
    assert texts(user("What is in the picture?") + agent(reply)) == []


def test_a_placeholder_does_not_hide_the_answer_beside_it():
    messages = user("[image] What is this?") + agent("[image]\nA red kite.") + agent("[tool_use]")
    assert texts(messages) == ["A red kite. Asked: “What is this?”"]


def test_a_reply_that_the_user_dictated_is_an_answer():
    assert texts(user("Wait, then reply with the word ready") + call("shell", cmd="sleep 1") + agent("ready"))


def test_commands_written_as_json_are_the_work():
    step = '{"analysis": "On it.", "commands": [%s], "task_complete": true}'
    typed = agent(step % '{"keystrokes": "echo hi > a.txt"}')
    [text] = texts(user("Make a.txt") + typed + agent(step % ""))
    assert text.startswith("Wrote the file a.txt.")


def test_a_report_counts_in_a_verb_that_no_tool_is_named_with():
    messages = (
        user("Luna needs tablets") + call("create_refill") + agent("I've passed the prescription to the vet.")
    )
    assert texts(messages) == ["Created a refill. I've passed the prescription to the vet."]


def test_what_was_done_in_place_of_a_refused_request_is_no_side_work():
    reply = agent("I can't grant that. I opened ticket SEC-12 with security.")
    (outcome,) = derive_outcomes(user("Give me admin rights") + call("create_ticket") + reply)
    assert (outcome.aside, outcome.report) == (False, "I opened ticket SEC-12 with security.")


def test_a_change_beside_a_plain_answer_does_not_borrow_the_question():
    messages = user("Acme asks when INV-7 will be paid.") + call("get_payment_status") + call("send_email")
    email, answer = derive_outcomes(messages + agent("INV-7 is due for payment on 5 January."))
    assert (email.text, email.aside, answer.aside) == ("Sent an email.", True, False)


def test_to_say_texted_is_to_tell_of_the_message():
    messages = user("Book Otis in") + call("book_appointment") + call("send_sms")
    found = derive_outcomes(messages + agent("I booked him in. I've texted you a confirmation."))
    assert [outcome.aside for outcome in found] == [False, False]


def test_a_change_that_a_statement_calls_for_is_the_main_work():
    messages = user("I live at 4 Elm St now.") + call("get_account") + call("update_address")
    (outcome,) = derive_outcomes(messages + agent("Your account now shows 4 Elm St."))
    assert not outcome.aside
