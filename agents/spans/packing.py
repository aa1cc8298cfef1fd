"""Steps as compressed JSON, with each message once however many prompts repeat it."""

import json
import zlib
from collections.abc import Iterable
from operator import attrgetter

from agents.readers.otlp.steps import Invocation, Said, Step

# Stored rows depend on this order, so a new field goes last.
_FIELDS = (
    *("trace", "id", "parent", "kind", "start", "end", "failed", "session", "agent", "service", "library"),
    *("model", "input_tokens", "output_tokens", "cached_tokens", "cost_usd", "error", "cache_write_tokens"),
)
_values_of = attrgetter(*_FIELDS)


def pack(steps: Iterable[Step]) -> bytes:
    numbers: dict[Said, int] = {}

    def numbered(messages: list[Said]) -> list[int]:
        return [numbers.setdefault(said, len(numbers)) for said in messages]

    rows = [(numbered(step.inputs), numbered(step.outputs), *_values_of(step)) for step in steps]
    document = json.dumps([list(numbers), rows], ensure_ascii=False, separators=(",", ":"))
    return zlib.compress(document.encode("utf-8", "surrogatepass"))


def unpack(packed: bytes) -> list[Step]:
    texts, rows = json.loads(zlib.decompress(packed).decode("utf-8", "surrogatepass"))
    messages = [
        Said(role, content, reasoning, tuple(Invocation(*call) for call in calls), *rest)
        for role, content, reasoning, calls, *rest in texts
    ]
    return [
        Step(
            **dict(zip(_FIELDS, values, strict=False)),
            inputs=[messages[number] for number in inputs],
            outputs=[messages[number] for number in outputs],
        )
        for inputs, outputs, *values in rows
    ]
