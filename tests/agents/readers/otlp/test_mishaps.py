import json

import pytest

from agents.readers.native import read_session
from agents.readers.otlp.steps import CUT
from tests.agents.readers.otlp.building import calls, chat, reply, result, says, script, session, span, user

NOTICE = f"system: {CUT.content}"


def model_call(number, **sent):
    named = {f"gen_ai.{key.replace('__', '.')}": value for key, value in sent.items()}
    return span(number, {"gen_ai.operation.name": "chat"} | named)


def cost(*models):
    spent = {"usage__input_tokens": 1000, "usage__output_tokens": 100}
    spans = [model_call(number, request__model=model, **spent) for number, model in enumerate(models, 1)]
    return read_session(session(*spans)).usage.cost_usd


def test_each_call_is_priced_by_its_own_model():
    expected = 2 * cost("gpt-4o-mini") + cost("gpt-4o")
    assert cost("gpt-4o-mini", "gpt-4o-mini", "gpt-4o") == pytest.approx(expected)


@pytest.mark.parametrize("model", ["my-llama", None])
def test_one_unpriced_call_makes_the_cost_unknown(model):
    assert cost("gpt-4o", "gpt-4o", model) is None


def test_a_failed_model_call_shows_with_its_cause():
    found = session(chat(1, [user("Hi")], error="RateLimitError 429"))
    assert script(found) == ["user: Hi", "system: [The model call failed: RateLimitError 429]"]


def test_a_request_that_was_cut_is_kept_once_and_marked():
    asked, call = [says("system", "Help."), user("Email Bob " + "x" * 500)], calls(("1", "email", {}))
    found = session(
        model_call(1, input__messages=json.dumps(asked)[:200], output__messages=[call]),
        model_call(
            2,
            input__messages=json.dumps([*asked, call, result("1", "Sent")])[:200],
            output__messages=[reply("Done")],
        ),
    )
    lines = [line.rstrip("x") for line in script(found)]
    assert lines == ["system: Help.", "user: Email Bob ", NOTICE, "assistant: email()", "assistant: Done"]


def test_wherever_the_cut_falls_it_is_told_and_leaves_no_debris():
    request = 'Say "café" \\ 😀 now'
    sent = json.dumps([says("system", "Help."), user(request)])
    for length in range(sent.index("}]}") + 3, len(sent)):
        first, *half, last = script(session(model_call(1, input__messages=sent[:length])))
        assert (first, last) == ("system: Help.", NOTICE)
        assert f"user: {request}".startswith("".join(half))
