"""Onmission's own records, which need no translation."""

from agents.readers.format import Format
from agents.readers.messages import is_message
from agents.text.values import Json, list_in, object_in
from agents.transcript import Summary, Transcript


def _names_its_agent(value: Json) -> bool:
    return isinstance(value.get("agent"), str) and ("summary" in value or "messages" in value)


def _is_meant_as_ours(value: Json) -> bool:
    """Whether a record is an incomplete native one. Other programs use these keys for other things."""
    has_summary = not object_in(value.get("summary")).keys().isdisjoint(Summary.model_fields)
    messages = list_in(value.get("messages"))
    if has_summary or any(map(is_message, messages)):
        return True
    is_mostly_ours = 2 * len(value.keys() & Transcript.model_fields) > len(value)
    return is_mostly_ours and not messages and bool(value.keys() & {"agent", "summary", "messages"})


NAMED = Format(_names_its_agent, read=iter)
# A native record with a field missing, which `--agent` may supply or else validation will report.
UNNAMED = Format(_is_meant_as_ours, read=iter)
