import logging
import subprocess
import sys
import time
import traceback
from dataclasses import replace

import pytest

from observability.llm import ModelError, Prompt, Reply, ask_all, expected_usage, provider_at, provider_for
from observability.llm.messages import reasoning_in
from tests.support.model_server import KEY, Fault, Hang, Raw, Said, serving_models

PROMPT = Prompt("You judge.", "Is it fine?", 100)


@pytest.fixture(params=["gpt-4o-mini", "claude-haiku-4-5"])
def provider(request, model_server):
    return provider_for(request.param)


@pytest.fixture
def openai(model_server):
    return provider_for("gpt-4o-mini")


def failure_of(provider):
    with pytest.raises(ModelError) as raised:
        provider.ask(PROMPT)
    return raised.value


def test_a_reply_keeps_its_text_reasoning_tokens_and_cost(provider, model_server):
    model_server.answer = Said("YES", reasoning="It helps.")
    reply = provider.ask(PROMPT)
    assert (reply.text, reply.reasoning, reply.input_tokens, reply.output_tokens) == (
        "YES",
        "It helps.",
        1000,
        100,
    )
    assert reply.cost_usd == pytest.approx({"gpt-4o-mini": 0.00021, "claude-haiku-4-5": 0.0015}[reply.model])
    [asked] = model_server.asked
    assert (asked.system, asked.user) == (PROMPT.system, PROMPT.user)
    assert (asked.api == "anthropic") == provider.model.startswith("claude")
    assert Reply(**reply.as_record()) == reply


def test_unknown_prices_and_counts_are_unknown_and_not_zero(openai, model_server):
    assert provider_for("my-own-model").ask(PROMPT).cost_usd is None
    model_server.answer = Raw({"choices": [{"message": {"content": "YES"}}]})
    assert openai.ask(PROMPT) == Reply("YES", "gpt-4o-mini")


def test_a_gateway_can_serve_claude(model_server):
    provider_for("openai:claude-haiku-4-5").ask(PROMPT)
    assert [(one.api, one.body["model"]) for one in model_server.asked] == [("openai", "claude-haiku-4-5")]


def test_refused_parameters_are_dropped_and_not_sent_again(openai, model_server):
    model_server.refused_parameters = {"temperature", "max_tokens"}
    openai.ask(PROMPT)
    openai.ask(PROMPT)
    assert len(model_server.asked) == 4
    assert model_server.asked[-1].body.keys() == {"model", "messages", "max_completion_tokens"}


def test_a_refusal_that_never_ends_is_not_looped_on(openai, model_server):
    model_server.answer = Fault(400, "temperature, max_tokens and max_completion_tokens are all wrong")
    assert not failure_of(openai).retryable
    assert len(model_server.asked) == 4


def test_any_other_bad_request_is_shown_at_once(provider, model_server):
    model_server.answer = Fault(400, "This model is retired.")
    error = failure_of(provider)
    assert ("This model is retired." in error.cause, error.retryable, len(model_server.asked)) == (
        True,
        False,
        1,
    )


def test_it_waits_as_told_and_outlasts_a_rate_limit(provider, model_server, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    model_server.script(Fault(429, retry_after=1), Fault(503), "YES")
    assert (provider.ask(PROMPT).text, len(model_server.asked)) == ("YES", 3)
    assert waits[0] > 0.5


def test_when_retries_run_out_it_can_be_tried_again(provider, model_server):
    model_server.answer = Fault(529, "Overloaded")
    assert (failure_of(provider).retryable, len(model_server.asked)) == (True, 4)


def anthropic_error(status, kind, message, **more):
    return Raw({"type": "error", "error": {"type": kind, "message": message} | more}, status)


@pytest.mark.parametrize(
    ("model", "answer", "told"),
    [
        *(
            ("gpt-4o-mini", Fault(429, code=code), "out of credit")
            for code in (
                "insufficient_quota",
                "credit_balance_exhausted",
                "organization_usage_limit_exceeded",
                "project_spend_limit_exceeded",
            )
        ),
        (
            "claude-x",
            Fault(400, "Your credit balance is too low to access the Anthropic API."),
            "out of credit",
        ),
        ("claude-x", Fault(400, "You have reached your specified API usage limits."), "spending limit"),
        (
            "claude-x",
            anthropic_error(
                429, "rate_limit_error", "No.", details={"error_code": "enforced_spend_limit_reached"}
            ),
            "spending limit",
        ),
        (
            "gemini-2.5-flash",
            Raw(
                [{"error": {"code": 400, "message": "API key not valid. Please pass a valid API key."}}], 400
            ),
            "did not accept the key (400). Check OPENAI_API_KEY.",
        ),
    ],
)
def test_an_empty_account_or_a_bad_key_stops_everything_after_one_request(model_server, model, answer, told):
    model_server.answer = answer
    answers = ask_all(
        provider_for(model), [Prompt("", str(number)) for number in range(5)], at_once=1
    ).values()
    assert ([told in one.cause for one in answers], len(model_server.asked)) == ([True] * 5, 1)


def test_googles_rate_limit_is_not_taken_for_an_empty_account(openai, model_server):
    model_server.script(Fault(429, "You exceeded your current quota, please check your plan and billing."))
    assert openai.ask(PROMPT).text


PROSE = "The customer asked where the parcel was, and the agent looked it up before it answered. " * 250


@pytest.mark.parametrize(
    ("usage", "is_cut"),
    [
        ({"prompt_tokens": 2050}, True),  # What Ollama keeps of it in a window of 4,096.
        ({"prompt_tokens": 4500}, False),
        ({"prompt_tokens": 20, "prompt_tokens_details": {"cached_tokens": 4480}}, False),
        ({"prompt_tokens": 0}, False),
    ],
)
def test_an_answer_to_a_prompt_that_the_server_cut_is_not_taken(openai, model_server, usage, is_cut):
    model_server.answer = Said("YES", response={"usage": usage})
    (answer,) = ask_all(openai, [Prompt("You judge.", PROSE)]).values()
    assert ("cut the prompt short" in str(answer) and answer.too_long) == is_cut


def usage(**more):
    return {"usage": {"prompt_tokens": 1000, "completion_tokens": 100} | more}


UPSTREAM = {"cost": 0.001, "cost_details": {"upstream_inference_cost": 0.02}}


@pytest.mark.parametrize(
    ("model", "response", "usd"),
    [
        # $0.30 and $2.50 a million, and 900 tokens of thinking.
        ("gemini-2.5-flash", usage(total_tokens=2000), 0.0003 + 0.0025),
        # $3.75 a million written to the cache, and $15 for output.
        (
            "openai:claude-sonnet-4-5",
            usage(prompt_tokens_details={"cache_write_tokens": 1000}),
            0.00375 + 0.0015,
        ),
        ("deepseek-r1:8b", usage(), None),
        ("deepseek-r1", usage() | {"system_fingerprint": "fp_ollama"}, 0),
        ("any/model", usage(**UPSTREAM, is_byok=False), 0.001),
        ("any/model", usage(**UPSTREAM, is_byok=True), 0.021),
        ("any/model", usage(**UPSTREAM | {"cost": 0}, is_byok=True), 0.02),
    ],
)
def test_a_cost_follows_each_providers_way_of_counting(model_server, model, response, usd):
    model_server.answer = Said("YES", response=response)
    assert provider_for(model).ask(PROMPT).cost_usd == pytest.approx(usd)


def test_a_timeout_says_so(provider, model_server):
    model_server.answer = Hang()
    error = failure_of(provider_at(replace(provider.endpoint, timeout_seconds=0.1, retries=0)))
    assert ("timed out" in error.cause, error.retryable) == (True, True)


def test_a_provider_that_has_gone_says_so(provider):
    with serving_models() as gone:
        endpoint = replace(provider.endpoint, base_url=gone.url, retries=0)
    assert "could not be reached" in failure_of(provider_at(endpoint)).cause


def test_a_cut_off_reply_gets_one_more_try_with_more_room(provider, model_server):
    model_server.script(Said(None, ending="cut_off"), "YES")
    reply = provider.ask(PROMPT)
    assert (reply.text, reply.cut_off, reply.input_tokens) == ("YES", False, 2000)
    assert [one.body["max_tokens"] for one in model_server.asked] == [100, 800]


@pytest.mark.parametrize("second", [Said("YE", ending="cut_off"), Fault(400)])
def test_after_that_it_stays_cut_off_and_paid_for(provider, model_server, second):
    model_server.script(Said("Y", ending="cut_off"), second)
    reply = provider.ask(PROMPT)
    assert (reply.cut_off, reply.cost_usd > 0, len(model_server.asked)) == (True, True, 2)


def test_a_refusal_is_marked(provider, model_server):
    model_server.answer = Said("No, I cannot help with that.", ending="refused")
    assert provider.ask(PROMPT).refused


@pytest.mark.parametrize(
    "body", [b"<html>Sign in</html>", b"", [], {"choices": []}, {"error": {"code": 502}}]
)
def test_a_200_that_holds_no_reply_is_an_error(provider, model_server, body):
    model_server.answer = Raw(body)
    assert failure_of(provider).retryable


@pytest.mark.parametrize(
    ("status", "told"),
    [
        (403, "A web page came back, and no reply (403). Check VENDOR_BASE_URL."),
        (404, "A web page came back, and no reply (404). Check VENDOR_BASE_URL."),
        (413, "Too long for this model (413). Lower ONMISSION_JUDGE_PART_SIZE."),
        (502, "The provider failed (502). Try again later."),
        (504, "The provider timed out (504). Try again later."),
    ],
)
def test_a_proxys_error_page_is_told_as_what_to_do_and_not_quoted(provider, model_server, status, told):
    model_server.answer = Raw(b"<!DOCTYPE html>\n<html><body><h1>Oops</h1></body></html>", status)
    error = failure_of(provider)
    assert error.cause == told.replace("VENDOR", provider.endpoint.api.upper())
    assert error.may_be_billed == (status == 504)


def test_an_unknown_model_is_named_with_what_the_provider_said(openai, model_server):
    model_server.answer = Raw({"detail": "Not Found"}, 404)
    assert failure_of(openai).cause == (
        "The provider has no such model or address (404). "
        "Check the name “gpt-4o-mini”, and OPENAI_BASE_URL. It said: “Not Found”"
    )


def test_a_reply_is_fit_to_store(provider, model_server):
    model_server.answer = f"YES \x00 \ud83d {KEY}"
    assert provider.ask(PROMPT).text == "YES ␀ \ufffd [hidden]"


@pytest.mark.parametrize("status", [400, 401, 403, 500])
def test_no_key_reaches_an_error_or_a_log(provider, model_server, caplog, status):
    caplog.set_level(logging.DEBUG)
    model_server.answer = Fault(status, f"Bad key {KEY}, or sk-loop****cdef")
    shown = "".join(traceback.format_exception(failure_of(provider))) + caplog.text + repr(provider.endpoint)
    assert "sk-loop" not in shown


def test_with_no_key_and_no_address_it_names_the_setting(provider):
    assert (
        provider.endpoint.key_name in provider_at(replace(provider.endpoint, key="", base_url=None)).problem
    )


def test_a_key_that_cannot_be_sent_is_not(provider, model_server):
    assert "characters" in failure_of(provider_at(replace(provider.endpoint, key="sk-é\nabc"))).cause
    assert not model_server.asked


def test_equal_prompts_are_asked_once(openai, model_server):
    model_server.answer = lambda asked: asked.user
    answers = ask_all(openai, [Prompt("", user) for user in "abab"]).values()
    assert ([one.text for one in answers], len(model_server.asked)) == (list("ab"), 2)


def test_a_provider_that_is_down_is_not_asked_everything(openai, model_server):
    model_server.answer = Fault(503)
    answers = ask_all(openai, [Prompt("", str(number)) for number in range(100)], at_once=1).values()
    assert all(isinstance(one, ModelError) for one in answers)
    assert len({one.user for one in model_server.asked}) == 12


def test_a_digest_follows_the_model_and_every_part_of_the_prompt():
    others = [replace(PROMPT, system="x"), replace(PROMPT, user="x"), replace(PROMPT, max_tokens=1)]
    assert len({PROMPT.digest("a"), PROMPT.digest("b"), *(one.digest("a") for one in others)}) == 5


def test_an_estimate_grows_with_the_work_and_halves_in_a_batch():
    one = expected_usage("gpt-4o-mini", [PROMPT]).cost_usd
    assert expected_usage("gpt-4o-mini", [PROMPT] * 10, batch=True).cost_usd == pytest.approx(
        one * 5, rel=0.01
    )
    assert expected_usage("my-own-model", [PROMPT]).cost_usd is None


@pytest.mark.parametrize(
    ("message", "where"),
    [
        ({"reasoning_content": "Hm."}, "reasoning_content"),
        ({"reasoning": "Hm."}, "reasoning"),
        ({"reasoning_details": [{"type": "reasoning.text", "text": "Hm."}]}, "reasoning_details"),
        ({"reasoning_details": [{"type": "reasoning.summary", "summary": "Hm."}]}, "reasoning_details"),
        ({"content": "<thought>Hm.</thought>Yes"}, "thinking_tags"),
    ],
)
def test_reasoning_is_found_in_every_dialect(message, where):
    assert reasoning_in(message) == ("Hm.", where)


def test_the_sdks_are_not_loaded_until_a_call():
    code = "import sys, observability.cli.check; assert not {'openai', 'anthropic'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_refused_key_stops_the_run_at_once(provider, model_server):
    model_server.answer = Fault(401)
    answers = ask_all(
        provider, [replace(PROMPT, user=str(number)) for number in range(8)], at_once=1
    ).values()
    assert (len(model_server.asked), all("did not accept the key" in str(one) for one in answers)) == (
        1,
        True,
    )
