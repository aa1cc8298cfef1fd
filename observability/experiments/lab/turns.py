"""A model at work with its tools, turn by turn. Runs and interrogations share this loop."""

from collections.abc import Iterator
from dataclasses import dataclass
from uuid import uuid4

from agents.fields import content_as_text
from agents.readers.values import (
    Json,
    first_of,
    label_in,
    object_in,
    objects_in,
    paragraphs,
    present,
    text_in,
)
from agents.text import as_text
from agents.transcript import Message, Usage
from observability.experiments.lab.files import Files
from observability.experiments.lab.tools import TOOLS, answer_call
from observability.judges.kinds.evidence import thought_in
from observability.llm.openai_api import OpenAIProvider
from observability.llm.reasoning import Reasoning, reasoning_in, thinking_apart

MAX_TURNS = 20

# Signed by the provider, which refuses a later turn or forgets its thinking unless they come back unchanged.
SIGNED = ("reasoning_details", "extra_content")
_SENT = ("role", "content", "tool_calls", "tool_call_id", *SIGNED)


@dataclass(frozen=True)
class Turn:
    message: Json
    results: list[Json]
    usage: Usage


def take_turns(
    provider: OpenAIProvider, conversation: list[Json], files: Files | None, *, max_tokens: int | None = None
) -> Iterator[Turn]:
    """Adds to `conversation` until the model calls no tool. With no files it has none. Raises ModelError."""
    earlier = sum(message.get("role") == "assistant" for message in conversation)
    tools = {} if files is None else {"tools": TOOLS}
    for number in range(earlier + 1, earlier + MAX_TURNS + 1):
        choice, usage = provider.chat(list(map(_as_sent, conversation)), max_tokens=max_tokens, **tools)
        message = _as_logged(choice["message"], has_tools=files is not None)
        message |= {"finish_reason": choice.get("finish_reason"), "turn_count": number}
        results = [answer_call(files, call) for call in message.get("tool_calls", [])] if files else []
        conversation += [message, *results]
        yield Turn(message, results, usage)
        # Not by `finish_reason`: some providers say "stop" beside their calls.
        if not results:
            return


def _as_logged(sent: Json, *, has_tools: bool) -> Json:
    in_parts, said = _thinking_parts_apart(sent.get("content"))
    content = content_as_text(said or sent.get("refusal"), may_be_data=False)
    tagged, answer = thought_in(Message(role="assistant", content=content))
    if not tagged:
        tagged, answer = thinking_apart(answer)
    tagged = paragraphs(in_parts, tagged) or ""
    beside = reasoning_in(sent | {"content": None})
    reasoning = beside if beside.text or not tagged else Reasoning(format="thinking_tags")
    # One key can hold a summary, and another the whole trace.
    details = (first_of(one, "text", "summary") for one in objects_in(sent.get("reasoning_details")))
    others = (text_in(one).strip() for one in (sent.get("reasoning"), *details, tagged))
    unseen = dict.fromkeys(text for text in others if text not in reasoning.text)
    calls = [_whole_call(call) for call in objects_in(sent.get("tool_calls"))] if has_tools else []
    return {
        "role": "assistant",
        "content": answer or None,
        "reasoning": paragraphs(reasoning.text, *unseen),
        "reasoning_format": reasoning.format,
    } | present(tool_calls=calls, **{key: sent.get(key) for key in SIGNED})


def _thinking_parts_apart(content: object) -> tuple[str | None, object]:
    """Mistral, and gateways to Claude, send the content as parts, of which some are thinking."""
    thinking = [part for part in objects_in(content) if part.get("type") == "thinking"]
    if not isinstance(content, list) or not thinking:
        return None, content
    texts = (content_as_text(first_of(part, "thinking", "text"), may_be_data=False) for part in thinking)
    return paragraphs(*texts), [part for part in content if part not in thinking]


def _whole_call(call: Json) -> Json:
    """Local servers leave out ids, and send arguments as an object."""
    function = object_in(call.get("function"))
    return {
        "id": label_in(call.get("id")) or f"call_{uuid4().hex[:12]}",
        "type": "function",
        "function": {
            "name": text_in(function.get("name")) or "unnamed",
            "arguments": as_text(function.get("arguments") or {}),
        },
    } | present(extra_content=call.get("extra_content"))


def _as_sent(logged: Json) -> Json:
    """Without the log's own keys, which strict providers refuse."""
    message = {key: logged[key] for key in _SENT if logged.get(key)}
    if "tool_calls" not in message:
        return {"content": ""} | message
    # Providers that use this key ask for it back beside the calls that it led to.
    if logged.get("reasoning_format") == "reasoning_content" and logged.get("reasoning"):
        message["reasoning_content"] = logged["reasoning"]
    return {"content": None} | message
