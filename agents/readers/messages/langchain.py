"""LangChain's messages, as `model_dump`, `messages_to_dict`, `dumpd` or JavaScript's `toJSON` writes them."""

from typing import Any

from agents.readers.values import Json, first_of, kind_of, list_in, object_in, objects_in, text_in
from agents.transcript import ROLE_ALIASES

_ROLES = {kind: ROLE_ALIASES.get(kind, kind) for kind in ("human", "ai", "function", "tool", "system")}
_KEPT = (
    *("content", "tool_calls", "function_call", "tool_call_id", "is_error"),
    *("reasoning", "reasoning_content", "additional_kwargs", "timestamp"),
)


def from_langchain(sent: Any) -> Json | None:
    """A LangChain message as a chat message; None for anything else.

    It reads what `model_dump`, `messages_to_dict`, `dumpd` and JavaScript's `toJSON` write.
    """
    if not isinstance(sent, dict) or "role" in sent:
        return None
    holders = (object_in(first_of(sent, "data", "kwargs")), sent)
    if (fields := next((one for one in holders if one.keys() & {"content", "tool_calls"}), None)) is None:
        return None
    # JavaScript gives only the name of the class.
    names = (kind_of(sent), kind_of(fields), *map(text_in, list_in(sent.get("id"))[-1:]))
    kinds = [name.partition("Message")[0].lower() for name in names]
    role = fields.get("role") if "chat" in kinds else next(filter(None, map(_ROLES.get, kinds)), None)
    if not role:
        return None
    failed = {"is_error": True} if fields.get("status") == "error" else {}
    # A call whose arguments did not parse was still attempted.
    garbled = [call for call in objects_in(fields.get("invalid_tool_calls")) if call.get("name")]
    calls = {"tool_calls": list_in(fields.get("tool_calls")) + garbled} if garbled else {}
    return {"role": role} | {key: fields[key] for key in _KEPT if key in fields} | failed | calls
