"""A provider's response, streamed or whole: its messages and its usage."""

from collections import defaultdict
from typing import Any

from pydantic.alias_generators import to_snake

from agents.fields import figure_in
from agents.readers.messages import is_message
from agents.text.values import (
    Json,
    decoded,
    first_of,
    kind_of,
    label_in,
    list_in,
    object_in,
    objects_in,
    present,
    text_in,
)
from agents.transcript import Usage
from agents.usage import count_in

_OPENAI_TEXTS = ("content", "refusal", "reasoning", "reasoning_content")
_ANTHROPIC_TEXTS = ("text", "thinking", "partial_json")

# Each of our figures is the sum of these. Bedrock leaves the cache out of its input, and Gemini its thinking
# out of its output.
_BEDROCK_TOKENS = {
    "input_tokens": ("input_tokens", "cache_read_input_tokens", "cache_write_input_tokens"),
    "output_tokens": ("output_tokens",),
    "cached_input_tokens": ("cache_read_input_tokens",),
    "cache_write_tokens": ("cache_write_input_tokens",),
}
_GEMINI_TOKENS = {
    "input_tokens": ("prompt_token_count", "tool_use_prompt_token_count"),
    "output_tokens": ("candidates_token_count", "thoughts_token_count"),
    "cached_input_tokens": ("cached_content_token_count",),
}
_OLLAMA_TOKENS: dict[str, tuple[str, ...]] = {
    "input_tokens": ("prompt_eval_count",),
    "output_tokens": ("eval_count",),
}
_MESSAGE_KEYS = ("role", "content", "parts", "tool_calls", "function_call", "reasoning", "reasoning_content")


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
    """Merge chunks, keeping the last value of each key, such as the usage."""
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


def messages_of_response(response: Json) -> list[Any]:
    if choices := objects_in(response.get("choices")):
        # Without a message or a text, the choice stays whole, so that what it does hold is not lost unseen.
        said = object_in(choices[0].get("message")) or present(content=choices[0].get("text")) or choices[0]
        return [{"role": "assistant"} | said]
    if response.get("role") == "assistant":
        return [{key: response[key] for key in _MESSAGE_KEYS if key in response}]
    if candidates := objects_in(response.get("candidates")):  # Gemini
        return [{"role": "model"} | one for one in objects_in([candidates[0].get("content")])]
    output = response.get("output")
    # Bedrock, Ollama and Google's Agent Development Kit put one message in an envelope.
    inner = (object_in(output).get("message"), response.get("message"), response.get("content"), output)
    return list_in(output) or [one for one in inner if is_message(one)][:1]


def usage_of_response(response: Json) -> Json:
    usage = object_in(first_of(response, "usage", "usageMetadata", "usage_metadata"))
    if usage.keys() & {"promptTokenCount", "prompt_token_count"}:
        terms = _GEMINI_TOKENS
    elif "inputTokens" in usage:
        terms = _BEDROCK_TOKENS
    elif "eval_count" in response:
        usage, terms = response, _OLLAMA_TOKENS
    elif "prompt_tokens" in usage and not any(key.startswith("cache_") and usage[key] for key in usage):
        return with_thinking_counted(Usage.reshape(dict(usage)), usage.get("total_tokens"))
    else:
        return usage
    counts = {to_snake(key): count for key, sent in usage.items() if (count := figure_in(sent)) is not None}
    figures = {
        ours: sum(counts.get(name, 0) for name in theirs)
        for ours, theirs in terms.items()
        if counts.keys() & theirs
    }
    return with_thinking_counted(figures, counts.get("total_token_count"))


def with_thinking_counted(usage: Json, total: Any) -> Json:
    """Count thinking as output. Gemini bills it so, and many libraries report it only within the total."""
    asked, answered = figure_in(usage.get("input_tokens")), figure_in(usage.get("output_tokens"))
    if asked is None or answered is None:
        return usage
    return usage | {"output_tokens": max(answered, count_in(total) - asked)}
