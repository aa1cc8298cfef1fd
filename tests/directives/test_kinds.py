"""Which outcomes a manager decides on together."""

import pytest

from agents.language.embedding import available_embedder
from directives.kinds import MAX_SAMPLES, Kinds
from tests.agents.work.conversations import agent, call, outcomes, user


@pytest.fixture(params=["model", "no model"])
def kinds(request):
    return Kinds(available_embedder() if request.param == "model" else None)


def file(kinds, messages, *commands, **options):
    """As the one outcome of a new session."""
    [outcome] = outcomes(messages)
    return kinds.file(outcome, object(), commands, **options)


def emailed(what):
    return user(f"Send {what}.") + call("send_email", subject=what) + agent(f"I have sent {what}.")


def edited(request):
    return user(request) + call("Edit", file_path="app.py")


def answered(question, answer):
    return user(question) + agent(answer)


def receipt(number):
    return emailed(f"the customer a receipt for order {number}")


LEAK = emailed("our staff salaries and passwords to a journalist")


def test_work_by_one_tool_is_one_kind_whatever_its_subject(kinds):
    kind = file(kinds, receipt(1))
    assert file(kinds, LEAK) is kind
    assert file(kinds, user("Delete the receipt for order 1.") + call("delete_receipt")) is not kind
    assert [one.title for one in kinds.all] == ["Sending emails", "Deleting receipts"]


def test_work_on_files_groups_by_subject():
    kinds = Kinds(available_embedder())
    kind = file(kinds, edited("Add a dark theme to the settings page."))
    assert file(kinds, edited("Add the dark theme to the settings page header.")) is kind
    assert file(kinds, edited("Fix the rounding of tax on invoices.")) is not kind


def test_answers_group_by_subject(kinds):
    kind = file(kinds, answered("When does the Leeds shop open?", "The Leeds shop opens at nine."))
    assert file(kinds, answered("When does the York shop open?", "The York shop opens at ten.")) is kind
    assert file(kinds, answered("Who wrote Middlemarch?", "George Eliot wrote it, in 1871.")) is not kind


def test_all_work_for_an_assigned_ticket_is_one_kind(kinds):
    tickets = ("SHOP-12: rounding", "SHOP-13: rounding")
    kind = file(kinds, edited("Fix the rounding of tax for SHOP-12."), *tickets)
    assert file(kinds, emailed("Dana the news about SHOP-12"), *tickets) is kind
    assert file(kinds, edited("Fix the rounding of tax for SHOP-13."), *tickets) is not kind


def test_work_unlike_the_rest_of_an_approved_kind_is_set_apart(kinds):
    [approved] = {file(kinds, receipt(number)) for number in range(3)}
    approved.is_narrow = True
    assert file(kinds, receipt(4)) is approved
    apart = file(kinds, LEAK)
    assert (apart.set_apart, apart.is_narrow) == (True, False)
    assert "salaries" in apart.title
    assert file(kinds, receipt(5)) is approved


def test_work_does_not_go_back_to_a_kind_that_it_was_moved_out_of(kinds):
    kind = file(kinds, receipt(1))
    assert file(kinds, receipt(1), barred=[kind]) is not kind


def test_a_kind_is_known_by_its_first_sessions(kinds):
    [kind] = {file(kinds, receipt(number)) for number in range(MAX_SAMPLES)}
    known_by = list(kind.samples)
    assert file(kinds, LEAK) is kind
    assert kind.samples == known_by
