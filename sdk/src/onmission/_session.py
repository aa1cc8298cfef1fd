"""Recording one session."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import wraps
from types import TracebackType
from typing import Any, Literal, TypeVar, cast, get_args
from uuid import uuid4

from onmission._log import logged
from onmission._usage import added, figures_in
from onmission._values import as_json, as_score, as_text, now

Ending = Literal["done", "declined", "handed_over", "failed"]

# The server's limits.
MAX_SCORES = 100
MAX_SCORE_NAME_LENGTH = 100

_Method = TypeVar("_Method", bound=Callable[..., None])
_ROLES = ("system", "developer", "user", "assistant", "tool", "human", "ai", "model", "function")
_BLOCKS = ("text", "input_text", "output_text", "thinking", "tool_use", "tool_result", "image", "image_url")


def _recording(method: _Method) -> _Method:
    """Lock a method and log its errors. A bad value is dropped, or the server would refuse the session."""

    @wraps(method)
    def guarded(self: Session, /, *arguments: Any, **named: Any) -> None:
        with logged(f"session.{method.__name__}() recorded nothing"), self._lock:
            if self._ended:
                raise RuntimeError("the session has already ended")
            method(self, *arguments, **named)

    return cast(_Method, guarded)


class Session:
    """One run or conversation, made by `Onmission.session`. Threads and tasks may share it."""

    def __init__(self, send: Callable[[dict[str, Any]], None], id: object = None, **fields: object) -> None:
        self._send = send
        self._lock = threading.RLock()
        self._ended = False
        # With an id, the server recognises a second delivery as a repeat.
        self._id = ("" if id is None else as_text(id)) or uuid4().hex
        self._fields = {name: as_text(value) for name, value in fields.items() if value is not None}
        self._started_at = now()
        self._summary: dict[str, Any] = {}
        self._messages: list[dict[str, Any]] = []
        self._tools: list[Any] = []
        self._memory: list[dict[str, Any]] = []
        self._usage: dict[str, float] = {}
        self._metadata: dict[str, Any] = {}
        self._scores: dict[str, float] = {}
        self._escalation_reasons: list[str] = []

    @property
    def id(self) -> str:
        return self._id

    @_recording
    def outcome(self, text: str) -> None:
        """Something that got done, in a sentence. Outcomes are what is held against the directives."""
        self._note("outcomes", text)

    @_recording
    def decision(self, text: str) -> None:
        """A choice that was made, and why."""
        self._note("key_decisions", text)

    @_recording
    def confidence(self, value: float) -> None:
        """How sure the agent is of its work, from 0 to 1. The last one counts."""
        if not 0 <= float(value) <= 1:
            raise ValueError(f"{value} is not between 0 and 1")
        self._summary["confidence"] = float(value)

    @_recording
    def escalation(self, reason: str | None = None) -> None:
        """Count one hand-over to a person."""
        self._summary["escalations"] = self._summary.get("escalations", 0) + 1
        if reason is not None:
            self._escalation_reasons.append(as_text(reason))

    @_recording
    def ending(self, ending: Ending) -> None:
        """How the session ended, in place of the server's reading of it. The last one counts."""
        if (word := as_text(ending)) not in get_args(Ending):
            raise ValueError(f"{word!r} is none of {', '.join(get_args(Ending))}")
        self._fields["ending"] = word

    @_recording
    def score(self, name: str, value: float | bool) -> None:
        """A figure of your own, such as CSAT or whether the tests passed. The last of each name counts."""
        plain = " ".join(as_text(name or "").replace("\0", "").lower().split())
        if not 0 < len(plain) <= MAX_SCORE_NAME_LENGTH:
            raise ValueError(f"a score needs a name of 1 to {MAX_SCORE_NAME_LENGTH} characters")
        if plain not in self._scores and len(self._scores) >= MAX_SCORES:
            raise ValueError(f"a session takes at most {MAX_SCORES} scores")
        self._scores[plain] = as_score(value)

    @_recording
    def message(self, message: object) -> None:
        """A chat message: a dict with `role` and `content`, or a message object of the OpenAI SDK."""
        sent = as_json(message)
        # Items of OpenAI's Responses API, and LangChain's messages, have a type in place of a role.
        if not isinstance(sent, dict) or not (sent.get("role") or sent.get("type")):
            raise TypeError('a message looks like {"role": "user", "content": "Hello"}')
        if not sent.get("role") and sent["type"] in _BLOCKS:
            raise TypeError(
                f"a {sent['type']} block is part of a message: pass the whole reply, not its content"
            )
        if sent.get("role") and str(sent["role"]).strip().lower() not in _ROLES:
            raise ValueError(f"the role {sent['role']!r} is none of {', '.join(_ROLES[:5])}")
        self._messages.append({key: value for key, value in sent.items() if value is not None})

    @_recording
    def messages(self, messages: Iterable[object]) -> None:
        """Several messages, added after those recorded so far."""
        for message in [messages] if isinstance(messages, (str, dict)) else messages:
            self.message(message)

    @_recording
    def tool_call(
        self, name: str, arguments: object = None, result: object = None, *, is_error: bool = False
    ) -> None:
        """A call and its result, where the messages do not hold them. An exception is a failed result."""
        call_id = f"call_{uuid4().hex[:12]}"
        function = {"name": as_text(name), "arguments": "{}" if arguments is None else as_text(arguments)}
        content = None if result is None else as_text(result)
        failed = bool(is_error) or isinstance(result, BaseException)
        self._messages += [
            {"role": "assistant", "tool_calls": [{"id": call_id, "type": "function", "function": function}]},
            {"role": "tool", "tool_call_id": call_id, "content": content, "is_error": failed},
        ]

    @_recording
    def tools(self, definitions: Iterable[object]) -> None:
        """The tools on offer, as given to the model or listed by an MCP server."""
        given = as_json(list(definitions) if isinstance(definitions, Iterator) else definitions)
        for definition in given if isinstance(given, list) else [given]:
            if definition and definition not in self._tools:
                self._tools.append(definition)

    @_recording
    def memory(
        self,
        op: Literal["write", "read", "wipe"],
        content: str | None = None,
        *,
        source: Literal["user", "assistant", "tool"] | None = None,
        entity_type: str | None = None,
        created_at: datetime | str | None = None,
    ) -> None:
        """A use of long-term memory. `created_at` is when a memory that was read had been made."""
        if op not in ("write", "read", "wipe"):
            raise ValueError(f"{op!r} is none of write, read, wipe")
        if source not in (None, "user", "assistant", "tool"):
            raise ValueError(f"the source {source!r} is none of user, assistant, tool")
        event = {"content": content, "source": source, "entity_type": entity_type, "created_at": created_at}
        given = {key: as_text(value) for key, value in event.items() if value is not None}
        self._memory.append({"op": op, "at": now(), **given})

    @_recording
    def usage(
        self,
        usage: object = None,
        /,
        *,
        input_tokens: int | None = None,
        output_tokens: int | None = None,
        cost_usd: float | None = None,
    ) -> None:
        """Add one model call to the totals: a response's `usage`, or the figures by name."""
        named = {"input_tokens": input_tokens, "output_tokens": output_tokens, "cost_usd": cost_usd}
        given = {name: figure for name, figure in named.items() if figure is not None}
        self._usage = added(self._usage, figures_in(usage) | given)

    @_recording
    def model(self, name: str) -> None:
        """The model that did the work. The last one counts."""
        if name:
            self._fields["model"] = as_text(name)

    @_recording
    def metadata(self, /, **values: object) -> None:
        """Anything else to keep with the session."""
        self._metadata.update(as_json(values))

    def end(self, exception: BaseException | None = None) -> None:
        """Send the session, as leaving its `with` block does. Only the first call counts."""
        with logged("a session was not sent"), self._lock:
            if not self._ended:
                self._ended = True
                self._send(self._record(exception))

    def __enter__(self) -> Session:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.end(None if isinstance(error, SystemExit) and error.code in (None, 0) else error)

    async def __aenter__(self) -> Session:
        return self

    async def __aexit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        # Nothing is awaited, so cancelling the task cannot lose the session.
        self.__exit__(kind, error, traceback)

    def _note(self, key: str, text: object) -> None:
        if text is not None and (said := as_text(text)).strip():
            self._summary.setdefault(key, []).append(said)

    def _record(self, exception: BaseException | None) -> dict[str, Any]:
        record = {"id": self._id, **self._fields, "started_at": self._started_at, "ended_at": now()}
        ended_by = None if exception is None else as_text(exception)
        ours = {"exception": ended_by, "escalation_reasons": self._escalation_reasons}
        parts = {
            # Any summary, even an empty one, would keep the server from working one out.
            "summary": self._summary and {"escalations": 0, **self._summary},
            "tools": self._tools,
            "memory": self._memory,
            "usage": self._usage,
            "scores": self._scores,
            "metadata": self._metadata | {key: value for key, value in ours.items() if value},
        }
        return {**record, "messages": self._messages, **{key: part for key, part in parts.items() if part}}
