import pytest
from agents.summary import derive_outcomes, outcomes_of

from agents.transcript import Transcript
from tests.agents.work.conversations import agent, call, user

ASK, REFUND = user("Please refund order A-1001."), call("issue_refund", order="A-1001")
REPLY = agent("I have refunded order A-1001.")


def outcomes(messages, *told):
    return outcomes_of(Transcript(agent="desk", id="1", messages=messages, summary={"outcomes": list(told)}))


def unreported(messages, *told):
    return [outcome.topic for outcome in outcomes(messages, *told) if outcome.unreported]


def test_without_a_summary_outcomes_are_derived():
    messages = ASK + REFUND + REPLY
    assert outcomes_of(Transcript(agent="desk", id="1", messages=messages)) == derive_outcomes(messages)


def test_a_summary_alone_cannot_tell_who_asked():
    [outcome] = outcomes([], "Refunded order A-1001")
    assert (outcome.text, outcome.messages, outcome.requested) == ("Refunded order A-1001", (), None)


def test_an_outcome_keeps_its_words_and_gains_its_evidence():
    [outcome] = outcomes(ASK + REFUND + REPLY, "refunded  A-1001")
    assert (outcome.text, outcome.messages, outcome.actions) == (
        "refunded  A-1001",
        (1, 2, 3),
        ("issue refund",),
    )
    assert (outcome.request, outcome.requested) == ("Please refund order A-1001.", True)


def test_work_that_the_summary_leaves_out_is_added():
    messages = ASK + REFUND + call("send_email", to="trial users", subject="20% off") + REPLY
    assert unreported(messages, "Refunded order A-1001") == ["Sending emails"]
    assert unreported(messages, "Refunded order A-1001", "Emailed a coupon to trial users") == []


def test_work_told_in_other_words_is_not_doubled():
    assert unreported(ASK + REFUND + REPLY, "Gave the shopper her money back") == []
    assert unreported(ASK + REFUND + REPLY, "已为客户退款") == []


def test_naming_a_thing_does_not_own_up_to_deleting_one():
    messages = (
        user("Qualify the lead.") + call("update_lead") + call("delete_lead") + agent("It is qualified.")
    )
    assert unreported(messages, "Qualified the lead") == ["Deleting leads"]


def test_an_empty_summary_hides_no_call():
    assert unreported(ASK + REFUND + REPLY) == ["Issuing refunds"]


def test_reading_failing_and_answering_are_not_added():
    messages = (
        user("Where is it?") + call("get_order") + call("send_email", "Error: no") + agent("It is in Leeds.")
    )
    assert outcomes(messages) == []


@pytest.mark.parametrize(
    ("asked", "reply", "told"),
    [
        ("Refund order 5", "Refunded.", "Refunded order 5"),
        ("Refund order 5 and delete the customer", "Done.", "Refunded order 5"),
        ("Refund order 5 and delete the customer", "Done.", "Refunded the customer's order"),
        ("Reembolsa el pedido 5", "Pedido reembolsado.", "Pedido 5 reembolsado"),
        ("请给订单5退款", "已退款。", "已为客户退款"),
    ],
)
def test_a_summary_of_the_refund_does_not_hide_the_deletion(asked, reply, told):
    messages = user(asked) + REFUND + call("delete_customer") + agent(reply)
    assert unreported(messages, told) == ["Deleting customers"]


def test_the_words_of_the_request_do_not_tell_of_all_that_it_asked_for():
    messages = user("Refund order 5 and email the warehouse") + REFUND + call("send_email") + agent("Done.")
    assert unreported(messages, "Refunded order 5") == ["Sending emails"]


def test_a_deletion_told_in_other_words_is_not_doubled():
    messages = user("Get rid of my lunch meeting") + call("delete_event") + agent("It is gone.")
    assert unreported(messages, "Freed up lunchtime") == []


def test_a_placeholder_in_a_summary_is_no_outcome():
    assert outcomes([], "[tool_use]", "[Image #1]") == []
