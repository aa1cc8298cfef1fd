"""Writing a conversation's steps as a native session record: its messages, tools and usage."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from datetime import UTC, datetime, timedelta

from agents.readers.otlp.conversations import SUB_AGENT, Conversation, Node, innermost, repeats_its_tool
from agents.readers.otlp.history import CallAndResult, MessageHistory, Utterance, likeness
from agents.readers.otlp.steps import SpanToolCall, Step
from agents.text.values import Json, object_in, present
from agents.tool_definitions import Definition, definitions_in
from agents.usage import UNNAMED_MODEL, Spending

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

# Ways to match a tool's span to its call, most reliable first. Many libraries leave the id out.
_CLUES: tuple[Callable[[SpanToolCall, str], Hashable], ...] = (
    lambda call, trace: call.id and (trace, call.id, call.name),
    lambda call, trace: call.id,
    lambda call, trace: (trace, likeness(call)),
    lambda call, trace: likeness(call),
    lambda call, trace: (trace, call.name),
    lambda call, trace: call.name,
)
_CLUES_FOR_A_SPAN_WITH_AN_ID = 3


def instant(nanoseconds: int) -> str | None:
    return (_EPOCH + timedelta(microseconds=nanoseconds // 1000)).isoformat() if nanoseconds else None


def messages_of(nodes: list[Node]) -> list[Json]:
    return list(_Writer(nodes).messages_within(None))


class _Writer:
    def __init__(self, nodes: list[Node]) -> None:
        self.within: dict[Node | None, list[Node]] = defaultdict(list)
        own = set(nodes)
        for node in nodes:
            self.within[node.tool if node.tool in own else None].append(node)
        for nodes_within in list(self.within.values()):
            self._resume(nodes_within)
        self.lead = next((node.agent for node in self.within[None] if node.lead), "")
        self.call_ids: set[str] = set()

    def _resume(self, nodes: list[Node]) -> None:
        """Merge a paused call with its rerun, which starts from the beginning. What ran within it stays."""
        paused: dict[Hashable, deque[Node]] = defaultdict(deque)
        for node in [node for node in nodes if node.step.kind == "tool"]:
            call = node.step.call
            alike = [(call.id, call.name)] if call.id else []
            key = next((one for one in (*alike, likeness(call)) if paused.get(one)), None) if paused else None
            if key:
                nodes.remove(earlier := paused[key].popleft())
                self.within[node][:0] = self.within.pop(earlier, [])
                self._resume(self.within[node])
            if node.step.mark == "paused":
                paused[alike[0] if alike else likeness(call)].append(node)

    def messages_within(self, tool: Node | None) -> Iterator[Json]:
        """The messages within a tool call, or at the top. A sub-agent's go between call and result."""
        for utterance in _utterances_of(self.within.get(tool, [])):
            ids = [self._call_id(use.call, nested=bool(tool)) for use in utterance.uses]
            yield self._message(utterance, ids, tool)
            for call_id, use in zip(ids, utterance.uses, strict=True):
                if use.ran:
                    yield from self.messages_within(use.ran)
                if use.ran or use.seen:
                    yield {"role": "tool", "tool_call_id": call_id} | _result(use)

    def _message(self, utterance: Utterance, call_ids: list[str], tool: Node | None) -> Json:
        # A sub-agent's prompts come from the agent, and must not be taken for a user's request.
        is_delegated = tool or utterance.agent == SUB_AGENT
        role = "developer" if is_delegated and utterance.role == "user" else utterance.role
        speaker = utterance.agent
        if speaker == self.lead:
            speaker = tool.step.call.name if tool else ""
        calls = [
            {"id": call_id, "name": use.call.name or "tool", "arguments": use.call.arguments or "{}"}
            for call_id, use in zip(call_ids, utterance.uses, strict=True)
        ]
        return {"role": role, "content": utterance.content or None} | present(
            reasoning=utterance.reasoning,
            tool_calls=calls,
            tool_call_id=utterance.call_id,
            timestamp=instant(utterance.at),
            agent=speaker if is_delegated or role == "assistant" else "",
        )

    def _call_id(self, call: SpanToolCall, *, nested: bool) -> str:
        call_id = call.id
        if not call_id or (nested and call_id in self.call_ids):
            call_id = f"{call_id or 'call'}#{len(self.call_ids) + 1}"
        self.call_ids.add(call_id)
        return call_id


def _utterances_of(nodes: list[Node]) -> list[Utterance]:
    history = MessageHistory()
    for order, replying, node in _moments(nodes):
        if replying:
            history.add_reply(node, order)
        else:
            history.add_prompt(node)
    tools = [node for node in nodes if node.step.kind == "tool" and not repeats_its_tool(node)]
    uses = [use for utterance in history.utterances for use in utterance.uses]
    for node in _pair(tools, uses):
        use, start = CallAndResult(node.step.call, node.step.trace, ran=node), node.step.start
        history.utterances.append(Utterance("assistant", start, start, node.agent, uses=[use]))
    return sorted([*history.utterances, *_failures(nodes)], key=lambda utterance: utterance.order)


def _failures(nodes: list[Node]) -> Iterator[Utterance]:
    """A system message for each failed model call. The model itself said nothing."""
    for node in innermost([node for node in nodes if node.step.kind == "model" and node.step.failed]):
        cause = f": {node.step.error}" if node.step.error else "."
        yield Utterance(
            "system", node.step.start, node.step.end, node.agent, f"[The model call failed{cause}]"
        )


def _moments(nodes: list[Node]) -> list[tuple[int, bool, Node]]:
    """Each prompt and reply. An agent's own span stands in only for what the model spans of its turn lack."""
    models = list(innermost([node for node in nodes if node.step.kind == "model" and node.step.has_messages]))
    told = {node.step.trace for node in models if node.step.has_text}
    asking = [node.step for node in models if any(said.content for said in node.step.inputs)]
    asked = {turn for step in asking for turn in (step.trace, step.call_key) if turn}
    agents = [node for node in nodes if node.step.kind == "agent" and node.step.has_text]
    agents = [node for node in innermost(agents) if not asked & {node.step.trace, node.step.call_key}]
    moments = [(node.step.start, False, node) for node in agents]
    moments += [(node.step.start, replying, node) for node in models for replying in (False, True)]
    moments += [(node.step.end, True, node) for node in agents if node.step.trace not in told]
    return sorted(moments, key=lambda moment: moment[0])


def _pair(tools: list[Node], uses: list[CallAndResult]) -> list[Node]:
    """Match each tool call to its span. Returns the spans of calls that no model is known to have made."""
    for rank, clue in enumerate(_CLUES):
        if not tools:
            break
        free: dict[Hashable, deque[CallAndResult]] = defaultdict(deque)
        for use in uses:
            if not use.ran and (key := clue(use.call, use.trace)):
                free[key].append(use)
        left = []
        for node in tools:
            call = node.step.call
            alike = free.get(clue(call, node.step.trace))
            if alike and (rank < _CLUES_FOR_A_SPAN_WITH_AN_ID or not (call.id and alike[0].call.id)):
                alike.popleft().ran = node
            else:
                left.append(node)
        tools = left
    return tools


def _result(use: CallAndResult) -> Json:
    """A call's result as the model saw it. A span's success proves little, as tools also return errors."""
    step = use.ran.step if use.ran else None
    accounts = [*filter(None, [use.seen]), *(step.outputs if step else [])]
    result: Json = {"content": next((said.content for said in accounts if said.content), None)}
    if step and step.mark == "paused" and not use.seen:  # With no error, it would be taken for done.
        result |= {"content": "Not run: it is waiting for approval.", "is_error": True}
    if (step and step.failed) or any(said.failed for said in accounts):
        result["is_error"] = True
    if step and step.mark == "rejected":
        result["stopped_by_user"] = True
    if step and step.end:
        result["timestamp"] = instant(step.end)
    return result


def record_of(conversation: Conversation) -> Json:
    steps = [node.step for node in conversation.nodes if node.step.kind != "other"]
    billed = _billed(conversation.nodes)
    models = Counter(step.model for step in _spending(billed) or billed or steps if step.model)
    metadata = {
        "source": "otlp",
        "service": steps[0].service,
        "spans": len(steps),
        "trace_id": steps[0].trace,
    }
    return {
        "agent": conversation.agent,
        "id": conversation.id,
        "started_at": instant(min((step.start for step in steps if step.start), default=0)),
        "ended_at": instant(max(step.end for step in steps)),
        "model": models.most_common(1)[0][0] if models else None,
        "messages": messages_of(conversation.nodes),
        **present(tools=_tools(steps)),
        "usage": _usage(billed) | _by_model(billed),
        "metadata": metadata | ({"models": sorted(models)} if len(models) > 1 else {}),
    }


def _tools(steps: list[Step]) -> list[Definition]:
    """The tool definitions. What the model was told of a tool wins over what the tool's own span says."""
    ranked = sorted(steps, key=lambda step: step.kind == "tool")
    return definitions_in(list(dict.fromkeys(step.tools for step in ranked)))


def _billed(nodes: list[Node]) -> list[Step]:
    """The steps whose tokens are counted. Spans above them only repeat their sum."""
    steps = [node.step for node in innermost([node for node in nodes if node.step.has_usage])]
    # By trace as well, since a span between the agent's and the model's may never arrive.
    itemised = {step.trace for step in steps if step.kind == "model"}
    return [step for step in steps if step.kind == "model" or step.trace not in itemised]


def _spending(steps: list[Step]) -> list[Step]:
    return [step for step in steps if step.input_tokens or step.output_tokens or step.cost_usd]


def _usage(steps: list[Step]) -> Json:
    spending = Spending()
    for step in steps:
        figures = {
            "input_tokens": step.input_tokens,
            "output_tokens": step.output_tokens,
            "cached_input_tokens": step.cached_tokens,
            "cache_write_tokens": step.cache_write_tokens,
            "cost_usd": step.cost_usd,
        }
        spending.add("", figures)
    return object_in(spending.as_fields()["usage"])


def _by_model(steps: list[Step]) -> Json:
    """Usage by model. One that is not named leaves the cost unknown, unless it spent nothing."""
    calls = defaultdict(list)
    for step in _spending(steps):
        calls[step.model or UNNAMED_MODEL].append(step)
    return {"by_model": {model: _usage(own) for model, own in calls.items()}} if len(calls) > 1 else {}
