"""Arranging steps into trees, and grouping those into conversations, in any order of arrival."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from agents.readers.otlp.duplicates import merged
from agents.readers.otlp.span import digest
from agents.readers.otlp.steps import SpanKey, Step

SUB_AGENT = "sub-agent"
# Sub-agents nested deeper than this are shown at this level.
_MAX_TOOL_DEPTH = 20


# OpenTelemetry's own name for a service that gave none.
NAMELESS = "unknown_service"


@dataclass(slots=True, eq=False)
class Node:
    """A step in its tree, with what it inherits from the spans above it."""

    step: Step
    parent: "Node | None" = None
    session: str = ""
    """The outermost session id, since a sub-agent may be given a conversation of its own."""
    lead: str = ""
    """The outermost agent's name."""
    agent: str = ""
    """The innermost agent's name."""
    tool: "Node | None" = None
    """The tool call within which this step ran."""
    tool_depth: int = 0


def distinct(steps: Iterable[Step]) -> list[Step]:
    """Deduplicate spans, in order. Of two versions of one span, the later and fuller is kept.

    If the later drops text, the earlier stays as a separate span, so that a resend cannot erase it.
    """
    by_key: dict[SpanKey, Step] = {}
    for step in sorted(steps, key=lambda step: (step.end, len(step.inputs), len(step.outputs), step.outputs)):
        if (old := by_key.get(step.key)) and not _has_words_of(step, old):
            own_id = digest(old.id, old.inputs, old.outputs)
            by_key[old.trace, own_id] = replace(old, id=own_id, input_tokens=None, output_tokens=None)
        by_key[step.key] = step
    return sorted(by_key.values(), key=lambda step: step.place)


def _has_words_of(step: Step, old: Step) -> bool:
    pairs = (
        pair
        for part in ("inputs", "outputs")
        for pair in zip_longest(getattr(old, part), getattr(step, part))
    )
    return all(
        was is None or (now and now.content.startswith(was.content) and set(was.calls) <= set(now.calls))
        for was, now in pairs
    )


def nodes_of(steps: Iterable[Step]) -> list[Node]:
    """Steps as tree nodes, in order of start. A parent may be missing, and cycles of parents are cut."""
    by_key = {step.key: step for step in merged(distinct(steps))}
    nodes: dict[SpanKey, Node] = {}
    for key in by_key:
        path: dict[SpanKey, Step] = {}
        while key in by_key and key not in nodes and key not in path:
            step = path[key] = by_key[key]
            key = (step.trace, step.parent)
        parent = nodes.get(key)
        for step in reversed(path.values()):
            parent = nodes[step.key] = _child_of(parent, step)
    return [nodes[key] for key in by_key]


def innermost(nodes: list[Node]) -> Iterator[Node]:
    """The nodes with none of the others below them, within the same tool call."""
    above: set[Node] = set()
    for node in nodes:
        parent = node.parent
        while parent and parent is not node.tool and parent not in above:
            above.add(parent)
            parent = parent.parent
    return (node for node in nodes if node not in above)


def _child_of(parent: Node | None, step: Step) -> Node:
    if parent is None:
        agent = SUB_AGENT if step.mark == "delegated" else step.agent
        return Node(step, None, step.session, step.agent, agent)
    session, lead = parent.session or step.session, parent.lead or step.agent
    node = Node(step, parent, session, lead, step.agent or parent.agent, parent.tool, parent.tool_depth)
    if parent.step.kind == "tool" and parent.tool_depth < _MAX_TOOL_DEPTH and not repeats_its_tool(parent):
        node.tool, node.tool_depth = parent, parent.tool_depth + 1
    return node


def repeats_its_tool(node: Node) -> bool:
    """Whether a span duplicates its parent call, as from two libraries, or a client and a server."""
    if node.tool is None or node.agent != node.tool.agent:
        return False
    return node.step.call.name == node.tool.step.call.name


@dataclass
class Conversation:
    """The steps that make one session of one agent."""

    agent: str
    id: str
    nodes: list[Node] = field(default_factory=list)


@dataclass
class _Run:
    """The part of one trace that belongs to one session."""

    nodes: list[Node]
    service: str
    name: str


def conversations_in(
    steps: Iterable[Step], owner: str = "", names: Mapping[str, str] | None = None
) -> list[Conversation]:
    """Group steps into conversations. All are the `owner`'s, if given. `names` maps former agent names."""
    found: dict[tuple[str, str], Conversation] = {}
    for session_id, runs in _runs_by_session(nodes_of(steps)).items():
        for run, agent in zip(runs, _agents_of(runs), strict=True):
            key = (owner or (names or {}).get(agent, agent), session_id)
            found.setdefault(key, Conversation(*key)).nodes += run.nodes
    for conversation in found.values():
        conversation.nodes.sort(key=lambda node: node.step.place)
    return list(found.values())


def _runs_by_session(nodes: list[Node]) -> dict[str, list[_Run]]:
    # A step with no id above it takes the first in its trace, from outside any tool call if there is one.
    of_trace: dict[str, str] = {}
    for node in sorted(nodes, key=lambda node: node.tool_depth):
        if node.session:
            of_trace.setdefault(node.step.trace, node.session)
    parts: dict[tuple[str, str], list[Node]] = defaultdict(list)
    for node in nodes:
        trace = node.step.trace
        parts[node.session or of_trace.get(trace, trace), trace].append(node)
    runs = defaultdict(list)
    for (session_id, _), part in parts.items():
        if working := [node for node in part if node.step.makes_a_session]:
            outermost = min(working, key=lambda node: node.tool_depth)
            names = (node.lead for node in (*working, *part) if node.tool_depth <= outermost.tool_depth)
            runs[session_id].append(_Run(part, outermost.step.service, next(filter(None, names), "")))
    return runs


def _agents_of(runs: list[_Run]) -> list[str]:
    """Assign an agent to each run. Two agents that happen to share a session id keep separate sessions.

    Within a service, a run stays with the previous agent if it names no agent, or names a handoff's target.
    """
    latest = {run.service: run.name for run in reversed(runs) if run.name}
    handed_from: dict[tuple[str, str], str] = {}
    agents = []
    for run in runs:
        agent = handed_from.get((run.service, run.name), run.name) or latest.get(run.service, "")
        latest[run.service] = agent
        for node in run.nodes:
            if node.agent:
                handed_from.setdefault((run.service, node.agent), agent)
        agents.append(agent or run.service or NAMELESS)
    return agents
