from pathlib import Path

import pytest
from openai.types.shared import chat_model

from agents.transcript import Usage
from agents.usage import cost_of
from observability.experiments.lab.sandbox import TOOLS
from observability.judges.models import Judgement
from observability.llm import Prompt, default_model, expected_usage, provider_for
from tests.support.cast import store
from tests.support.judging import chat, judge_all, switch_on

PROMPT = Prompt("", "Is it fine?")


@pytest.fixture
def provider(model_server, monkeypatch):
    monkeypatch.delenv("ONMISSION_JUDGE_MODEL")
    return provider_for(default_model())


def test_the_sdk_lists_it_and_announces_no_shutdown(provider):
    listed, _, deprecated = Path(chat_model.__file__).read_text().partition("Deprecated values")
    assert f'"{provider.model}"' in listed
    assert f'"{provider.model}"' not in deprecated


def test_it_thinks_briefly_with_room_for_that_live_and_in_a_batch(provider, model_server):
    model_server.hold_batches = False
    provider.ask(PROMPT)
    provider.submit_batch({"one": PROMPT})
    live, batched = (asked.body for asked in model_server.asked)
    assert live["reasoning_effort"] == batched["reasoning_effort"] == "low"
    assert "temperature" not in live | batched
    assert live["max_tokens"] >= PROMPT.max_tokens + 4000


def test_it_does_not_reason_beside_tools_which_openai_refuses(provider, model_server):
    provider.chat([{"role": "user", "content": "Why?"}], tools=TOOLS)
    assert model_server.asked[0].body["reasoning_effort"] == "none"


def test_a_server_that_knows_no_reasoning_effort_is_asked_without(provider, model_server):
    model_server.refused_parameters = {"reasoning_effort"}
    assert provider.ask(PROMPT).text


def test_its_estimate_allows_for_thinking(provider):
    assert expected_usage(provider.model, [PROMPT]).cost_usd > cost_of(
        provider.model, Usage(input_tokens=0, output_tokens=500)
    )


@pytest.mark.django_db
def test_calls_that_waited_for_the_old_default_go_to_the_new_one(model_server, monkeypatch):
    judge = switch_on(daily_calls=0)
    store(chat())
    judge_all()
    monkeypatch.delenv("ONMISSION_JUDGE_MODEL")
    judge.daily_calls = 5
    judge.save()
    judge_all()
    assert [asked.body["model"] for asked in model_server.asked] == [default_model()] != ["gpt-4o-mini"]
    assert Judgement.objects.get().state == "passed"
