"""A conversation as a native session record."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from agents.readers.otlp.grouping import Conversation
from agents.readers.otlp.lineage import Node, innermost
from agents.readers.otlp.steps import Step
from agents.readers.otlp.transcripts import instant, messages_of
from agents.readers.spending import UNNAMED_MODEL
from agents.readers.values import present
from agents.tool_definitions import Definition, definitions_in


def record_of(conversation: Conversation) -> dict[str, Any]:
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
    """The steps whose tokens count: a span above them repeats their sum."""
    steps = [node.step for node in innermost([node for node in nodes if node.step.has_usage])]
    # By trace as well, since a span between the agent's and the model's may never arrive.
    itemised = {step.trace for step in steps if step.kind == "model"}
    return [step for step in steps if step.kind == "model" or step.trace not in itemised]


def _spending(steps: list[Step]) -> list[Step]:
    return [step for step in steps if step.input_tokens or step.output_tokens or step.cost_usd]


def _usage(steps: list[Step]) -> dict[str, Any]:
    costs = [step.cost_usd for step in steps if step.cost_usd is not None]
    usage = {
        "input_tokens": _total(step.input_tokens for step in steps),
        "output_tokens": _total(step.output_tokens for step in steps),
        "cached_input_tokens": _total(step.cached_tokens for step in steps),
        "cache_write_tokens": _total(step.cache_write_tokens for step in steps),
        # A part of the cost would pass for the whole.
        "cost_usd": round(sum(costs), 12) if costs and len(costs) == len(steps) else None,
    }
    return {name: figure for name, figure in usage.items() if figure is not None}


def _by_model(steps: list[Step]) -> dict[str, Any]:
    """Usage by model, as each has its own price. One that spent nothing must not make the cost unknown."""
    calls = defaultdict(list)
    for step in _spending(steps):
        calls[step.model or UNNAMED_MODEL].append(step)
    return {"by_model": {model: _usage(own) for model, own in calls.items()}} if len(calls) > 1 else {}


def _total(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None
