"""What each step inherits from the spans above it."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from agents.readers.otlp.merging import merged
from agents.readers.otlp.steps import SpanKey, Step

SUB_AGENT = "sub-agent"
# Sub-agents nested deeper than this are shown at this level.
_MAX_TOOL_DEPTH = 20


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
    """The tool call within which it ran."""
    tool_depth: int = 0


def distinct(steps: Iterable[Step]) -> list[Step]:
    """Deduplicate spans, in order. Of two versions of one span, the later and fuller is kept.

    One whose words the later version drops stays as a span of its own, so that none can be sent away.
    """
    by_key: dict[SpanKey, Step] = {}
    for step in sorted(steps, key=lambda step: (step.end, len(step.inputs), len(step.outputs), step.outputs)):
        if (old := by_key.get(step.key)) and not _has_words_of(step, old):
            own_id = hashlib.sha256(repr((old.id, old.inputs, old.outputs)).encode()).hexdigest()[:16]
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
    return node.step.inputs[0].calls[0].name == node.tool.step.inputs[0].calls[0].name
