import pytest

from agents.readers.native import read_session
from tests.support.cast import session

MILLION = {"input_tokens": 10**6, "output_tokens": 0}


def cost(model, **usage):
    return read_session(session(model=model, usage=usage)).usage.cost_usd


@pytest.mark.parametrize(
    "model", ["gpt-4o-mini", "GPT-4o-mini-2024-07-18", "openai/gpt-4o-mini", "openai:gpt-4o-mini"]
)
def test_a_session_without_a_cost_gets_its_models_price(model):
    assert cost(model, input_tokens=10**6, output_tokens=10**6) == pytest.approx(0.15 + 0.60)


def test_cached_tokens_cost_the_same_however_the_provider_counts_them():
    ours = cost("claude-sonnet-4-5", input_tokens=500, cached_input_tokens=450, output_tokens=0)
    anthropic = cost("claude-sonnet-4-5", input_tokens=50, cache_read_input_tokens=450, output_tokens=0)
    assert ours == anthropic == pytest.approx((50 * 3 + 450 * 0.3) / 10**6)


def test_writing_to_the_cache_has_its_own_price():
    assert cost("claude-sonnet-4-5", cache_write_tokens=10**6, **MILLION) == pytest.approx(3.75)


def test_many_short_calls_do_not_add_up_to_the_surcharge_for_a_long_one():
    assert cost("claude-sonnet-4-5", **MILLION) == pytest.approx(3)


def test_each_model_of_a_session_is_priced_as_itself():
    assert cost("gpt-4o", by_model={"gpt-4o": MILLION, "gpt-4o-mini": MILLION}) == pytest.approx(2.65)
    assert cost("gpt-4o", by_model={"gpt-4o": MILLION, "our-own": MILLION}, **MILLION) is None


@pytest.mark.parametrize(
    ("model", "usage"),
    [
        ("our-own", MILLION),
        (None, MILLION),
        ("ollama/deepseek-r1", MILLION),
        ("deepseek-r1:8b", MILLION),
        ("deepseek-r1:latest", MILLION),
        ("gpt-4o", {"input_tokens": 5}),
        ("gpt-4o", MILLION | {"cached_input_tokens": 10**7}),
    ],
)
def test_an_unknown_cost_is_null_and_never_zero(model, usage):
    assert cost(model, **usage) is None


@pytest.mark.parametrize("sent", [0, 9.5])
def test_a_cost_that_was_sent_stands(sent):
    assert cost("gpt-4o", cost_usd=sent, **MILLION) == sent
