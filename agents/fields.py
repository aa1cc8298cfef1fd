"""Field types that accept the several shapes in which agents send one thing."""

import json
import unicodedata
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from agents.text import as_text, as_texts, storable, storable_json
from agents.text.times import read_time

MAX_NAME_LENGTH = 200
MAX_ID_LENGTH = 500
MAX_COUNT = 10**15
MAX_SCORE_NAME_LENGTH = 100

Ending = Literal["done", "declined", "handed_over", "failed"]
ENDINGS: tuple[Ending, ...] = get_args(Ending)

TEXT_BLOCKS = {"text", "input_text", "output_text", "refusal"}
_MEDIA_BLOCKS = {"image", "image_url", "input_image", "input_audio", "file", "input_file", "document"}


def content_as_text(content: Any, *, may_be_data: bool) -> str | None:
    """A message's content as text. `may_be_data` is for tool results, whose rows can look like blocks."""
    if content is None or isinstance(content, str):
        return content
    blocks = content if isinstance(content, list) else [content]
    if None in map(_block_kind, blocks) or (may_be_data and not any(map(_is_content, blocks))):
        return as_text(content)
    return "\n".join(_block_text(block) for block in blocks)


def _block_kind(block: Any) -> str | None:
    if isinstance(block, str):
        return "plain"
    kind = block.get("type") if isinstance(block, dict) else None
    return kind if isinstance(kind, str) else None


def _is_content(block: Any) -> bool:
    """Whether a block is text or media. A form's field of type `text` has no text, and is neither."""
    kind = _block_kind(block)
    return kind in _MEDIA_BLOCKS or (kind in TEXT_BLOCKS and ("text" in block or "refusal" in block))


def _block_text(block: Any) -> str:
    if isinstance(block, str):
        return block
    text = block.get("text") or block.get("refusal")
    if isinstance(text, str):
        return text
    if block["type"] in TEXT_BLOCKS:
        return "" if block.get("text") == "" else as_text(block)
    return f"[{block['type']}]"


def _exact_float(digits: str) -> float:
    if Decimal(repr(float(digits))) != Decimal(digits):
        raise ValueError("a float would change these digits")
    return float(digits)


def _arguments_as_text(arguments: Any) -> str:
    """Normalise a call's arguments, sent as an object or as JSON text. Other text is kept as it came."""
    if not isinstance(arguments, str):
        return as_text({} if arguments is None else arguments)
    try:
        parsed = storable_json(json.loads(arguments, parse_float=_exact_float, parse_constant=_exact_float))
    except (ValueError, ArithmeticError, RecursionError):
        return arguments
    return as_text(parsed) if isinstance(parsed, dict | list) else arguments


def _as_label(value: Any) -> Any:
    if isinstance(value, str):
        return storable(value)
    return str(value) if isinstance(value, int | float) and not isinstance(value, bool) else value


def _percent_as_share(value: Any) -> Any:
    if isinstance(value, str) and value.rstrip().endswith("%"):
        with suppress(ValueError):
            return float(value.rstrip()[:-1]) / 100
    return value


def figure_in(value: Any) -> float | None:
    """Parse a count or an amount, also from text. None for anything else."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = float(value)
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return value if is_number and 0 <= value <= MAX_COUNT else None


def _blank_as_none(value: Any) -> Any:
    return None if isinstance(value, str) and not value.strip() else value


Blankable = BeforeValidator(_blank_as_none)

Label = Annotated[str, BeforeValidator(_as_label)]
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH),
    BeforeValidator(_as_label),
    # macOS writes an accent as a separate character, which would split one agent into two.
    AfterValidator(lambda name: unicodedata.normalize("NFC", name)),
]

# An agent with such a name only holds a model's experiment runs, and is never scored.
RUNS_PREFIX = "experiment runs: "


def fleet_name(name: str) -> str:
    """Validate the name of a managed agent. Raises ValueError for one reserved for experiment runs."""
    if name.startswith(RUNS_PREFIX):
        raise ValueError(f"names that begin “{RUNS_PREFIX.strip()}” are kept for the runs of experiments")
    return name


FleetName = Annotated[Name, AfterValidator(fleet_name)]
SessionId = Annotated[str, StringConstraints(max_length=MAX_ID_LENGTH), BeforeValidator(_as_label)]
Text = Annotated[str, BeforeValidator(as_text)]
Texts = Annotated[list[str], BeforeValidator(as_texts)]
Arguments = Annotated[str, BeforeValidator(_arguments_as_text)]
Instant = Annotated[datetime, BeforeValidator(lambda value: read_time(value))]
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_percent_as_share)]
Count = Annotated[int, Field(ge=0, le=MAX_COUNT)]
Money = Annotated[float, Field(ge=0, le=10**12)]


def _as_ending(value: Any) -> Any:
    return "_".join(value.lower().replace("-", " ").split()) or None if isinstance(value, str) else value


def _as_score(value: Any) -> float | bool:
    """Parse a number or a boolean, also where it is written as text, as in a spreadsheet."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value.lower())
    if not isinstance(value, int | float) or not abs(value) <= MAX_COUNT:
        raise ValueError("must be a number, true or false")
    return value


SentEnding = Annotated[Ending | None, BeforeValidator(_as_ending)]
# "CSAT" in a spreadsheet and "csat" in code are one score.
ScoreName = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_SCORE_NAME_LENGTH),
    BeforeValidator(lambda name: " ".join(storable(name).lower().split()) if isinstance(name, str) else name),
]
ScoreValue = Annotated[bool | int | float, BeforeValidator(_as_score)]
