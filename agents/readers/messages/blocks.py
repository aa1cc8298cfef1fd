"""Content in blocks, where calls, results and reasoning stand among the text.

Anthropic's blocks, and the like parts of Inspect, the GenAI conventions and the Vercel AI SDK.
"""

from typing import Any

from agents.fields import content_as_text
from agents.readers.values import Json, first_of, kind_of, list_in, objects_in, paragraphs, present, text_in

_REASONING = {"thinking", "redacted_thinking", "reasoning"}
_CALLS = {"tool_use", "server_tool_use", "mcp_tool_use", "tool_call", "tool-call"}
_RESULTS = ("tool_result", "tool-result", "tool_call_response")
_CALL_IDS = ("tool_use_id", "toolCallId", "tool_call_id", "id")


def has_blocks(message: Json) -> bool:
    if message.get("content") is None and isinstance(message.get("parts"), list):
        return True
    kinds = {kind_of(block) for block in list_in(message.get("content"))}
    if any(kind.endswith(_RESULTS) for kind in kinds):
        return True
    # A tool's own rows may have any `type`.
    return message.get("role") != "tool" and bool(kinds & (_REASONING | _CALLS))


def messages_in_blocks(message: Json) -> list[Json]:
    """A result is a message of its own, so one message in blocks can make several."""
    shared = present(role=message.get("role"), timestamp=message.get("timestamp"))
    messages: list[Json] = []
    run: list[Any] = []
    for block in list_in(first_of(message, "content", "parts")):
        if kind_of(block).endswith(_RESULTS):
            messages += [shared | _said(run)] if run else []
            messages.append(shared | _result(block))
            run = []
        else:
            run.append(block)
    if run or not messages:
        said = _said(run)
        own = {key: value for key, value in message.items() if key not in ("content", "parts", "type")}
        # LangChain lists a call both as a block and beside the content.
        messages.append(said | present(**{key: own.pop(key, None) for key in said}) | own)
    return messages


def _said(blocks: list[Any]) -> Json:
    thoughts = [block for block in blocks if kind_of(block) in _REASONING]
    calls = [block for block in blocks if kind_of(block) in _CALLS]
    rest = [_as_text_block(block) for block in blocks if kind_of(block) not in _REASONING | _CALLS]
    return {"content": content_as_text(rest, may_be_data=False) if rest else None} | present(
        reasoning=paragraphs(*map(_thought, thoughts)), tool_calls=[_call(block) for block in calls]
    )


def _as_text_block(block: Any) -> Any:
    return text_in(block["content"]) if kind_of(block) == "text" and "content" in block else block


def _thought(block: Json) -> str | None:
    summary = block.get("summary")
    summary = paragraphs(summary, *(part.get("text") for part in objects_in(summary)))
    if block.get("redacted"):  # Then the reasoning itself is ciphertext.
        return summary
    return text_in(first_of(block, "thinking", "reasoning", "text", "content")) or summary


def _call(block: Json) -> Json:
    return {
        "id": first_of(block, *_CALL_IDS),
        "name": first_of(block, "name", "toolName"),
        "arguments": first_of(block, "input", "arguments", "args"),
    }


def _result(block: Json) -> Json:
    content = first_of(block, "content", "response", "result", "output")
    failed = first_of(block, "is_error", "isError")
    if kind_of(content).endswith("_error") or kind_of(content).startswith("error-"):
        failed = True
    if kind_of(block) == "tool-result" and kind_of(content):
        content = content.get("value", content)
    return {
        "role": "tool",
        "tool_call_id": first_of(block, *_CALL_IDS),
        "content": content_as_text(content, may_be_data=True),
        "is_error": failed if isinstance(failed, bool) else None,
    }
