"""Messages in any provider's dialect, as the OpenAI chat messages that a transcript holds."""

from collections.abc import Iterable
from typing import Any, get_args

from agents.readers.messages.blocks import blocks_of, messages_in_blocks
from agents.readers.messages.items import add_item, is_item
from agents.readers.messages.langchain import from_langchain
from agents.readers.values import Json, first_of, list_in, object_in, objects_in, paragraphs, text_in
from agents.thinking import thinking_apart
from agents.transcript import ROLE_ALIASES, Message, Role

ROLE_NAMES = frozenset((*get_args(Role), *ROLE_ALIASES))

_REASONING_KEYS = ("reasoning_content", "thinking")


def is_message(value: Any) -> bool:
    return isinstance(value, dict) and ("role" in value or is_item(value) or bool(from_langchain(value)))


def as_chat(sent: Iterable[Any]) -> list[Any]:
    """Translate messages to chat messages. Whatever is no message stays, for validation to name."""
    messages: list[Any] = []
    for one in sent:
        if not isinstance(one, dict):
            messages.append(one)
        elif is_item(one):
            add_item(messages, one)
        else:
            message = _under_own_keys(from_langchain(one) or one)
            if message.get("role") == "model":  # Gemini
                message["role"] = "assistant"
            blocks = blocks_of(message)
            messages += [message] if blocks is None else messages_in_blocks(message, blocks)
    return messages


def with_thinking_apart(message: Any) -> Any:
    """Move reasoning out of a reply, where open models put it between tags at the start."""
    sent = object_in(message)
    content = text_in(sent.get("content")) if sent.get("role") == "assistant" else ""
    reasoning, answer = thinking_apart(content, opening_optional=False)
    if answer == content.strip():
        return message
    as_written = content[content.rindex(answer) :] or None
    return sent | {"content": as_written, "reasoning": paragraphs(sent.get("reasoning"), reasoning)}


def likeness(message: Any) -> str:
    """A key that stays the same when a message is repeated in the history of a later call."""
    sent = Message.reshape(dict(object_in(message)))
    if sent.get("tool_call_id"):
        return repr(("result", sent["tool_call_id"]))
    calls = [call.get("id") or call for call in objects_in(sent.get("tool_calls"))]
    return repr((sent.get("role"), calls or text_in(sent["content"]).strip()))


def _under_own_keys(sent: Json) -> Json:
    """Move reasoning, calls and spoken words to our keys, from wherever the provider put them."""
    message = dict(sent)
    if isinstance(message.get("additional_kwargs"), dict):
        extra = message.pop("additional_kwargs")
        message |= {
            key: extra[key]
            for key in ("tool_calls", "function_call", *_REASONING_KEYS)
            if extra.get(key) and not message.get(key)
        }
    if not message.get("content") and (spoken := text_in(object_in(message.get("audio")).get("transcript"))):
        message["content"] = spoken
    if not message.get("reasoning"):
        texts = [message.pop(key) for key in _REASONING_KEYS if text_in(message.get(key))]
        details = [*list_in(message.get("reasoning_details")), *list_in(message.get("thinking_blocks"))]
        texts = texts or [first_of(one, "text", "summary", "thinking") for one in objects_in(details)]
        if reasoning := paragraphs(*texts):
            message["reasoning"] = reasoning
    return message
