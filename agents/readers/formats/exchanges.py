"""Model calls saved as `{request, response}`, streamed or whole, joined into conversations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic.alias_generators import to_snake

from agents.fields import figure_in
from agents.readers.format import Format
from agents.readers.formats.conversations import (
    TURN_KEYS,
    dialect_of,
    id_of,
    messages_of_request,
    tools_of_request,
)
from agents.readers.messages import as_chat, is_message, likeness, with_thinking_apart
from agents.readers.native import fingerprint, refuse_calls_in_text
from agents.readers.problems import BadInputError, Problem
from agents.text.values import (
    Json,
    decoded,
    first_of,
    kind_of,
    label_in,
    list_in,
    object_in,
    objects_in,
    present,
    text_in,
    time_in,
)
from agents.tool_definitions import Definition, definitions_in
from agents.transcript import Usage
from agents.usage import Spending, count_in

_OPENAI_TEXTS = ("content", "refusal", "reasoning", "reasoning_content")
_ANTHROPIC_TEXTS = ("text", "thinking", "partial_json")


# So many conversations may be under way at once. The one silent longest then counts as ended.
_MAX_OPEN = 1000

# Each of our figures is the sum of these. Bedrock leaves the cache out of its input, and Gemini its thinking
# out of its output.
_BEDROCK_TOKENS = {
    "input_tokens": ("input_tokens", "cache_read_input_tokens", "cache_write_input_tokens"),
    "output_tokens": ("output_tokens",),
    "cached_input_tokens": ("cache_read_input_tokens",),
    "cache_write_tokens": ("cache_write_input_tokens",),
}
_GEMINI_TOKENS = {
    "input_tokens": ("prompt_token_count", "tool_use_prompt_token_count"),
    "output_tokens": ("candidates_token_count", "thoughts_token_count"),
    "cached_input_tokens": ("cached_content_token_count",),
}
_OLLAMA_TOKENS: dict[str, tuple[str, ...]] = {
    "input_tokens": ("prompt_eval_count",),
    "output_tokens": ("eval_count",),
}
_MESSAGE_KEYS = ("role", "content", "parts", "tool_calls", "function_call", "reasoning", "reasoning_content")


def assembled(sent: Any) -> Json | None:
    """Rebuild a streamed response from a list of chunks, or server-sent events as text; otherwise None."""
    chunks = _chunks(sent)
    kinds = set(map(kind_of, chunks))
    if any("delta" in choice for chunk in chunks for choice in objects_in(chunk.get("choices"))):
        return _openai(chunks)
    if "message_start" in kinds:
        return _anthropic(chunks)
    if kinds & {"response.completed", "response.incomplete", "response.failed"}:
        last: Json = next((one["response"] for one in chunks[::-1] if object_in(one.get("response"))), {})
        items = [one.get("item") for one in chunks if kind_of(one) == "response.output_item.done"]
        return last | {"output": last.get("output") or items}
    return _gemini(chunks) if any("candidates" in chunk for chunk in chunks) else None


def _chunks(sent: Any) -> list[Json]:
    if isinstance(sent, str) and sent.lstrip().startswith(("data:", "event:", ":")):
        sent = [line for line in sent.split("\n") if line.startswith("data:")]
    return objects_in([decoded(text_in(one).removeprefix("data:") or one) for one in list_in(sent)])


def _merged(chunks: list[Json]) -> Json:
    """The last value of each key, such as the usage."""
    return {key: value for chunk in chunks for key, value in chunk.items() if value not in (None, "")}


def _joined(pieces: list[Json], key: str) -> str:
    return "".join(text_in(piece.get(key)) for piece in pieces)


def _openai(chunks: list[Json]) -> Json:
    choices = [one for chunk in chunks for one in objects_in(chunk.get("choices")) if not one.get("index")]
    deltas = [object_in(choice.get("delta")) for choice in choices]
    calls: list[list[Json]] = []
    by_index: dict[str, list[Json]] = {}
    for delta in deltas:
        legacy = [{"function": delta["function_call"]}] if delta.get("function_call") else []
        for piece in objects_in(delta.get("tool_calls")) or legacy:
            index, call_id = label_in(piece.get("index")), piece.get("id")
            # Some providers give every call the same index.
            if index not in by_index or (call_id and call_id != by_index[index][0]["id"]):
                calls.append([])
                by_index[index] = calls[-1]
            by_index[index].append(object_in(piece.get("function")) | {"id": call_id})
    made = [_merged(pieces) | {"arguments": _joined(pieces, "arguments") or None} for pieces in calls]
    message = present(**{key: _joined(deltas, key) for key in _OPENAI_TEXTS}, tool_calls=made)
    return _merged(chunks) | {"choices": [{"message": message}]}


def _anthropic(events: list[Json]) -> Json:
    message = _merged([object_in(event.get("message")) for event in events])
    opened = {label_in(one.get("index")): one["content_block"] for one in events if "content_block" in one}
    deltas = defaultdict(list)
    for event in events:
        deltas[label_in(event.get("index"))].append(object_in(event.get("delta")))
    blocks = []
    for index, block in opened.items():
        added = present(**{key: _joined([object_in(block), *deltas[index]], key) for key in _ANTHROPIC_TEXTS})
        blocks.append(object_in(block) | added | present(input=added.get("partial_json")))
    usage = _merged([object_in(one.get("usage")) for one in (message, *events)])
    return message | {"role": "assistant", "content": blocks, "usage": usage}


def _gemini(chunks: list[Json]) -> Json:
    parts: list[Json] = []
    for candidate in (one for chunk in chunks for one in objects_in(chunk.get("candidates"))[:1]):
        for part in objects_in(object_in(candidate.get("content")).get("parts")):
            last = parts[-1] if parts else {}
            if text_in(last.get("text")) and "text" in part and last.get("thought") == part.get("thought"):
                parts[-1] = last | {"text": last["text"] + text_in(part["text"])}
            else:
                parts.append(part)
    return _merged(chunks) | {"candidates": [{"content": {"parts": parts}}]}


def messages_of_response(response: Json) -> list[Any]:
    if choices := objects_in(response.get("choices")):
        # Without a message or a text, the choice stays whole, so that what it does hold is not lost unseen.
        said = object_in(choices[0].get("message")) or present(content=choices[0].get("text")) or choices[0]
        return [{"role": "assistant"} | said]
    if response.get("role") == "assistant":
        return [{key: response[key] for key in _MESSAGE_KEYS if key in response}]
    if candidates := objects_in(response.get("candidates")):  # Gemini
        return [{"role": "model"} | one for one in objects_in([candidates[0].get("content")])]
    output = response.get("output")
    # Bedrock, Ollama and Google's Agent Development Kit put one message in an envelope.
    inner = (object_in(output).get("message"), response.get("message"), response.get("content"), output)
    return list_in(output) or [one for one in inner if is_message(one)][:1]


def usage_of_response(response: Json) -> Json:
    usage = object_in(first_of(response, "usage", "usageMetadata", "usage_metadata"))
    if usage.keys() & {"promptTokenCount", "prompt_token_count"}:
        terms = _GEMINI_TOKENS
    elif "inputTokens" in usage:
        terms = _BEDROCK_TOKENS
    elif "eval_count" in response:
        usage, terms = response, _OLLAMA_TOKENS
    elif "prompt_tokens" in usage and not any(key.startswith("cache_") and usage[key] for key in usage):
        return with_thinking_counted(Usage.reshape(dict(usage)), usage.get("total_tokens"))
    else:
        return usage
    counts = {to_snake(key): count for key, sent in usage.items() if (count := figure_in(sent)) is not None}
    figures = {
        ours: sum(counts.get(name, 0) for name in theirs)
        for ours, theirs in terms.items()
        if counts.keys() & theirs
    }
    return with_thinking_counted(figures, counts.get("total_token_count"))


def with_thinking_counted(usage: Json, total: Any) -> Json:
    """Count thinking as output. Gemini bills it so, and many libraries report it only within the total."""
    asked, answered = figure_in(usage.get("input_tokens")), figure_in(usage.get("output_tokens"))
    if asked is None or answered is None:
        return usage
    return usage | {"output_tokens": max(answered, count_in(total) - asked)}


def _sent(exchange: Json, side: str) -> Any:
    """The body of the request or response, which recorders and batch files wrap beside the headers."""
    sent = decoded(exchange.get(side))
    body = decoded(first_of(object_in(sent), "body", "parsed_body"))
    return decoded(object_in(body).get("string")) or body or sent


def _body(exchange: Json, side: str) -> Json:
    sent = _sent(exchange, side)
    return assembled(sent) or object_in(sent)


def _reply(exchange: Json, response: Json) -> list[Any]:
    if found := messages_of_response(response):
        return found
    sent = _sent(exchange, "response")
    if response.keys() & {"candidates", "promptFeedback", "prompt_feedback"} or response.get("output") == []:
        return []  # The model gave none.
    if any(map(is_message, list_in(sent))):
        return list_in(sent)
    if isinstance(sent, str) and not sent.lstrip().startswith(("data:", "event:", "{", "[")):
        return [{"role": "assistant", "content": sent}]
    # Under a key that no message has, for `omissions` to refuse.
    return [{"role": "assistant", "response": sent}] if sent else []


def _failed(exchange: Json, response: Json) -> bool:
    status = first_of(object_in(decoded(exchange.get("response"))), "status_code", "statusCode", "status")
    return bool(response.get("error")) or count_in(object_in(status).get("code", status)) >= 400


def _sides(exchange: Json) -> tuple[Json, Json]:
    if exchange.get("object") in ("chat.completion", "response"):
        return exchange, exchange  # A reply alone, or with the request's keys beside its own.
    return _body(exchange, "request") or exchange, _body(exchange, "response")


def _recognises(value: Json) -> bool:
    request, response = _sides(value)
    is_wrapped = request is not value and bool(request.keys() & TURN_KEYS)
    return is_wrapped or bool(messages_of_response(response))


@dataclass
class _Conversation:
    agent: str
    id: str
    model: str = ""
    last_reply_id: str = ""
    messages: list[Any] = field(default_factory=list)
    tools: list[Definition] = field(default_factory=list)
    times: list[str] = field(default_factory=list)
    spending: Spending = field(default_factory=Spending)

    def as_record(self) -> Json:
        return self.spending.as_fields(self.model) | {
            "agent": self.agent,
            "id": self.id,
            "started_at": min(self.times, default=None),
            "ended_at": max(self.times) if len(self.times) > 1 else None,
            "messages": self.messages,
            **present(tools=self.tools),
        }


def _read(exchanges: Iterable[Json]) -> Iterator[Json]:
    refused: dict[Problem, None] = {}
    is_empty = True
    for conversation in _conversations(exchanges):
        is_empty = False
        try:
            refuse_calls_in_text(conversation.messages)
        except BadInputError as error:
            refused |= dict.fromkeys(error.problems)
        else:
            yield conversation.as_record()
    if is_empty:
        raise BadInputError(Problem("holds only calls to a model that failed"))
    if refused:
        raise BadInputError(*refused)


def _conversations(exchanges: Iterable[Json]) -> Iterator[_Conversation]:
    under_way: dict[str, _Conversation] = {}
    for exchange in exchanges:
        request, response = _sides(exchange)
        if _failed(exchange, response) and not messages_of_response(response):
            continue  # The call failed, and its retry says it all again.
        if history := list_in(response.get("automatic_function_calling_history")):
            request = request | {"contents": history}  # Google's library ran the tools itself.
        asked = [with_thinking_apart(one) for one in as_chat(messages_of_request(request))]
        reply = [with_thinking_apart(one) for one in as_chat(_reply(exchange, response))]
        reply_id = text_in(first_of(response, "id", "responseId", "response_id"))
        conversation, new = _continued(under_way, request, asked)
        if conversation is None:
            agent = "anthropic-messages" if response.get("type") == "message" else dialect_of(request)
            conversation = _Conversation(agent, reply_id or id_of(asked + reply))
        conversation.messages += new + reply
        offered = tools_of_request(request) or response.get("tools")  # The Responses API repeats them.
        conversation.tools = definitions_in([conversation.tools, offered])
        conversation.last_reply_id = reply_id
        answered_by = first_of(response, "model", "modelVersion", "model_version")
        conversation.model = text_in(answered_by or first_of(request, "model", "modelId"))
        conversation.spending.add(conversation.model, usage_of_response(response))
        when = time_in(first_of(response, "created", "created_at") or exchange.get("timestamp"))
        conversation.times += [when] if when else []
        key = _history_key(conversation.messages)
        if key in under_way or len(under_way) >= _MAX_OPEN:
            yield under_way.pop(key if key in under_way else next(iter(under_way)))
        under_way[key] = conversation
    yield from under_way.values()


def _history_key(messages: list[Any]) -> str:
    return fingerprint([likeness(one) for one in messages if object_in(one).get("role") != "system"])


def _continued(
    under_way: dict[str, _Conversation], request: Json, asked: list[Any]
) -> tuple[_Conversation | None, list[Any]]:
    """The conversation that this request goes on with, and the messages that it adds."""
    if earlier := text_in(request.get("previous_response_id")):
        for key, conversation in under_way.items():
            if conversation.last_reply_id == earlier:
                return under_way.pop(key), [one for one in asked if object_in(one).get("role") != "system"]
    replies = [number for number, one in enumerate(asked, 1) if object_in(one).get("role") == "assistant"]
    if replies and (key := _history_key(asked[: replies[-1]])) in under_way:
        return under_way.pop(key), asked[replies[-1] :]
    return None, asked


FORMAT = Format(_recognises, _read, goes_on_with=_recognises)
