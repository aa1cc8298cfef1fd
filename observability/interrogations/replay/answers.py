"""One question and its answer. The only tools that a replay has work on files in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from agents.text import counted, shorten
from agents.text.values import Json, paragraphs
from agents.transcript import Usage
from observability.experiments.lab.tools import Files
from observability.experiments.lab.turns import take_turns
from observability.interrogations.replay.steps import Step, fitted, narrated, size_of
from observability.llm import ModelError, Provider

_SMALLEST_BUDGET = 4000
_TOO_LONG = "Even shortened, the conversation is too long for this model. Use one with more context."


class Answer(BaseModel):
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

    steps: list[Step]
    length: int
    """How many steps the whole transcript has, of which `steps` may be a part."""
    files: Json | None = None
    since: list[Json] = field(default_factory=list)
    """The questions and answers so far, as chat messages."""

    def ask(self, question: str, provider: Provider, *, verbatim: bool) -> Answer:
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
                steps = fitted(self.steps, budget)

    def _ask(self, question: str, steps: list[Step], provider: Provider, verbatim: bool) -> Answer:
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


def _answer(said: Sequence[Json], usages: Sequence[Usage]) -> Answer:
    if said[-1]["role"] != "assistant" or said[-1].get("tool_calls"):
        raise ModelError("The model kept calling tools, and gave no answer.")
    turns = [one for one in said if one["role"] == "assistant"]
    cut_off = said[-1].get("finish_reason") == "length"
    if not (text := paragraphs(*(one["content"] for one in turns))):
        raise ModelError(
            "The model ran out of tokens before it answered." if cut_off else "The answer was empty."
        )
    calls = [call["function"] for one in turns for call in one.get("tool_calls") or []]
    return Answer(
        text=text,
        reasoning=paragraphs(*(one.get("reasoning") for one in turns)) or "",
        calls=[shorten(f"{call['name']} {call['arguments']}", 200) for call in calls],
        cut_off=cut_off,
        input_tokens=sum(usage.input_tokens or 0 for usage in usages),
        output_tokens=sum(usage.output_tokens or 0 for usage in usages),
    )


def _with_gaps(steps: Sequence[Step], length: int) -> Iterator[Json]:
    expected = 0
    for step in [*steps, Step(place=length, messages=[])]:
        if gap := step.place - expected:
            yield {"role": "user", "content": f"[Left out here, for length: {counted(gap, 'turn')}.]"}
        yield from step.messages
        expected = step.place + 1


def _unseen(steps: Sequence[Step], length: int) -> str:
    losses = [f"{len(steps):,} of its {length:,} turns"] if len(steps) < length else []
    losses += ["only the start and end of its longest texts"] if any(one.clipped for one in steps) else []
    return (
        f"The transcript was too long to send whole: the model saw {', and '.join(losses)}." if losses else ""
    )
