"""Each message once, though every model span repeats those before it.

A prompt may hold the whole history, a window of it or none, and a user may well say "yes" twice. So
what is new is told by place: it follows the last thing in the prompt that the model is known to have said.
"""

from collections import Counter, deque
from collections.abc import Hashable

from agents.readers.otlp.lineage import Node
from agents.readers.otlp.steps import CUT, Request, Said
from agents.readers.otlp.turns import Exchange, Turn, likeness


class History:
    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self._times_said: Counter[Hashable] = Counter()
        # What has been heard since the latest time that the model said this.
        self._after: dict[Hashable, Counter[Hashable]] = {}
        self._latest_text: dict[str, str] = {}
        self._exchanges: dict[Hashable, Exchange] = {}
        self._by_id: dict[str, Exchange] = {}
        self._alike: dict[Hashable, Hashable] = {}
        self._unanswered_prompt: list[Said] = []

    def hear(self, node: Node) -> None:
        """Add what is new in a step's prompt."""
        prompt = node.step.inputs
        if prompt == self._unanswered_prompt:  # A retry.
            return
        self._unanswered_prompt = prompt
        anchor, key = self._anchor(prompt)
        heard = self._after.setdefault(key or node.step.trace, Counter())
        here: Counter[Hashable] = Counter()
        last_reply = max((n for n, said in enumerate(prompt) if said.role == "assistant"), default=-1)
        # With no reply in the prompt to go by, only its last message can be a repeat that is meant.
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

    def say(self, node: Node, order: int) -> None:
        """Add a step's reply, as one message however many pieces it came in."""
        turn = None
        for said in node.step.outputs:
            self._unanswered_prompt = []
            if said == CUT:
                self._add(said, node, node.step.end).order = order
            elif said.role != "tool":
                turn = self._add(said._replace(role="assistant"), node, node.step.end, turn)
                turn.order = order
        self._take_results(node.step.outputs, node)

    def _anchor(self, prompt: list[Said]) -> tuple[int, Hashable]:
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

    def _is_reworded(self, said: Said) -> bool:
        """Apps strip thinking from a reply, or retrieved text from a question, before they repeat it."""
        return bool(said.content.strip()) and said.content.strip() in self._latest_text.get(said.role, "")

    def _add_unknown(self, said: Said, node: Node, at: int) -> None:
        calls = tuple(call for call in said.calls if self._call_key(call) not in self._exchanges)
        is_new = bool(said.content) and not self._times_said[_text_key(said)]
        if is_new and (said.calls or (said.role != "system" and self._is_reworded(said))):
            self._times_said[_text_key(said)], is_new = 1, bool(calls)
        if is_new or calls:
            self._add(said._replace(content=said.content if is_new else "", calls=calls), node, at)

    def _add(self, said: Said, node: Node, at: int, turn: Turn | None = None) -> Turn:
        if turn is None:
            self.turns.append(turn := Turn(said.role, node.step.start, at, node.agent))
        turn.content = "\n".join(filter(None, (turn.content, said.content)))
        turn.reasoning = "\n".join(filter(None, (turn.reasoning, said.reasoning)))
        if said.content:
            self._latest_text[said.role] = said.content
        keys = [_text_key(said)] if said.content or not said.calls else []
        for call in said.calls:
            keys.append(key := (call.id, call.name) if call.id else likeness(call))
            exchange = self._exchanges[key] = self._by_id[call.id] = Exchange(call, node.step.trace)
            self._alike[likeness(call)] = key
            turn.exchanges.append(exchange)
        for key in keys:
            self._times_said[key] += 1
            self._after.pop(key, None)
        return turn

    def _take_results(self, messages: list[Said], node: Node) -> None:
        results: dict[Exchange, Said] = {}
        by_id: dict[str, Exchange] = {}
        latest = next((turn.exchanges for turn in self.turns[-1:]), [])
        waiting, calling = deque(latest), False
        for said in messages:
            if said.calls:
                waiting = waiting if calling else deque()
                for call in said.calls:
                    if made := self._exchanges.get(self._call_key(call)):
                        by_id[call.id] = made
                        waiting.append(made)
            elif said.role == "tool":
                named = said.call_id and (by_id.get(said.call_id) or self._by_id.get(said.call_id))
                if exchange := named or (waiting and waiting.popleft()):
                    results[exchange] = said
                elif said.content and not self._times_said[said]:
                    self._times_said[said] = 1
                    self.turns.append(
                        Turn("tool", node.step.start, content=said.content, call_id=said.call_id)
                    )
            calling = bool(said.calls)
        for exchange, said in results.items():
            exchange.seen = exchange.seen or said

    def _last_key(self, said: Said) -> Hashable:
        return self._call_key(said.calls[-1]) if said.calls else _text_key(said)

    def _call_key(self, call: Request) -> Hashable:
        """A call is known by its id, or by its arguments where one of the two sightings has no id."""
        key = (call.id, call.name)
        if call.id and key in self._exchanges:
            return key
        alike = self._alike.get(likeness(call))
        if alike and not (call.id and self._exchanges[alike].request.id):
            return alike
        return key if call.id else likeness(call)


def _text_key(said: Said) -> Hashable:
    return "text", said.role, said.content.strip() or said.reasoning
