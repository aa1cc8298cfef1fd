"""The events of GitHub Copilot CLI's sessions."""

import re
from collections.abc import Iterable, Iterator

from agents.readers.format import Format
from agents.readers.messages import PARENT, answers, by_agent, by_harness, by_user, interruption
from agents.readers.repositories import Checkout
from agents.text.values import (
    Json,
    decoded,
    first_of,
    kind_of,
    object_in,
    objects_in,
    paragraphs,
    present,
    text_in,
    time_in,
)
from agents.usage import Spending, count_in

_OPENINGS = ("session.start", "session.resume", "user.message", "assistant.message")
_NOTICES = ("system.message", "system.notification", "session.error")
_HARNESS_SOURCES = ("skill", "system", "autopilot")
_EXIT_CODE = re.compile(r"exit code (-?\d{1,10})>\s*$")
_REJECTED = re.compile(r"The user rejected this tool call\.?(?: User feedback: (.+))?", re.DOTALL)
_ANSWERED = re.compile(r"User (?:selected|responded): (.+)", re.DOTALL)
_COUNTS = {
    "input_tokens": "inputTokens",
    "output_tokens": "outputTokens",
    "cached_input_tokens": "cacheReadTokens",
    "cache_write_tokens": "cacheWriteTokens",
}


def _recognises(event: Json) -> bool:
    is_of_a_session = kind_of(event) in _OPENINGS or kind_of(event).startswith("session.")
    return is_of_a_session and isinstance(event.get("data"), dict) and "parentId" in event


def _is_any_event(event: Json) -> bool:
    return bool(kind_of(event)) and not event.keys() & {"payload", "message", "messages"}


def _read(events: Iterable[Json]) -> Iterator[Json]:
    logs = [_Log()]
    for event in events:
        logs += [_Log()] if kind_of(event) == "session.start" else []
        logs[-1].add(event)
    return (log.as_session() for log in logs if any(one["role"] != "system" for one in log.messages))


class _Log:
    """Builds one session from its events. A sub-agent's steps stand among its parent's."""

    def __init__(self) -> None:
        self.messages: list[Json] = []
        self._header: Json = {}
        self._first_id = self._model = self._thought = ""
        self._calls: dict[str, Json] = {}
        self._sub_agents: dict[str, str] = {}
        self._totals: list[tuple[int, dict[str, Json]]] = []
        """For each shutdown: its number of requests, and each model's usage."""
        self._replies: list[tuple[str, Json]] = []
        """The replies since the last shutdown, each with its model. They count only their output."""

    def add(self, event: Json) -> None:
        kind, data = kind_of(event), object_in(event.get("data"))
        inner = text_in(data.get("parentToolCallId") or event.get("agentId"))
        self._first_id = self._first_id or text_in(event.get("id"))
        if kind.startswith("session."):
            self._model = text_in(first_of(data, "newModel", "selectedModel", "currentModel")) or self._model
        if kind == "session.start":
            self._header = data | {"timestamp": event.get("timestamp")}
        elif kind == "session.shutdown":
            self._note_totals(data)
        elif kind == "subagent.started":
            for key in (data.get("toolCallId"), event.get("agentId")):
                self._sub_agents[text_in(key)] = text_in(data.get("agentName"))
        elif kind == "assistant.reasoning":
            self._thought = text_in(data.get("content"))
        name = inner and (self._sub_agents.get(inner) or "a sub-agent")
        marks = present(timestamp=time_in(event.get("timestamp")), agent=name)
        self.messages += [one | marks for one in self._said(kind, data, is_inner=bool(inner))]

    def _said(self, kind: str, data: Json, *, is_inner: bool) -> Iterator[Json]:
        text = text_in(first_of(data, "content", "message"))
        if kind == "user.message" and text:
            yield _prompt(text, data, is_inner=is_inner)
        elif kind == "assistant.message":
            self._replies.append((text_in(data.get("model")) or self._model, data))
            thought, self._thought = paragraphs(data.get("reasoningText") or self._thought), ""
            calls = list(map(self._call, objects_in(data.get("toolRequests"))))
            if said := present(content=text, reasoning=thought, tool_calls=calls):
                yield {"role": "assistant"} | said
        elif kind == "tool.execution_start" and text_in(data.get("toolCallId")) not in self._calls:
            yield {"role": "assistant", "tool_calls": [self._call(data)]}
        elif kind == "tool.user_requested":  # The user's own command, which is no call of the agent's.
            self._calls[text_in(data.get("toolCallId"))] = {}
        elif kind == "tool.execution_complete" and not data.get("isUserRequested"):
            yield from self._result(data)
        elif kind == "abort" and not is_inner:
            yield (
                interruption()
                if "user" in text_in(data.get("reason"))
                else by_harness("The turn was aborted.")
            )
        elif kind in _NOTICES and text:
            yield by_harness(text)

    def _call(self, data: Json) -> Json:
        call = {"id": data.get("toolCallId"), "name": first_of(data, "name", "toolName")}
        self._calls[text_in(call["id"])] = call = call | {"arguments": data.get("arguments")}
        return call

    def _result(self, data: Json) -> Iterator[Json]:
        call = self._calls.get(text_in(data.get("toolCallId")), {})
        error = text_in(object_in(data.get("error")).get("message"))
        text = error or text_in(object_in(data.get("result")).get("content"))
        # A command that ran is a success, whatever its exit code.
        exit_code, rejected = _EXIT_CODE.search(text[-100:]), _REJECTED.match(error)
        failed = data.get("success") is False or bool(exit_code and int(exit_code[1]))
        result = {"role": "tool", "tool_call_id": data.get("toolCallId"), "content": text, "is_error": failed}
        yield result | present(stopped_by_user=True if rejected else None)
        if rejected and rejected[1]:
            yield by_user(rejected[1])
        elif call.get("name") == "ask_user" and (answered := _ANSWERED.match(text)):
            yield from answers([(object_in(decoded(call["arguments"])).get("question"), answered[1])])

    def _note_totals(self, data: Json) -> None:
        metrics = {model: object_in(one) for model, one in object_in(data.get("modelMetrics")).items()}
        shares = {
            model: {ours: usage.get(theirs) for ours, theirs in _COUNTS.items()}
            for model, one in metrics.items()
            if (usage := object_in(one.get("usage")))
        }
        if not shares and (details := object_in(data.get("tokenDetails"))):
            shares = {self._model: _usage_in(details)}
        if not shares:
            return
        requests = sum(count_in(object_in(one.get("requests")).get("count")) for one in metrics.values())
        # Some versions go on counting after a resume, and others start again. The replies show which.
        if self._totals and requests - len(self._replies) > self._totals[-1][0] / 2:
            self._totals.pop()
        self._totals.append((requests, shares))
        self._replies = []

    def as_session(self) -> Json:
        spending, place = Spending(), object_in(self._header.get("context"))
        for _, shares in self._totals:
            for model, usage in shares.items():
                spending.add(model, usage)
        for model, reply in self._replies:
            spending.add(model, {"output_tokens": reply.get("outputTokens") or None})
        checkout = Checkout(*(text_in(place.get(key)) for key in ("cwd", "gitRoot", "repository", "branch")))
        times = [one["timestamp"] for one in self.messages if "timestamp" in one]
        started_at = time_in(first_of(self._header, "startTime", "timestamp"))
        return {
            **spending.as_fields(self._model),
            **checkout.as_fields("copilot-cli", version=self._header.get("copilotVersion")),
            "id": self._header.get("sessionId") or self._first_id,
            "started_at": started_at or min(times, default=None),
            "ended_at": max(times, default=None),
            "messages": self.messages,
        }


def _prompt(text: str, data: Json, *, is_inner: bool) -> Json:
    source = text_in(data.get("source"))
    if source.startswith(_HARNESS_SOURCES) or data.get("isAutopilotContinuation"):
        return by_harness(text)
    if is_inner or source.startswith("agent-"):
        return by_agent(PARENT if is_inner else source.removeprefix("agent-"), text, is_in_charge=False)
    return by_user(text)


def _usage_in(details: Json) -> Json:
    """Usage from `tokenDetails`, whose input leaves out the cache."""
    fresh, read, written, output = (
        count_in(object_in(details.get(key)).get("tokenCount"))
        for key in ("input", "cache_read", "cache_write", "output")
    )
    return dict(zip(_COUNTS, (fresh + read + written, output, read, written), strict=True))


FORMAT = Format(_recognises, _read, goes_on_with=_is_any_event)
