"""OpenAI, and whatever speaks its chat API: OpenRouter, Google, a local server."""

import json
import re
from collections.abc import Callable, Mapping, Sequence, Set
from functools import partial
from typing import TYPE_CHECKING, Any

from agents.text import as_text
from agents.text.values import Json, object_in, objects_in, present, text_in
from observability.llm.exchange import Answer, ModelError, Prompt
from observability.llm.failures import failure, unfinished, unreadable
from observability.llm.provider import Completion, Provider
from observability.llm.responses_api import as_completion, as_request
from observability.llm.settings import Endpoint

if TYPE_CHECKING:
    import openai

_AT_OPENAI = re.compile(r"https://([\w-]+\.)?api\.openai\.com(/|$)")
_LIMITS = ("max_tokens", "max_completion_tokens")
_OPTIONAL = ("temperature", "reasoning_effort", "reasoning_summary", "encrypted_content", *_LIMITS)
# A limit that is only too high for the context is not refused as such.
_TOO_HIGH = re.compile(r"context_(length|window|size)|too_large|at_most")
_ENDED = ("completed", "failed", "expired", "cancelled")
_NEVER_REASONS = ("gpt-3", "gpt-4")
# Reasoning is paid from the same allowance as the answer.
_ROOM_TO_THINK = 4096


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
        """Asks again without any optional parameter that the model refuses, and never sends that again."""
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
