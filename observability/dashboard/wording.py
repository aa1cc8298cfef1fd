"""Template filters that put figures into a manager's words."""

import re
from datetime import date, datetime, timedelta
from typing import Any
from uuid import uuid4

from django import template
from django.core.paginator import Paginator
from django.utils import dateformat, timezone
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from agents.effects.names import in_plain_words
from agents.english import listed
from agents.text import counted, shorten
from agents.work.titles import as_command, title_of_report
from observability.analysis.drift import LEARNING_SESSIONS
from observability.analysis.flags import KINDS
from observability.dashboard.charts import sparkline
from observability.dashboard.links import link
from observability.dashboard.pages.sessions.transcripts import page_holding
from observability.dashboard.typesetting import isolated, under_title, with_tool_names
from observability.logs import CONTROL
from observability.reviews.evidence import symptom_title
from observability.reviews.findings import Behaviour

register = template.Library()
register.filter(counted)
register.filter(shorten)
register.filter(sparkline)
register.filter(as_command)
register.filter(title_of_report)
register.filter(symptom_title)
register.filter(isolated)
register.filter(under_title)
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
def percent(share: float | None) -> str:
    """Never rounded to all or nothing, when it is not."""
    if share is None:
        return "–"
    rounded = round(share * 100)
    return f"{min(max(rounded, 1), 99) if 0 < share < 1 else rounded}%"


@register.filter
def points(difference: float) -> str:
    """Of two shares, in percentage points and with its sign."""
    rounded = round(difference * 100)
    return f"{rounded:+}".replace("-", "\N{MINUS SIGN}") if rounded else "0"


@register.filter
def dollars(amount: float | None) -> str:
    if amount is None:
        return "–"
    return "under $0.01" if 0 < amount < 0.01 else f"${amount:,.2f}"


@register.filter
def day(when: date | datetime | None) -> str:
    """`5 March`, with the year unless it is this one."""
    if not when:
        return ""
    local = timezone.localdate(when) if isinstance(when, datetime) else when
    return dateformat.format(local, "j F" if local.year == timezone.localdate().year else "j F Y")


@register.filter
def moment(when: datetime) -> str:
    return f"{day(when)}, {timezone.localtime(when):%H:%M}"


@register.filter
def through(first: date | datetime, last: date | datetime) -> str:
    """`14 to 20 December`."""
    start, end = day(first), day(last)
    number, _, month = start.partition(" ")
    return end if start == end else f"{number if end.partition(' ')[2] == month else start} to {end}"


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
    return {"": "Not scored", "normal": "Steady"}.get(behaviour.level, behaviour.level.title())


@register.filter
def main_change(behaviour: Behaviour) -> str:
    """Continues a sentence about the agent."""
    if not (tools := behaviour.new_tools):
        return behaviour.components[0].text if behaviour.components else "works in another way"
    names = listed([f"“{shorten(in_plain_words(tool), 40)}”" for tool in tools])
    return f"uses a new tool, {names}" if len(tools) == 1 else f"uses new tools: {names}"


@register.filter
def md(text: object) -> SafeString:
    """On one line, and with nothing in it that a Markdown file would take for markup or a link."""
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
    """For the address of a list."""
    return when.isoformat() if when else ""


@register.filter
def markdown(text: str) -> SafeString:
    return SafeString(_MARKDOWN.render(text))


@register.filter
def place_in_transcript(number: int) -> str:
    """The end of the address of a message."""
    return f"?page={page_holding(number)}#step-{number}"
