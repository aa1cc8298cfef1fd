"""Messages and tool definitions in span attributes: flattened, as JSON text, hidden or truncated."""

import json
import re
from typing import Any, NamedTuple

from pydantic_core import from_json

from agents.fields import content_as_text
from agents.readers.blocks import CALL_IDS, call_in, holds_blocks, parts_as_blocks, returned_text, sort_of
from agents.readers.messages import as_chat, from_langchain, is_item
from agents.readers.otlp.span import first, in_order, nested, text, unless_hidden
from agents.readers.otlp.steps import CUT, SpanMessage, SpanToolCall
from agents.text.values import Json, kind_of, label_in, object_in, objects_in, parsed
from agents.tool_definitions import Definition, definitions_in
from agents.transcript import ROLE_ALIASES

_OPENING = re.compile(r'\s*+(\{\s*+"messages"\s*+:\s*+)?\[\s*+\{\s*+"')
_ENDS_IN_TEXT = re.compile(r'"(?:content|text)"\s*+:\s*+"(?:[^"\\]|\\.)*+\\?\Z')


_THINKERS = ("thinking", "reasoning")
_ROLES = {
    **{role: role for role in ("system", "developer", "user", "assistant", "tool")},
    **ROLE_ALIASES,
    **dict.fromkeys(("agent", "bot", "chatbot", *_THINKERS), "assistant"),
    **dict.fromkeys(("ipython", "tool-response"), "tool"),
}


class TruncatedList(NamedTuple):
    """What is left of a JSON list that an exporter's limit on the length of attributes cut short."""

    whole: list[Any]
    last: Any = None
    """The item in which the cut fell, as far as it goes."""
    ends_in_text: bool = False


def parse_truncated(sent: str) -> TruncatedList | None:
    """Parse a truncated JSON list of objects; None where the text is not the start of one."""
    if not (opening := _OPENING.match(sent)):
        return None
    listed = sent[max(opening.end(1), 0) :]
    if isinstance(whole := parsed(listed.rstrip(", \n") + "]"), list):
        return TruncatedList(whole)
    # Half a message's text is worth having, where half a name or an id would mislead.
    in_text = bool(_ENDS_IN_TEXT.search(listed))
    try:
        items = from_json(listed, allow_partial="trailing-strings" if in_text else True)
    except (ValueError, TypeError):
        return None
    return TruncatedList(items[:-1], items[-1], in_text) if items and not _closes(listed) else None


def _closes(listed: str) -> bool:
    """Whether the list is complete, with something else after it."""
    try:
        json.JSONDecoder(strict=False).raw_decode(listed.lstrip())
    except ValueError:
        return False
    return True


def messages_in(value: Any, role: str) -> list[SpanMessage]:
    """Read a list of messages, one message or plain text. `role` is for those that name none."""
    sent = parsed(value)
    if isinstance(sent, str) and (remains := parse_truncated(sent)):
        return [*_before_the_cut(remains, role), CUT]
    if isinstance(sent, dict) and isinstance(sent.get("messages"), list):
        sent = sent["messages"]
    items = sent if isinstance(sent, list) else [sent]
    # Alone, an object of type `phone_call` is more likely data than an item of the Responses API.
    if not any(map(_is_message, items)) and not any(map(is_item, objects_in(sent))):
        return message_of({"content": sent}, role)
    return [said for item in items for said in _said_in(item, role)]


def message_of(message: Json, role: str) -> list[SpanMessage]:
    """Read one message. Its tool results become messages of their own, and an empty one gives none."""
    return _read(_untangled(message, role))


def result_text(value: Any) -> str:
    """What a tool returned, out of the JSON string or the LangChain message that it was wrapped in."""
    sent = parsed(value)
    message = from_langchain(sent) or object_in(sent)
    if "tool_call_id" in message and "content" in message:
        return returned_text(message["content"]) or ""
    return sent if isinstance(sent, str) else returned_text(value) or ""


def _before_the_cut(remains: TruncatedList, role: str) -> list[SpanMessage]:
    """The messages of a truncated list, with a partial request but no partial reply or result in a prompt.

    Those would duplicate the complete ones.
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


def _said_in(item: Any, role: str) -> list[SpanMessage]:
    if not isinstance(item, dict):
        return message_of({"content": item}, role)
    message = from_langchain(item) or item
    if "role" not in message:
        if (sort := sort_of(item)) != "other":
            return message_of({"parts": [item]}, role if sort == "text" else "assistant")
        if is_item(item):
            return _read(item)
    return message_of({"role": kind_of(item)} | object_in(message.get("data")) | message, role)


def _untangled(message: Json, role: str) -> Json:
    named = label_in(message.get("role")).lower()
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


def _read(message: Json) -> list[SpanMessage]:
    return [said for one in as_chat([message]) if (said := _as_said(one))]


def _as_said(message: Json) -> SpanMessage | None:
    if message["role"] == "tool":
        result = unless_hidden(returned_text(message.get("content")) or "")
        call_id = label_in(message.get("tool_call_id"))
        return SpanMessage("tool", result, call_id=call_id, failed=message.get("is_error") is True)
    sent = objects_in(message.get("tool_calls") or [message.get("function_call")])
    # Some libraries give a call twice.
    calls = tuple({call.id or n: call for n, call in enumerate(map(_invocation, sent)) if call.name}.values())
    content = unless_hidden(content_as_text(message.get("content"), may_be_data=False) or "")
    reasoning = unless_hidden(text(message.get("reasoning")))
    role = "assistant" if calls else message["role"]
    return SpanMessage(role, content, reasoning, calls) if content or reasoning or calls else None


def _invocation(sent: Json) -> SpanToolCall:
    call = call_in(sent)
    return SpanToolCall(
        label_in(first(call, "id")), label_in(first(call, "name")), text(first(call, "arguments"))
    )


def tools_offered(attributes: Json) -> list[Definition]:
    """The definitions of the tools that a model or an agent could call, in any convention."""
    listed = first(attributes, "gen_ai.tool.definitions", "ai.prompt.tools")
    openinference = [
        object_in(parsed(object_in(item.get("tool")).get("json_schema")))
        for item in objects_in(in_order(nested(attributes, "llm.tools")))
    ]
    openllmetry = objects_in(in_order(nested(attributes, "llm.request.functions")))
    return definitions_in([listed, openinference, openllmetry])


def tool_described(attributes: Json, name: str = "") -> list[Definition]:
    """The definition on a tool's own span, if that gives more than its name."""
    description = first(attributes, "gen_ai.tool.description", "tool.description")
    schema = first(attributes, "tool.parameters")
    name = name or first(attributes, "gen_ai.tool.name", "tool.name")
    found = definitions_in({"name": name, "description": description, "parameters": schema})
    return found if description or schema else []
