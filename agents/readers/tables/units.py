"""What a heading says in brackets about its cells: a time zone, a scale or a unit."""

import re
from datetime import UTC, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

_NOTE = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_OFFSET = re.compile(r"(?:\b(?:UTC|GMT)|^)\s*([+−-])\s*([01]?\d)(?::?([0-5]\d))?(?![\d.,])", re.IGNORECASE)
_PLACE = re.compile(r"\b[A-Z][a-z]{3,}(?:/[A-Z][\w-]{3,}){1,2}")
_OTHER_ZONE = re.compile(
    r"\b(?!GMT)(?:[A-Z]{1,4}T|MSK)\b|(?i:local|\w time|pacific|eastern|(?:utc|gmt)\s*[+−-])"
)
_SCALE = re.compile(r"(?:(\d+)\s*(?:[-–—]|to|\.\.)|out of|of|/)\s*([1-9]\d*)(?!\d|\.\d*[1-9])", re.IGNORECASE)
_OTHER_UNIT = re.compile(
    r"[€£¥₹¢]|\b(?!USD)[A-Z]{3}\b|(?i:\b(?:k|m|'?000s?|(?:cent|euro|thousand|million)s?)\b)"
)


@lru_cache(maxsize=256)
def zone_of(heading: str) -> tzinfo:
    note = _note(heading)
    if offset := _OFFSET.search(note):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    place = _PLACE.search(note)
    if place and place[0].partition("/")[0] not in ("Year", "Month", "Date"):
        try:
            return ZoneInfo(place[0])
        except (KeyError, ValueError, OSError):
            raise ValueError(f"the time zone {place[0]} in the heading is not known") from None
    if _OTHER_ZONE.search(note):
        raise ValueError(f"the time zone in the heading ({note}) is ambiguous; write it like UTC+9")
    return UTC


def share_of(figure: float, heading: str) -> float:
    """Scale a figure to a share by its heading: 4 under `Confidence (1-5)` is 0.8."""
    if scale := _SCALE.search(_note(heading)):
        if not int(scale[1] or 0) <= figure <= int(scale[2]):
            raise ValueError(f"{figure:g} is outside the scale in the heading ({_note(heading)})")
        return round(figure / int(scale[2]), 12)
    return round(figure / 100, 12) if "%" in heading or "percent" in heading.lower() else figure


def check_unit(heading: str) -> None:
    if _OTHER_UNIT.search(note := _note(heading)):
        raise ValueError(f"the heading's unit ({note}) is not read; give plain counts and US dollars")


def _note(heading: str) -> str:
    return " ".join(_NOTE.findall(heading[:200])).strip()
