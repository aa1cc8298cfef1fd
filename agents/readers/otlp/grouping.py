"""Which steps make one session, and whose it is. The order in which they arrived plays no part."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from agents.readers.otlp.lineage import Node, nodes_of
from agents.readers.otlp.steps import Step

# OpenTelemetry's own name for a service that gave none.
NAMELESS = "unknown_service"


@dataclass
class Conversation:
    """The steps that make one session of one agent."""

    agent: str
    id: str
    nodes: list[Node] = field(default_factory=list)


@dataclass
class _Run:
    """One trace's part in one session."""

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
    """The agent of each run. Two agents that happen on one session id keep their own sessions.

    Within a service, a run stays with the agent before it if it names none, or one that was handed to.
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
