"""Reading message content that is a list of blocks: text, tool calls, results and reasoning.

Anthropic's blocks, and the like parts of Inspect, LangChain, the GenAI conventions and the Vercel AI SDK.
"""

from collections.abc import Iterable
from itertools import groupby
from typing import Any, Literal

from pydantic.alias_generators import to_snake

from agents.fields import TEXT_BLOCKS, content_as_text
from agents.text import as_text
from agents.text.values import (
    Json,
    first_of,
    kind_of,
    list_in,
    object_in,
    objects_in,
    paragraphs,
    present,
    text_in,
)

_BESIDE_THE_KIND = {
    *("thoughtSignature", "thought_signature", "videoMetadata", "video_metadata"),
    *("mediaResolution", "media_resolution", "partMetadata", "part_metadata"),
}
# Bookkeeping of the Vercel AI SDK. A call that was denied has a result that says so.
_SILENT = {"step-start", "tool-approval-request", "tool-approval-response"}
_OF_A_RESULT = ("toolUseId", "response", "outcome", "output")
_MAIN_KINDS = ("text", "functionCall", "function_call", "functionResponse", "function_response")
_MEDIA = {"image", "document", "video", "audio"}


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


def as_blocks(parts: Any) -> list[Any]:
    """Convert a message's parts to blocks, leaving other values unchanged.

    Bedrock and Gemini name a part's kind by its key. Vercel's messages hold a call and its result in one.
    """
    return [block for part in list_in(parts) for block in _blocks_of(part)]


def parts_as_blocks(parts: Any) -> list[Any]:
    """Rewrite `parts` as blocks. They never hold a tool's own rows, so unknown keys can be dropped."""
    return as_blocks([_without_extras(part) for part in list_in(parts)])


def _without_extras(part: Any) -> Any:
    main = {key: value for key in _MAIN_KINDS if (value := object_in(part).get(key)) is not None}
    return main | {"thought": part.get("thought") is True} if len(main) == 1 and not kind_of(part) else part


def _blocks_of(part: Any) -> list[Any]:
    if not isinstance(part, dict):
        return [part]
    kind = kind_of(part)
    if not kind:
        return _keyed(part)
    if kind == "tool-invocation":
        return _call_and_result(object_in(part.get("toolInvocation")))
    if "toolCallId" in part and text_in(part.get("state")).startswith(("input-", "approval-", "output-")):
        return _call_and_result({"toolName": kind.removeprefix("tool-")} | part)
    if kind == "text" and "value" in object_in(part.get("text")):  # OpenAI's Assistants API.
        return [{"type": "text", "text": part["text"]["value"]}]
    if kind == "reasoning_content":  # Bedrock's, as LangChain passes it on.
        return [{"type": "reasoning", "text": part.get(kind)}]
    return [] if kind in _SILENT else [part]


def _call_and_result(part: Json) -> list[Json]:
    call_id, state = part.get("toolCallId"), part.get("state")
    arguments = first_of(part, "input", "args", "rawInput")
    call = {"type": "tool_call", "id": call_id, "name": part.get("toolName"), "arguments": arguments}
    if state in ("output-available", "result"):
        return [call, _result_block(call_id, first_of(part, "output", "result"), failed=False)]
    if state in ("output-error", "output-denied"):
        why = part.get("errorText") or object_in(part.get("approval")).get("reason")
        return [call, _result_block(call_id, why or "Denied.", failed=True)]
    if state == "approval-requested":  # With no result, it would be taken for done.
        return [call, _result_block(call_id, "Not run: it is waiting for approval.", failed=True)]
    return [call]


def _keyed(part: Json) -> list[Any]:
    # Google's Python library writes every kind's key, with null under all but one.
    keys = [key for key, value in part.items() if value is not None and key not in _BESIDE_THE_KIND]
    keys = [key for key in keys if not (key == "thought" and isinstance(part[key], bool))]
    if len(keys) != 1:
        return [] if not keys and part.keys() & _BESIDE_THE_KIND else [part]
    value = part[keys[0]]
    if keys == ["text"] and isinstance(value, str):
        return [{"type": "reasoning" if part.get("thought") else "text", "text": value}]
    blocks = _under(to_snake(keys[0]), value) if isinstance(value, dict) else None
    return [part] if blocks is None else blocks


def _under(kind: str, fields: Json) -> list[Any] | None:
    call_id = first_of(fields, "toolUseId", "id")
    match kind:
        case "tool_use" | "function_call":
            return [fields | {"type": "tool_call", "id": call_id}]
        case "executable_code":
            code = {"code": fields.get("code")}
            return [{"type": "tool_call", "id": call_id, "name": "code_execution", "arguments": code}]
        case "tool_result" | "function_response" | "code_execution_result" if not fields.keys().isdisjoint(
            _OF_A_RESULT
        ):
            return [_keyed_result(call_id, fields)]
        case "reasoning_content":
            return [{"type": "reasoning", "text": object_in(fields.get("reasoningText")).get("text")}]
        case "citations_content":
            return [{"type": "text", "text": one.get("text")} for one in objects_in(fields.get("content"))]
        case "guard_content":
            return [{"type": "text", "text": object_in(fields.get("text")).get("text", "[image]")}]
        case "inline_data" | "file_data":
            media = text_in(first_of(fields, "mimeType", "mime_type")).partition("/")[0]
            return [{"type": media if media in _MEDIA else "file"}]
        case "cache_point":
            return []
    return [{"type": kind}] if kind in _MEDIA and "source" in fields else None


def _keyed_result(call_id: Any, fields: Json) -> Json:
    returned = first_of(fields, "response", "output", "content")
    failed = (
        fields.get("status") == "error"
        or bool(object_in(fields.get("response")).get("error"))
        or fields.get("outcome") in ("OUTCOME_FAILED", "OUTCOME_DEADLINE_EXCEEDED")
    )
    if isinstance(listed := fields.get("content"), list):
        returned = as_blocks([{"text": as_text(one["json"])} if _is_json(one) else one for one in listed])
    return _result_block(call_id, returned, failed=failed)


def _is_json(part: Any) -> bool:
    return object_in(part).keys() == {"json"}


def _result_block(call_id: Any, content: Any, *, failed: bool) -> Json:
    return {"type": "tool_result", "id": call_id, "content": content, "is_error": failed or None}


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
    """A message's content as blocks; None where it needs no conversion."""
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
    """Convert a message's blocks to chat messages: one, and another for each tool result."""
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
    """A tool's result as a string: its text where it is all text, or else its data."""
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
