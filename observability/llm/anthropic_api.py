"""Anthropic, through its own API. That takes no temperature."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from agents.text.values import Json, object_in, paragraphs, present, text_in
from observability.llm.exchange import Answer, ModelError, Prompt
from observability.llm.failures import failure, unfinished, unreadable
from observability.llm.openai_api import OpenAIProvider
from observability.llm.provider import Completion, Provider

if TYPE_CHECKING:
    import anthropic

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
