"""Bare conversations, as sent to a model: a list of messages, or the body of a request."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from agents.readers.format import Format
from agents.readers.messages import as_chat, is_item, is_message, likeness, with_thinking_apart
from agents.readers.omissions import refuse_calls_in_text
from agents.text.values import (
    Json,
    fingerprint,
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

TURN_KEYS = ("messages", "input", "contents")

_PROMPT_KEYS = ("system", "instructions", "systemInstruction", "system_instruction")
_TOOL_KEYS = ("tools", "toolConfig", "functions")
_ANTHROPIC_BLOCKS = {"tool_use", "tool_result", "thinking"}
_BEDROCK_BLOCKS = {"text", "toolUse", "toolResult"}
# A record with one of these keys is meant as our own format, so a missing `agent` is reported.
_NATIVE_KEYS = {"agent", "summary", "memory", "started_at"}
_READ_KEYS = {*TURN_KEYS, *_PROMPT_KEYS, *_TOOL_KEYS, "session_id"}
_CONVERSATION_KEYS = ("conversation_id", "conversationId", "session_id", "sessionId", "thread_id", "threadId")
# A provider's ids are longer than this. Shorter ones, such as `call_1`, recur in other conversations.
_UNIQUE_ID_LENGTH = 20


def messages_of_request(request: Json) -> list[Any]:
    sent = first_of(request, *TURN_KEYS, "prompt", "prompts")
    turns = [sent] if isinstance(sent, str) else list_in(sent)
    if isinstance(sent, str) or request.keys() & {"contents", "prompts"}:
        turns = [_from_the_user(turn) for turn in turns]
    # Google's libraries take the prompt within `config`.
    prompt = first_of(object_in(request.get("config")) | request, *_PROMPT_KEYS)
    prompt = object_in(prompt).get("parts", prompt)
    return [{"role": "system", "content": prompt}, *turns] if prompt else turns


def tools_of_request(request: Json) -> list[Definition]:
    sent = object_in(request.get("config")) | request
    return definitions_in([sent.get(key) for key in _TOOL_KEYS])


def _from_the_user(turn: Any) -> Any:
    """Give a turn the user's role, unless it names another."""
    if isinstance(turn, str):
        return {"role": "user", "content": turn}
    return turn | {"role": turn.get("role") or "user"} if "parts" in object_in(turn) else turn


def dialect_of(request: Json) -> str:
    """The name of the request's API. It stands in for the agent's name, which no request holds."""
    sent = objects_in(request.get("messages"))
    if "input" in request or any(map(is_item, sent)):
        return "openai-responses"
    if "contents" in request or any(message.get("role") == "model" for message in sent):
        return "gemini"
    blocks = [one for each in sent if each.get("role") != "tool" for one in objects_in(each.get("content"))]
    kinds = set(map(kind_of, blocks))
    if kinds == {""} and any(block.keys() & _BEDROCK_BLOCKS for block in blocks):
        return "bedrock-converse"
    return "anthropic-messages" if "system" in request or kinds & _ANTHROPIC_BLOCKS else "openai-chat"


def id_of(messages: list[Any]) -> str:
    """A conversation id that stays the same as it grows: a hash up to its first unique time or call id."""
    for number, message in enumerate(map(object_in, messages), 1):
        ids = [text_in(call.get("id")) for call in objects_in(message.get("tool_calls"))]
        has_clock_time = ":" in text_in(message.get("timestamp")) and "." in message["timestamp"]
        if has_clock_time or any(len(one) >= _UNIQUE_ID_LENGTH for one in ids):
            return fingerprint(
                [(likeness(one), object_in(one).get("timestamp")) for one in messages[:number]]
            )[:32]
    return fingerprint(messages)[:32]


def _is_whole(value: Json) -> bool:
    has_items = any(map(is_message, list_in(value.get("input")))) or any(
        "parts" in turn for turn in objects_in(value.get("contents"))
    )
    # Accept several messages with no role, so that `omissions` can report what they have instead.
    sent = objects_in(value.get("messages"))
    return (any(map(is_message, sent)) or len(sent) > 1 or has_items) and not value.keys() & _NATIVE_KEYS


def _read(requests: Iterable[Json]) -> Iterator[Json]:
    for request in requests:
        messages = [with_thinking_apart(one) for one in as_chat(messages_of_request(request))]
        refuse_calls_in_text(messages)
        times = [when for one in objects_in(messages) if (when := time_in(one.get("timestamp")))]
        yield {key: value for key, value in request.items() if key not in _READ_KEYS} | {
            "agent": dialect_of(request),
            "id": first_of(request, "id", "session_id", "conversation_id") or id_of(messages),
            "started_at": min(times, default=None) or time_in(first_of(request, "timestamp", "created_at")),
            "ended_at": request.get("ended_at") or max(times, default=None),
            "messages": messages,
            **present(tools=tools_of_request(request)),
        }


def _conversations(messages: Iterable[Json]) -> list[Json]:
    """Group messages by conversation id, since a table of messages may hold many conversations."""
    by_id = defaultdict(list)
    current = ""
    for message in messages:
        current = label_in(first_of(message, *_CONVERSATION_KEYS)) or current
        by_id[current].append(message)
    if len(by_id.keys() - {""}) < 2:
        return [{"messages": [message for own in by_id.values() for message in own]}]
    return [present(id=key, messages=own) for key, own in by_id.items()]


WHOLE = Format(_is_whole, _read)
MESSAGE_BY_MESSAGE = Format(
    is_message,
    lambda messages: _read(_conversations(messages)),
    # A message with no role stays in its conversation, so that the error can give its number.
    goes_on_with=lambda value: is_message(value) or not value.keys() & {"messages", *_NATIVE_KEYS},
)
