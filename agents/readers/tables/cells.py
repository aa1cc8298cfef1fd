"""Parsing a cell by its column's format and its heading's unit. An ambiguous cell is refused."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import UTC, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from agents.fields import figure_in
from agents.readers.native import verdict_in
from agents.text import as_texts
from agents.text.times import possible_years, read_time
from agents.text.values import decoded

BULLET = re.compile(r"^\s*(?:[-*+]\s+|[•◦▪–]\s*|\(?\d{1,3}[.)]\s+)?(?:\[[ xX]\]\s+)?")
TOTALS = {"total", "totals", "grand total", "sum", "average"}

_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@])")
_NOTHING = {"-", "–", "—", "n/a", "#n/a", "na", "nan", "null", "none"}
_DAY_AND_MONTH = re.compile(r"(?<![\d:/.-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?\d{2,4}(?!\d)")
_DATE = re.compile(r"\d{4}[/.-]\d\d?[/.-]\d|\d\d?[/.-]\d\d?[/.-]\d{4}|\d\d?[/-]\d\d?[/-]\d\d|(\d\d\.){2}\d\d")
# If one end of the dates spans this much or more, and the other does not, it is not the year.
_LIKELY_YEARS = 3
_DECORATION = re.compile(r"[\s'’$%]|USD?")
_SIGNS = "+-−"
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")
_DECIMAL_MARK = re.compile(r"([.,])\d+([eE][+-]?\d+)?$")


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


def unguarded(cell: str) -> str:
    """Strip the apostrophe that keeps a spreadsheet from taking text for a formula."""
    return _FORMULA_GUARD.sub("", cell.strip()).replace("\r\n", "\n")


def plain_figures(cell: str) -> str:
    """Normalise full-width digits and no-break spaces to ordinary ones."""
    return unicodedata.normalize("NFKC", cell)


def says_nothing(cell: str) -> bool:
    return not cell or cell.lower() in _NOTHING


def is_date(cell: str) -> bool:
    """Whether a cell is a date, even an ambiguous one. A bare number is not."""
    if _DATE.match(cell):
        return True
    try:
        return any(map(str.isalpha, cell[:60])) and " " in cell.replace("-", " ") and bool(read_time(cell))
    except (ValueError, OverflowError):
        return False


def texts_in(cell: str) -> list[str]:
    """Split a cell that holds several texts: a JSON list, one a line, or between bars or semicolons."""
    if isinstance(listed := decoded(cell), list):
        return as_texts(listed)
    mark = next((mark for mark in "\n|•;" if mark in cell), "\n")
    return as_texts([BULLET.sub("", part).strip() for part in cell.split(mark)])


@dataclass
class ColumnFormat:
    """How one column writes dates and numbers, inferred from its cells."""

    day_first: set[bool] = field(default_factory=set)
    decimal_marks: set[str] = field(default_factory=set)
    first_parts: set[int] = field(default_factory=set)
    last_parts: set[int] = field(default_factory=set)
    """The first and last parts seen in dates that could have the year at either end."""
    has_year_last: bool = False

    def learn(self, cell: str) -> None:
        if date := _DAY_AND_MONTH.search(cell):
            if years := possible_years(cell):
                self.first_parts.add(years[0])
                self.last_parts.add(years[1])
            else:
                self.has_year_last = True
            first, second = int(date[1]), int(date[3])
            self.day_first |= {first > 12} if (first > 12) != (second > 12) else set()
        elif mark := _decimal_mark(_DECORATION.sub("", cell).lstrip(_SIGNS)):
            self.decimal_marks.add(mark)

    @property
    def year_last(self) -> bool:
        first, last = (
            max(parts, default=0) - min(parts, default=0) for parts in (self.first_parts, self.last_parts)
        )
        return self.has_year_last or first >= _LIKELY_YEARS > last

    def time(self, cell: str, zone: tzinfo) -> str:
        """Parse a time with its offset, so that a time of day in another column joins the right date."""
        order = next(iter(self.day_first)) if len(self.day_first) == 1 else None
        return (
            read_time(cell, day_first=order, year_last=self.year_last, zone=zone).astimezone(zone).isoformat()
        )

    def score(self, cell: str) -> float:
        """True or false, or a number of either sign. `80%` is 0.8."""
        if (verdict := verdict_in(cell)) is not None:
            return verdict
        text = plain_figures(cell)
        sign = text[:1] if text[:1] in _SIGNS else ""
        figure = self._figure(text.removeprefix(sign), is_whole=False)
        if figure is None:
            raise ValueError(f"must be a number, true or false (got {cell[:60]})")
        figure = round(figure / 100, 12) if "%" in text else figure
        return figure if sign in ("", "+") else -figure

    def number(self, cell: str, *, is_whole: bool = False) -> float:
        if (figure := self._figure(cell, is_whole=is_whole)) is None:
            raise ValueError(f"must be a number, 0 or more (got {cell[:60]})")
        return figure

    def _figure(self, cell: str, *, is_whole: bool) -> float | None:
        digits = _DECORATION.sub("", plain_figures(cell))
        mark = _decimal_mark(digits)
        if _THOUSANDS.fullmatch(digits) and sum(map(digits.count, ".,")) == 1:
            mark = self._mark_in_doubt(digits, is_whole=is_whole)
        whole, _, fraction = digits.rpartition(mark) if mark else (digits, "", "")
        whole = re.sub("[.,]", "", whole) if _THOUSANDS.fullmatch(whole) else whole
        return figure_in(f"{whole}.{fraction}" if mark else whole)

    def _mark_in_doubt(self, digits: str, *, is_whole: bool) -> str | None:
        """The decimal mark of a figure like `1,234`, if the column's other cells show it to be one."""
        own = digits[-4]
        if len(self.decimal_marks) == 1:
            return own if own in self.decimal_marks else None
        if is_whole:
            return None
        if own == ".":
            return own
        raise ValueError(f"in {digits} the comma could mark decimals or thousands; write it with a point")


def _decimal_mark(digits: str) -> str | None:
    found = None if _THOUSANDS.fullmatch(digits) else _DECIMAL_MARK.search(digits[-60:])
    return found[1] if found else None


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
