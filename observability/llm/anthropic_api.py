"""Anthropic, through its own API. That takes no temperature."""

import json
from collections.abc import Mapping
from functools import cached_property
from types import ModuleType
from typing import TYPE_CHECKING, Any

from agents.readers.values import Json, object_in, objects_in, paragraphs, text_in
from observability.llm.exchange import Answer, ModelError, Prompt, Reply
from observability.llm.failures import failure, unfinished, unreadable
from observability.llm.provider import Provider

if TYPE_CHECKING:
    import anthropic

ANTHROPIC_HOME = "https://api.anthropic.com"
# A batch's errors come with no status of their own.
_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
}


class AnthropicProvider(Provider):
    max_batch_prompts = 100_000
    max_batch_bytes = 256_000_000

    @property
    def supports_batches(self) -> bool:
        return self.endpoint.batches is not False

    def converse(self, messages: list[Json], *, max_tokens: int) -> Reply:
        """The next turn of a conversation in plain text, which may open with a system prompt."""
        system = paragraphs(*(one["content"] for one in messages if one["role"] == "system"))
        turns = [one for one in messages if one["role"] != "system"]
        with self._calling():
            return self._send(self._body(Prompt(system or "", "", max_tokens)) | {"messages": turns})

    def _sdk(self) -> ModuleType:
        import anthropic

        return anthropic

    @cached_property
    def _client(self) -> "anthropic.Anthropic":
        import anthropic

        return anthropic.Anthropic(
            base_url=self.endpoint.base_url or ANTHROPIC_HOME, **self._client_options()
        )

    def _body(self, prompt: Prompt) -> Any:
        return {
            "model": self.model,
            "max_tokens": prompt.max_tokens,
            "messages": [{"role": "user", "content": prompt.user}],
        } | ({"system": prompt.system} if prompt.system else {})

    def _ask(self, prompt: Prompt) -> Reply:
        return self._send(self._body(prompt))

    def _send(self, body: Any) -> Reply:
        response = self._client.messages.with_raw_response.create(
            **body, extra_body=dict(self.endpoint.extra_body)
        )
        answer = self._read(object_in(json.loads(response.http_response.read())), batch=False)
        if isinstance(answer, ModelError):
            raise answer
        return answer

    def _read(self, message: Json, *, batch: bool) -> Answer:
        if not isinstance(message.get("content"), list):
            return unreadable(self.endpoint)
        blocks = objects_in(message["content"])
        reply = Reply(
            text="".join(text_in(block.get("text")) for block in blocks),
            model=text_in(message.get("model")),
            cut_off=message.get("stop_reason") in ("max_tokens", "model_context_window_exceeded"),
            refused=message.get("stop_reason") == "refusal",
            reasoning=paragraphs(*(block.get("thinking") for block in blocks)) or "",
        )
        return self._finished(reply, message.get("usage"), batch=batch)

    def _submit_batch(self, prompts: Mapping[str, Prompt]) -> str:
        extra = dict(self.endpoint.extra_body)
        # The first attempt may have gone through, and a second would buy the batch twice.
        batch = self._client.with_options(max_retries=0).messages.batches.create(
            requests=[{"custom_id": key, "params": self._body(one) | extra} for key, one in prompts.items()]
        )
        return self._id_of(batch)

    def _collect_batch(self, batch_id: str) -> dict[str, Answer] | None:
        batch = self._client.messages.batches.retrieve(batch_id)
        if not getattr(batch, "processing_status", None):
            raise unreadable(self.endpoint)
        if batch.processing_status != "ended":
            return None
        if not batch.results_url:
            raise ModelError("The provider no longer keeps this batch's results.")
        lines = (line.to_dict(warnings=False) for line in self._client.messages.batches.results(batch_id))
        return {text_in(line.get("custom_id")): self._result(object_in(line.get("result"))) for line in lines}

    def _result(self, result: Json) -> Answer:
        match result.get("type"):
            case "succeeded":
                return self._read(object_in(result.get("message")), batch=True)
            case "errored":
                error = object_in(object_in(result.get("error")).get("error"))
                return failure(self.endpoint, _STATUSES.get(text_in(error.get("type")), 500), error)
            case state:
                return unfinished(text_in(state))
