"""Template filters that set agents' own words apart from the sentences around them."""

import re
import unicodedata

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

_QUOTATION = re.compile(r"(?<=“)[^“”]+(?=”)")
_TOOL_NAME = re.compile(r"(?<![\w.“-])[A-Za-z][\w.-]*_[\w.-]*\w")
_REQUEST = re.compile(r" Asked: “(.*?)…?”$")


def isolated(text: object) -> SafeString:
    """Escape text and isolate Arabic or Hebrew, so that it moves no figure or quotation mark beside it."""
    shown = escape(text)
    if shown.isascii() or not any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in shown):
        return shown
    return format_html("<bdi>{}</bdi>", SafeString(_QUOTATION.sub(r"<bdi>\g<0></bdi>", shown)))


def with_tool_names(label: str) -> SafeString:
    """A label such as `Uses send_email`, with the tool's name set as code."""
    return SafeString(_TOOL_NAME.sub(r"<code>\g<0></code>", isolated(label)))


def under_title(outcome: str, title: str) -> str:
    """An outcome without the request that it quotes, where the title above it has just said that."""
    asked = _REQUEST.search(outcome)
    if asked and (title.startswith(asked[1]) or asked[1].startswith(title.removesuffix("…"))):
        return outcome[: asked.start()]
    return outcome
