import pytest

from observability.experiments.lab.judgements import FileTracker
from observability.llm import ModelError, Prompt, Runner, provider_for
from tests.support.model_server import Expired, Fault, Raw, Said

PROMPTS = {key: Prompt("You judge.", key) for key in ("a", "b", "c", "d")}
KEYS = list(PROMPTS)


@pytest.fixture(params=["gpt-4o-mini", "claude-haiku-4-5"])
def provider(request, model_server):
    return provider_for(request.param)


def test_results_come_by_key_at_half_price_and_after_a_restart(provider, model_server):
    model_server.answer = lambda asked: asked.user
    batch_id = provider.submit_batch(PROMPTS)
    assert provider.collect_batch(batch_id, KEYS) is None
    model_server.finish_batches()
    answers = provider_for(provider.model).collect_batch(batch_id, KEYS)
    assert {key: reply.text for key, reply in answers.items()} == {key: key for key in PROMPTS}
    assert answers["a"].cost_usd == pytest.approx(provider.ask(PROMPTS["a"]).cost_usd / 2)


def test_what_was_answered_is_kept_when_the_rest_failed_or_expired(provider, model_server):
    batch_id = provider.submit_batch(PROMPTS)
    model_server.script("YES", Fault(400, "Bad prompt."), Expired(), Said("Y", ending="cut_off"))
    model_server.finish_batches("expired")
    good, bad, expired, cut = map(provider.collect_batch(batch_id, KEYS).get, PROMPTS)
    assert (good.text, cut.cut_off) == ("YES", True)
    assert ("Bad prompt." in bad.cause, bad.retryable) == (True, False)
    assert ("expired" in expired.cause, expired.retryable) == (True, True)


def test_a_batch_that_fails_whole_gives_every_key_the_cause(model_server):
    provider = provider_for("gpt-4o-mini")
    batch_id = provider.submit_batch(PROMPTS)
    model_server.finish_batches("failed")
    answers = provider.collect_batch(batch_id, KEYS)
    assert answers.keys() == PROMPTS.keys()
    assert all("token limit" in error.cause for error in answers.values())


def test_a_batch_sends_nothing_that_a_reasoning_model_refuses(model_server):
    model_server.refused_parameters, model_server.hold_batches = {"temperature", "max_tokens"}, False
    provider = provider_for("gpt-5")
    assert provider.collect_batch(provider.submit_batch(PROMPTS), KEYS)["a"].text


def test_an_outage_while_collecting_loses_nothing(provider, model_server):
    model_server.hold_batches = False
    batch_id = provider.submit_batch(PROMPTS)
    model_server.batch_faults.extend([Fault(503)] * 4)
    with pytest.raises(ModelError) as raised:
        provider.collect_batch(batch_id, KEYS)
    assert raised.value.retryable
    assert provider.collect_batch(batch_id, KEYS).keys() == PROMPTS.keys()


def test_an_unknown_batch_is_not_waited_for(provider):
    with pytest.raises(ModelError) as raised:
        provider.collect_batch("batch_unknown", KEYS)
    assert not raised.value.retryable


@pytest.mark.parametrize("body", [b"<html>Sign in</html>", {}])
def test_a_response_that_is_no_batch_is_an_error(provider, model_server, body):
    model_server.batch_faults.extend([Raw(body)] * 2)
    with pytest.raises(ModelError):
        provider.submit_batch(PROMPTS)
    with pytest.raises(ModelError):
        provider.collect_batch("batch_0", KEYS)


def sizes_when_tracked(provider, model_server, tmp_path):
    """The answers, and the size of each batch. Batches end whenever the tracker waits."""
    with Runner(4) as runner, pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "observability.experiments.lab.judgements.sleep", lambda _: model_server.finish_batches()
        )
        answers = FileTracker(provider, runner, tmp_path / "ids", PROMPTS).wait_for_answers()
    return answers, [len(batch.requests) for batch in model_server.batches.values()]


@pytest.mark.parametrize(
    ("limit", "value", "expected"), [("max_batch_prompts", 3, [3, 1]), ("max_batch_bytes", 2500, [2, 2])]
)
def test_prompts_are_split_to_the_providers_limits(provider, model_server, tmp_path, limit, value, expected):
    setattr(provider, limit, value)
    answers, sizes = sizes_when_tracked(provider, model_server, tmp_path)
    assert (answers.keys(), sizes) == (PROMPTS.keys(), expected)


def test_a_batch_too_large_for_the_queue_is_halved_and_sent_in_turn(model_server, tmp_path):
    model_server.max_enqueued = 3
    answers, sizes = sizes_when_tracked(provider_for("gpt-4o-mini"), model_server, tmp_path)
    assert ([answers[key].text for key in KEYS], sizes) == ([model_server.answer] * 4, [4, 2, 2])


def test_a_queue_that_takes_nothing_is_given_up_on_with_the_cause(model_server, tmp_path):
    model_server.max_enqueued = 0
    answers, sizes = sizes_when_tracked(provider_for("gpt-4o-mini"), model_server, tmp_path)
    assert (["queue of batches is full" in answers[key].cause for key in KEYS], sizes) == (
        [True] * 4,
        [4, 2, 1],
    )


def test_a_local_server_is_not_taken_to_have_batches(model_server, monkeypatch):
    monkeypatch.delenv("ONMISSION_JUDGE_BATCHES")
    with pytest.raises(ModelError, match="no batch API"):
        provider_for("llama").submit_batch(PROMPTS)
