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
    """The messages in a step's input or output. Anything but a request or reply is one, in that role."""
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
    """Whether a message is really a tool definition, as Langfuse's LangChain handler lists them."""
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
    """Whether these are tool calls. Ids tell them from a JSON reply that has a name and arguments."""
    return bool(list_in(value)) and all(is_call(one) and call_in(one)["id"] for one in value)


def _with_calls_apart(message: Json) -> Json:
    """Move calls out of the content, where some frameworks write them, also in the role of a tool."""
    if message.get("role") not in ("assistant", "tool") or message.get("tool_call_id"):
        return message
    if not _are_calls(calls := decoded(message.get("content"))):
        return message
    return message | {"role": "assistant", "content": None, "tool_calls": list(map(call_in, calls))}
