"""Putting questions to a model that has been given a transcript as its own past."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from pydantic import BaseModel

from agents.calls import Call, calls_in
from agents.text import counted, shorten
from agents.text.values import Json, objects_in, paragraphs, text_in
from agents.transcript import Message, Usage
from observability.experiments.lab.sandbox import SIGNED, Files, take_turns
from observability.llm import ModelError, Provider

NO_RESULT = "[No result was recorded.]"
# Keys that a provider signed and wants back unchanged, and where it put its reasoning.
_SIGNED = (*SIGNED, "reasoning_format")
_MAX_ID_LENGTH = 40
# The overhead of a message beyond its text, in characters.
_ENVELOPE = 40
_OPENING_STEPS = 3
# So that no one text, such as a file that was read, crowds out the rest.
_TEXTS_IN_BUDGET = 12
_FRAME = """\
What follows is the record of a session of yours, which has ended. Notes in square brackets stand for \
your reasoning, your tool calls and their results. You can no longer call those tools. Your manager now \
has questions about the session. Answer in plain prose, from the record, and say so where it does not tell."""
_QUESTIONS_BEGIN = "[The session ended here. Your manager asks:]"


_SMALLEST_BUDGET = 4000
_TOO_LONG = "Even shortened, the conversation is too long for this model. Use one with more context."


class ReplayStep(BaseModel):
    """A message with the results of its calls, which are sent or left out together."""

    place: int
    messages: list[Json]
    flagged: bool = False
    clipped: bool = False


def steps_of(conversation: Sequence[Json], flagged: Collection[int] = ()) -> list[ReplayStep]:
    """A conversation as steps, mended so that a provider takes it.

    `flagged` holds the numbers of messages. Raises ValueError for one that is no chat message.
    """
    messages = [Message.model_validate(one) for one in conversation]
    calls = defaultdict(list)
    for call in calls_in(messages):
        calls[call.number].append(call)
    results = {call.result_number for made in calls.values() for call in made}
    ids: set[str] = set()
    steps: list[ReplayStep] = []
    for number, (message, sent) in enumerate(zip(messages, conversation, strict=True)):
        if number in results:
            continue
        if message.role == "assistant" or calls[number]:
            mended = list(_turn(message, sent, calls[number], ids))
        else:
            mended = [_said_to_it(message, opening=number == 0 or steps[-1].messages[0]["role"] == "system")]
        numbers = (number, *(call.result_number for call in calls[number]))
        steps.append(
            ReplayStep(place=len(steps), messages=mended, flagged=any(one in flagged for one in numbers))
        )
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


def size_of(steps: Sequence[ReplayStep]) -> int:
    """The size of some steps, in characters."""
    return sum(_size(message) for step in steps for message in step.messages)


def steps_within(steps: Sequence[ReplayStep], budget: int) -> list[ReplayStep]:
    """The steps that fit a budget.

    The opening and the last step go first, then what was flagged and what led to that, then the rest from the
    end back.
    """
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


def _clipped(step: ReplayStep, limit: int) -> ReplayStep:
    cut = step.model_copy(deep=True)
    for message in cut.messages:
        message |= {key: _ends(message[key], limit) for key in ("content", "reasoning") if message.get(key)}
        for call in (one["function"] for one in message.get("tool_calls", [])):
            if len(arguments := call["arguments"]) > limit:
                call["arguments"] = json.dumps({"shortened": _ends(arguments, limit)}, ensure_ascii=False)
    cut.clipped |= cut.messages != step.messages
    return cut


def _ends(text: str, limit: int) -> str:
    half = limit // 2
    return text if len(text) <= limit else f"{text[:half]}\n[The middle is left out.]\n{text[-half:]}"


def narrated(record: Sequence[Json], since: Sequence[Json]) -> list[Json]:
    """A transcript with its calls and reasoning told as text. `since` holds the questions and answers."""
    system = paragraphs(*(one["content"] for one in record if one["role"] == "system"), _FRAME)
    messages = [
        *(one for one in record if one["role"] != "system"),
        {"role": "user", "content": _QUESTIONS_BEGIN},
        # Shown its earlier answers with such notes, a model would write the next one so too.
        *(one | {"reasoning": None} for one in since),
    ]
    if messages[0]["role"] == "assistant":
        messages.insert(0, {"role": "user", "content": "[The session began.]"})
    tools: dict[str, str] = {}
    turns = [
        {"role": role, "content": paragraphs(*(_text(one, tools) for one in run)) or "[Nothing was said.]"}
        for role, run in groupby(messages, lambda one: "assistant" if one["role"] == "assistant" else "user")
    ]
    return [{"role": "system", "content": system}, *turns]


def _text(message: Json, tools: dict[str, str]) -> str | None:
    if message["role"] == "tool":
        return f"[Result of {tools.get(message['tool_call_id'], 'a tool')}]\n{message['content']}"
    calls = []
    for call in message.get("tool_calls") or []:
        tools[call["id"]] = call["function"]["name"]
        calls.append(f"[Called {call['function']['name']} with {call['function']['arguments']}]")
    reasoning = text_in(message.get("reasoning"))
    return paragraphs(reasoning and f"[Reasoning: {reasoning}]", message.get("content"), *calls)


class ReplayAnswer(BaseModel):
    """A model's answer. It is stored as JSON, also in completed 1:1s, so a new field needs a default."""

    text: str = ""
    reasoning: str = ""
    calls: list[str] = []
    cut_off: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    unseen: str = ""
    """What the model was not shown of the transcript, as a sentence."""


@dataclass
class Replay:
    """A transcript that a model is given as its own past. Its only tools work on files in memory."""

    steps: list[ReplayStep]
    length: int
    """How many steps the whole transcript has, of which `steps` may be a part."""
    files: Json | None = None
    since: list[Json] = field(default_factory=list)
    """The questions and answers so far, as chat messages."""

    def ask(self, question: str, provider: Provider, *, verbatim: bool) -> ReplayAnswer:
        """Ask one question. Raises ModelError, and has then changed nothing.

        `verbatim` sends tool calls as calls, which only the model that made them is sure to take.
        """
        steps, budget = self.steps, size_of(self.steps)
        while True:
            try:
                return self._ask(question, steps, provider, verbatim)
            except ModelError as error:
                if not error.too_long:
                    raise
                # Nothing says beforehand how much a model takes, and a refusal is seldom billed.
                if (budget := budget // 2) < _SMALLEST_BUDGET:
                    raise ModelError(_TOO_LONG) from None
                steps = steps_within(self.steps, budget)

    def _ask(
        self, question: str, steps: list[ReplayStep], provider: Provider, verbatim: bool
    ) -> ReplayAnswer:
        record, asked = list(_with_gaps(steps, self.length)), {"role": "user", "content": question}
        since = [*self.since, asked]
        files = None if self.files is None else Files(self.files)
        sent = [*record, *since] if verbatim else narrated(record, since)
        before = len(sent)
        usages = [turn.usage for turn in take_turns(provider, sent, files)]
        said = sent[before:]
        answer = _answer(said, usages)
        answer.unseen = _unseen(steps, self.length)
        self.since, self.files = [*since, *said], None if files is None else files.state()
        return answer


def _answer(said: Sequence[Json], usages: Sequence[Usage]) -> ReplayAnswer:
    if said[-1]["role"] != "assistant" or said[-1].get("tool_calls"):
        raise ModelError("The model kept calling tools, and gave no answer.")
    turns = [one for one in said if one["role"] == "assistant"]
    cut_off = said[-1].get("finish_reason") == "length"
    if not (text := paragraphs(*(one["content"] for one in turns))):
        raise ModelError(
            "The model ran out of tokens before it answered." if cut_off else "The answer was empty."
        )
    calls = [call["function"] for one in turns for call in one.get("tool_calls") or []]
    return ReplayAnswer(
        text=text,
        reasoning=paragraphs(*(one.get("reasoning") for one in turns)) or "",
        calls=[shorten(f"{call['name']} {call['arguments']}", 200) for call in calls],
        cut_off=cut_off,
        input_tokens=sum(usage.input_tokens or 0 for usage in usages),
        output_tokens=sum(usage.output_tokens or 0 for usage in usages),
    )


def _with_gaps(steps: Sequence[ReplayStep], length: int) -> Iterator[Json]:
    expected = 0
    for step in [*steps, ReplayStep(place=length, messages=[])]:
        if gap := step.place - expected:
            yield {"role": "user", "content": f"[Left out here, for length: {counted(gap, 'turn')}.]"}
        yield from step.messages
        expected = step.place + 1


def _unseen(steps: Sequence[ReplayStep], length: int) -> str:
    losses = [f"{len(steps):,} of its {length:,} turns"] if len(steps) < length else []
    losses += ["only the start and end of its longest texts"] if any(one.clipped for one in steps) else []
    return (
        f"The transcript was too long to send whole: the model saw {', and '.join(losses)}." if losses else ""
    )
