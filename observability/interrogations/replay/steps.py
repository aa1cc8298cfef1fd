"""A recorded conversation, mended so that a provider takes it: every call has an id and one result."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from pydantic import BaseModel

from agents.calls import Call, calls_in
from agents.readers.values import Json, objects_in
from agents.transcript import Message
from observability.experiments.lab.turns import SIGNED

NO_RESULT = "[No result was recorded.]"
# What a provider signed and wants back as it was, and where it put its reasoning.
_SIGNED = (*SIGNED, "reasoning_format")
_MAX_ID_LENGTH = 40


class Step(BaseModel):
    """A message with the results of its calls, which are sent or left out together."""

    place: int
    messages: list[Json]
    flagged: bool = False
    clipped: bool = False


def steps_of(conversation: Sequence[Json], flagged: Collection[int] = ()) -> list[Step]:
    """`flagged` holds the numbers of messages. Raises ValueError for one that is no chat message."""
    messages = [Message.model_validate(one) for one in conversation]
    calls = defaultdict(list)
    for call in calls_in(messages):
        calls[call.number].append(call)
    results = {call.result_number for made in calls.values() for call in made}
    ids: set[str] = set()
    steps: list[Step] = []
    for number, (message, sent) in enumerate(zip(messages, conversation, strict=True)):
        if number in results:
            continue
        if message.role == "assistant" or calls[number]:
            mended = list(_turn(message, sent, calls[number], ids))
        else:
            mended = [_said_to_it(message, opening=number == 0 or steps[-1].messages[0]["role"] == "system")]
        numbers = (number, *(call.result_number for call in calls[number]))
        steps.append(Step(place=len(steps), messages=mended, flagged=any(one in flagged for one in numbers)))
    return steps


def _said_to_it(message: Message, *, opening: bool) -> Json:
    text = message.content or "[Nothing was said.]"
    if message.role == "tool":
        return {"role": "user", "content": f"[Result of a tool call that was not recorded]\n{text}"}
    if message.role == "user":
        return {"role": "user", "content": text}
    # Many providers take a system prompt only at the start.
    if opening:
        return {"role": "system", "content": text}
    return {"role": "user", "content": f"[System message]\n{text}"}


def _turn(message: Message, sent: Json, calls: list[Call], ids: set[str]) -> Iterator[Json]:
    turn = {"role": "assistant", "content": message.content, "reasoning": message.reasoning} | _signed(sent)
    if not calls:
        yield turn | {"content": message.content or "[Nothing was said.]"}
        return
    as_sent = iter(objects_in(sent.get("tool_calls")))
    made = [_call(call, ids) | _signed(next(as_sent, {})) for call in calls]
    yield turn | {"tool_calls": made}
    for call, one in zip(calls, made, strict=True):
        result = (call.answer or "[Empty.]") if call.result else NO_RESULT
        failed = "[Failed] " if call.result and call.result.is_error else ""
        yield {"role": "tool", "tool_call_id": one["id"], "content": failed + result}


def _call(call: Call, ids: set[str]) -> Json:
    call_id, spare = call.made.id, len(ids)
    while not call_id or call_id in ids or len(call_id) > _MAX_ID_LENGTH:
        call_id, spare = f"call{spare:05}", spare + 1
    ids.add(call_id)
    arguments = call.made.arguments
    if not call.arguments and arguments != "{}":
        arguments = json.dumps({"input": arguments}, ensure_ascii=False)
    return {"id": call_id, "type": "function", "function": {"name": call.name, "arguments": arguments}}


def _signed(sent: Json) -> Json:
    return {key: sent[key] for key in _SIGNED if sent.get(key)}
