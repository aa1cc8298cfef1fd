"""Messages in any provider's dialect, as the OpenAI chat messages that a transcript holds."""

import re
from collections.abc import Iterable
from typing import Any

from agents.readers.messages.blocks import blocks_of, messages_in_blocks
from agents.readers.messages.items import add_item, is_item
from agents.readers.messages.langchain import from_langchain
from agents.readers.values import Json, first_of, list_in, object_in, objects_in, paragraphs, text_in
from agents.transcript import Message

_REASONING_KEYS = ("reasoning_content", "thinking")
_THINK_TAGS = re.compile(r"\s*<(think|thinking)>(.*?)</\1>\s*", re.DOTALL)


def is_message(value: Any) -> bool:
    return isinstance(value, dict) and ("role" in value or is_item(value) or bool(from_langchain(value)))


def as_chat(sent: Iterable[Any]) -> list[Any]:
    """Chat messages stay as they are, and so does whatever is no message, for validation to name."""
    messages: list[Any] = []
    for one in sent:
        if not isinstance(one, dict):
            messages.append(one)
        elif is_item(one):
            add_item(messages, one)
        else:
            message = _with_reasoning(from_langchain(one) or one)
            if message.get("role") == "model":  # Gemini
                message["role"] = "assistant"
            blocks = blocks_of(message)
            messages += [message] if blocks is None else messages_in_blocks(message, blocks)
    return messages


def with_thinking_apart(message: Any) -> Any:
    """Open models keep their reasoning between tags at the start of the reply."""
    sent = object_in(message)
    found = _THINK_TAGS.match(text_in(sent.get("content"))) if sent.get("role") == "assistant" else None
    if not found:
        return message
    reasoning = paragraphs(sent.get("reasoning"), found[2].strip())
    return sent | {"content": sent["content"][found.end() :] or None, "reasoning": reasoning}


def likeness(message: Any) -> str:
    """What stays the same when a message comes again in the history of a later call."""
    sent = Message.reshape(dict(object_in(message)))
    if sent.get("tool_call_id"):
        return repr(("result", sent["tool_call_id"]))
    calls = [call.get("id") or call for call in objects_in(sent.get("tool_calls"))]
    return repr((sent.get("role"), calls or text_in(sent["content"]).strip()))


def _with_reasoning(sent: Json) -> Json:
    """With reasoning and calls under their own keys, wherever the provider put them."""
    message = dict(sent)
    if isinstance(message.get("additional_kwargs"), dict):
        extra = message.pop("additional_kwargs")
        message |= {
            key: extra[key]
            for key in ("tool_calls", "function_call", *_REASONING_KEYS)
            if extra.get(key) and not message.get(key)
        }
    if not message.get("reasoning"):
        texts = [message.pop(key) for key in _REASONING_KEYS if text_in(message.get(key))]
        details = [*list_in(message.get("reasoning_details")), *list_in(message.get("thinking_blocks"))]
        texts = texts or [first_of(one, "text", "summary", "thinking") for one in objects_in(details)]
        if reasoning := paragraphs(*texts):
            message["reasoning"] = reasoning
    return message
