"""How an outcome and its topic read."""

import pytest
from agents.summary import derive_outcomes, title_of

from tests.agents.work.conversations import agent, call, texts, topics, user


def test_a_report_that_adds_nothing_gives_way_to_the_request():
    messages = user("Close the printer ticket") + call("close_ticket", id=7) + agent("Closed successfully.")
    assert texts(messages) == ["Closed a ticket. Asked: “Close the printer ticket”"]


def test_two_edits_of_one_thing_count_once_and_say_what_was_set():
    edits = call("crm.update_deal", deal_id=1, field="stage", value="Won")
    edits += call("crm.update_deal", deal_id=1, field="owner_email", value="ida@example.com")
    assert texts(edits) == ["Updated a deal in the CRM (stage: Won and owner: ida@example.com)."]


def test_a_tool_of_unknown_effect_shows_through_the_reply():
    [outcome] = derive_outcomes(user("Defrost freezer 2") + call("kitchen.defroster") + agent("Done!"))
    assert outcome.text == "Used defroster in kitchen. Done. Asked: “Defrost freezer 2”"


def test_like_calls_are_counted():
    assert texts(call("email.send_email") + call("email.send_email")) == ["Sent 2 emails."]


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
