"""Rebuilding a conversation from a tracing tool's steps, in which any model call may repeat the history."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from agents.readers.blocks import call_in, is_call
from agents.readers.formats.conversations import messages_of_request
from agents.readers.messages import (
    ROLE_NAMES,
    as_chat,
    from_langchain,
    from_repr,
    is_message,
    likeness,
    with_thinking_apart,
)
from agents.readers.problems import BadInputError, Problem
from agents.readers.responses import assembled, messages_of_response
from agents.text import as_text
from agents.text.values import (
    Json,
    decoded,
    fingerprint,
    kind_of,
    list_in,
    object_in,
    objects_in,
    paragraphs,
    present,
    text_in,
)

_NOTHING: tuple[Any, ...] = (None, "", [], {})


def messages_in(payload: Any, role: str) -> list[Json]:
    """The messages in a step's input or output. Any other payload becomes one message with this role."""
    value = decoded(payload)
    if value in _NOTHING:
        return []
    found = _listed(value, role)
    if not found:
        has_blocks = isinstance(value, list) and all(map(kind_of, value))
        found = [{"role": role, "content": value if has_blocks else as_text(value)}]
    messages = as_chat(_with_calls_apart(one) for one in found if not defines_a_tool(one))
    return [with_thinking_apart(one) for one in messages]


def holds_messages(payload: Any, role: str) -> bool:
    return bool(_listed(decoded(payload), role))


def defines_a_tool(message: Json) -> bool:
    """Whether a message is really a tool definition, as Langfuse's LangChain handler lists them."""
    offered = object_in(message.get("content")).keys() & {"function", "input_schema", "parameters"}
    return message.get("role") == "tool" and not message.get("tool_call_id") and bool(offered)


def _listed(value: Any, role: str) -> list[Json]:
    holder = (assembled(value) if role == "assistant" else None) or object_in(value)
    if is_message(holder):
        return [holder]
    found = messages_of_response(holder) if role == "assistant" else []
    found = found or (messages_of_request(holder) if role == "user" or "messages" in holder else [])
    if role == "assistant" and not found and _are_calls(value):
        return [{"role": role, "content": value}]
    return [one for sent in found or list_in(value) if is_message(one := from_repr(sent) or sent)]


def _are_calls(value: Any) -> bool:
    """Whether these are tool calls. Ids tell them from a JSON reply that has a name and arguments."""
    return bool(list_in(value)) and all(is_call(one) and call_in(one)["id"] for one in value)


def _with_calls_apart(message: Json) -> Json:
    """Move calls out of the content, where some frameworks write them, also in the role of a tool."""
    if message.get("role") not in ("assistant", "tool") or message.get("tool_call_id"):
        return message
    if not _are_calls(calls := decoded(message.get("content"))):
        return message
    return message | {"role": "assistant", "content": None, "tool_calls": list(map(call_in, calls))}


@dataclass(frozen=True)
class Observation:
    """One step that a tracing tool recorded, such as a model call or a tool call."""

    kind: str
    """TRACE, GENERATION, TOOL, AGENT, or whatever else the step was."""
    id: str
    trace_id: str
    session_id: str
    parent_id: str
    name: str
    started_at: str | None
    ended_at: str | None
    input: Any
    output: Any
    error: str | None
    """Why it failed, which may be blank. None if it did not."""
    call_id: str = ""
    fields: Json = field(default_factory=dict)
    """The raw fields, as the tracing tool wrote them."""

    @property
    def order(self) -> tuple[str, bool, str, str]:
        return (self.started_at or "", self.kind != "TRACE", self.ended_at or "", self.id)


def by_session(steps: Iterable[Observation]) -> dict[str, list[Observation]]:
    """Group steps by the first session id in their trace. A trace with none is a session of its own."""
    ordered = sorted(steps, key=lambda step: step.order)
    session_of = {step.trace_id: step.session_id for step in reversed(ordered) if step.session_id}
    sessions = defaultdict(list)
    for step in ordered:
        sessions[session_of.get(step.trace_id, step.trace_id)].append(step)
    return sessions


def sessions_of(
    sessions: dict[str, list[Observation]],
    own_fields: Callable[[list[Observation]], Json],
    tool: str,
    advice: str,
) -> Iterator[Json]:
    """Build native records, adding `own_fields` to each. Those with no messages are refused at the end."""
    empty = []
    for session_id, steps in sessions.items():
        if not (fields := own_fields(steps))["messages"]:
            empty.append(Problem(f"holds no inputs or outputs; {advice}", f"trace {steps[0].trace_id}"))
            continue
        times = [when for step in steps for when in (step.started_at, step.ended_at) if when]
        yield fields | {
            "id": session_id,
            "started_at": min(times, default=None),
            "ended_at": max(times, default=None),
            "metadata": present(format=tool, traces=list(dict.fromkeys(step.trace_id for step in steps))),
        }
    if empty:
        raise BadInputError(*empty)


def messages_of(steps: list[Observation]) -> list[Json]:
    """The messages of one session, from its steps in order."""
    conversation = _Conversation()
    steps = _each_call_once(steps)
    calls = [step for step in steps if step.kind == "GENERATION"]
    asked = {call.trace_id for call in calls if call.input}
    answered = {call.trace_id for call in calls if call.output}
    for step in steps:
        if step.kind == "GENERATION":
            conversation.add_input(step)
            conversation.add_output(step)
        elif step.kind == "TRACE":
            conversation.begin(step, is_asked=step.trace_id in asked, is_answered=step.trace_id in answered)
        else:
            conversation.add_tool(step)
    conversation.close()
    # Frameworks often leave the system prompt out of the generations, and give it to the agent's span.
    opening = (one for step in steps if step.kind == "AGENT" for one in messages_in(step.input, "user"))
    replies = (object_in(decoded(call.output)) for call in calls)
    prompts = [one for one in opening if one.get("role") == "system"]
    prompts += [
        {"role": "system", "content": one["instructions"]} for one in replies if one.get("instructions")
    ]
    roles = [one.get("role") for one in conversation.messages]
    return (prompts[:1] if roles and "system" not in roles else []) + conversation.messages


def _each_call_once(steps: list[Observation]) -> list[Observation]:
    """Drop duplicate model calls. A framework may wrap one in a generation, or two libraries record it."""
    calls = {step.id: step for step in steps if step.kind == "GENERATION"}
    inner = defaultdict(list)
    for call in calls.values():
        inner[call.parent_id].append(call)
    kept = []
    for step in steps:
        within = inner.get(step.id, [])
        if step.kind != "GENERATION":
            kept.append(step)
        elif len(within) != 1 and not any(call.output for call in within):
            outer = calls.get(step.parent_id) if len(inner[step.parent_id]) == 1 else None
            kept.append(_the_fuller_of(step, outer) if outer else step)
    return kept


def _the_fuller_of(call: Observation, twin: Observation) -> Observation:
    def fuller(own: Any, other: Any, role: str) -> Any:
        is_flat = not holds_messages(own, role) and holds_messages(other, role)
        return other if is_flat or not own else own

    asked, answered = fuller(call.input, twin.input, "user"), fuller(call.output, twin.output, "assistant")
    return replace(call, input=asked, output=answered)


class _Conversation:
    def __init__(self) -> None:
        self.messages: list[Json] = []
        self._closing: Observation | None = None
        """A trace whose reply is known only as its own output, which comes after its tools."""
        self._seen: Counter[str] = Counter()
        self._results: dict[str, Json] = {}
        self._unanswered: list[Json] = []
        self._traces: set[str] = set()

    def begin(self, trace: Observation, *, is_asked: bool, is_answered: bool) -> None:
        self.close()
        if not is_asked:
            self.add_input(trace)
        if not is_answered:
            self._closing = trace

    def add_input(self, step: Observation) -> None:
        is_new_turn = step.trace_id not in self._traces
        if self._closing and self._closing.trace_id != step.trace_id:
            self.close()
        sent = self._read(step.input, "user")
        self._traces |= {step.trace_id} if sent else set()
        # A user may well say "yes" twice, to an agent that is sent no history.
        self._add_new(sent, step.started_at, always_last="user" if is_new_turn else "")

    def add_output(self, step: Observation) -> None:
        for message in self._read(step.output, "assistant"):
            self._add(message, step.ended_at)

    def close(self) -> None:
        if trace := self._closing:
            self._closing = None
            self._add_new(self._read(trace.output, "assistant"), trace.ended_at, always_last="assistant")

    def add_tool(self, step: Observation) -> None:
        """Add a tool's result, matched by name if need be: few carry a call id, and some are plain spans."""
        arguments, output = decoded(step.input), decoded(step.output)
        waiting = [call for call in self._unanswered if call["id"] == step.call_id] or [
            call for call in self._unanswered if _is_named_for(step.name, call)
        ]
        if not waiting and step.kind == "TOOL" and (arguments or output or step.error is not None):
            name = step.name.removeprefix("execute_tool ").removeprefix("running tool: ")
            waiting = [{"id": step.call_id or step.id, "name": name or "tool", "arguments": arguments}]
            self._add({"role": "assistant", "tool_calls": waiting}, step.started_at)
        failed = step.error is not None
        if not waiting or (output is None and not failed):
            return
        call = next((one for one in waiting if decoded(call_in(one)["arguments"]) == arguments), waiting[0])
        if (wrapped := from_langchain(output) or {}).get("role") == "tool":
            failed, output = failed or bool(wrapped.get("is_error")), wrapped.get("content")
        if failed:
            output = paragraphs(as_text(output) if output else None, step.error)
        result = {"role": "tool", "tool_call_id": call["id"], "content": output, "is_error": failed or None}
        self._add(result, step.ended_at)

    def _read(self, payload: Any, role: str) -> list[Json]:
        """A payload's messages, with an id on every call and result so that repeats are recognised."""
        messages: list[Json] = []
        waiting = list(self._unanswered)
        for message in messages_in(payload, role):
            if calls := [_with_an_id(call) for call in objects_in(message.get("tool_calls"))]:
                messages.append(message | {"tool_calls": calls})
                waiting = calls
            elif answered := _call_answered(message, waiting):
                messages.append(message | {"role": "tool", "tool_call_id": answered["id"]})
                waiting = [call for call in waiting if call is not answered]
            else:
                messages.append(message)
        return messages

    def _add_new(self, sent: list[Json], when: str | None, *, always_last: str) -> None:
        met: Counter[str] = Counter()
        for message in sent:
            met[key := likeness(message)] += 1
            if met[key] > self._seen[key] or (message is sent[-1] and message.get("role") == always_last):
                self._add(message, when)
            elif key in self._results and self._results[key].get("content") in _NOTHING:
                self._results[key]["content"] = message.get("content")  # The tool's own step had lost it.

    def _add(self, message: Json, when: str | None) -> None:
        self._seen[key := likeness(message)] += 1
        self.messages.append(message | present(timestamp=when))
        if calls := objects_in(message.get("tool_calls")):
            self._unanswered += calls
        elif answered := message.get("tool_call_id"):
            self._results[key] = self.messages[-1]
            ids = [call["id"] for call in self._unanswered]
            if answered in ids:
                del self._unanswered[ids.index(answered)]


def _with_an_id(call: Json) -> Json:
    made = call_in(call)
    return call | {"id": made["id"] or fingerprint([made["name"], decoded(made["arguments"])])[:12]}


def _is_named_for(step_name: str, call: Json) -> bool:
    """Whether a step is named for this call's tool. Frameworks put their own words before the name."""
    name = text_in(call_in(call)["name"])
    return bool(name) and (step_name == name or step_name.endswith((f" {name}", f".{name}")))


def _call_answered(message: Json, waiting: list[Json]) -> Json | None:
    if answered := message.get("tool_call_id"):
        return next((call for call in waiting if call["id"] == answered), None)
    role = text_in(message.get("role"))
    # LangChain's JavaScript gives the tool's name as the role.
    name = role if role not in ROLE_NAMES else message.get("name")
    named = (call for call in waiting if name and call_in(call)["name"] == name)
    if role in ("tool", "function"):
        return next(named, waiting[0] if waiting else None)
    return None if role in ROLE_NAMES else next(named, None)
