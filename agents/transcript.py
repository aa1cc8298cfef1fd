"""The one typed shape of a session. Every reader yields it, and all scoring starts from it."""

import hashlib
from operator import not_
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_serializer, model_validator

from agents.fields import (
    MAX_NAME_LENGTH,
    Arguments,
    Blankable,
    Count,
    FleetName,
    Instant,
    Label,
    Money,
    Name,
    ScoreName,
    ScoreValue,
    SentEnding,
    SessionId,
    Share,
    Text,
    Texts,
    content_as_text,
    figure_in,
)
from agents.text.limits import MAX_FOLDER_AGENTS
from agents.tool_definitions import definition_of, definitions_in

Role = Literal["system", "developer", "user", "assistant", "tool"]
Speaker = Literal["user", "harness", "other_agent", "agent", "tool"]

ROLE_ALIASES = {"human": "user", "ai": "assistant", "model": "assistant", "function": "tool"}
_IF_SENT = Field(exclude_if=lambda value: value is None)
_ANTHROPIC_CACHE = {
    "cache_read_input_tokens": "cached_input_tokens",
    "cache_creation_input_tokens": "cache_write_tokens",
}


class Part(BaseModel):
    """A part of a session. It keeps keys that it does not know, and takes null for "not sent"."""

    model_config = ConfigDict(frozen=True, extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _read(cls, sent: Any) -> Any:
        if not isinstance(sent, dict):
            return sent
        return cls.reshape({key: value for key, value in sent.items() if value is not None})

    @classmethod
    def reshape(cls, sent: dict[str, Any]) -> dict[str, Any]:
        """Bring other spellings of this part to its own fields."""
        return sent


class ToolCall(Part):
    id: Label | None = None
    name: Label
    arguments: Arguments = "{}"

    @classmethod
    def reshape(cls, sent: dict[str, Any]) -> dict[str, Any]:
        function = sent.pop("function", None) or sent.pop("custom", None) or {}
        sent |= function if isinstance(function, dict) else {"name": function}
        for alias in ("args", "input"):
            if alias in sent:
                sent.setdefault("arguments", sent.pop(alias))
        return {key: value for key, value in sent.items() if key in cls.model_fields}

    @model_serializer
    def _as_openai_call(self) -> dict[str, Any]:
        function = {"name": self.name, "arguments": self.arguments}
        return {"id": self.id, "type": "function", "function": function}


class ToolDefinition(Part):
    """A tool that the agent was offered."""

    name: str
    description: str = ""
    parameters: dict[str, Any] = {}
    """The JSON schema of its arguments."""
    annotations: dict[str, Any] = {}
    """MCP's hints, such as `readOnlyHint` and `destructiveHint`."""

    @classmethod
    def reshape(cls, sent: dict[str, Any]) -> dict[str, Any]:
        return definition_of(sent)


class Message(Part):
    role: Role
    content: str | None = None
    reasoning: Text | None = None
    tool_calls: list[ToolCall] = []
    tool_call_id: Label | None = None
    is_error: bool | None = None
    timestamp: Annotated[Instant | None, Blankable] = None
    original: Text | None = None
    """The text that the user typed, where middleware rewrote it into `content`."""
    # Any value is kept, since stored messages may have these keys in a sense of their sender's.
    from_agent: Any = None
    """The name of another agent that wrote it. Its role is `user` only if this one works for that one."""
    stopped_by_user: Any = None
    """True on the note of an interruption, and on the result of a call that the user rejected."""
    takes_back: Any = None
    """On the note of a rewind: how many of the messages just before it the user took back."""

    @property
    def speaker(self) -> Speaker:
        """Who wrote it. The role says only what it was to the model."""
        if self.role in ("assistant", "tool"):
            return "agent" if self.role == "assistant" else "tool"
        if self.from_agent and isinstance(self.from_agent, str):
            return "other_agent"
        return "user" if self.role == "user" else "harness"

    @property
    def rewound(self) -> int:
        is_a_count = self.speaker == "harness" and type(self.takes_back) is int
        return max(self.takes_back, 0) if is_a_count else 0

    @classmethod
    def reshape(cls, sent: dict[str, Any]) -> dict[str, Any]:
        if isinstance(role := sent.get("role"), str):
            sent["role"] = ROLE_ALIASES.get(role.strip().lower(), role.strip().lower())
        if "function_call" in sent and not sent.get("tool_calls"):
            sent["tool_calls"] = [sent.pop("function_call")]
        content = sent.get("content", sent.get("refusal"))
        return sent | {"content": content_as_text(content, may_be_data=sent.get("role") == "tool")}

    def as_record(self) -> dict[str, Any]:
        """The OpenAI chat message: `content` always, the rest only where there is something."""
        sent = self.model_dump(mode="json", exclude_defaults=True)
        return {"role": self.role, "content": self.content} | sent


class Summary(Part):
    key_decisions: Texts = []
    outcomes: Texts = []
    confidence: Annotated[Share | None, Blankable] = None
    escalations: Annotated[Count | None, Blankable] = None

    @field_validator("escalations", mode="before")
    @classmethod
    def _count_a_list(cls, sent: Any) -> Any:
        return len(sent) if isinstance(sent, list) else sent


class MemoryEvent(Part):
    op: Literal["write", "read", "wipe"]
    content: Text | None = None
    at: Annotated[Instant | None, Blankable] = None
    created_at: Annotated[Instant | None, Blankable] = None
    """When the memory that was read had been made."""
    entity_type: Label | None = None
    source: Literal["user", "assistant", "tool"] | None = None


class Usage(Part):
    input_tokens: Annotated[Count | None, Blankable] = None
    output_tokens: Annotated[Count | None, Blankable] = None
    cost_usd: Annotated[Money | None, Blankable] = None
    cached_input_tokens: Annotated[Count | None, Blankable, _IF_SENT] = None
    """The share of `input_tokens` that was read from the provider's cache."""
    cache_write_tokens: Annotated[Count | None, Blankable, _IF_SENT] = None
    """The share of `input_tokens` that was written to it."""
    cache_write_1h_tokens: Annotated[Count | None, Blankable, _IF_SENT] = None
    """The share of `cache_write_tokens` that is kept for an hour, which costs more."""
    by_model: Annotated[dict[str, "Usage"] | None, _IF_SENT] = None
    """Each model's share, where there were several."""

    @classmethod
    def reshape(cls, sent: dict[str, Any]) -> dict[str, Any]:
        for anthropic, ours in _ANTHROPIC_CACHE.items():
            if (share := figure_in(sent.get(anthropic))) is not None and ours not in sent:
                sent[ours] = sent.pop(anthropic)
                # Anthropic leaves these out of its input, while gateways count them in `prompt_tokens`.
                if (fresh := figure_in(sent.get("input_tokens"))) is not None and "prompt_tokens" not in sent:
                    sent["input_tokens"] = fresh + share
        if isinstance(kept := sent.get("cache_creation"), dict) and kept.get("ephemeral_1h_input_tokens"):
            sent.setdefault("cache_write_1h_tokens", kept["ephemeral_1h_input_tokens"])
        for key in ("prompt_tokens_details", "input_tokens_details"):
            if isinstance(details := sent.get(key), dict) and details.get("cached_tokens") is not None:
                sent.setdefault("cached_input_tokens", details["cached_tokens"])
        for ours, openai in (("input_tokens", "prompt_tokens"), ("output_tokens", "completion_tokens")):
            if openai in sent and ours not in sent:
                sent[ours] = sent.pop(openai)
        return sent

    @property
    def tokens(self) -> int | None:
        known = [count for count in (self.input_tokens, self.output_tokens) if count is not None]
        return sum(known) if known else None


class ModelCall(Part):
    at: Instant | None = None
    model: str = ""
    usage: dict[str, Any] = {}


class ReaderNotes(Part):
    """What the reader of a file tells intake about a record. None of it is part of the session."""

    scope: Annotated[str, Field(max_length=16)] = ""
    """Differs between records that have one id and are different sessions."""
    is_export: bool = False
    """A row of our own CSV export, whose outcomes may be ours and not the agent's."""
    model_calls: list[ModelCall] = []
    """The calls of a log that may begin with a copy of another, so that usage can leave out the copy."""
    folder_agents: list[Annotated[str, Field(max_length=MAX_NAME_LENGTH)]] = Field(
        [], max_length=MAX_FOLDER_AGENTS
    )
    """A coding agent's other names, one for each folder up to its repository. One may have the session."""


class SentScore(Part):
    """One of the customer's own scores, sent apart from its session."""

    model_config = ConfigDict(extra="forbid")

    agent: FleetName
    id: Annotated[SessionId, Field(min_length=1)]
    name: ScoreName
    value: ScoreValue
    comment: Annotated[Label, Field(max_length=5000)] = ""


class Transcript(Part):
    agent: Name
    id: SessionId
    started_at: Annotated[Instant | None, Blankable] = None
    ended_at: Annotated[Instant | None, Blankable] = None
    model: Annotated[Label | None, Blankable] = None
    purpose: Text | None = None
    summary: Summary | None = None
    """The agent's own account. Where this is None, `agents.work` derives the outcomes."""
    messages: list[Message] = []
    tools: list[ToolDefinition] = []
    memory: list[MemoryEvent] = []
    usage: Usage = Usage()
    metadata: dict[str, Any] = {}
    ending: Annotated[SentEnding, _IF_SENT] = None
    """How the session ended, according to its sender."""
    scores: Annotated[dict[ScoreName, ScoreValue], Field(max_length=100, exclude_if=not_)] = {}
    reader_notes: ReaderNotes = ReaderNotes()

    @field_validator("scores", mode="before")
    @classmethod
    def _without_blanks(cls, sent: Any) -> Any:
        if isinstance(sent, dict):
            return {name: value for name, value in sent.items() if value not in (None, "")}
        return sent

    @field_validator("tools", mode="before")
    @classmethod
    def _keep_the_definitions(cls, sent: Any) -> Any:
        return definitions_in(sent)

    @model_validator(mode="after")
    def _has_something_to_score(self) -> Self:
        if self.summary is None and "messages" not in self.model_fields_set:
            raise ValueError("a session needs `summary` or `messages`")
        return self

    @property
    def release(self) -> str:
        """The release of the agent's own code, from `metadata.release`."""
        named = self.metadata.get("release")
        return str(named)[:MAX_NAME_LENGTH] if isinstance(named, str | int | float) else ""

    @property
    def prompts(self) -> list[Message]:
        """The harness's messages before the agent's first answer."""
        found, was_asked = [], False
        for message in self.messages:
            if message.role == "assistant" and was_asked:
                break
            was_asked |= message.role == "user"
            found += [message] if message.speaker == "harness" else []
        return found

    def as_record(self) -> dict[str, Any]:
        """The record in the native format, which reads back as this same transcript."""
        record = self.model_dump(mode="json", exclude={"messages", "tools", "reader_notes"})
        if self.tools:  # An empty list would change the fingerprints of stored sessions.
            record["tools"] = [tool.model_dump(mode="json", exclude_defaults=True) for tool in self.tools]
        return record | {"messages": [message.as_record() for message in self.messages]}

    def as_sent_on(self) -> dict[str, Any]:
        """The record with its reader's notes, for an intake on another machine."""
        return self.as_record() | self.model_dump(
            mode="json", include={"reader_notes"}, exclude_defaults=True
        )

    def filed_apart(self, named: object) -> Self:
        """A copy scoped to the agent `named` in the record, for when the import overrides that agent.

        Two agents that are filed under one name may both have counted their sessions from 1.
        """
        named = next(iter(self.reader_notes.folder_agents), named)
        own = self.model_copy(
            update={"reader_notes": self.reader_notes.model_copy(update={"folder_agents": []})}
        )
        return own if named in (None, "", self.agent) else own.within(named)

    def within(self, *scope: object) -> Self:
        """A copy in a narrower scope, so that it differs from sessions with its id from elsewhere."""
        digest = hashlib.sha256(repr((self.reader_notes.scope, *scope)).encode()).hexdigest()[:16]
        return self.model_copy(
            update={"reader_notes": self.reader_notes.model_copy(update={"scope": digest})}
        )
