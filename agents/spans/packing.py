"""Steps as compressed JSON, with each message and list of tools once however many prompts repeat it."""

import json
import zlib
from collections.abc import Sequence
from operator import attrgetter

from agents.readers.otlp.steps import Invocation, Said, Step

# Stored rows depend on this order, so a new field goes last.
_FIELDS = (
    *("trace", "id", "parent", "kind", "start", "end", "failed", "session", "agent", "service", "library"),
    *("model", "input_tokens", "output_tokens", "cached_tokens", "cost_usd", "error", "cache_write_tokens"),
    *("event", "call_key", "mark"),
)
_values_of = attrgetter(*_FIELDS)


def pack(steps: Sequence[Step]) -> bytes:
    """Steps as compressed JSON, with each message and list of tools once however many prompts repeat it."""
    numbers: dict[Said, int] = {}

    def numbered(messages: list[Said]) -> list[int]:
        return [numbers.setdefault(said, len(numbers)) for said in messages]

    rows = [(numbered(step.inputs), numbered(step.outputs), *_values_of(step)) for step in steps]
    rows_by_tools: dict[str, list[int]] = {}
    for row, step in enumerate(steps):
        if step.tools:
            rows_by_tools.setdefault(step.tools, []).append(row)
    document = json.dumps(
        [list(numbers), rows, *rows_by_tools.items()], ensure_ascii=False, separators=(",", ":")
    )
    return zlib.compress(document.encode("utf-8", "surrogatepass"))


def unpack(packed: bytes) -> list[Step]:
    texts, rows, *rows_by_tools = json.loads(zlib.decompress(packed).decode("utf-8", "surrogatepass"))
    messages = [
        Said(role, content, reasoning, tuple(Invocation(*call) for call in calls), *rest)
        for role, content, reasoning, calls, *rest in texts
    ]
    steps = [
        Step(
            **dict(zip(_FIELDS, values, strict=False)),
            inputs=[messages[number] for number in inputs],
            outputs=[messages[number] for number in outputs],
        )
        for inputs, outputs, *values in rows
    ]
    for tools, own_rows in rows_by_tools:
        for row in own_rows:
            steps[row].tools = tools
    return steps
