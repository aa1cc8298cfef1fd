"""Template filters and tags that format figures, dates and agents' text."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from itertools import accumulate, islice
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from django import template
from django.core.paginator import Paginator
from django.http import HttpRequest
from django.utils import dateformat, timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from agents.effects.names import in_plain_words
from agents.models import Agent
from agents.text import counted, shorten
from agents.text.english import listed, uncapitalised
from agents.work.descriptions import as_command, title_of_report
from observability.analysis.drift import LEARNING_SESSIONS
from observability.analysis.flags import KINDS
from observability.dashboard.charts import sparkline
from observability.dashboard.sessions.transcripts import page_holding
from observability.dashboard.shortcuts import link
from observability.logs import CONTROL
from observability.results.adjustments import has_estimates
from observability.results.measures import ENDING_LABELS, dollars, figure, filters_for, percent
from observability.results.totals import Totals
from observability.reviews.findings import Behaviour
from observability.reviews.queries import symptom_title

_ROWS_AT_FIRST = 20
_QUOTATION = re.compile(r"(?<=“)[^“”]+(?=”)")
_TOOL_NAME = re.compile(r"(?<![\w.“-])[A-Za-z][\w.-]*_[\w.-]*\w")


def isolated(text: object) -> SafeString:
    """Escape text and isolate Arabic or Hebrew, so that it moves no figure or quotation mark beside it."""
    shown = escape(text)
    if shown.isascii() or not any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in shown):
        return shown
    return format_html("<bdi>{}</bdi>", SafeString(_QUOTATION.sub(r"<bdi>\g<0></bdi>", shown)))


def with_tool_names(label: str) -> SafeString:
    """A label such as `Uses send_email`, with the tool's name set as code."""
    return SafeString(_TOOL_NAME.sub(r"<code>\g<0></code>", isolated(label)))


register = template.Library()
register.filter(counted)
register.filter(shorten)
register.filter(percent)
register.filter(uncapitalised)
register.filter(dollars)
register.filter(sparkline)
register.filter(as_command)
register.filter(title_of_report)
register.filter(symptom_title)
register.filter(has_estimates)
register.filter(isolated)
register.filter(with_tool_names)
register.simple_tag(link)
register.simple_tag(lambda: uuid4().hex, name="ticket")

# An image would make the manager's browser call any address that an agent chose.
_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable("image")
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|~&#@$]|^[-+=]|(?<=\d)[.)](?= )|:(?=//)|(?<=www)\.")
_TONES = {
    **dict.fromkeys(("critical", "high", "warning", "reopened", "Reopened"), "bad"),
    **dict.fromkeys(("medium", "alert"), "warning"),
    **dict.fromkeys(("normal", "applied"), "good"),
}


@register.filter
def first_rows(rows: Iterable[Any], request: HttpRequest) -> list[Any]:
    """The start of a list that grows with the fleet, until the reader asks for all."""
    return list(islice(rows, None if "all" in request.GET else _ROWS_AT_FIRST))


@register.filter
def points(difference: float) -> str:
    """The difference of two shares, in percentage points and with its sign."""
    rounded = round(difference * 100)
    return f"{rounded:+}".replace("-", "\N{MINUS SIGN}") if rounded else "0"


def _local_date(when: date | datetime) -> date:
    return timezone.localdate(when) if isinstance(when, datetime) else when


@register.filter
def day(when: date | datetime | None) -> str:
    """A date as `5 March`, with the year unless it is this one."""
    if not when:
        return ""
    local = _local_date(when)
    return dateformat.format(local, "j F" if local.year == timezone.localdate().year else "j F Y")


@register.filter
def moment(when: datetime) -> str:
    return f"{day(when)}, {timezone.localtime(when):%H:%M}"


@register.filter
def through(first: date | datetime | None, last: date | datetime | None) -> str:
    """A range of days, as `14 to 20 December`."""
    if not (first and last):
        return ""
    start, end = _local_date(first), _local_date(last)
    in_one_month = (start.year, start.month) == (end.year, end.month)
    return day(end) if start == end else f"{start.day if in_one_month else day(start)} to {day(end)}"


@register.filter
def duration(span: timedelta) -> str:
    seconds = round(span.total_seconds())
    if seconds < 120:
        return f"{seconds} s"
    return f"{round(seconds / 60)} min" if seconds < 7200 else f"{round(seconds / 3600)} h"


@register.filter
def flag_title(kind: str) -> str:
    return KINDS[kind].title


@register.filter
def tone(level_or_severity: str) -> str:
    return _TONES.get(level_or_severity, "neutral")


@register.filter
def behaviour_label(behaviour: Behaviour) -> str:
    if behaviour.level == "learning":
        seen = behaviour.sessions_seen
        return f"Learning {seen} of {LEARNING_SESSIONS}" if seen <= LEARNING_SESSIONS else "Learning"
    if behaviour.is_slight:
        return "Slight change"
    return {"": "Not scored", "normal": "Steady"}.get(behaviour.level, behaviour.level.title())


@register.filter
def ending_label(ending: str | None) -> str:
    return ENDING_LABELS.get(ending or "", "No telling")


@register.filter
def each_session(cost: float) -> str:
    return figure("cost", cost, is_share=False)


@register.filter
def spent_label(totals: Totals) -> str:
    if not totals.priced:
        return "spent: unknown"
    return f"spent; unknown for {counted(totals.unpriced, 'session')}" if totals.unpriced else "spent"


@register.filter
def endings_of(totals: Totals) -> list[dict[str, Any]]:
    """The endings that occurred, each with its share and its place in a bar."""
    shares = {name: share for name in ENDING_LABELS if (share := totals.means[name])}
    starts = accumulate(shares.values(), initial=0.0)
    return [
        {
            "name": name,
            "about": f"ending:{name}",
            "share": share,
            "start": f"{start:.2%}",
            "width": f"{share:.2%}",
        }
        for (name, share), start in zip(shares.items(), starts, strict=False)
    ]


@register.filter
def measure_query(measure: str) -> str:
    """The query parameters that narrow a list of sessions to a measure, to append to its URL."""
    return "".join(f"&{urlencode([pair])}" for pair in filters_for(measure).items())


@register.simple_tag
def sessions_between(
    agent: Agent, start: datetime, end: datetime, filters: dict[str, str] | None = None, one_in: int = 1
) -> str:
    span = {"after": zoned(start), "before": zoned(end), "one_in": one_in if one_in > 1 else None}
    return link("sessions", agent=agent.slug, **span, **filters or {})


@register.filter
def main_change(behaviour: Behaviour) -> str:
    """The largest change in an agent's behaviour, as a phrase that follows its name."""
    if not (tools := behaviour.new_tools):
        return behaviour.components[0].text if behaviour.components else "works in another way"
    names = listed([f"“{shorten(in_plain_words(tool), 40)}”" for tool in tools])
    return f"uses a new tool, {names}" if len(tools) == 1 else f"uses new tools: {names}"


@register.filter
def md(text: object) -> SafeString:
    """Text on one line, escaped so that a Markdown file takes none of it for markup or a link."""
    line = _MARKDOWN_MARKS.sub(r"\\\g<0>", CONTROL.sub("\ufffd", " ".join(str(text).split())))
    return SafeString(line)


@register.filter
def md_lines(text: str) -> SafeString:
    """As `md`, for an item of a list, with each line kept apart."""
    return SafeString("  \n  ".join(md(line) for line in text.splitlines() if line.strip()))


@register.filter
def page_in(index: int, paginator: "Paginator[Any]") -> int:
    return index // paginator.per_page + 1


@register.filter
def zoned(when: datetime | None) -> str:
    """A time in ISO format with its zone, for a list's URL."""
    return when.isoformat() if when else ""


@register.filter
def markdown(text: str) -> SafeString:
    return SafeString(_MARKDOWN.render(text))


@register.filter
def place_in_transcript(number: int) -> str:
    """The query and fragment that lead to a message on its session's page."""
    return f"?page={page_holding(number)}#step-{number}"
