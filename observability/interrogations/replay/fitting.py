"""Choosing what a model sees of a transcript that is too long to send whole."""

import json
from collections.abc import Sequence

from agents.readers.values import Json
from observability.interrogations.replay.steps import Step

# Stands for what a message costs beyond its text.
_ENVELOPE = 40
_OPENING_STEPS = 3
# So that no one text, such as a file that was read, crowds out the rest.
_TEXTS_IN_BUDGET = 12


def size_of(steps: Sequence[Step]) -> int:
    """In characters."""
    return sum(_size(message) for step in steps for message in step.messages)


def fitted(steps: Sequence[Step], budget: int) -> list[Step]:
    """Its opening and last step first, then what was flagged and what led to that, then from the end back."""
    if size_of(steps) <= budget:
        return list(steps)
    flagged = [index for index, step in enumerate(steps) if step.flagged]
    wanted = [
        *range(min(_OPENING_STEPS, len(steps))),
        len(steps) - 1,
        *flagged,
        *(max(index - 1, 0) for index in flagged),
    ]
    kept, first = {}, dict.fromkeys(wanted)
    limit = budget // _TEXTS_IN_BUDGET
    for index in first | dict.fromkeys(reversed(range(len(steps)))):
        step = _clipped(steps[index], limit)
        if (size := size_of([step])) <= budget:
            kept[index], budget = step, budget - size
        elif index not in first and budget < limit:
            break
    return [kept[index] for index in sorted(kept)]


def _size(message: Json) -> int:
    calls = (call["function"] for call in message.get("tool_calls", []))
    texts = len(message["content"] or "") + len(message.get("reasoning") or "")
    return _ENVELOPE + texts + sum(_ENVELOPE + len(call["name"] + call["arguments"]) for call in calls)


def _clipped(step: Step, limit: int) -> Step:
    messages = [_clipped_message(message, limit) for message in step.messages]
    return step.model_copy(
        update={"messages": messages, "clipped": step.clipped or messages != step.messages}
    )


def _clipped_message(message: Json, limit: int) -> Json:
    clipped = {key: _ends(message[key], limit) for key in ("content", "reasoning") if message.get(key)}
    calls = [_clipped_call(call, limit) for call in message.get("tool_calls", [])]
    return message | clipped | ({"tool_calls": calls} if calls else {})


def _clipped_call(call: Json, limit: int) -> Json:
    if len(arguments := call["function"]["arguments"]) <= limit:
        return call
    shortened = json.dumps({"shortened": _ends(arguments, limit)}, ensure_ascii=False)
    return call | {"function": call["function"] | {"arguments": shortened}}


def _ends(text: str, limit: int) -> str:
    half = limit // 2
    return text if len(text) <= limit else f"{text[:half]}\n[The middle is left out.]\n{text[-half:]}"
