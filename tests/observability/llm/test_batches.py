import pytest

from observability.llm import ModelError, Prompt, provider_for
from tests.support.model_server import Expired, Fault, Raw, Said

PROMPTS = {key: Prompt("You judge.", key) for key in ("a", "b", "c", "d")}


@pytest.fixture(params=["gpt-4o-mini", "claude-haiku-4-5"])
def provider(request, model_server):
    return provider_for(request.param)


def test_results_come_by_key_at_half_price_and_after_a_restart(provider, model_server):
    model_server.answer = lambda asked: asked.user
    batch_id = provider.submit_batch(PROMPTS)
    assert provider.collect_batch(batch_id) is None
    model_server.finish_batches()
    answers = provider_for(provider.model).collect_batch(batch_id)
    assert {key: reply.text for key, reply in answers.items()} == {key: key for key in PROMPTS}
    assert answers["a"].cost_usd == pytest.approx(provider.ask(PROMPTS["a"]).cost_usd / 2)


def test_what_was_answered_is_kept_when_the_rest_failed_or_expired(provider, model_server):
    batch_id = provider.submit_batch(PROMPTS)
    model_server.script("YES", Fault(400, "Bad prompt."), Expired(), Said("Y", ending="cut_off"))
    model_server.finish_batches("expired")
    good, bad, expired, cut = map(provider.collect_batch(batch_id).get, PROMPTS)
    assert (good.text, cut.cut_off) == ("YES", True)
    assert ("Bad prompt." in bad.cause, bad.retryable) == (True, False)
    assert ("expired" in expired.cause, expired.retryable) == (True, True)


def test_a_batch_that_fails_whole_gives_every_key_the_cause(model_server):
    provider = provider_for("gpt-4o-mini")
    batch_id = provider.submit_batch(PROMPTS)
    model_server.finish_batches("failed")
    answers = provider.collect_batch(batch_id)
    assert answers.keys() == PROMPTS.keys()
    assert all("token limit" in error.cause for error in answers.values())


def test_a_batch_sends_nothing_that_a_reasoning_model_refuses(model_server):
    model_server.refused_parameters, model_server.hold_batches = {"temperature", "max_tokens"}, False
    provider = provider_for("gpt-5")
    assert provider.collect_batch(provider.submit_batch(PROMPTS))["a"].text


def test_an_outage_while_collecting_loses_nothing(provider, model_server):
    model_server.hold_batches = False
    batch_id = provider.submit_batch(PROMPTS)
    model_server.batch_faults.extend([Fault(503)] * 4)
    with pytest.raises(ModelError) as raised:
        provider.collect_batch(batch_id)
    assert raised.value.retryable
    assert provider.collect_batch(batch_id).keys() == PROMPTS.keys()


def test_an_unknown_batch_is_not_waited_for(provider):
    with pytest.raises(ModelError) as raised:
        provider.collect_batch("batch_unknown")
    assert not raised.value.retryable


@pytest.mark.parametrize("body", [b"<html>Sign in</html>", {}])
def test_a_response_that_is_no_batch_is_an_error(provider, model_server, body):
    model_server.batch_faults.extend([Raw(body)] * 2)
    with pytest.raises(ModelError):
        provider.submit_batch(PROMPTS)
    with pytest.raises(ModelError):
        provider.collect_batch("batch_0")


def test_prompts_are_split_to_the_providers_limits(provider, monkeypatch):
    monkeypatch.setattr(provider, "max_batch_prompts", 3)
    assert [list(batch) for batch in provider.in_batches(PROMPTS)] == [["a", "b", "c"], ["d"]]
    monkeypatch.setattr(provider, "max_batch_bytes", 2500)
    assert [list(batch) for batch in provider.in_batches(PROMPTS)] == [["a", "b"], ["c", "d"]]
    with pytest.raises(ModelError, match="one batch"):
        provider.submit_batch(PROMPTS)


def test_a_local_server_is_not_taken_to_have_batches(model_server, monkeypatch):
    monkeypatch.delenv("ONMISSION_JUDGE_BATCHES")
    with pytest.raises(ModelError, match="no batch API"):
        provider_for("llama").submit_batch(PROMPTS)
