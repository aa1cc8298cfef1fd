"""Messages as libraries put them in spans: flattened, as JSON text, hidden or cut short.

That undone, they are read like the messages of a file.
"""

from typing import Any

from agents.fields import content_as_text
from agents.readers.messages import as_chat
from agents.readers.messages.blocks import CALL_IDS, call_in, holds_blocks, returned_text, sort_of
from agents.readers.messages.items import is_item
from agents.readers.messages.langchain import from_langchain
from agents.readers.messages.parts import parts_as_blocks
from agents.readers.otlp.span import Attributes, first, in_order, label, parsed, text, unless_hidden
from agents.readers.otlp.steps import CUT, Invocation, Said
from agents.readers.otlp.truncation import Remains, remains_of
from agents.readers.values import Json, kind_of, object_in, objects_in
from agents.transcript import ROLE_ALIASES

_THINKERS = ("thinking", "reasoning")
_ROLES = {
    **{role: role for role in ("system", "developer", "user", "assistant", "tool")},
    **ROLE_ALIASES,
    **dict.fromkeys(("agent", "bot", "chatbot", *_THINKERS), "assistant"),
    **dict.fromkeys(("ipython", "tool-response"), "tool"),
}


def messages_in(value: Any, role: str) -> list[Said]:
    """Read a list of messages, one message or plain text. `role` is for those that name none."""
    sent = parsed(value)
    if isinstance(sent, str) and (remains := remains_of(sent)):
        return [*_before_the_cut(remains, role), CUT]
    if isinstance(sent, dict) and isinstance(sent.get("messages"), list):
        sent = sent["messages"]
    items = sent if isinstance(sent, list) else [sent]
    # Alone, an object of type `phone_call` is more likely data than an item of the Responses API.
    if not any(map(_is_message, items)) and not any(map(is_item, objects_in(sent))):
        return message_of({"content": sent}, role)
    return [said for item in items for said in _said_in(item, role)]


def message_of(message: Attributes, role: str) -> list[Said]:
    """Read one message. Its tool results become messages of their own, and an empty one gives none."""
    return _read(_untangled(message, role))


def result_text(value: Any) -> str:
    """What a tool returned, out of the JSON string or the LangChain message that it was wrapped in."""
    sent = parsed(value)
    message = from_langchain(sent) or object_in(sent)
    if "tool_call_id" in message and "content" in message:
        return returned_text(message["content"]) or ""
    return sent if isinstance(sent, str) else returned_text(value) or ""


def _before_the_cut(remains: Remains, role: str) -> list[Said]:
    """The messages of a truncated list, with half a request but not half a reply or result in a prompt.

    Those would double the whole ones.
    """
    whole, last, ends_in_text = remains
    if not any(map(_is_message, [*whole, last])):
        return messages_in([*whole, last] if ends_in_text else whole, role)
    half = _said_in(last, "assistant")
    if role != "assistant":
        half = [said for said in half if ends_in_text and said.role not in ("assistant", "tool")]
    return messages_in(whole, role) + [said for said in half if ends_in_text or said.calls]


def _is_message(item: Any) -> bool:
    named = isinstance(item, dict) and ("role" in item or "parts" in item or kind_of(item) in _ROLES)
    return named or bool(from_langchain(item))


def _said_in(item: Any, role: str) -> list[Said]:
    if not isinstance(item, dict):
        return message_of({"content": item}, role)
    message = from_langchain(item) or item
    if "role" not in message:
        if (sort := sort_of(item)) != "other":
            return message_of({"parts": [item]}, role if sort == "text" else "assistant")
        if is_item(item):
            return _read(item)
    return message_of({"role": kind_of(item)} | object_in(message.get("data")) | message, role)


def _untangled(message: Attributes, role: str) -> Json:
    named = label(message.get("role")).lower()
    role = _ROLES.get(named, role)
    content = parts_as_blocks(message.get("parts")) or first(message, "parts", "content", "refusal")
    if named in _THINKERS:
        message, content = message | {"reasoning": content}, None
    calls = objects_in(in_order(parsed(message["tool_calls"]))) if "tool_calls" in message else []
    return message | {
        **_content(content, role),
        "role": role,
        "type": None,
        "reasoning": text(first(message, "reasoning", "reasoning_content")),
        "tool_calls": [object_in(call.get("tool_call")) or call for call in calls],
        "tool_call_id": first(message, *CALL_IDS),
        "is_error": message.get("is_error") is True or message.get("status") == "error",
    }


def _content(content: Any, role: str) -> Json:
    blocks = parsed(content) if isinstance(content, str) and content.startswith("[") else content
    if not holds_blocks(blocks):
        return {"content": text(content) if role == "tool" and content != [] else content, "parts": None}
    return {"content": blocks, "parts": None} if role == "tool" else {"content": None, "parts": blocks}


def _read(message: Json) -> list[Said]:
    return [said for one in as_chat([message]) if (said := _as_said(one))]


def _as_said(message: Json) -> Said | None:
    if message["role"] == "tool":
        result = unless_hidden(returned_text(message.get("content")) or "")
        call_id = label(message.get("tool_call_id"))
        return Said("tool", result, call_id=call_id, failed=message.get("is_error") is True)
    sent = objects_in(message.get("tool_calls") or [message.get("function_call")])
    # Some libraries give a call twice.
    calls = tuple({call.id or n: call for n, call in enumerate(map(_invocation, sent)) if call.name}.values())
    content = unless_hidden(content_as_text(message.get("content"), may_be_data=False) or "")
    reasoning = unless_hidden(text(message.get("reasoning")))
    role = "assistant" if calls else message["role"]
    return Said(role, content, reasoning, calls) if content or reasoning or calls else None


def _invocation(sent: Json) -> Invocation:
    call = call_in(sent)
    return Invocation(label(first(call, "id")), label(first(call, "name")), text(first(call, "arguments")))
