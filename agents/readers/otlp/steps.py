"""Steps: spans and log events normalised to one shape, whatever their convention."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

StepKind = Literal["model", "tool", "agent", "other"]
SpanKey = tuple[str, str]
StepMark = Literal[
    "",
    "paused",  # A tool call that stopped to wait for a person.
    "rejected",  # A tool call that a person would not allow.
    "aside",  # A harness's background call to a model, which costs tokens but is no part of the conversation.
    "delegated",  # A sub-agent's step, where no span above it says so.
]


class SpanToolCall(NamedTuple):
    id: str
    name: str
    arguments: str


class SpanMessage(NamedTuple):
    """A message read from a span. Unknown fields are empty."""

    role: str
    content: str = ""
    reasoning: str = ""
    calls: tuple[SpanToolCall, ...] = ()
    call_id: str = ""
    failed: bool = False


CUT = SpanMessage("system", "[The rest was cut off by the exporter's limit on the length of attributes.]")


@dataclass(slots=True)
class Step:
    """A normalised span or log event. For a tool, the input is the call and the output is its result."""

    trace: str
    id: str
    parent: str = ""
    kind: StepKind = "other"
    start: int = 0
    end: int = 0
    failed: bool = False
    session: str = ""
    agent: str = ""
    service: str = ""
    library: str = ""
    model: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    cost_usd: float | None = None
    error: str = ""
    """Why a model's call failed."""
    tools: str = ""
    """The tool definitions in the span, as JSON text."""
    event: str = ""
    """For a log event, its name. An event reports part of a call; its `parent` is the span it is in."""
    call_key: str = ""
    """What the spans and events of one call have in common, such as the response's id. Kept as a digest."""
    mark: StepMark = ""
    parts: tuple[SpanKey, ...] = ()
    """The steps that were merged into it. Never stored."""
    inputs: list[SpanMessage] = field(default_factory=list)
    outputs: list[SpanMessage] = field(default_factory=list)

    @property
    def key(self) -> SpanKey:
        return self.trace, self.id

    @property
    def place(self) -> tuple[int, int, int, SpanKey]:
        """The sort key. Where a coarse clock gives two steps one time, the longer history is the later."""
        return self.start, self.end, len(self.inputs), self.key

    @property
    def has_usage(self) -> bool:
        return self.input_tokens is not None or self.output_tokens is not None

    @property
    def has_messages(self) -> bool:
        return bool(self.inputs or self.outputs)

    @property
    def has_text(self) -> bool:
        return any(said.content for said in (*self.inputs, *self.outputs))

    @property
    def makes_a_session(self) -> bool:
        if self.kind == "agent":
            return self.has_usage or self.has_messages
        return self.kind != "other"

    @property
    def keys(self) -> tuple[SpanKey, ...]:
        return self.key, *self.parts

    @property
    def call(self) -> SpanToolCall:
        """The tool call, if this is a tool's step."""
        return self.inputs[0].calls[0]

    def empty(self) -> None:
        """Clear the step's content, keeping only its place in the tree."""
        self.kind, self.inputs, self.outputs, self.error, self.tools = "other", [], [], "", ""
        self.input_tokens = self.output_tokens = self.cached_tokens = self.cache_write_tokens = None
        self.cost_usd, self.call_key, self.mark, self.failed, self.parts = None, "", "", False, ()
        self.event = ""

    def set_call(self, call: SpanToolCall, result: str) -> None:
        self.kind = "tool"
        self.inputs = [SpanMessage("assistant", calls=(call,))]
        self.outputs = [SpanMessage("tool", result, call_id=call.id)] if result else []
