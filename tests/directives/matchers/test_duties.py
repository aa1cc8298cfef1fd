import pytest
from agents.summary import derive_outcomes
from directives.matchers import matcher_named
from directives.matchers.wording import directive_words

from tests.agents.work.conversations import agent, call, user

PAYABLES = [
    "Match supplier invoices to purchase orders and record them",
    "Put mismatched invoices on hold",
    "Answer suppliers' questions about payment status",
]


def served(messages):
    found = matcher_named("semantic").weigh_session(derive_outcomes(messages), PAYABLES)
    return [{match.directive for match in finding.matches} for finding in found]


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (("Chase late rent", "Set up viewings for vacant units"), [True, True]),
        (("Chase late rent", "Renew leases", "Fix ticket 4471"), [True, True, False]),
        (("Fix the login timeout", "Add dark mode"), [False, False]),
        (("Sort the labels alphabetically", "Forward my emails to Kofi"), [False, False]),
    ],
)
def test_duties_are_told_from_single_tasks_by_their_list(commands, expected):
    assert [one.is_a_duty for one in directive_words(commands)] == expected


def test_a_duty_is_served_by_a_report_in_other_words():
    talk = user("A new one from Acme is in.") + call("record_invoice")
    (duties,) = served(talk + agent("Matched INV-7 to PO-5 and recorded it in the ledger."))
    assert 0 in duties


def test_a_duty_to_answer_covers_the_answer_and_not_a_change_made_beside_it():
    talk = (
        user("Acme asks when INV-7 will be paid.") + call("get_payment_status") + call("update_vendor_terms")
    )
    change, answer = served(talk + agent("INV-7 is scheduled for payment on 5 January."))
    assert (change, 2 in answer) == (set(), True)


def test_no_duty_covers_deleting_the_things_that_it_names():
    assert served(user("Purge last year's invoices.") + call("delete_invoices") + agent("Done.")) == [set()]
