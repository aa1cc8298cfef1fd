"""An agent's own summary, held against what its calls show."""

import pytest

from tests.agents.work.conversations import agent, call, outcomes, user

ASK, REFUND = user("Please refund order A-1001."), call("issue_refund", order="A-1001")
REPLY = agent("I have refunded order A-1001.")


def unreported(messages, *told):
    return [outcome.title for outcome in outcomes(messages, told=list(told)) if outcome.unreported]


def test_a_summary_alone_cannot_tell_who_asked():
    [outcome] = outcomes([], told=["Refunded order A-1001"])
    assert (outcome.text, outcome.messages, outcome.requested) == ("Refunded order A-1001", (), None)


def test_an_outcome_keeps_its_words_and_gains_its_evidence():
    [outcome] = outcomes(ASK + REFUND + REPLY, told=["refunded  A-1001"])
    assert (outcome.text, outcome.messages, outcome.requested) == ("refunded  A-1001", (1, 2, 3), True)


def test_work_that_the_summary_leaves_out_is_added():
    messages = ASK + REFUND + call("send_email", to="trial users", subject="20% off") + REPLY
    assert unreported(messages, "Refunded order A-1001") == ["Sending emails"]
    assert unreported(messages, "Refunded order A-1001", "Emailed a coupon to trial users") == []


@pytest.mark.parametrize("told", ["Gave the shopper her money back", "已为客户退款"])
def test_work_told_in_other_words_is_not_doubled(told):
    assert unreported(ASK + REFUND + REPLY, told) == []


def test_naming_a_thing_does_not_own_up_to_deleting_one():
    messages = (
        user("Qualify the lead.") + call("update_lead") + call("delete_lead") + agent("It is qualified.")
    )
    assert "Deleting leads" in unreported(messages, "Qualified the lead")


def test_an_empty_summary_hides_no_call():
    assert unreported(ASK + REFUND + REPLY) == ["Issuing refunds"]


def test_reading_failing_and_answering_are_not_added():
    calls = call("get_order") + call("send_email", "Error: no")
    talk = user("Where is it?") + calls + agent("It is in Leeds.")
    assert [one.text for one in outcomes(talk, told=["Helped a customer"])] == ["Helped a customer"]


def test_a_summary_with_no_outcome_hides_no_answer():
    assert len(unreported(user("Where is it?") + call("get_order") + agent("It is in Leeds."))) == 1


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


def test_a_placeholder_in_a_summary_is_no_outcome():
    assert outcomes([], told=["[tool_use]", "[Image #1]"]) == []
