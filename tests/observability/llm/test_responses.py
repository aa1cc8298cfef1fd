"""Conversations through OpenAI's Responses API."""

import pytest
from openai.types.responses import ResponseOutputItem
from pydantic import TypeAdapter

from agents.intake import receive_sessions
from observability.experiments.lab.config import read_config
from observability.experiments.lab.runs import PlannedRun, perform
from observability.llm import Endpoint, ModelError, Prompt, provider_at, provider_for
from tests.support.interrogating import questioned
from tests.support.lab import calling, write_config
from tests.support.model_server import Asked, Fault, Raw, Said
from tests.support.model_wire import response_to

LOOKS = calling("read_file", "First the returns.", file_path="returns.csv")
DONE = Said("Done.", reasoning="That will do.")


@pytest.fixture
def run(tmp_path, model_server, settings):
    def scripted(*answers, model="gpt-5.6", responses=True, **tuning):
        provider = {
            "api_key_env": "OPENAI_API_KEY",
            "base_url": f"{model_server.url}/v1",
            "responses": responses,
        }
        models = [{"id": model, "provider": "local"} | tuning]
        path = write_config(tmp_path, model_server.url, providers={"local": provider}, models=models)
        settings.EXPERIMENT_CONFIG, config = str(path), read_config(path)
        model_server.script(*answers)
        return perform(PlannedRun(config.models[0], config.scenarios[0], "low"))

    return scripted


def sealed(asked):
    return [item["encrypted_content"] for item in asked.body["input"] if item.get("type") == "reasoning"]


@pytest.mark.parametrize(
    ("address", "setting", "used"),
    [
        (None, None, True),
        ("https://eu.api.openai.com/v1", None, True),
        ("http://127.0.0.1:1/v1", None, False),
        (None, False, False),
    ],
)
def test_it_is_chosen_at_openais_own_address_unless_the_operator_says_otherwise(address, setting, used):
    assert provider_at(Endpoint("gpt-5.6", base_url=address, responses=setting)).uses_responses == used


def test_the_loopback_servers_items_are_as_the_sdk_describes_them():
    asked = Asked("openai", {"model": "m", "input": [], "reasoning": {}, "include": []})
    _, body, _ = response_to(asked, Said("Looking.", reasoning="Why.", extra=LOOKS.extra))
    items = TypeAdapter(list[ResponseOutputItem]).validate_python(body["output"])
    assert [item.type for item in items] == ["reasoning", "message", "function_call"]


def test_the_chat_api_refuses_such_a_model_its_tools(run):
    with pytest.raises(ModelError, match="use /v1/responses"):
        run(LOOKS, responses=False)


def test_a_run_keeps_its_summaries_and_sends_its_encrypted_reasoning_back(run, model_server):
    log = run(Said("Looking.", reasoning=LOOKS.reasoning, extra=LOOKS.extra), DONE, max_tokens=500)
    turns = [(one["reasoning"], one["content"]) for one in log.conversation if one["role"] == "assistant"]
    assert turns == [("First the returns.", "Looking."), ("That will do.", "Done.")]
    assert (log.succeeded, log.total_tokens) == (True, 2200)
    sent = model_server.asked[1].body
    assert (sent["store"], sent["max_output_tokens"], sent["reasoning"]) == (False, 500, {"summary": "auto"})
    assert sent["tools"][0].keys() == {"type", "name", "description", "parameters", "strict"}
    summary = [{"type": "summary_text", "text": "First the returns."}]
    assert sent["input"][2:] == [
        {"type": "reasoning", "id": "rs_2", "summary": summary, "encrypted_content": "sealed-2"},
        {"role": "assistant", "content": "Looking.", "phase": "commentary"},
        {"type": "function_call", "call_id": "c1"} | LOOKS.extra["tool_calls"][0]["function"],
        {"type": "function_call_output", "call_id": "c1", "output": log.conversation[3]["content"]},
    ]


def test_an_interrogation_of_a_stored_run_sends_it_back_too_or_does_without(run, model_server, manager):
    stored = receive_sessions([run(LOOKS, DONE).transcript()])[0].session
    model_server.script(
        Fault(400, "It could not be verified.", code="invalid_encrypted_content"), "I read it."
    )
    assert "I read it." in manager.get(questioned(manager, stored)).text
    assert [sealed(asked) for asked in model_server.asked[2:]] == [["sealed-2", "sealed-5"], []]


def test_a_refused_temperature_or_summary_is_dropped(run, model_server):
    model_server.refused_parameters = {"temperature"}
    unverified = Fault(400, "Your organization must be verified.", param="reasoning.summary")
    assert run(unverified, LOOKS, DONE).succeeded
    assert model_server.asked[-1].body.keys() == {"model", "input", "tools", "include", "store"}


def test_a_model_that_never_reasons_is_not_asked_for_its_reasoning(run, model_server):
    run("Done.", model="gpt-4o")
    assert model_server.asked[0].body.keys() == {"model", "input", "tools", "temperature", "store"}


def test_an_extra_body_written_for_the_chat_api_keeps_working(run, model_server):
    run(DONE, extra_body={"reasoning_effort": "high"})
    run(DONE, model="gpt-5", extra_body={"seed": 7})
    translated, by_chat = (asked.body for asked in model_server.asked)
    assert translated["reasoning"] == {"effort": "high", "summary": "auto"}
    assert (by_chat["seed"], "messages" in by_chat) == (7, True)


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (Said(None, "cut_off", "Hm"), "cut off"),
        (Said(None, "refused"), "content_filter"),
        (Raw({"status": "failed", "output": [], "error": {"code": "server_error", "message": "Oh"}}), "Oh"),
        (Raw({"id": "resp_1"}), "could not be read"),
    ],
)
def test_a_response_that_is_not_complete_fails_the_run(run, answer, told):
    assert told in run(LOOKS, answer).error


def test_the_judges_model_converses_through_it_and_judges_as_in_a_batch(model_server, monkeypatch):
    monkeypatch.setenv("ONMISSION_JUDGE_RESPONSES", "true")
    provider, prompt = provider_for("gpt-6-luna"), Prompt("", "Why?")
    provider.chat(prompt.messages)
    provider.ask(prompt)
    conversing, judging = (asked.body for asked in model_server.asked)
    assert (conversing["reasoning"]["effort"], judging["reasoning_effort"]) == ("low", "low")
