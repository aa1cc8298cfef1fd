"""Parts that are no blocks as they stand, rewritten as blocks.

Bedrock and Gemini name a part's kind by its key. Vercel's chat messages hold a call and its result in one.
"""

from typing import Any

from pydantic.alias_generators import to_snake

from agents.readers.values import Json, first_of, kind_of, list_in, object_in, objects_in, text_in
from agents.text import as_text

_BESIDE_THE_KIND = {
    *("thoughtSignature", "thought_signature", "videoMetadata", "video_metadata"),
    *("mediaResolution", "media_resolution", "partMetadata", "part_metadata"),
}
# Bookkeeping of the Vercel AI SDK. A call that was denied has a result that says so.
_SILENT = {"step-start", "tool-approval-request", "tool-approval-response"}
_OF_A_RESULT = ("toolUseId", "response", "outcome", "output")
_MAIN_KINDS = ("text", "functionCall", "function_call", "functionResponse", "function_response")
_MEDIA = {"image", "document", "video", "audio"}


def as_blocks(parts: Any) -> list[Any]:
    """Rewrite parts as blocks. Blocks stay as they are, and so does whatever is no part.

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
        return [call, _result(call_id, first_of(part, "output", "result"), failed=False)]
    if state in ("output-error", "output-denied"):
        why = part.get("errorText") or object_in(part.get("approval")).get("reason")
        return [call, _result(call_id, why or "Denied.", failed=True)]
    if state == "approval-requested":  # With no result, it would be taken for done.
        return [call, _result(call_id, "Not run: it is waiting for approval.", failed=True)]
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
    return _result(call_id, returned, failed=failed)


def _is_json(part: Any) -> bool:
    return object_in(part).keys() == {"json"}


def _result(call_id: Any, content: Any, *, failed: bool) -> Json:
    return {"type": "tool_result", "id": call_id, "content": content, "is_error": failed or None}
