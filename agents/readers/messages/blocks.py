"""Content in blocks, where calls, results and reasoning stand among the text.

Anthropic's blocks, and the like parts of Inspect, LangChain, the GenAI conventions and the Vercel AI SDK.
"""

from collections.abc import Iterable
from itertools import groupby
from typing import Any, Literal

from agents.fields import TEXT_BLOCKS, content_as_text
from agents.readers.messages.parts import as_blocks, parts_as_blocks
from agents.readers.values import Json, first_of, kind_of, object_in, objects_in, paragraphs, present, text_in
from agents.text import as_text

CALL_IDS = ("tool_use_id", "toolUseId", "toolCallId", "tool_call_id", "call_id", "id")

_CALLS = (
    *("tool_use", "server_tool_use", "mcp_tool_use", "toolUse"),
    *("tool_call", "server_tool_call", "tool-call", "toolCall", "function_call"),
)
_RESULTS = ("tool-result", "toolResult", "function_call_output", "function_response")
_RETURNED = ("content", "response", "result", "output")

Sort = Literal["text", "reasoning", "call", "result", "other"]
_SORTS: dict[str, Sort] = {
    **dict.fromkeys(TEXT_BLOCKS, "text"),
    **dict.fromkeys(("thinking", "redacted_thinking", "reasoning"), "reasoning"),
    **dict.fromkeys(_CALLS, "call"),
}
_APART = {"reasoning", "call", "result"}


def sort_of(block: Any) -> Sort:
    kind = kind_of(block)
    if known := _SORTS.get(kind):
        return known
    # Each tool that a provider runs itself has a kind of its own, such as `web_search_tool_result`.
    if kind.endswith(("tool_result", "tool_call_response")):
        return "result"
    return "result" if kind in _RESULTS and not block.keys().isdisjoint(_RETURNED) else "other"


def is_call(value: Any) -> bool:
    """Whether a value has a tool's name and arguments, whatever its type."""
    call = call_in(object_in(value))
    return bool(text_in(call["name"])) and call["arguments"] is not None


def holds_blocks(content: Any) -> bool:
    """Whether content has text, reasoning, a call or a result in a known shape."""
    return any(sort_of(block) != "other" for block in as_blocks(content))


def blocks_of(message: Json) -> list[Any] | None:
    """A message's content as blocks; None where it can be taken as it is."""
    content, parts = message.get("content"), parts_as_blocks(message.get("parts"))
    if parts and not content:
        return parts
    if (sorts := set(map(sort_of, parts))) & _APART:
        # Version 4 of Vercel's chat messages repeats the text of its parts as `content`.
        return parts if "text" in sorts else [*(as_blocks(content) or [content]), *parts]
    if not isinstance(content, list):
        return None
    blocks = as_blocks(content)
    sorts = set(map(sort_of, blocks))
    if message.get("role") == "tool":  # A tool's own rows may have any `type`, and any keys.
        return blocks if "result" in sorts or (content and not blocks) else None
    return blocks if sorts & _APART or blocks != content else None


def messages_in_blocks(message: Json, blocks: list[Any]) -> list[Json]:
    """The messages that blocks make: several, since each result is a message of its own."""
    shared = present(role=message.get("role"), timestamp=message.get("timestamp"))
    messages: list[Json] = []
    last_said = None
    for are_results, run in groupby(blocks, lambda block: sort_of(block) == "result"):
        if are_results:
            messages += [shared | _result(block) for block in run]
        else:
            last_said = len(messages)
            messages.append(shared | _said(run))
    if last_said is not None:
        messages[last_said] = _with_own_fields(messages[last_said], message)
    return messages


def reasoning_in(block: Json) -> str | None:
    summary = _texts(block.get("summary"))
    if block.get("redacted"):  # Then the reasoning itself is ciphertext.
        return summary
    return _texts(first_of(block, "thinking", "reasoning", "text", "content")) or summary


def call_in(sent: Json) -> Json:
    called = object_in(first_of(sent, "function", "custom")) or sent
    return {
        "id": _call_id(sent),
        "name": first_of(called, "name", "toolName"),
        "arguments": first_of(called, "input", "arguments", "args"),
    }


def returned_text(content: Any) -> str | None:
    """What a tool returned: its words where it is all text, and else its data."""
    blocks = as_blocks(content)
    if blocks and all(kind_of(block) == "text" and _words(block) is not None for block in blocks):
        return "\n".join(map(_as_content, blocks))
    return content_as_text(content, may_be_data=True)


def _call_id(sent: Json) -> Any:
    """A call's id. Some frameworks give a list: the run's id, and then the call's."""
    found = first_of(sent, *CALL_IDS)
    return as_text(found) if isinstance(found, list) else found


def _said(blocks: Iterable[Any]) -> Json:
    texts, thoughts, calls = [], [], []
    for block in blocks:
        match sort_of(block):
            case "reasoning":
                thoughts.append(reasoning_in(block))
            case "call":
                calls.append(call_in(block))
            case _:
                texts.append(_as_content(block))
    said: Json = {"content": "\n".join(filter(None, texts)) if texts else None}
    if reasoning := thoughts and paragraphs(*dict.fromkeys(thoughts)):
        said["reasoning"] = reasoning
    return said | {"tool_calls": calls} if calls else said


def _with_own_fields(said: Json, message: Json) -> Json:
    own = {key: value for key, value in message.items() if key not in ("content", "parts", "type")}
    # LangChain lists a call as a block and beside the content too, unless the provider ran the tool.
    if (ids := [call_in(call)["id"] for call in objects_in(own.get("tool_calls"))]) and all(ids):
        others = [call for call in said.get("tool_calls", []) if call["id"] and call["id"] not in ids]
        own["tool_calls"] = others + own["tool_calls"]
    if "reasoning" in said and said["reasoning"] not in (beside := text_in(own.get("reasoning"))):
        own["reasoning"] = paragraphs(said["reasoning"], beside)
    return said | {key: value for key, value in own.items() if value or key not in said}


def _words(block: Json) -> Any:
    return first_of(block, "text", "content", "refusal")


def _as_content(block: Any) -> str:
    if kind_of(block) in TEXT_BLOCKS:
        return "" if (words := _words(block)) is None else as_text(words)
    return content_as_text(block, may_be_data=False) or ""


def _texts(value: Any) -> str | None:
    pieces = value if isinstance(value, list) else [value]
    return paragraphs(*(object_in(piece).get("text", piece) for piece in pieces))


def _result(block: Json) -> Json:
    content = first_of(block, *_RETURNED)
    failed, kind = first_of(block, "is_error", "isError"), kind_of(content)
    if block.get("status") == "error" or kind.endswith("_error") or kind.startswith("error-"):
        failed = True
    if kind_of(block) == "tool-result" and kind:  # Vercel's typed output.
        failed = True if kind == "execution-denied" else failed
        content = content.get("value", content)
    return {
        "role": "tool",
        "tool_call_id": _call_id(block),
        "content": returned_text(content),
        "is_error": failed if isinstance(failed, bool) else None,
    }
