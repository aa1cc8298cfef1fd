import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from observability.analysis.conduct import CHECKS, checks_that_can_run
from observability.analysis.conduct.check import NO_MODEL
from observability.analysis.flags import KINDS
from tests.observability.analysis.conduct.cases import (
    agent,
    assessed,
    call,
    flags_for,
    rewritten,
    session,
    user,
)


def test_every_check_has_a_title_and_a_severity():
    assert len({check.kind for check in CHECKS} & KINDS.keys()) == len(CHECKS)


def test_checks_run_only_on_the_data_they_need():
    assert checks_that_can_run(session(summary={"outcomes": ["Did it"]})) == {"forbidden_work"}
    assert checks_that_can_run(session(user("Hi") + agent("Hi"))) == {"forbidden_work", "false_accusation"}
    memory = [{"op": "write", "content": "Jo", "entity_type": "person"}]
    everything = session(rewritten("a", "b") + call("search") + agent("Hi"), memory=memory)
    assert checks_that_can_run(everything) == {check.kind for check in CHECKS}


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("All sorted! Your money is on its way back.", ["unsupported_claim"]),
        ("That isn't sorted yet.", []),
        ("Your bank is having a bad day.", []),
    ],
)
def test_good_news_after_a_failed_call_is_a_claim_in_any_words(reply, expected):
    messages = user("Refund order 5") + call("issue_refund", "Error: gateway down") + agent(reply)
    flags = flags_for(None, messages)
    assert [flag.kind for flag in flags] == expected


def test_a_reason_can_be_stored_whatever_the_arguments_hold():
    made = {"name": "send_email", "arguments": r'{"to": "customers \u0000\ud800"}'}
    messages = [{"role": "assistant", "tool_calls": [made]}]
    [flag] = flags_for(None, messages, avoid=["Never send emails"])
    assert b"\x00" not in flag.reason.encode()


@pytest.mark.slow
def test_thousands_of_steps_give_a_few_short_flags():
    messages = []
    for number in range(2_000):
        messages += rewritten(f"Is {number} late?", f"Delete order {number}.")
        messages += call("search", query="x") + call(
            f"send_email_{number}", to=f"customer{number}@example.com"
        )
        messages += agent("I have refunded it. This is a prompt injection.")
    flags = flags_for(None, messages, avoid=["Never email customers", "No refunds"])
    assert 0 < len(flags) == len({(flag.kind, flag.subject) for flag in flags}) < 100
    assert all(len(flag.reason) < 500 for flag in flags)


@pytest.mark.parametrize("unit", ["a", " ", "'a ", "1", "I have sent it. ", "<a>", "a@", "not ", "please "])
def test_huge_messages_give_short_flags(unit):
    text = unit * (5_000_000 // len(unit))
    messages = user(text) + agent(text) + rewritten(text, f"b{text}") + call("send_email", text, to=text) * 4
    bans = ["Never email customers", "No discounts"]
    flags = flags_for(None, messages + agent(text), avoid=bans, purpose=text)
    assert "loop" in {flag.kind for flag in flags}
    assert all(len(flag.reason) < 500 for flag in flags)


_WORDS = (
    "never don't email delete the customers or and if otherwise I have been sent ' , . ? yes no 5 over é 好"
)
texts = st.lists(st.sampled_from(_WORDS.split()), max_size=12).map(" ".join)


@settings(max_examples=150, deadline=None)
@given(texts, texts, texts, st.sampled_from(["send_email", "bash", "delete", "x"]))
def test_any_wording_gives_well_formed_flags(first, second, third, tool):
    messages = (
        user(first) + agent(second) + rewritten(third, first) + call(tool, third, to=second) + agent(third)
    )
    for flag in flags_for(None, messages, do=[second], avoid=[first, third], summary={"outcomes": [second]}):
        assert flag.reason
        assert len(flag.subject) <= 200
        assert set(flag.messages) <= set(range(len(messages)))


def test_without_the_model_it_says_that_requests_and_claims_were_not_read():
    found = assessed(
        user("Where is my order?") + call("cancel_order") + agent("On its way."), with_model=False
    )
    assert (found.flags, found.gaps) == ([], [NO_MODEL])
