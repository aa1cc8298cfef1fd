"""A model at work with its tools, turn by turn. Runs and interrogations share this loop."""

from collections.abc import Iterator
from dataclasses import dataclass
from uuid import uuid4

from agents.text import as_text
from agents.text.thinking import thinking_apart
from agents.text.values import Json, label_in, object_in, objects_in, present, text_in
from agents.transcript import Usage
from observability.experiments.lab.tools import TOOLS, Files, answer_call
from observability.llm import Provider
from observability.llm.reasoning import reasoning_in, text_of

MAX_TURNS = 20

# Signed by the provider, which refuses a later turn or forgets its thinking unless they come back unchanged.
SIGNED = ("reasoning_details", "extra_content")
_SENT = ("role", "content", "tool_calls", "tool_call_id", *SIGNED)


@dataclass(frozen=True)
class Turn:
    """One reply of the model, with the results of its calls."""

    message: Json
    results: list[Json]
    usage: Usage


def take_turns(provider: Provider, conversation: list[Json], files: Files | None) -> Iterator[Turn]:
    """Adds to `conversation` until the model calls no tool. With no files it has none. Raises ModelError."""
    earlier = sum(message.get("role") == "assistant" for message in conversation)
    tools = [] if files is None else TOOLS
    for number in range(earlier + 1, earlier + MAX_TURNS + 1):
        completion = provider.chat(list(map(_as_sent, conversation)), tools)
        message = _as_logged(completion.message, has_tools=files is not None)
        message |= {"finish_reason": completion.finish_reason, "turn_count": number}
        results = [answer_call(files, call) for call in message.get("tool_calls", [])] if files else []
        conversation += [message, *results]
        yield Turn(message, results, completion.usage)
        # Not by `finish_reason`: some providers say "stop" beside their calls.
        if not results:
            return


def _as_logged(sent: Json, *, has_tools: bool) -> Json:
    reasoning = reasoning_in(sent)
    calls = [_whole_call(call) for call in objects_in(sent.get("tool_calls"))] if has_tools else []
    return {
        "role": "assistant",
        "content": thinking_apart(text_of(sent), anywhere=True).answer or None,
        "reasoning": reasoning.text or None,
        "reasoning_format": reasoning.format,
    } | present(tool_calls=calls, **{key: sent.get(key) for key in SIGNED})


def _whole_call(call: Json) -> Json:
    """A tool call in the standard shape. Local servers leave out ids, and send arguments as an object."""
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
    """A logged message without the log's own keys, which strict providers refuse."""
    message = {key: logged[key] for key in _SENT if logged.get(key)}
    if "tool_calls" not in message:
        return {"content": ""} | message
    # Providers that use this key ask for it back beside the calls that it led to.
    if logged.get("reasoning_format") == "reasoning_content" and logged.get("reasoning"):
        message["reasoning_content"] = logged["reasoning"]
    return {"content": None} | message
