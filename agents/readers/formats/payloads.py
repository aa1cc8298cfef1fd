"""The input or output of a traced step, which is whatever the framework had in hand."""

from typing import Any

from agents.readers.formats.conversations import messages_of_request
from agents.readers.formats.exchanges import messages_of_response
from agents.readers.messages import as_chat, is_message, with_thinking_apart
from agents.readers.messages.blocks import call_in, is_call
from agents.readers.messages.reprs import from_repr
from agents.readers.messages.streams import assembled
from agents.readers.values import Json, decoded, kind_of, list_in, object_in
from agents.text import as_text


def messages_in(payload: Any, role: str) -> list[Json]:
    """Messages, a request or a reply. Anything else is one message in that role."""
    value = decoded(payload)
    if value in (None, "", [], {}):
        return []
    found = _listed(value, role)
    if not found:
        has_blocks = isinstance(value, list) and all(map(kind_of, value))
        found = [{"role": role, "content": value if has_blocks else as_text(value)}]
    messages = as_chat(_with_calls_apart(one) for one in found if not defines_a_tool(one))
    return [with_thinking_apart(one) for one in messages]


def holds_messages(payload: Any, role: str) -> bool:
    return bool(_listed(decoded(payload), role))


def defines_a_tool(message: Json) -> bool:
    """Langfuse's LangChain handler lists the tools on offer among the messages."""
    offered = object_in(message.get("content")).keys() & {"function", "input_schema", "parameters"}
    return message.get("role") == "tool" and not message.get("tool_call_id") and bool(offered)


def _listed(value: Any, role: str) -> list[Json]:
    holder = (assembled(value) if role == "assistant" else None) or object_in(value)
    if is_message(holder):
        return [holder]
    found = messages_of_response(holder) if role == "assistant" else []
    found = found or (messages_of_request(holder) if role == "user" or "messages" in holder else [])
    if role == "assistant" and not found and _are_calls(value):
        return [{"role": role, "content": value}]
    return [one for sent in found or list_in(value) if is_message(one := from_repr(sent) or sent)]


def _are_calls(value: Any) -> bool:
    """With ids, which tell them from a reply in JSON that happens to have a name and arguments."""
    return bool(list_in(value)) and all(is_call(one) and call_in(one)["id"] for one in value)


def _with_calls_apart(message: Json) -> Json:
    """Some frameworks write a reply's calls as its content, and repeat that in the role of a tool."""
    if message.get("role") not in ("assistant", "tool") or message.get("tool_call_id"):
        return message
    if not _are_calls(calls := decoded(message.get("content"))):
        return message
    return message | {"role": "assistant", "content": None, "tool_calls": list(map(call_in, calls))}
