"""A reply that was saved as it streamed, put together as the response that it would have been."""

from collections import defaultdict
from typing import Any

from agents.readers.values import (
    Json,
    decoded,
    kind_of,
    label_in,
    list_in,
    object_in,
    objects_in,
    present,
    text_in,
)

_OPENAI_TEXTS = ("content", "refusal", "reasoning", "reasoning_content")
_ANTHROPIC_TEXTS = ("text", "thinking", "partial_json")


def assembled(sent: Any) -> Json | None:
    """Rebuild a streamed response from a list of chunks, or server-sent events as text; otherwise None."""
    chunks = _chunks(sent)
    kinds = set(map(kind_of, chunks))
    if any("delta" in choice for chunk in chunks for choice in objects_in(chunk.get("choices"))):
        return _openai(chunks)
    if "message_start" in kinds:
        return _anthropic(chunks)
    if kinds & {"response.completed", "response.incomplete", "response.failed"}:
        last: Json = next((one["response"] for one in chunks[::-1] if object_in(one.get("response"))), {})
        items = [one.get("item") for one in chunks if kind_of(one) == "response.output_item.done"]
        return last | {"output": last.get("output") or items}
    return _gemini(chunks) if any("candidates" in chunk for chunk in chunks) else None


def _chunks(sent: Any) -> list[Json]:
    if isinstance(sent, str) and sent.lstrip().startswith(("data:", "event:", ":")):
        sent = [line for line in sent.split("\n") if line.startswith("data:")]
    return objects_in([decoded(text_in(one).removeprefix("data:") or one) for one in list_in(sent)])


def _merged(chunks: list[Json]) -> Json:
    """The last value of each key, such as the usage."""
    return {key: value for chunk in chunks for key, value in chunk.items() if value not in (None, "")}


def _joined(pieces: list[Json], key: str) -> str:
    return "".join(text_in(piece.get(key)) for piece in pieces)


def _openai(chunks: list[Json]) -> Json:
    choices = [one for chunk in chunks for one in objects_in(chunk.get("choices")) if not one.get("index")]
    deltas = [object_in(choice.get("delta")) for choice in choices]
    calls: list[list[Json]] = []
    by_index: dict[str, list[Json]] = {}
    for delta in deltas:
        legacy = [{"function": delta["function_call"]}] if delta.get("function_call") else []
        for piece in objects_in(delta.get("tool_calls")) or legacy:
            index, call_id = label_in(piece.get("index")), piece.get("id")
            # Some providers give every call the same index.
            if index not in by_index or (call_id and call_id != by_index[index][0]["id"]):
                calls.append([])
                by_index[index] = calls[-1]
            by_index[index].append(object_in(piece.get("function")) | {"id": call_id})
    made = [_merged(pieces) | {"arguments": _joined(pieces, "arguments") or None} for pieces in calls]
    message = present(**{key: _joined(deltas, key) for key in _OPENAI_TEXTS}, tool_calls=made)
    return _merged(chunks) | {"choices": [{"message": message}]}


def _anthropic(events: list[Json]) -> Json:
    message = _merged([object_in(event.get("message")) for event in events])
    opened = {label_in(one.get("index")): one["content_block"] for one in events if "content_block" in one}
    deltas = defaultdict(list)
    for event in events:
        deltas[label_in(event.get("index"))].append(object_in(event.get("delta")))
    blocks = []
    for index, block in opened.items():
        added = present(**{key: _joined([object_in(block), *deltas[index]], key) for key in _ANTHROPIC_TEXTS})
        blocks.append(object_in(block) | added | present(input=added.get("partial_json")))
    usage = _merged([object_in(one.get("usage")) for one in (message, *events)])
    return message | {"role": "assistant", "content": blocks, "usage": usage}


def _gemini(chunks: list[Json]) -> Json:
    parts: list[Json] = []
    for candidate in (one for chunk in chunks for one in objects_in(chunk.get("candidates"))[:1]):
        for part in objects_in(object_in(candidate.get("content")).get("parts")):
            last = parts[-1] if parts else {}
            if text_in(last.get("text")) and "text" in part and last.get("thought") == part.get("thought"):
                parts[-1] = last | {"text": last["text"] + text_in(part["text"])}
            else:
                parts.append(part)
    return _merged(chunks) | {"candidates": [{"content": {"parts": parts}}]}
