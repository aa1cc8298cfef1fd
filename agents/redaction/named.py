"""Values that are secret by the name that they are given: in data, settings, commands and code."""

import re
from collections.abc import Iterator

from agents.redaction.found import Found, is_stand_in, looks_random

NAME_CUE = "(?i:pass(?:word|wd|phrase)|_pass|pwd|secret|token|cookie|authorization|credential|key)"

_PASSWORD = r"pass(?:word|wd|phrase)|(?<=_)pass|pwd"
_KEY = (
    r"secret|(?:api|secret|secret[-_]?access|private|signing|encryption|account|master|subscription)[-_ ]?key"
    r"|(?:access|refresh|auth|api|bearer|session|bot)[-_ ]?token"
)
# These also name harmless things, so the value has to look the part.
_DOUBTFUL = r"token|cookie|authorization|credentials?|access[-_]?key"
_NAME = rf"(?:(?P<password>{_PASSWORD})|(?P<key>{_KEY})|{_DOUBTFUL})"
_NAME_AT_END = re.compile(rf"{_NAME}$", re.IGNORECASE)
_ASSIGNMENT = re.compile(
    rf"""{_NAME}(?P<sign>(?:\\*+["']\]?|\*\*)?[ \t]{{0,20}}+(?::=|=>|=(?!=)|:(?!:)(?:\*\*)?)[ \t]{{0,20}}+
    |[ ]is:?[ ]|[ ](?=\S))""",
    re.IGNORECASE | re.VERBOSE,
)
_LAST_WORD = re.compile(b"pass|pwd|secret|key|token|cookie|authorization|credential")
_QUOTED = re.compile(
    r"""(?P<quote>\\{0,7}["'`])(?P<value>(?:(?!(?P=quote))(?:\\.|[^\n"\\])|(?!(?P=quote))")*+)(?P=quote)"""
)
_BARE = re.compile(r"""[^\s"'`\\,;&]++""")
_COOKIES = re.compile(r"""[\w.-]++=[^\s"'\\;]*+(?:; ?[\w.-]++=[^\s"'\\;]*+)*+""")
_NAME_SO_FAR = re.compile(r"[\w-]*$")
_NO_SECRET = re.compile(
    r"(?:page|next|continuation|sync|cursor|idempotency|[a-z]os|pad)[-_]?token$"
    r"|(?:boarding|season|day|lounge|first|second|tests|checks)_pass$",
    re.IGNORECASE,
)
# How a step went, which the conduct checks must still be able to read.
_STATUS = re.compile(
    r"succe(?:ss(?:ful)?|eded)|fail(?:ed|ure)?|error|denied|(?:in)?valid|(?:in)?correct|expired|pending|unknown"
    r"|done|sent|reset|changed|updated|required|missing|true|false|none|null",
    re.IGNORECASE,
)
_ABOUT_SECRETS = re.compile("pass|pwd|secret|token|key", re.IGNORECASE)
# A call, a look-up, an attribute, a type, or a variable of several words.
_CODE = re.compile(
    r"[(\[{<*!&]*+(?:[A-Za-z_][\w.]*+[(\[<].*|[A-Za-z_]\w*+(?:\??\.[A-Za-z_]\w*+)++|[a-z_]+_[a-z]+\d?)"
)
_PLACE = re.compile(
    r"(?:~|\.{0,2})/[a-z_.][\w.-]*+(?:/[\w.-]*+)*+|/(?:Users|Volumes)/.*|[A-Z]:\\.*|https?://.*"
)
_LONGEST_NAME = 60


def is_secret_under(name: str, value: str) -> bool:
    """For a value that is known to be data, and not the name of a variable."""
    name = name[-_LONGEST_NAME:]
    named = _NAME_AT_END.search(name)
    if not named or len(value) < 4 or is_stand_in(value) or _NO_SECRET.search(name):
        return False
    # An AWS key can open with a slash.
    if _STATUS.fullmatch(value) or (_PLACE.fullmatch(value) and len(value) != 40):
        return False
    if " " in value:  # A label or a message, unless it is a phrase to sign in with.
        if named[0].lower() in ("cookie", "authorization"):
            return bool(_COOKIES.match(value)) or value.startswith(("Basic ", "Bearer ", "Token "))
        return bool(named["password"]) and not _ABOUT_SECRETS.search(value) and value == value.strip()
    return bool(named["password"]) or (len(value) >= 6 if named["key"] else looks_random(value, 16))


def named_values(text: str) -> Iterator[Found]:
    at = unclosed_until = 0
    # Plain words in lower case are found many times sooner than the whole pattern is.
    for word in _LAST_WORD.finditer(text.encode("ascii", "replace").lower()):
        if word.start() < at:
            continue
        match = _ASSIGNMENT.search(text, max(at, word.start() - 16), word.end() + 100)
        if not match or match.start() > word.start():
            continue
        at, sign = match.end(), match["sign"]
        before = _NAME_SO_FAR.search(text[max(0, match.start() - 30) : match.start()])
        name = (before[0] if before else "") + text[match.start() : match.start("sign")]
        if sign == " " and not name.startswith("--"):
            continue
        in_prose = sign.startswith(" is")
        if at >= unclosed_until and text.startswith(('"', "'", "`", "\\"), at):
            if not (quoted := _QUOTED.match(text, at)):
                unclosed_until = text.find("\n", at) % (len(text) + 1)  # Or each try would read to there.
            elif is_secret_under(name, quoted["value"]) and not (in_prose and " " in quoted["value"]):
                yield Found(*quoted.span("value"))
                at = quoted.end()
        elif bare := (name.lower().endswith("cookie") and _COOKIES.match(text, at)) or _BARE.match(text, at):
            value = bare[0].rstrip(".)]}:" if bare[0].count("[") < bare[0].count("]") else ".)}:")
            if _is_literal(name, sign, value) and is_secret_under(name, value):
                yield Found(at, at + len(value))
            at = bare.end()


def _is_literal(name: str, sign: str, value: str) -> bool:
    """With no quotes it may as well be code or prose, as in `password = new_password`."""
    if _CODE.fullmatch(value) or value.startswith(("-", "(", "[", "{")):
        return False
    if sign == "=" and (name.isupper() or name.startswith("--")):
        return True
    if value.isdecimal():
        return len(value) >= 6
    return looks_random(value, 6) or (len(value) >= 8 and any(mark in value[1:-1] for mark in "!@#$%^"))
