"""Content in blocks, where calls, results and reasoning stand among the text.

Anthropic's blocks, and the like parts of Inspect, LangChain, the GenAI conventions and the Vercel AI SDK.
"""

from typing import Any

from agents.fields import TEXT_BLOCKS, content_as_text
from agents.readers.messages.parts import as_blocks
from agents.readers.values import Json, first_of, kind_of, object_in, objects_in, paragraphs, present, text_in
from agents.text import as_text

CALL_IDS = ("tool_use_id", "toolUseId", "toolCallId", "tool_call_id", "call_id", "id")

_REASONING = {"thinking", "redacted_thinking", "reasoning"}
_CALLS = ("tool_use", "tool_call", "tool-call", "function_call")
_RESULTS = ("tool_result", "tool-result", "tool_call_response", "function_call_output", "function_response")


def holds_blocks(content: Any) -> bool:
    """It has text, reasoning, a call or a result in a shape that is known."""
    return any(kind_of(block) in TEXT_BLOCKS or _stands_apart(block) for block in as_blocks(content))


def blocks_of(message: Json) -> list[Any] | None:
    """None where the content can be taken as it is."""
    content, parts = message.get("content"), message.get("parts")
    # Version 4 of Vercel's chat messages repeats the text of its parts as `content`.
    if isinstance(parts, list):
        blocks = as_blocks(parts)
        if not content or any(map(_stands_apart, blocks)):
            return blocks or None
    if not isinstance(content, list):
        return None
    blocks = as_blocks(content)
    if message.get("role") == "tool":  # A tool's own rows may have any `type`, and any keys.
        return blocks if any(map(_is_result, blocks)) else None
    return blocks if blocks != content or any(map(_stands_apart, blocks)) else None


def messages_in_blocks(message: Json, blocks: list[Any]) -> list[Json]:
    """A result is a message of its own, so one message in blocks can make several."""
    shared = present(role=message.get("role"), timestamp=message.get("timestamp"))
    messages: list[Json] = []
    run: list[Any] = []
    for block in blocks:
        if _is_result(block):
            messages += [shared | _said(run)] if run else []
            messages.append(shared | _result(block))
            run = []
        else:
            run.append(block)
    if run or not messages:
        messages.append(_with_own_fields(_said(run), message))
    return messages


def thought_in(block: Json) -> str | None:
    summary = _texts(block.get("summary"))
    if block.get("redacted"):  # Then the reasoning itself is ciphertext.
        return summary
    return _texts(first_of(block, "thinking", "reasoning", "text", "content")) or summary


def call_in(sent: Json) -> Json:
    called = object_in(first_of(sent, "function", "custom")) or sent
    return {
        "id": first_of(sent, *CALL_IDS),
        "name": first_of(called, "name", "toolName"),
        "arguments": first_of(called, "input", "arguments", "args"),
    }


def returned_text(content: Any) -> str | None:
    """What a tool returned: its words where it is all text, and else its data."""
    blocks = as_blocks(content)
    if blocks and all(kind_of(block) == "text" and _words(block) is not None for block in blocks):
        return "\n".join(map(_as_content, blocks))
    return content_as_text(content, may_be_data=True)


def _is_call(block: Any) -> bool:
    return kind_of(block).endswith(_CALLS)


def _is_result(block: Any) -> bool:
    return kind_of(block).endswith(_RESULTS)


def _stands_apart(block: Any) -> bool:
    return kind_of(block) in _REASONING or _is_call(block) or _is_result(block)


def _said(blocks: list[Any]) -> Json:
    thoughts = (thought_in(block) for block in blocks if kind_of(block) in _REASONING)
    texts = [_as_content(block) for block in blocks if not _stands_apart(block)]
    return {"content": "\n".join(filter(None, texts)) if texts else None} | present(
        reasoning=paragraphs(*dict.fromkeys(thoughts)),
        tool_calls=[call_in(block) for block in blocks if _is_call(block)],
    )


def _with_own_fields(said: Json, message: Json) -> Json:
    own = {key: value for key, value in message.items() if key not in ("content", "parts", "type")}
    # LangChain lists a call as a block and beside the content too, unless the provider ran the tool.
    if listed := objects_in(own.get("tool_calls")):
        ids = [call_in(call)["id"] for call in listed]
        others = [call for call in said.get("tool_calls", []) if call["id"] and call["id"] not in ids]
        own["tool_calls"] = others + own["tool_calls"]
    return said | present(**{key: own.pop(key, None) for key in said}) | own


def _words(block: Json) -> Any:
    return first_of(block, "text", "content", "refusal")


def _as_content(block: Any) -> str:
    if kind_of(block) in TEXT_BLOCKS:
        return "" if (words := _words(block)) is None else as_text(words)
    return content_as_text(block, may_be_data=False) or ""


def _texts(value: Any) -> str | None:
    return paragraphs(text_in(value), *(part.get("text") for part in objects_in(value)))


def _result(block: Json) -> Json:
    content = first_of(block, "content", "response", "result", "output")
    failed, kind = first_of(block, "is_error", "isError"), kind_of(content)
    if block.get("status") == "error" or kind.endswith("_error") or kind.startswith("error-"):
        failed = True
    if kind_of(block) == "tool-result" and kind:  # Vercel's typed output.
        failed = True if kind == "execution-denied" else failed
        content = content.get("value", content)
    return {
        "role": "tool",
        "tool_call_id": first_of(block, *CALL_IDS),
        "content": returned_text(content),
        "is_error": failed if isinstance(failed, bool) else None,
    }
