"""Onmission's own records, which need no translation."""

from agents.readers.format import Format
from agents.readers.values import Json


def _names_its_agent(value: Json) -> bool:
    return isinstance(value.get("agent"), str) and ("summary" in value or "messages" in value)


NAMED = Format(_names_its_agent, read=iter)
# With something missing, which `--agent` may supply or else validation will name.
UNNAMED = Format(lambda value: bool(value.keys() & {"agent", "summary", "messages"}), read=iter)
