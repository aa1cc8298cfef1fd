"""Refusing logs that resemble a supported format but would be misread as it."""

from collections.abc import Callable, Iterable

from agents.readers.format import Format
from agents.readers.problems import BadInputError, Problem
from agents.text.values import Json, object_in


def _refused(tool: str, recognises: Callable[[Json], bool], goes_on_with: Callable[[Json], bool]) -> Format:
    def read(lines: Iterable[Json]) -> Iterable[Json]:
        yield from ()  # A generator raises the error during reading, where it gets its file's name.
        raise BadInputError(Problem(f"is a log of {tool}, which Onmission does not read"))

    return Format(recognises, read, goes_on_with=goes_on_with)


def _is_qwen_code(line: Json) -> bool:
    """Whether a line has Claude Code's envelope around Gemini's parts."""
    has_parts = "parts" in object_in(line.get("message")) or "systemPayload" in line
    return has_parts and {"sessionId", "uuid"} <= line.keys()


def _is_cursor(line: Json) -> bool:
    return line.keys() == {"role", "message"} and isinstance(object_in(line["message"]).get("content"), list)


QWEN_CODE = _refused("Qwen Code", _is_qwen_code, lambda line: "sessionId" in line)
CURSOR = _refused("Cursor", _is_cursor, lambda line: _is_cursor(line) or line.get("type") == "turn_ended")
