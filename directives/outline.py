"""A plain list of directives as an outline: its items, and what the headings above each say of it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

from agents.readers.lines import has_content
from agents.readers.records import Record
from agents.readers.tables.cells import BULLET
from directives.wording import is_only_a_label, kind_under

HEADING_OR_RULE = re.compile(r"\s*(?:(#+)\s|[-=*_]{3,}\s*$)")


@dataclass(frozen=True)
class _Line:
    number: int
    text: str
    hashes: int
    indent: int
    bulleted: bool
    after_gap: bool

    @property
    def depth(self) -> tuple[int, bool]:
        return self.indent, self.bulleted

    @property
    def title(self) -> str:
        return self.text.strip("*_:： ")

    @property
    def leads_in(self) -> bool:
        return self.text.rstrip("*_").endswith((":", "："))

    @property
    def is_heading(self) -> bool:
        is_label = is_only_a_label(self.title) and kind_under(self.title) is not None
        return bool(self.hashes) or self.leads_in or is_label


@dataclass(frozen=True)
class _Section:
    heading: _Line
    first: _Line

    def holds(self, line: _Line) -> bool:
        """Whether a line is in this section.

        A `#` heading reaches to the next of its level, and any other while lines are like its first.
        """
        if self.heading.hashes or line.hashes:
            return bool(self.heading.hashes) and not 0 < line.hashes <= self.heading.hashes
        if line.is_heading and line.depth <= self.heading.depth:
            return False
        is_parted = line.after_gap and line.depth <= self.heading.depth
        return line is self.first or (line.depth >= self.first.depth and not is_parted)


def items_in(numbered: Iterable[tuple[int, str]]) -> Iterator[Record]:
    lines = list(_lines(numbered))
    sections: list[_Section] = []
    for line, following in zip_longest(lines, lines[1:]):
        sections = [section for section in sections if section.holds(line)]
        if line.is_heading and following and (line.hashes or not following.hashes):
            sections.append(_Section(line, following))
        elif not line.hashes:
            yield Record(_item(line, [section.heading for section in sections]), line.number)


def _lines(numbered: Iterable[tuple[int, str]]) -> Iterator[_Line]:
    after_gap = False
    for number, raw in numbered:
        marks = HEADING_OR_RULE.match(raw)
        text = (raw[marks.end() :] if marks else BULLET.sub("", raw)).strip()
        if has_content(text):
            hashes, indent = len(marks[1]) if marks else 0, len(raw) - len(raw.lstrip())
            yield _Line(number, text, hashes, indent, text != raw.strip(), after_gap)
        after_gap = not has_content(text)


def _item(line: _Line, headings: list[_Line]) -> dict[str, str]:
    """One item's fields. A heading that is part of the sentence, as "Never share:" is, stays with it."""
    said = [kind for heading in headings if (kind := kind_under(heading.title))]
    openings = [
        heading.title
        for heading in headings
        if (heading.leads_in or kind_under(heading.title)) and not is_only_a_label(heading.title)
    ]
    # Under "Duties", each item's own wording still decides.
    return {"command": ": ".join([*openings, line.text])} | (
        {"kind": "avoid"} if said[-1:] == ["avoid"] else {}
    )
