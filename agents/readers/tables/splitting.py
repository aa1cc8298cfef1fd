"""Lines to rows of cells. A broken row never costs those after it."""

import csv
from collections import deque
from collections.abc import Iterator

from agents.readers.lines import has_content
from agents.readers.problems import Problem
from agents.readers.records import Record
from agents.readers.tables.header import Header, cells_of

# Going back over lines is bounded, or a file of stray quotation marks would take quadratic time.
_REREADS_A_LINE = 20
_UNCLOSED = "has a quotation mark that is never closed"

csv.field_size_limit(2**26)


class _Feed:
    """An iterator over lines that can be pushed back, so that a broken row never costs those after it."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._again: deque[str] = deque()
        self._allowance = 0
        self.taken: list[str] = []

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        self._allowance += -1 if self._again else _REREADS_A_LINE
        self.taken.append(self._again.popleft() if self._again else next(self._lines))
        return self.taken[-1]

    def give_back(self, start: int) -> bool:
        if self._allowance <= 0:
            return False
        self._again.extendleft(reversed(self.taken[start:]))
        del self.taken[start:]
        return True


def split_rows(lines: Iterator[str], header: Header) -> Iterator[Record | Problem]:
    """The cells of each row below the header, with the line on which it starts."""
    feed = _Feed(lines)
    reader = csv.reader(feed, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    width = max(at for at, heading in enumerate(header.headings, 1) if heading)
    line, is_ragged = header.line + 1, False
    while True:
        line += len(feed.taken)
        feed.taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # A line with all its cells is a row of its own, where a shorter one goes on with the cell.
            rows = (
                at
                for at, one in enumerate(feed.taken)
                if at and len(cells_of(one, header.delimiter)) >= width
            )
            if (start := next(rows, 0)) and feed.give_back(start):
                yield Problem(_UNCLOSED, line=line)
            elif "unexpected end" in str(error):
                yield Problem(_UNCLOSED, line=line, unfinished=True)
            else:
                yield Problem(f"is not valid CSV: {error}", line=line)
            continue
        is_short = len(cells) < width and has_content("".join(cells))
        # Where earlier rows leave out their last cells too, that is how the table is written.
        if is_short and not is_ragged and not feed.taken[-1].endswith(("\n", "\r")):
            cause = f"looks cut short, with {len(cells)} of {width} cells; if not, end it with a line break"
            yield Problem(cause, line=line, unfinished=True)
        else:
            is_ragged |= is_short
            yield Record(cells, line)
