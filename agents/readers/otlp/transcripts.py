"""A conversation as messages: the model's words, its tools' spans, and sub-agents in their place."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from agents.readers.otlp.history import History
from agents.readers.otlp.lineage import Node, innermost, repeats_its_tool
from agents.readers.otlp.steps import Request
from agents.readers.otlp.turns import Exchange, Turn, likeness

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

# Ways to tell which call a tool's span is of, surest first. Many libraries leave the id out.
_CLUES: tuple[Callable[[Request, str], Hashable], ...] = (
    lambda request, trace: request.id and (trace, request.id, request.name),
    lambda request, trace: request.id,
    lambda request, trace: (trace, likeness(request)),
    lambda request, trace: likeness(request),
    lambda request, trace: (trace, request.name),
    lambda request, trace: request.name,
)
_CLUES_FOR_A_SPAN_WITH_AN_ID = 3


def instant(nanoseconds: int) -> str | None:
    return (_EPOCH + timedelta(microseconds=nanoseconds // 1000)).isoformat() if nanoseconds else None


def messages_of(nodes: list[Node]) -> list[dict[str, Any]]:
    return list(_Writer(nodes).messages_within(None))


class _Writer:
    def __init__(self, nodes: list[Node]) -> None:
        self.within: dict[Node | None, list[Node]] = defaultdict(list)
        own = set(nodes)
        for node in nodes:
            self.within[node.tool if node.tool in own else None].append(node)
        self.lead = next((node.agent for node in self.within[None] if node.agent), "")
        self.call_ids: set[str] = set()

    def messages_within(self, tool: Node | None) -> Iterator[dict[str, Any]]:
        """A sub-agent's messages stand between the call that ran it and that call's result."""
        for turn in _turns_of(self.within.get(tool, [])):
            ids = [self._call_id(exchange.request, nested=bool(tool)) for exchange in turn.exchanges]
            # It is the agent that asks things of a sub-agent, and that must not pass for a user's request.
            role = "developer" if tool and turn.role == "user" else turn.role
            speaker = turn.agent if turn.agent != self.lead else _request_of(tool).name if tool else ""
            calls = [
                {
                    "id": call_id,
                    "name": one.request.name or "tool",
                    "arguments": one.request.arguments or "{}",
                }
                for call_id, one in zip(ids, turn.exchanges, strict=True)
            ]
            details: dict[str, Any] = {
                "reasoning": turn.reasoning,
                "tool_calls": calls,
                "tool_call_id": turn.call_id,
            }
            details |= {
                "timestamp": instant(turn.at),
                "agent": speaker if tool or role == "assistant" else "",
            }
            yield {"role": role, "content": turn.content or None} | {k: v for k, v in details.items() if v}
            for call_id, exchange in zip(ids, turn.exchanges, strict=True):
                if exchange.ran:
                    yield from self.messages_within(exchange.ran)
                if exchange.ran or exchange.seen:
                    yield {"role": "tool", "tool_call_id": call_id} | _result(exchange)

    def _call_id(self, request: Request, *, nested: bool) -> str:
        call_id = request.id
        if not call_id or (nested and call_id in self.call_ids):
            call_id = f"{call_id or 'call'}#{len(self.call_ids) + 1}"
        self.call_ids.add(call_id)
        return call_id


def _turns_of(nodes: list[Node]) -> list[Turn]:
    history = History()
    for order, replying, node in _moments(nodes):
        if replying:
            history.say(node, order)
        else:
            history.hear(node)
    tools = [node for node in nodes if node.step.kind == "tool" and not repeats_its_tool(node)]
    exchanges = [exchange for turn in history.turns for exchange in turn.exchanges]
    for node in _pair(tools, exchanges):
        exchange, start = Exchange(_request_of(node), node.step.trace, ran=node), node.step.start
        history.turns.append(Turn("assistant", start, start, node.agent, exchanges=[exchange]))
    return sorted([*history.turns, *_failures(nodes)], key=lambda turn: turn.order)


def _failures(nodes: list[Node]) -> Iterator[Turn]:
    """Not in the model's name, since it said nothing."""
    for node in innermost([node for node in nodes if node.step.kind == "model" and node.step.failed]):
        cause = f": {node.step.error}" if node.step.error else "."
        yield Turn("system", node.step.start, node.step.end, node.agent, f"[The model call failed{cause}]")


def _moments(nodes: list[Node]) -> list[tuple[int, bool, Node]]:
    """Each prompt and reply. An agent's own span stands in only where no model span of its trace has text."""
    models = list(innermost([node for node in nodes if node.step.kind == "model" and node.step.has_messages]))
    told = {node.step.trace for node in models if node.step.has_text}
    agents = [node for node in nodes if node.step.kind == "agent" and node.step.has_text]
    agents = [node for node in innermost(agents) if node.step.trace not in told]
    moments = [(node.step.start, False, node) for node in agents]
    moments += [(node.step.start, replying, node) for node in models for replying in (False, True)]
    moments += [(node.step.end, True, node) for node in agents]
    return sorted(moments, key=lambda moment: moment[0])


def _pair(tools: list[Node], exchanges: list[Exchange]) -> list[Node]:
    """Give each call its span. Returns the spans of calls that no model is known to have made."""
    for rank, clue in enumerate(_CLUES):
        if not tools:
            break
        free: dict[Hashable, deque[Exchange]] = defaultdict(deque)
        for exchange in exchanges:
            if not exchange.ran and (key := clue(exchange.request, exchange.trace)):
                free[key].append(exchange)
        left = []
        for node in tools:
            request = _request_of(node)
            alike = free.get(clue(request, node.step.trace))
            if alike and (rank < _CLUES_FOR_A_SPAN_WITH_AN_ID or not (request.id and alike[0].request.id)):
                alike.popleft().ran = node
            else:
                left.append(node)
        tools = left
    return tools


def _request_of(tool: Node) -> Request:
    return tool.step.inputs[0].calls[0]


def _result(exchange: Exchange) -> dict[str, Any]:
    """The text that the model saw. A span that did not fail proves little, as tools also return errors."""
    step = exchange.ran.step if exchange.ran else None
    accounts = [*filter(None, [exchange.seen]), *(step.outputs if step else [])]
    result: dict[str, Any] = {"content": next((said.content for said in accounts if said.content), None)}
    if (step and step.failed) or any(said.failed for said in accounts):
        result["is_error"] = True
    if step and step.end:
        result["timestamp"] = instant(step.end)
    return result
