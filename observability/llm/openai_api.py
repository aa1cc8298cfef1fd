"""OpenAI, and whatever speaks its chat API: OpenRouter, Google, a local server."""

import json
import re
from collections.abc import Mapping
from functools import cached_property
from types import ModuleType
from typing import TYPE_CHECKING, Any

from agents.readers.values import Json, object_in, objects_in, text_in
from agents.text import as_text, storable_json
from agents.transcript import Usage
from observability.llm.endpoint import Endpoint
from observability.llm.exchange import Answer, ModelError, Prompt, Reply
from observability.llm.failures import failure, unfinished, unreadable
from observability.llm.provider import Provider, usage_in
from observability.llm.reasoning import reasoning_in

if TYPE_CHECKING:
    import openai

OPENAI_HOME = "https://api.openai.com/v1"
_AT_OPENAI = re.compile(r"https://([\w-]+\.)?api\.openai\.com(/|$)")
_LIMITS = ("max_tokens", "max_completion_tokens")
_ENDED = ("completed", "failed", "expired", "cancelled")
_NEVER_REASONS = ("gpt-3", "gpt-4")
# Reasoning is paid from the same allowance as the answer.
_ROOM_TO_THINK = 4096


class OpenAIProvider(Provider):
    max_batch_prompts = 50_000
    max_batch_bytes = 200_000_000

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint)
        self._is_openai = bool(_AT_OPENAI.match(endpoint.base_url or OPENAI_HOME))
        # Some other servers silently ignore the newer name for the limit.
        self._refused = {"max_tokens"} if self._is_openai else set()

    @property
    def supports_batches(self) -> bool:
        return self._is_openai if self.endpoint.batches is None else self.endpoint.batches

    def complete(self, messages: list[Json], *, max_tokens: int | None = None, **options: Any) -> Json:
        """One chat completion, exactly as the provider sent it. Raises ModelError."""
        with self._calling():
            while True:
                body = self._body(messages, max_tokens, self._refused) | options
                if "tools" in body and "reasoning_effort" in body:
                    body["reasoning_effort"] = "none"  # The chat API takes tools with no other.
                try:
                    response = self._client.chat.completions.with_raw_response.create(
                        **body, extra_body=dict(self.endpoint.extra_body)
                    )
                except self._sdk().APIStatusError as error:
                    refused = _refused_in(body.keys() - options.keys(), error.status_code, error.body)
                    if refused is None:
                        raise
                    self._refused = self._refused | {refused}
                else:
                    return object_in(json.loads(response.text))

    def chat(
        self, messages: list[Json], *, max_tokens: int | None = None, **options: Any
    ) -> tuple[Json, Usage]:
        """The choice, which has a `message`, and what it used. Raises ModelError."""
        completion = self.complete(messages, max_tokens=max_tokens, **options)
        if isinstance(choice := self._choice_in(completion), ModelError):
            raise choice
        try:
            return storable_json(choice), usage_in(completion.get("usage"))
        except ValueError:
            raise unreadable(self.endpoint) from None

    def _sdk(self) -> ModuleType:
        import openai

        return openai

    @cached_property
    def _client(self) -> "openai.OpenAI":
        import openai

        return openai.OpenAI(base_url=self.endpoint.base_url or OPENAI_HOME, **self._client_options())

    def _body(self, messages: list[Json], max_tokens: int | None, refused: set[str]) -> Json:
        body: Json = {"model": self.model, "messages": messages}
        if self.endpoint.reasoning_effort and "reasoning_effort" not in refused:
            body["reasoning_effort"] = self.endpoint.reasoning_effort
            max_tokens = max_tokens and max_tokens + _ROOM_TO_THINK
        elif self.endpoint.temperature is not None and "temperature" not in refused:
            body["temperature"] = self.endpoint.temperature
        if max_tokens and (names := [name for name in _LIMITS if name not in refused]):
            body[names[0]] = max_tokens
        return body

    def _ask(self, prompt: Prompt) -> Reply:
        answer = self._read(self.complete(_messages(prompt), max_tokens=prompt.max_tokens), batch=False)
        if isinstance(answer, ModelError):
            raise answer
        return answer

    def _choice_in(self, completion: Json) -> Json | ModelError:
        choice = next(iter(objects_in(completion.get("choices"))), {})
        # Gateways report a failure further upstream inside a 200.
        if error := completion.get("error") or choice.get("error"):
            code = object_in(error).get("code")
            return failure(self.endpoint, code if isinstance(code, int) else 502, error)
        return choice if isinstance(choice.get("message"), dict) else unreadable(self.endpoint)

    def _read(self, completion: Json, *, batch: bool) -> Answer:
        if isinstance(choice := self._choice_in(completion), ModelError):
            return choice
        message = choice["message"]
        content = message.get("content")
        text = text_in(content) or "".join(text_in(part.get("text")) for part in objects_in(content))
        reply = Reply(
            text=text or text_in(message.get("refusal")),
            model=text_in(completion.get("model")),
            cut_off=choice.get("finish_reason") == "length",
            refused=bool(message.get("refusal")) or choice.get("finish_reason") == "content_filter",
            reasoning=reasoning_in(message | {"content": None}).text,
        )
        usage = object_in(completion.get("usage"))
        billed = {"cost_usd": usage["cost"]} if isinstance(usage.get("cost"), float) and not batch else {}
        return self._finished(reply, usage | billed, batch=batch)

    def _submit_batch(self, prompts: Mapping[str, Prompt]) -> str:
        # A refusal would surface only hours later, so send nothing that a reasoning model refuses.
        refused = {"max_tokens"} | (set() if self.model.startswith(_NEVER_REASONS) else {"temperature"})
        lines = (
            {
                "custom_id": key,
                "method": "POST",
                "url": "/v1/chat/completions",
                "body": self._body(_messages(one), one.max_tokens, refused) | dict(self.endpoint.extra_body),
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

    def _collect_batch(self, batch_id: str) -> dict[str, Answer] | None:
        batch = object_in(json.loads(self._client.batches.with_raw_response.retrieve(batch_id).text))
        if not (state := text_in(batch.get("status"))):
            raise unreadable(self.endpoint)
        if state not in _ENDED:
            return None
        answers: dict[str, Answer] = {}
        for name in ("error_file_id", "output_file_id"):
            answers |= {key: self._result(line, state) for key, line in self._lines(batch.get(name)).items()}
        counted = object_in(batch.get("request_counts")).get("total")
        if state != "completed" or len(answers) != counted:
            errors = objects_in(object_in(batch.get("errors")).get("data"))
            missing = failure(self.endpoint, 400, errors) if errors else unfinished(state)
            answers = dict.fromkeys(self._keys_sent(batch), missing) | answers
        return answers

    def _keys_sent(self, batch: Json) -> list[str]:
        try:
            return list(self._lines(batch.get("input_file_id")))
        except self._sdk().NotFoundError:
            return []

    def _lines(self, file_id: str | None) -> dict[str, Json]:
        """A file's lines by key. One that is damaged must not cost the rest, which are paid for."""
        found = {}
        for line in self._client.files.content(file_id).content.splitlines() if file_id else []:
            try:
                record = object_in(json.loads(line))
            except ValueError:
                continue
            if key := text_in(record.get("custom_id")):
                found[key] = record
        return found

    def _result(self, line: Json, state: str) -> Answer:
        response = object_in(line.get("response"))
        if (status := response.get("status_code")) == 200:
            return self._read(object_in(response.get("body")), batch=True)
        if isinstance(status, int):
            return failure(self.endpoint, status, response.get("body"))
        if object_in(line.get("error")).get("code") in ("batch_expired", "batch_cancelled"):
            return unfinished(state)
        return failure(self.endpoint, 500, line.get("error"))


def _messages(prompt: Prompt) -> list[Json]:
    system = [{"role": "system", "content": prompt.system}] if prompt.system else []
    return [*system, {"role": "user", "content": prompt.user}]


def _refused_in(sent: set[str], status: int, error: Any) -> str | None:
    """The parameter to do without. A limit that is only too high for the context is not refused as such."""
    said = as_text(error).lower()
    if status not in (400, 422) or re.search(r"context[ _](length|window|size)|too large|at most", said):
        return None
    optional = ("temperature", "reasoning_effort", *_LIMITS)
    return next((name for name in optional if name in sent and name in said), None)
