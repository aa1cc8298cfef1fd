"""Model calls saved as `{request, response}`, streamed or whole, joined into conversations."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from agents.readers.format import Format
from agents.readers.formats.conversations import (
    TURN_KEYS,
    dialect_of,
    id_of,
    messages_of_request,
    tools_of_request,
)
from agents.readers.messages import as_chat, is_message, likeness, with_thinking_apart
from agents.readers.omissions import refuse_calls_in_text
from agents.readers.problems import BadInputError, Problem
from agents.readers.responses import assembled, messages_of_response, usage_of_response
from agents.text.values import (
    Json,
    decoded,
    fingerprint,
    first_of,
    list_in,
    object_in,
    present,
    text_in,
    time_in,
)
from agents.tool_definitions import Definition, definitions_in
from agents.usage import Spending, count_in

# The most conversations tracked at once. Beyond it, the one silent longest counts as ended.
_MAX_OPEN = 1000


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
        return []  # The model gave no reply.
    if any(map(is_message, list_in(sent))):
        return list_in(sent)
    if isinstance(sent, str) and not sent.lstrip().startswith(("data:", "event:", "{", "[")):
        return [{"role": "assistant", "content": sent}]
    # Put an unknown shape under a key that no message has, so that `omissions` refuses it.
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
    """Find the conversation that this request continues, and the messages that it adds."""
    if earlier := text_in(request.get("previous_response_id")):
        for key, conversation in under_way.items():
            if conversation.last_reply_id == earlier:
                return under_way.pop(key), [one for one in asked if object_in(one).get("role") != "system"]
    replies = [number for number, one in enumerate(asked, 1) if object_in(one).get("role") == "assistant"]
    if replies and (key := _history_key(asked[: replies[-1]])) in under_way:
        return under_way.pop(key), asked[replies[-1] :]
    return None, asked


FORMAT = Format(_recognises, _read, goes_on_with=_recognises)
