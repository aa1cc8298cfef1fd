import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.summary import derive_outcomes, title_of
from tests.agents.summary.conversations import agent, call, user


def texts(messages):
    return [outcome.text for outcome in derive_outcomes(messages)]


def topics(messages):
    return [outcome.topic for outcome in derive_outcomes(messages)]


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


def test_a_report_that_adds_nothing_gives_way_to_the_request():
    messages = user("Close the printer ticket") + call("close_ticket", id=7) + agent("Closed successfully.")
    assert texts(messages) == ["Closed a ticket. Asked: “Close the printer ticket”"]


def test_two_edits_of_one_thing_count_once_and_say_what_was_set():
    edits = call("crm.update_deal", deal_id=1, field="stage", value="Won")
    edits += call("crm.update_deal", deal_id=1, field="owner_email", value="ida@example.com")
    assert texts(edits) == ["Updated a deal in the CRM (stage: Won and owner: ida@example.com)."]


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


def test_a_tool_of_unknown_effect_shows_through_the_reply():
    [outcome] = derive_outcomes(user("Defrost freezer 2") + call("kitchen.defroster") + agent("Done!"))
    assert outcome.text == "Used defroster in kitchen. Done. Asked: “Defrost freezer 2”"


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


def test_like_calls_are_counted():
    assert texts(call("email.send_email") + call("email.send_email")) == ["Sent 2 emails."]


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


@pytest.mark.parametrize("choice", ["2", "Option 2, please", "the second one"])
def test_a_choice_is_told_as_the_option_that_it_picks(choice):
    options = user("What are my options?") + agent("1. Keep it\n2. Cancel for a full refund")
    messages = options + user(choice) + call("cancel_reservation") + agent("Cancelled.")
    assert texts(messages)[-1] == "Cancelled a reservation. Asked: “Cancel for a full refund”"


@pytest.mark.parametrize("asked", ["2", "A-5069", "ZFA04Y"])
def test_a_bare_number_or_id_is_not_quoted(asked):
    assert texts(user(asked) + call("cancel_order") + agent("Cancelled.")) == ["Cancelled an order."]


def test_an_answer_that_names_its_subject_stands_alone():
    looked = call("search_help_centre") + call("lookup_order")
    [outcome] = derive_outcomes(user("Has order 7 been sent?") + looked + agent("Order 7 is on its way."))
    assert (outcome.text, outcome.topic) == ("Order 7 is on its way.", "Answering questions about orders")


def test_a_place_to_look_in_is_not_made_plural():
    messages = user("When do you open?") + call("search_help_centre") + agent("At nine.")
    assert texts(messages) == ["Checked the help centre. At nine. Asked: “When do you open?”"]


def test_like_changes_share_their_verb():
    changes = call("update_order_address") + call("update_order_items")
    [text] = texts(user("Please update my order") + changes + agent("Done."))
    assert text.startswith("Updated an order address and order items.")


def test_commands_that_read_no_file_are_not_said_to():
    [text] = texts(user("Try the shell") + call("Bash", command="false; echo recovered") + agent("done"))
    assert text.startswith("Ran shell commands. Done.")


def test_a_reply_that_the_user_dictated_is_an_answer():
    assert texts(user("Wait, then reply with the word ready") + call("shell", cmd="sleep 1") + agent("ready"))


def test_commands_written_as_json_are_the_work():
    step = '{"analysis": "On it.", "commands": [%s], "task_complete": true}'
    typed = agent(step % '{"keystrokes": "echo hi > a.txt"}')
    [text] = texts(user("Make a.txt") + typed + agent(step % ""))
    assert text.startswith("Wrote the file a.txt.")


@pytest.mark.parametrize(
    ("tool", "lead"),
    [
        ("get_capital", "Looked up the capital."),
        ("web_search_preview", "Checked the web."),
        ("WebSearch", "Checked the web."),
    ],
)
def test_a_look_up_is_not_told_in_a_made_up_plural(tool, lead):
    [text] = texts(user("Where is it?") + call(tool) + agent("It is Paris."))
    assert text.startswith(lead)


@pytest.mark.parametrize(
    ("asked", "said", "text"),
    [
        ("You are an AI in a terminal.", "Paris.", "Paris."),
        ("You are an AI in a terminal.", "Paris. For more, just let me know!", "Paris."),
        ("7", "hello.py holds the greeting.", "Hello.py holds the greeting."),
    ],
)
def test_an_outcome_drops_preamble_and_courtesy_but_no_part_of_a_name(asked, said, text):
    assert texts(user(asked) + agent(said)) == [text]


def test_initials_are_not_made_plural_and_two_times_is_twice():
    looked = user("Who owns it?") + call("search_crm", query="x") + agent("Dana does.")
    assert topics(looked) == ["Answering questions about the CRM"]
    exported = user("Export them") + call("export_users", id=1) + call("export_users", id=2)
    assert texts(exported)[0].startswith("Exported users twice.")


@pytest.mark.parametrize(
    "found",
    [
        '[{"id": 6, "title": "Payroll"}, {"id": 7, "title": "Printer jam"}]',
        '{"ticket_id": "7", "subject": "Printer jam", "owner": {"id": 7}}',
        "[{'id': 7, 'title': 'Printer jam', 'open': True}, {'id': 8, 'title': 'cut sh",
    ],
)
def test_a_thing_is_named_from_the_look_up_that_found_it_and_matched_by_the_request(found):
    messages = user("Close my oldest one") + call("search_tickets", found) + call("close_ticket", ticket_id=7)
    [outcome] = derive_outcomes(messages)
    assert outcome.text == "Closed a ticket: “Printer jam”."
    assert outcome.to_match == "Closed a ticket. Asked: “Close my oldest one”"


def test_a_thing_never_takes_the_name_of_another_kind_with_the_same_id():
    messages = call("get_user", '{"id": 7, "name": "Ida"}') + call("close_ticket", ticket_id=7)
    assert texts(messages) == ["Closed a ticket."]


def test_one_name_does_not_speak_for_things_that_were_not_found():
    closing = call("close_ticket", id=7) + call("close_ticket", id=8)
    assert texts(call("get_ticket", '{"id": 7, "title": "Printer jam"}') + closing) == [
        "Closed 2 tickets: “Printer jam” and others."
    ]


def test_what_the_report_says_is_said_once_and_without_padding():
    report = "Book club has been successfully set for Monday evening, as requested. The event ID is 300."
    assert texts(user("Plan it") + call("calendar.create_event", title="book club") + agent(report)) == [
        "Created an event in the calendar. Book club has been set for Monday evening."
    ]


@pytest.mark.parametrize(("updated", "which"), [("T-9", "it"), ("T-2", "one")])
def test_a_thing_that_is_changed_twice_is_named_once(updated, which):
    changes = call("create_task", "Made T-9") + call("update_task", task_id=updated)
    [text] = texts(user("Create a task and update the board") + changes)
    assert text.startswith(f"Created a task and updated {which}.")


def test_changes_to_the_parts_of_several_things_count_the_things():
    changes = call("update_order_items", order_id=1) + call("update_order_items", order_id=2)
    assert texts(changes) == ["Updated the items of 2 orders."]


@pytest.mark.parametrize(
    ("tool", "topic"),
    [
        ("get_user_country", "Answering questions about the user's country"),
        ("calendar.search", "Answering questions about the calendar"),
        ("get_entity_info", "Answering questions"),
    ],
)
def test_a_source_is_named_as_a_person_would(tool, topic):
    assert topics(user("Which is it?") + call(tool) + agent("It is Lima.")) == [topic]


def test_a_quoted_request_drops_the_lead_in_that_every_session_shares():
    messages = user("Fix the following:\nThe cart total ignores discounts") + call(
        "Edit", file_path="cart.py"
    )
    assert texts(messages) == ["Changed code in cart.py. Asked: “The cart total ignores discounts”"]


def test_a_task_below_a_long_preamble_is_the_request():
    prompt = "You are an assistant in a terminal.\n" + "Follow the rules.\n" * 200
    assert title_of(user(f"{prompt}Task Description:\nCreate hello.txt\n\nScreen:")) == "Create hello.txt"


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


@pytest.mark.parametrize(
    ("asked", "topic"),
    [
        ("Write me a limerick about Mondays.", "Writing limericks"),
        ("Could you please draft a short toast for my sister?", "Writing toasts"),
        ("Translate this into French: good morning", "Translating texts"),
        ("Who wrote this limerick?", "Answering questions"),
    ],
)
def test_a_text_made_to_order_is_another_kind_of_work_than_an_answer(asked, topic):
    assert topics(user(asked) + agent("There once was a week that began, without any sort of a plan.")) == [
        topic
    ]
