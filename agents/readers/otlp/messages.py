"""Messages in the shapes that libraries put in spans: their own, or the provider's passed through."""

from dataclasses import dataclass, field
from typing import Any

from agents.fields import content_as_text
from agents.readers.otlp.span import Attributes, first, in_order, label, parsed, text
from agents.readers.otlp.steps import CUT, Invocation, Said
from agents.readers.otlp.truncation import Remains, remains_of
from agents.readers.values import object_in

_ROLES = {
    **{role: role for role in ("system", "developer", "user", "assistant", "tool")},
    **dict.fromkeys(("ai", "model", "agent", "bot", "chatbot", "thinking", "reasoning"), "assistant"),
    **dict.fromkeys(("function", "ipython", "tool-response"), "tool"),
    "human": "user",
}
_TEXTS = {"text", "input_text", "output_text", "refusal"}
_THOUGHTS = {"reasoning", "thinking", "redacted_thinking", "reasoningContent"}
_CALLS = {"tool_call", "tool-call", "tool_use", "toolUse", "function_call", "server_tool_call"}
_RESULTS = {
    *("tool_call_response", "server_tool_call_response", "function_call_output", "function_response"),
    *("tool-result", "tool_result", "toolResult"),
}
_KNOWN_PARTS = _TEXTS | _THOUGHTS | _CALLS | _RESULTS
_CALL_IDS = ("tool_call_id", "toolCallId", "toolUseId", "tool_use_id", "call_id", "id")


def messages_in(value: Any, role: str) -> list[Said]:
    """A list of messages, one message or plain text. `role` is for those that name none."""
    sent = parsed(value)
    if isinstance(sent, str) and (remains := remains_of(sent)):
        return [*_before_the_cut(remains, role), CUT]
    if isinstance(sent, dict) and isinstance(sent.get("messages"), list):
        sent = sent["messages"]
    items = sent if isinstance(sent, list) else [sent]
    if not any(_is_message(item) for item in items):
        return message_of({"content": sent}, role)
    return [said for item in items for said in message_of(_as_message(item), role)]


def message_of(message: Attributes, role: str) -> list[Said]:
    """Several where it holds tool results, which become messages of their own; none where it is empty."""
    named = label(message.get("role")).lower()
    parts = _Parts(_ROLES.get(named, role), call_id=label(first(message, *_CALL_IDS)))
    content = first(message, "parts", "content", "refusal")
    if named in ("thinking", "reasoning"):
        parts.thoughts.append(text(content))
    else:
        parts.add_content(content)
    if thought := first(message, "reasoning", "reasoning_content"):
        parts.thoughts.append(text(thought))
    if "tool_calls" in message or "function_call" in message:
        calls = in_order(parsed(message.get("tool_calls"))) or [message.get("function_call")]
        parts.calls += [invocation_of(call) for call in calls if isinstance(call, dict)]
    return parts.messages(failed=message.get("is_error") is True or message.get("status") == "error")


def invocation_of(call: Attributes) -> Invocation:
    call = object_in(call.get("tool_call")) or call
    function = object_in(call.get("function")) or call
    arguments = first(function, "arguments", "input", "args")
    return Invocation(
        label(first(call, *_CALL_IDS)), label(first(function, "name", "toolName")), text(arguments)
    )


def result_text(value: Any) -> str:
    """What a tool returned, out of the JSON string or the LangChain message that it was wrapped in."""
    sent = parsed(value)
    if isinstance(sent, dict) and _is_tool_message(inner := _as_message(sent)):
        return _flat(inner.get("content"))
    return sent if isinstance(sent, str) else _flat(value)


def _before_the_cut(remains: Remains, role: str) -> list[Said]:
    """Half a request is worth having. Half a reply or result in a prompt would double the whole one."""
    whole, last, ends_in_text = remains
    if not any(map(_is_message, [*whole, last])):
        return messages_in([*whole, last] if ends_in_text else whole, role)
    half = message_of(_as_message(last), "assistant")
    if role != "assistant":
        half = [said for said in half if ends_in_text and said.role not in ("assistant", "tool")]
    return messages_in(whole, role) + [said for said in half if ends_in_text or said.calls]


@dataclass
class _Parts:
    role: str
    call_id: str
    texts: list[str] = field(default_factory=list)
    thoughts: list[str] = field(default_factory=list)
    calls: list[Invocation] = field(default_factory=list)
    results: list[Said] = field(default_factory=list)

    def add_content(self, content: Any) -> None:
        blocks = parsed(content) if isinstance(content, str) and content.startswith("[") else content
        if isinstance(blocks, list) and any(_unwrap(block)[0] in _KNOWN_PARTS for block in blocks):
            for block in blocks:
                self._add(block)
        elif content not in (None, []):
            self.texts.append(text(content) if self.role == "tool" else _flat(content, may_be_data=False))

    def _add(self, block: Any) -> None:
        kind, part = _unwrap(block)
        if kind in _TEXTS:
            self.texts.append(text(first(part, "content", "text", "refusal")))
        elif kind in _THOUGHTS:
            self.thoughts.append(_thought(part))
        elif kind in _CALLS:
            self.calls.append(invocation_of(part))
        elif kind in _RESULTS:
            self.results.append(_result(part))
        else:
            self.texts.append(f"[{kind}]" if kind else text(block))

    def messages(self, *, failed: bool) -> list[Said]:
        content = "\n".join(filter(None, self.texts))
        if self.role == "tool":
            return self.results or [Said("tool", content, call_id=self.call_id, failed=failed)]
        reasoning = "\n".join(dict.fromkeys(filter(None, self.thoughts)))
        # Some libraries give a call both among the parts and in `tool_calls`.
        calls = tuple({call.id or n: call for n, call in enumerate(self.calls) if call.name}.values())
        own = [Said("assistant" if calls else self.role, content, reasoning, calls)]
        own = own if content or reasoning or calls else []
        return own + self.results if self.role == "assistant" else self.results + own


def _unwrap(block: Any) -> tuple[str, Attributes]:
    """A part's kind and fields. Bedrock and Gemini name the kind by the part's only key."""
    if isinstance(block, str):
        return "", {}
    part = object_in(block)
    if "type" in part or len(part) != 1:
        return label(part.get("type")), part
    [(kind, inner)] = part.items()
    return (kind, object_in(inner) or part) if kind in _KNOWN_PARTS else ("", part)


def _thought(part: Attributes) -> str:
    thought = first(part, "content", "text", "thinking", "summary", "reasoningText")
    pieces = thought if isinstance(thought, list) else [thought]
    return "\n".join(text(piece.get("text") if isinstance(piece, dict) else piece) for piece in pieces)


def _result(part: Attributes) -> Said:
    result = first(part, "response", "result", "output", "content")
    failed = True in (part.get("is_error"), part.get("isError")) or part.get("status") == "error"
    if "toolCallId" in part and (kind := label(object_in(result).get("type"))):  # Vercel's typed output
        failed |= kind.startswith("error") or kind == "execution-denied"
        result = result.get("value", result)
    return Said("tool", _flat(result), call_id=label(first(part, *_CALL_IDS)), failed=failed)


def _flat(content: Any, *, may_be_data: bool = True) -> str:
    if isinstance(content, list) and content and all(_unwrap(block)[0] == "text" for block in content):
        return "\n".join(text(first(block, "text", "content")) for block in content)
    return content_as_text(content, may_be_data=may_be_data) or ""


def _is_tool_message(message: Attributes) -> bool:
    return "tool_call_id" in message and "content" in message


def _is_message(item: Any) -> bool:
    return isinstance(item, dict) and ("role" in item or "parts" in item or label(item.get("type")) in _ROLES)


def _as_message(item: Any) -> Attributes:
    if not isinstance(item, dict):
        return {"content": item}
    kind = label(item.get("type"))
    if kind in _KNOWN_PARTS and "role" not in item:  # The Responses API lists these beside its messages.
        return {"role": "user" if kind in _TEXTS else "assistant", "parts": [item]}
    fields = object_in(item.get("data")) or object_in(item.get("kwargs")) or item  # LangChain's wrappers
    return {"role": fields.get("type", kind), **fields}
