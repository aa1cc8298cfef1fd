"""Values with no quotes, which may as well be code or prose, as in `password = new_password`."""

import re
from typing import NamedTuple

from agents.redaction.found import GUTTER, looks_random
from agents.redaction.names import ABOUT_SECRETS, COOKIES, Holds, held_under, is_secret_under

# In a password, a mark belongs to the value unless the value ends there, or a setting or a command follows.
_PASSWORD = re.compile(
    r"""(?:[^\s"'`\\,;&]
    |(?<=\w\w)(?:["`]|'(?!s\b)|\\(?![nrtux]))(?=\w)
    |(?!;[a-z./-]{1,40}+[ ][^\s#])[,;&](?![\w.-]{1,40}+[=:]|amp;)(?=[^\s"'`\\,;&]))*+""",
    re.VERBOSE,
)
_TOKEN = re.compile(r"""[^\s"'`\\,;&]*+""")
_WORD = re.compile(r"[\w+/.~!@#$%^*-]*+=*+[(\[]?")
_EXTENT = {Holds.PASSWORD: _PASSWORD, Holds.KEY: _PASSWORD, Holds.COOKIE: _TOKEN, Holds.TOKEN: _TOKEN}

_LINE_START = re.compile(rf"(?:^|\n|\\n)({GUTTER})(?:export )?(?:[\w-]++\.)*+\Z")
_INDENTED = re.compile(r"  \Z|(?<!\d)\t\Z")
_LINE_END = re.compile(r"[ \t]{0,80}+(?:$|[\r\n]|\\[rn]|(?<=\s)#)")
# A call, a look-up, an attribute, a type, or a variable of several words.
_CODE = re.compile(
    r"[(\[{<*!&]*+(?:[A-Za-z_][\w.]*+[(\[<].*|[A-Za-z_]\w*+(?:\??\.[A-Za-z_]\w*+)++|[a-z_]+_[a-z]+\d?)"
)
# These are code wherever they stand: a call that is whole or opens on a quote, a list, and a pattern's group.
_EXPRESSION = re.compile(r"[A-Za-z_][a-z_\d.]*+(?:[A-Z][a-z_.]*+)*+[(\[<](?:.*[(\[)\]>])?|[\[{].*|\(\?.*")
_TYPE = re.compile(r"bytes|bool(?:ean)?|number|float|object|Text|\w*(?:Str|String|Bytes|Type)|self|this")
# What names in code seldom have.
_SCRAMBLED = re.compile(r"[a-z]\d++[a-z]++[.(][a-z]++\d++[a-z]|\d{4}|\w[!@#$%^]\w", re.IGNORECASE)


class Assignment(NamedTuple):
    """The context of an unquoted value, which may as well be code or prose: `password = new_password`."""

    before: str
    name: str
    sign: str
    is_data: bool
    """Whether its form is one that code does not have."""


def unquoted_value(text: str, at: int, assignment: Assignment) -> tuple[str, int]:
    """The secret that starts there, if it is one, and how far the text was read."""
    holds = held_under(assignment.name)
    cookies = COOKIES.match(text, at) if holds is Holds.COOKIE else None
    match = cookies or (_EXTENT.get(holds, _WORD) if holds else _WORD).match(text, at)
    written = match[0] if match else ""
    value = written.rstrip(".)]}:" if written.count("[") < written.count("]") else ".)}:")
    end = at + len(written)
    is_secret = is_secret_under(assignment.name, value) and (
        cookies or _is_literal(value, written, assignment, bool(_LINE_END.match(text, end)))
    )
    return value if is_secret else "", end


def _is_literal(value: str, written: str, assignment: Assignment, ends_line: bool) -> bool:
    before, name, sign, is_data = assignment
    code = _CODE.fullmatch(value)
    line = _LINE_START.search(before) if ends_line else None
    # Such as `settings.SECRET_KEY` and `newPassword`.
    refers = ABOUT_SECRETS.search(value) and (
        (code and "." in value) or (value.isalpha() and not value.islower())
    )
    if line and sign == "=" and name.isupper() and not (code and refers) and not written.endswith("()"):
        return True
    if _EXPRESSION.fullmatch(written):
        return False
    if is_data or (sign == "=" and before.endswith((";", "?", "&"))):
        return True
    if sign == "=" and (name.isupper() or name.startswith("--")):
        return not (code and (refers or before.rstrip().endswith(("(", ","))))
    if sign == " " and value[0] != "-" and not (value.isalpha() and value.isupper()):
        # A word after an option is prose, as in "the --password option", unless this reads as a command.
        return ends_line or not value.isalpha() or " -" in before.rpartition("\n")[2]
    if line and value == written and not refers and _is_setting(line[1], sign.strip(), value):
        return True
    if (code and (refers or not _SCRAMBLED.search(value))) or value.startswith(("-", "(")):
        return False
    if value.isdecimal():
        return len(value) >= 6
    return looks_random(value, 6) or (len(value) >= 8 and any(mark in value[1:-1] for mark in "!@#$%^&"))


def _is_setting(gutter: str, sign: str, value: str) -> bool:
    """Whether a line is of YAML or an INI file. Code sets its variables in functions, and so is indented."""
    return not _TYPE.fullmatch(value) and (sign == ":" or (sign == "=" and not _INDENTED.search(gutter)))
