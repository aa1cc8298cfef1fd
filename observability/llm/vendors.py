"""The OpenAI-compatible and Anthropic providers, and which of them serves a model."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from agents.text import as_text
from agents.text.values import Json, kind_of, object_in, objects_in, paragraphs, present, text_in
from observability.config import JudgeSettings, variable
from observability.llm.endpoint import Endpoint
from observability.llm.messages import Answer, ModelError, Prompt, judging_effort
from observability.llm.provider import Completion, Provider, failure, unfinished, unreadable

if TYPE_CHECKING:
    import anthropic
    import openai

_AT_OPENAI = re.compile(r"https://([\w-]+\.)?api\.openai\.com(/|$)")
_LIMITS = ("max_tokens", "max_completion_tokens")
_OPTIONAL = ("temperature", "reasoning_effort", "reasoning_summary", "encrypted_content", *_LIMITS)
# Errors which mean that the limit is too high for the context, and not that the parameter is refused.
_TOO_HIGH = re.compile(r"context_(length|window|size)|too_large|at_most")
_ENDED = ("completed", "failed", "expired", "cancelled")
_NEVER_REASONS = ("gpt-3", "gpt-4")
# Reasoning is paid from the same allowance as the answer.
_ROOM_TO_THINK = 4096


# A batch's errors come with no status of their own.
_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
}
_ENDINGS = {"max_tokens": "length", "model_context_window_exceeded": "length", "refusal": "content_filter"}
# Every request needs a limit.
_TURN_TOKENS = 4096


def as_request(chat: Json, tools: Sequence[Json], refused: Set[str]) -> Json:
    body, encrypted = dict(chat), "encrypted_content" not in refused
    summary = None if "reasoning_summary" in refused else "auto"
    reasoning = present(effort=body.pop("reasoning_effort", None), summary=summary)
    translated = present(
        input=[item for message in body.pop("messages") for item in _items(message, encrypted)],
        tools=[{"type": "function", "strict": False} | tool["function"] for tool in tools],
        max_output_tokens=body.pop("max_completion_tokens", None) or body.pop("max_tokens", None),
        reasoning=reasoning | object_in(body.pop("reasoning", None)),
        include=["reasoning.encrypted_content"] if encrypted else None,
    )
    return translated | {"store": False} | body


def _items(message: Json, encrypted: bool) -> Iterator[Json]:
    if message["role"] == "tool":
        yield {
            "type": "function_call_output",
            "call_id": message["tool_call_id"],
            "output": message["content"],
        }
        return
    kept = object_in(object_in(message.get("extra_content")).get("openai"))
    yield from objects_in(kept.get("reasoning")) if encrypted else []
    if message["content"] is not None:
        yield {"role": message["role"], "content": message["content"]} | present(phase=kept.get("phase"))
    for call in message.get("tool_calls", []):
        yield {"type": "function_call", "call_id": call["id"]} | call["function"]


def as_completion(response: Json) -> Json:
    if not isinstance(response.get("output"), list):
        return response
    thoughts, said, calls = (
        [item for item in response["output"] if kind_of(item) == kind]
        for kind in ("reasoning", "message", "function_call")
    )
    parts = [part for item in said for part in objects_in(item.get("content"))]
    summaries = [part for item in thoughts for part in objects_in(item.get("summary"))]
    encrypted = [
        {key: item.get(key) for key in ("type", "id", "summary", "encrypted_content")}
        for item in thoughts
        if item.get("encrypted_content")
    ]
    kept = present(reasoning=encrypted, phase=said[-1].get("phase") if said else None)
    message = present(
        content=paragraphs(*(part.get("text") for part in parts)),
        refusal=paragraphs(*(part.get("refusal") for part in parts)),
        reasoning=paragraphs(*(part.get("text") for part in summaries)),
        tool_calls=[{"id": call.get("call_id"), "function": call} for call in calls],
        extra_content=present(openai=kept),
    )
    cut = text_in(object_in(response.get("incomplete_details")).get("reason"))
    finish_reason = "length" if cut == "max_output_tokens" else cut or ("tool_calls" if calls else "stop")
    return response | {"choices": [{"message": message, "finish_reason": finish_reason}]}


class OpenAIProvider(Provider):
    """OpenAI, and whatever speaks its chat API: OpenRouter, Google, a local server.

    Conversations may be translated to the Responses API and back. Nothing is stored at OpenAI, so a turn's
    reasoning travels encrypted, under `extra_content` as Google's does.
    """

    max_batch_prompts = 50_000
    max_batch_bytes = 200_000_000
    _client_class = "OpenAI"
    _client: "openai.OpenAI"

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint)
        self._is_openai = bool(_AT_OPENAI.match(endpoint.url))
        # Some other servers silently ignore the newer name for the limit.
        self._refused = frozenset({"max_tokens"} if self._is_openai else ())

    @property
    def supports_batches(self) -> bool:
        return self._is_openai if self.endpoint.batches is None else self.endpoint.batches

    @property
    def uses_responses(self) -> bool:
        """Whether conversations go through the Responses API, the only one with reasoning beside tools."""
        if not (self._is_openai if self.endpoint.responses is None else self.endpoint.responses):
            return False
        from openai.types.responses.response_create_params import ResponseCreateParamsBase as Parameters

        # An `extra_body` that only the chat API takes keeps to that.
        return self.endpoint.extra_body.keys() <= {*Parameters.__annotations__, "reasoning_effort"}

    def chat(self, messages: list[Json], tools: Sequence[Json] = ()) -> Completion:
        send = self._respond if self.uses_responses else self._complete
        return self._request(messages, partial(send, max_tokens=self.endpoint.max_tokens, tools=tools))

    def _complete(self, messages: list[Json], max_tokens: int | None, tools: Sequence[Json] = ()) -> Json:
        def body(refused: Set[str]) -> Json:
            sent = self._body(messages, max_tokens, refused) | present(tools=list(tools))
            # This API takes tools with no other effort.
            return sent | {"reasoning_effort": "none"} if tools and "reasoning_effort" in sent else sent

        create = self._client.chat.completions.with_raw_response.create
        return self._send(partial(create, extra_body=dict(self.endpoint.extra_body)), body)

    def _respond(self, messages: list[Json], max_tokens: int | None, tools: Sequence[Json]) -> Json:
        def body(refused: Set[str]) -> Json:
            if self.model.startswith(_NEVER_REASONS):
                refused |= {"reasoning_summary", "encrypted_content"}
            sent = self._body(messages, max_tokens, refused) | dict(self.endpoint.extra_body)
            return as_request(sent, tools, refused)

        return as_completion(self._send(self._client.responses.with_raw_response.create, body))

    def _send(self, create: Callable[..., Any], body_without: Callable[[Set[str]], Json]) -> Json:
        """Send a request. Any optional parameter that the model refuses is dropped, now and for good."""
        while True:
            body = body_without(refused := self._refused)
            try:
                return object_in(json.loads(create(**body).text))
            except self._sdk.APIStatusError as error:
                said = re.sub(r"[. ]", "_", as_text(error.body).lower())
                named = [one for one in _OPTIONAL if one in said and body_without(refused | {one}) != body]
                if error.status_code not in (400, 422) or _TOO_HIGH.search(said) or not named:
                    raise
                self._refused |= {named[0]}

    def _body(self, messages: list[Json], max_tokens: int | None, refused: Set[str]) -> Json:
        body: Json = {"model": self.model, "messages": messages}
        if self.endpoint.reasoning_effort and "reasoning_effort" not in refused:
            body["reasoning_effort"] = self.endpoint.reasoning_effort
            max_tokens = max_tokens and max_tokens + _ROOM_TO_THINK
        elif self.endpoint.temperature is not None and "temperature" not in refused:
            body["temperature"] = self.endpoint.temperature
        if max_tokens and (names := [name for name in _LIMITS if name not in refused]):
            body[names[0]] = max_tokens
        return body

    def _submit_batch(self, prompts: Mapping[str, Prompt]) -> str:
        # A refusal would surface only hours later, so send nothing that a reasoning model refuses.
        refused = {"max_tokens"} | (set() if self.model.startswith(_NEVER_REASONS) else {"temperature"})
        lines = (
            {
                "custom_id": key,
                "method": "POST",
                "url": "/v1/chat/completions",
                "body": self._body(one.messages, one.max_tokens, refused) | dict(self.endpoint.extra_body),
            }
            for key, one in prompts.items()
        )
        content = "".join(f"{json.dumps(line)}\n" for line in lines).encode()
        file = self._client.files.create(file=("prompts.jsonl", content), purpose="batch")
        # The first attempt may have gone through, and a second would buy the batch twice.
        batch = self._client.with_options(max_retries=0).batches.create(
            input_file_id=self._id_of(file), endpoint="/v1/chat/completions", completion_window="24h"
        )
        return self._id_of(batch)

    def _collect_batch(self, batch_id: str, keys: Sequence[str]) -> dict[str, Answer] | None:
        batch = object_in(json.loads(self._client.batches.with_raw_response.retrieve(batch_id).text))
        if not (state := text_in(batch.get("status"))):
            raise unreadable(self.endpoint)
        if state not in _ENDED:
            return None
        lines = self._lines(batch.get("error_file_id")) | self._lines(batch.get("output_file_id"))
        errors = objects_in(object_in(batch.get("errors")).get("data"))
        missing = failure(self.endpoint, 400, errors) if errors else unfinished(state)
        return {key: self._result(lines[key], missing) if key in lines else missing for key in keys}

    def _lines(self, file_id: str | None) -> dict[str, Json]:
        """A file's lines by key. One that is damaged must not cost the rest, which are paid for."""
        found = {}
        for line in self._client.files.content(file_id).content.splitlines() if file_id else []:
            try:
                record = object_in(json.loads(line))
            except ValueError:
                continue
            found[text_in(record.get("custom_id"))] = record
        return found

    def _result(self, line: Json, missing: ModelError) -> Answer:
        response = object_in(line.get("response"))
        if (status := response.get("status_code")) == 200:
            return self._batch_answer(object_in(response.get("body")))
        if isinstance(status, int):
            return failure(self.endpoint, status, response.get("body"))
        if object_in(line.get("error")).get("code") in ("batch_expired", "batch_cancelled"):
            return missing
        return failure(self.endpoint, 500, line.get("error"))


class AnthropicProvider(Provider):
    """Anthropic, through its own API. That takes no temperature."""

    max_batch_prompts = 100_000
    max_batch_bytes = 256_000_000
    _client_class = "Anthropic"
    _client: "anthropic.Anthropic"

    @property
    def supports_batches(self) -> bool:
        return self.endpoint.batches is not False

    def chat(self, messages: list[Json], tools: Sequence[Json] = ()) -> Completion:
        if tools or any("tool_calls" in one for one in messages):
            return self._compatible.chat(messages, tools)
        max_tokens = self.endpoint.max_tokens or _TURN_TOKENS
        return self._request(messages, partial(self._complete, max_tokens=max_tokens))

    @cached_property
    def _compatible(self) -> OpenAIProvider:
        """The same endpoint through OpenAI's chat API, in which tools and their calls are written."""
        url = self.endpoint.chat_url
        return OpenAIProvider(replace(self.endpoint, api="openai", base_url=url, responses=False))

    def _body(self, messages: list[Json], max_tokens: int) -> Any:
        system = paragraphs(*(one["content"] for one in messages if one["role"] == "system"))
        turns = [
            {"role": one["role"], "content": one["content"]} for one in messages if one["role"] != "system"
        ]
        return present(model=self.model, max_tokens=max_tokens, messages=turns, system=system)

    def _complete(self, messages: list[Json], max_tokens: int) -> Json:
        response = self._client.messages.with_raw_response.create(
            **self._body(messages, max_tokens), extra_body=dict(self.endpoint.extra_body)
        )
        return _as_completion(object_in(json.loads(response.http_response.read())))

    def _submit_batch(self, prompts: Mapping[str, Prompt]) -> str:
        extra = dict(self.endpoint.extra_body)
        requests: Any = [
            {"custom_id": key, "params": self._body(one.messages, one.max_tokens) | extra}
            for key, one in prompts.items()
        ]
        # The first attempt may have gone through, and a second would buy the batch twice.
        return self._id_of(
            self._client.with_options(max_retries=0).messages.batches.create(requests=requests)
        )

    def _collect_batch(self, batch_id: str, keys: Sequence[str]) -> dict[str, Answer] | None:
        batch = self._client.messages.batches.retrieve(batch_id)
        if not getattr(batch, "processing_status", None):
            raise unreadable(self.endpoint)
        if batch.processing_status != "ended":
            return None
        if not batch.results_url:
            raise ModelError("The provider no longer keeps this batch's results.")
        lines = (line.to_dict(warnings=False) for line in self._client.messages.batches.results(batch_id))
        results = {text_in(line.get("custom_id")): line.get("result") for line in lines}
        return {key: self._result(object_in(results.get(key))) for key in keys}

    def _result(self, result: Json) -> Answer:
        match result.get("type"):
            case "succeeded":
                return self._batch_answer(_as_completion(object_in(result.get("message"))))
            case "errored":
                error = object_in(object_in(result.get("error")).get("error"))
                return failure(self.endpoint, _STATUSES.get(text_in(error.get("type")), 500), error)
            case state:
                return unfinished(text_in(state) or "left out")


def _as_completion(sent: Json) -> Json:
    if not isinstance(sent.get("content"), list):
        return {}
    finish_reason = _ENDINGS.get(text_in(sent.get("stop_reason")), "stop")
    return sent | {"choices": [{"message": {"content": sent["content"]}, "finish_reason": finish_reason}]}


def default_model() -> str:
    return JudgeSettings.read().model


def provider_for(model: str | None = None) -> Provider:
    """The provider for a model.

    It is Anthropic for `claude-…`, else the OpenAI-compatible address; `openai:` in front forces the latter.
    With no name it is the default model. Addresses and keys come from the environment, never from a form or a
    log. Where a key is missing, `Provider.problem` and every call say so.
    """
    chosen = JudgeSettings.read()
    model = model or chosen.model
    is_claude = model.lower().startswith("claude")
    vendor = "ANTHROPIC" if is_claude else "OPENAI"
    endpoint = Endpoint(
        model=model.removeprefix("openai:"),
        api="anthropic" if is_claude else "openai",
        key=variable(f"{vendor}_API_KEY"),
        key_name=f"{vendor}_API_KEY",
        base_url=variable(f"{vendor}_BASE_URL") or None,
        address_name=f"{vendor}_BASE_URL",
        reasoning_effort=judging_effort(model),
        timeout_seconds=chosen.timeout_seconds,
        batches=chosen.batches,
        responses=chosen.responses,
    )
    return provider_at(endpoint)


def provider_at(endpoint: Endpoint, **changes: Any) -> Provider:
    endpoint = replace(endpoint, **changes)
    return AnthropicProvider(endpoint) if endpoint.api == "anthropic" else OpenAIProvider(endpoint)
