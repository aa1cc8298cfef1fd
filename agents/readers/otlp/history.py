"""Deduplicating messages, since every model span repeats those before it.

A prompt may hold the whole history, a window of it or none, and a user may well say "yes" twice. So
what is new is told by place: it follows the last thing in the prompt that the model is known to have said.
"""

import json
from collections import Counter, deque
from collections.abc import Hashable
from dataclasses import dataclass, field

from agents.readers.otlp.conversations import Node
from agents.readers.otlp.steps import CUT, SpanMessage, SpanToolCall
from agents.text.values import parsed


@dataclass(slots=True, eq=False)
class CallAndResult:
    """A tool call and its result."""

    call: SpanToolCall
    trace: str
    seen: SpanMessage | None = None
    """The result as the model was shown it."""
    ran: Node | None = None


@dataclass(slots=True, eq=False)
class Utterance:
    """A transcript's message while it is being put together."""

    role: str
    order: int
    """The start time of the span that it came from."""
    at: int = 0
    """When it was said; 0 for history from before the first span."""
    agent: str = ""
    content: str = ""
    reasoning: str = ""
    call_id: str = ""
    uses: list[CallAndResult] = field(default_factory=list)


def likeness(call: SpanToolCall) -> Hashable:
    """A key that is equal for two calls that differ only in their ids and the spelling of their JSON."""
    try:
        return call.name, json.dumps(parsed(call.arguments or "{}"), sort_keys=True)
    except RecursionError:
        return call.name, call.arguments


class MessageHistory:
    """A conversation's distinct messages, built from its steps' prompts and replies."""

    def __init__(self) -> None:
        self.utterances: list[Utterance] = []
        self._times_said: Counter[Hashable] = Counter()
        # For each message of the model's, the prompt messages seen since it last said that.
        self._after: dict[Hashable, Counter[Hashable]] = {}
        self._latest_text: dict[str, str] = {}
        self._uses: dict[Hashable, CallAndResult] = {}
        self._by_id: dict[str, CallAndResult] = {}
        self._alike: dict[Hashable, Hashable] = {}
        self._unanswered_prompt: list[SpanMessage] = []

    def add_prompt(self, node: Node) -> None:
        """Add the messages in a step's prompt that are not yet in the history."""
        prompt = node.step.inputs
        if prompt == self._unanswered_prompt:  # A retry.
            return
        self._unanswered_prompt = prompt
        anchor, key = self._anchor(prompt)
        heard = self._after.setdefault(key or node.step.trace, Counter())
        here: Counter[Hashable] = Counter()
        last_reply = max((n for n, said in enumerate(prompt) if said.role == "assistant"), default=-1)
        # With no reply in the prompt to go by, only its last message can be a deliberate repeat.
        settled = anchor if last_reply >= 0 else len(prompt) - 2
        for position, said in enumerate(prompt):
            at = node.step.start if position > last_reply else 0
            if said.role == "tool":
                continue
            if position <= settled or said.role in ("system", "developer"):
                self._add_unknown(said, node, at)
            elif said.role == "assistant":
                self._add(said, node, at)
                heard, here = self._after.setdefault(self._last_key(said), Counter()), Counter()
            else:
                here[text := _text_key(said)] += 1
                if here[text] > heard[text]:
                    heard[text] += 1
                    self._add(said, node, at)
        self._take_results(prompt, node)

    def add_reply(self, node: Node, order: int) -> None:
        """Add a step's reply, as one message however many pieces it came in."""
        utterance = None
        for said in node.step.outputs:
            self._unanswered_prompt = []
            if said == CUT:
                self._add(said, node, node.step.end).order = order
            elif said.role != "tool":
                utterance = self._add(said._replace(role="assistant"), node, node.step.end, utterance)
                utterance.order = order
        self._take_results(node.step.outputs, node)

    def _anchor(self, prompt: list[SpanMessage]) -> tuple[int, Hashable]:
        """The last message of the prompt that the model is known to have said, and its key."""
        found: tuple[int, Hashable] = (-1, None)
        here: Counter[Hashable] = Counter()
        for position, said in enumerate(prompt):
            if said.role == "assistant":
                here[key := self._last_key(said)] += 1
                if here[key] <= self._times_said[key]:
                    found = (position, key)
                elif not said.calls and not self._times_said[key] and self._is_reworded(said):
                    self._times_said[key] = 1
                    found = (position, key)
        return found

    def _is_reworded(self, said: SpanMessage) -> bool:
        """Whether a message is a trimmed repeat. Apps strip a reply's thinking or a prompt's context."""
        return bool(said.content.strip()) and said.content.strip() in self._latest_text.get(said.role, "")

    def _add_unknown(self, said: SpanMessage, node: Node, at: int) -> None:
        calls = tuple(call for call in said.calls if self._call_key(call) not in self._uses)
        is_new = bool(said.content) and not self._times_said[_text_key(said)]
        if is_new and (said.calls or (said.role != "system" and self._is_reworded(said))):
            self._times_said[_text_key(said)], is_new = 1, bool(calls)
        if is_new or calls:
            self._add(said._replace(content=said.content if is_new else "", calls=calls), node, at)

    def _add(self, said: SpanMessage, node: Node, at: int, utterance: Utterance | None = None) -> Utterance:
        if utterance is None:
            self.utterances.append(utterance := Utterance(said.role, node.step.start, at, node.agent))
        utterance.content = "\n".join(filter(None, (utterance.content, said.content)))
        utterance.reasoning = "\n".join(filter(None, (utterance.reasoning, said.reasoning)))
        if said.content:
            self._latest_text[said.role] = said.content
        keys = [_text_key(said)] if said.content or not said.calls else []
        for call in said.calls:
            keys.append(key := (call.id, call.name) if call.id else likeness(call))
            use = self._uses[key] = self._by_id[call.id] = CallAndResult(call, node.step.trace)
            self._alike[likeness(call)] = key
            utterance.uses.append(use)
        for key in keys:
            self._times_said[key] += 1
            self._after.pop(key, None)
        return utterance

    def _take_results(self, messages: list[SpanMessage], node: Node) -> None:
        results: dict[CallAndResult, SpanMessage] = {}
        by_id: dict[str, CallAndResult] = {}
        latest = next((utterance.uses for utterance in self.utterances[-1:]), [])
        waiting, calling = deque(latest), False
        for said in messages:
            if said.calls:
                waiting = waiting if calling else deque()
                for call in said.calls:
                    if made := self._uses.get(self._call_key(call)):
                        by_id[call.id] = made
                        waiting.append(made)
            elif said.role == "tool":
                named = said.call_id and (by_id.get(said.call_id) or self._by_id.get(said.call_id))
                if use := named or (waiting and waiting.popleft()):
                    results[use] = said
                elif said.content and not self._times_said[said]:
                    self._times_said[said] = 1
                    self.utterances.append(
                        Utterance("tool", node.step.start, content=said.content, call_id=said.call_id)
                    )
            calling = bool(said.calls)
        for use, said in results.items():
            use.seen = use.seen or said

    def _last_key(self, said: SpanMessage) -> Hashable:
        return self._call_key(said.calls[-1]) if said.calls else _text_key(said)

    def _call_key(self, call: SpanToolCall) -> Hashable:
        """A call's key: its id, or its arguments where one of the two copies has no id."""
        key = (call.id, call.name)
        if call.id and key in self._uses:
            return key
        alike = self._alike.get(likeness(call))
        if alike and not (call.id and self._uses[alike].call.id):
            return alike
        return key if call.id else likeness(call)


def _text_key(said: SpanMessage) -> Hashable:
    return "text", said.role, said.content.strip() or said.reasoning
