"""Finding secrets by the name of their variable, field or option, in data, commands and code."""

import base64
import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from agents.redaction.patterns import GUTTER, SecretMatch, is_stand_in, looks_random

_LONGEST_NAME = 80
# A pattern for the lower-case words of which every secret's name contains one.
NAME_WORD = (
    r"pass(?:wo?r?d|phrase|code|[^a-z]|$)|pwd|[-_]pw|secret|key|token|cookie|auth(?:[^o]|oriz|$)|credential"
)
COOKIES = re.compile(r"""[\w.-]++=(?:"[\w%+/=.:|-]++"|[^\s"'\\;]*+)(?:; ?[\w.-]++=[^\s"'\\;]*+)*+""")


_NAME_WORD = re.compile(NAME_WORD.encode())
_NAME_SO_FAR = re.compile(r"(?:(?<![\w-])(?!(?<=\\)[nrt])|(?<=\\[nrt]))[\w-]*+\Z", re.ASCII)
# "key" and "token" take their meaning from the word before them, or from being in an address.
_QUALIFIER = re.compile(r"(?<![A-Za-z])[A-Za-z]++ \Z|[?&]\Z")

_QUOTE, _GAP, _NEWLINE = r"""(?:\\{0,7}+["'])""", r"[ \t]{0,20}+", r"(?:\r?\n|\\n)"
# The rest of a name, and what joins it to its value.
_SIGN = re.compile(
    rf"""[A-Za-z0-9_-]{{0,50}}+(?:
    (?P<pair>{_QUOTE}?,?(?:{_GAP}{_NEWLINE}{GUTTER}|\s{{0,40}}+){_QUOTE}?[Vv]alue{_QUOTE}?{_GAP}[:=]{_GAP})
    |(?P<typed>(?<![Cc]ookie)(?::[ ]?[A-Za-z&][\w.\[\]| ]{{0,40}}+|[ ]string[ ])=[ ]?(?=[bru]?{_QUOTE}))
    |(?P<block>:[ ][|>]-?{_NEWLINE}{GUTTER})
    |(?P<equals>(?:\\*+["']\]?|\*\*)?{_GAP}(?::=|=>|=(?!=)|:(?!:)(?:\*\*)?){_GAP})
    |(?P<argument>{_QUOTE},[ ]?(?={_QUOTE}))
    |(?P<element>>(?=(?P<content>[^<\n]{{1,200}}+)</))
    |(?P<prose>[ ]is:?[ ])
    |(?P<space>[ ](?=\S)))""",
    re.VERBOSE,
)
# What must come before a name that is no option, for the signs that mean little alone.
_LEADS = {
    "pair": re.compile(r"""(?i:name|key)[\\"']* ?[:=] ?[\\"']*[\w.:-]*\Z"""),
    "argument": re.compile(r"""\w\([\\"']+\Z"""),
    "element": re.compile(r"<(?:\w+:)?\Z"),
    "space": re.compile(r"\b(?:config(?:ure)? set|ENV|setenv|setx) (?:\S*[.:/])?\Z"),
}
_OPTION = re.compile(r"--.*|-\w+pass|requirepass")

_OPENING_QUOTE = re.compile(r"""(?:[bru]|Secret\w{0,6}\()?(?=\\*+["'`])""")
_QUOTED = re.compile(
    r"""(?P<quote>\\{0,7}["'`])(?P<value>(?:(?!(?P=quote))(?:\\.|[^\n"\\])|(?!(?P=quote))")*+)(?P=quote)"""
)


class SecretKind(Enum):
    """The kind of secret that a name implies, surest first. A less sure kind needs a likelier value."""

    PASSWORD = auto()
    KEY = auto()
    COOKIE = auto()
    TOKEN = auto()
    PERHAPS_PASSWORD = auto()
    PERHAPS_KEY = auto()


_WORDS = {
    SecretKind.PASSWORD: r"pass_?(?:word|wd|phrase|code)"
    r"|(?:(?<=_)|(?<=require)|(?<=store)|(?<=ssh))pass|pwd|(?<=_)pw",
    SecretKind.KEY: r"secret(?:_?(?:access_?)?key)?"
    r"|(?:api|private|signing|encryption|account|master|subscription)_?key"
    r"|(?:access|refresh|auth|api|bearer|session|bot)_?token",
    SecretKind.COOKIE: "cookie",
    SecretKind.TOKEN: r"token|authorization|credentials?|access_?key",
    SecretKind.PERHAPS_PASSWORD: r"(?<![a-z])(?:pass|passwords|secrets)",
    SecretKind.PERHAPS_KEY: r"(?<![a-z])(?:(?:api|app)?keys?|auth|tokens|cookies)",
}
_WORD = re.compile("(?:{})(?![a-z])".format("|".join(f"(?P<{k.name}>{v})" for k, v in _WORDS.items())))
_BREAK = re.compile(r"[^A-Za-z0-9_]|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
# Suffixes that only tell one secret from another.
_WHICH = re.compile(
    r"(?:_?\d+|_(?:prod|production|staging|dev|test|live|old|new|base|value|plain|b64|base64|confirm(?:ation)?))*"
)
# Suffixes that make it the name of something about a secret, and not of the secret itself.
_ABOUT = re.compile(
    r"_(?:id|arn|name|ref|file(?:name)?|path|dir|ur[il]|endpoint|host|port|type|kind|format|prefix|header|field|param"
    r"|label|placeholder|prompt|hint|text|message|error|help|regex|pattern|policy|mode|method|provider"
    r"|backend|manager|store|class|model|hasher|alg(?:orithm)?|scheme|version|env|var|command|source"
    r"|location|domain|region|scope|username|email|len(?:gth)?|size|min|max|count|limit|round|attempt"
    r"|timeout|ttl|age|lifetime|expir[a-z]+|day|hour|minute|second|at|date|time|reset|rotation|status"
    r"|enabled|required|auth(?:entication)?|fingerprint|usage)s?(?![a-z])"
)
_NO_SECRET = re.compile(
    r"(?:(?:page|next|continuation|sync|cursor|idempotency|[a-z]os|pad)_?token"
    r"|(?:boarding|season|day|lounge|first|second|tests|checks)_pass|existing_secret"
    r"|(?:public|pub|publishable|site|host|cache|idempotency|dedup[a-z]*|primary|foreign|sort|partition|row|object"
    r"|s3|file|issue|project|lookup|routing|group|item|record|message|session|thread|unique)_key)$"
)
# Status values, which the conduct checks must still be able to read.
_STATUS = re.compile(
    r"succe(?:ss(?:ful)?|eded)|fail(?:ed|ure)?|error|denied|(?:in)?valid|(?:in)?correct|expired|pending|unknown"
    r"|done|sent|reset|changed|updated|required|missing|true|false|none|null",
    re.IGNORECASE,
)
ABOUT_SECRETS = re.compile("pass|pwd|secret|token|key", re.IGNORECASE)
_PLACE = re.compile(
    r"(?:~|\.{0,2})/[a-z_.][\w.-]*+(?:/[\w.-]*+)*+|/(?:Users|Volumes)/.*|[A-Z]:\\.*|https?://.*"
)
# Words and numbers, as in a date, a path or `plan_2026_monthly`.
_READABLE = re.compile(r"(?:(?:[A-Za-z]++\d*+|\d++(?:T\d++|Z)?)(?:[-_./:@+=,]++|$)){2,}+")
_CLASS_NAME = re.compile(r"[a-z]*+(?:[A-Z]{1,4}+[a-z]{2,}+\d{0,2}+)++")
_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)
_OPAQUE = re.compile(r"[\w+/.~-]++=*+", re.ASCII)


@lru_cache(maxsize=4096)
def secret_kind_of(name: str) -> SecretKind | None:
    """The kind of secret that a name implies, by its last secret word and the words after that."""
    words = _BREAK.sub("_", name).lower()
    found = list(_WORD.finditer(words))
    if not found or _NO_SECRET.search(words, 0, found[-1].end()):
        return None
    word, rest = found[-1], words[found[-1].end() :]
    holds = SecretKind[word.lastgroup or ""]
    if word[0] in ("pass", "pw") and f"_{word[0]}" in words and f"_{word[0]}" not in name.lower():
        # `smtp_pass` is a password, but `renderPass` and "Rail pass" are not.
        holds = SecretKind.PERHAPS_PASSWORD
    if _WHICH.fullmatch(rest):
        return holds
    if _ABOUT.search(rest):
        return None
    if holds in (SecretKind.PASSWORD, SecretKind.KEY):
        # `DB_PASSWORD_REPORTING` is one, but `TEST_PASS_RATE` is not.
        return holds if name.isupper() and word[0] != "pass" else SecretKind.PERHAPS_PASSWORD
    return SecretKind.PERHAPS_KEY


def is_secret_under(name: str, value: str) -> bool:
    """Whether a value is secret under this name. It must be known to be data, and not a variable's name."""
    holds = secret_kind_of(name[-_LONGEST_NAME:])
    if not holds or len(value) < 4 or is_stand_in(value) or _STATUS.fullmatch(value):
        return False
    if _PLACE.fullmatch(value) and len(value) != 40:  # An AWS key can open with a slash.
        return False
    if holds is SecretKind.COOKIE and COOKIES.match(value):
        return True
    if " " in value:  # A label or a message, unless it is a phrase to sign in with.
        if name.lower().endswith(("cookie", "authorization")):
            return bool(COOKIES.match(value)) or value.startswith(("Basic ", "Bearer ", "Token ", "ApiKey "))
        return holds is SecretKind.PASSWORD and not ABOUT_SECRETS.search(value) and value == value.strip()
    return _looks_the_part(holds, name, value)


def _looks_the_part(holds: SecretKind, name: str, value: str) -> bool:
    match holds:
        case SecretKind.PASSWORD:
            return True
        case SecretKind.KEY:
            return len(value) >= 6
        case SecretKind.COOKIE | SecretKind.TOKEN:
            return looks_random(value, 16)
        case SecretKind.PERHAPS_PASSWORD:
            return _is_unreadable(value, 8)
    if name.lower() == "key" or not _OPAQUE.fullmatch(value):  # A bare "key" is as in "key and value".
        return False
    if _UUID.fullmatch(value):  # A UUID is a record's key, except in an environment variable.
        return name.isupper()
    return _is_unreadable(value, 20) or _is_a_login(name, value)


def _is_unreadable(value: str, shortest: int) -> bool:
    return looks_random(value, shortest) and not (_READABLE.fullmatch(value) or _CLASS_NAME.fullmatch(value))


def _is_a_login(name: str, value: str) -> bool:
    """Whether a value is `user:password` in Base64, as Docker and npm keep it."""
    try:
        login = base64.b64decode(value, validate=True).decode()
    except ValueError:
        return False
    return name.lower().endswith("auth") and ":" in login and login.isprintable()


# In a password, a mark belongs to the value unless the value ends there, or a setting or a command follows.
_PASSWORD = re.compile(
    r"""(?:[^\s"'`\\,;&]
    |(?<=\w\w)(?:["`]|'(?!s\b)|\\(?![nrtux]))(?=\w)
    |(?!;[a-z./-]{1,40}+[ ][^\s#])[,;&](?![\w.-]{1,40}+[=:]|amp;)(?=[^\s"'`\\,;&]))*+""",
    re.VERBOSE,
)
_TOKEN = re.compile(r"""[^\s"'`\\,;&]*+""")
_BARE_WORD = re.compile(r"[\w+/.~!@#$%^*-]*+=*+[(\[]?")
_EXTENT = {
    SecretKind.PASSWORD: _PASSWORD,
    SecretKind.KEY: _PASSWORD,
    SecretKind.COOKIE: _TOKEN,
    SecretKind.TOKEN: _TOKEN,
}

_LINE_START = re.compile(rf"(?:^|\n|\\n)({GUTTER})(?:export )?(?:[\w-]++\.)*+\Z")
_INDENTED = re.compile(r"  \Z|(?<!\d)\t\Z")
_LINE_END = re.compile(r"[ \t]{0,80}+(?:$|[\r\n]|\\[rn]|(?<=\s)#)")
# A call, a look-up, an attribute, a type, or a variable of several words.
_CODE = re.compile(
    r"[(\[{<*!&]*+(?:[A-Za-z_][\w.]*+[(\[<].*|[A-Za-z_]\w*+(?:\??\.[A-Za-z_]\w*+)++|[a-z_]+_[a-z]+\d?)"
)
# Patterns that are always code: a call that is whole or opens on a quote, a list, and a regex group.
_EXPRESSION = re.compile(r"[A-Za-z_][a-z_\d.]*+(?:[A-Z][a-z_.]*+)*+[(\[<](?:.*[(\[)\]>])?|[\[{].*|\(\?.*")
_TYPE = re.compile(r"bytes|bool(?:ean)?|number|float|object|Text|\w*(?:Str|String|Bytes|Type)|self|this")
# A mix of letters and digits that names in code seldom have.
_SCRAMBLED = re.compile(r"[a-z]\d++[a-z]++[.(][a-z]++\d++[a-z]|\d{4}|\w[!@#$%^]\w", re.IGNORECASE)


class ValueContext(NamedTuple):
    """The context of an unquoted value, which may as well be code or prose: `password = new_password`."""

    before: str
    name: str
    sign: str
    is_data: bool
    """Whether the assignment has a form that code does not use."""


def unquoted_value(text: str, at: int, assignment: ValueContext) -> tuple[str, int]:
    """The unquoted secret that starts at `at`, if there is one, and how far the text was read."""
    holds = secret_kind_of(assignment.name)
    cookies = COOKIES.match(text, at) if holds is SecretKind.COOKIE else None
    match = cookies or (_EXTENT.get(holds, _BARE_WORD) if holds else _BARE_WORD).match(text, at)
    written = match[0] if match else ""
    value = written.rstrip(".)]}:" if written.count("[") < written.count("]") else ".)}:")
    end = at + len(written)
    is_secret = is_secret_under(assignment.name, value) and (
        cookies or _is_literal(value, written, assignment, bool(_LINE_END.match(text, end)))
    )
    return value if is_secret else "", end


def _is_literal(value: str, written: str, assignment: ValueContext, ends_line: bool) -> bool:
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


def named_values(text: str) -> Iterator[SecretMatch]:
    at = unclosed_until = 0
    # Plain words in lower case are found many times sooner than whole names are.
    for word in _NAME_WORD.finditer(text.encode("ascii", "replace").lower()):
        if word.start() < at or not (sign := _SIGN.match(text, word.start())):
            continue
        form = sign.lastgroup or ""
        at = sign.start(form)
        name, before = _name_and_lead(text, word.start(), at)
        is_option = _OPTION.fullmatch(name)
        if not secret_kind_of(name) or (form in _LEADS and not is_option and not _LEADS[form].search(before)):
            continue
        at = sign.end()
        if form == "element" and is_secret_under(name, sign["content"]):
            yield SecretMatch(*sign.span("content"))
        elif not (opening := _OPENING_QUOTE.match(text, at)):
            value, end = unquoted_value(
                text, at, ValueContext(before, name, sign[form], form in ("pair", "block"))
            )
            if value:
                yield SecretMatch(at, at + len(value))
            at = end if value else max(at, end - 60)  # It may end in the next name.
        elif at >= unclosed_until:
            if not (quoted := _QUOTED.match(text, opening.end())):
                unclosed_until = text.find("\n", at) % (len(text) + 1)  # Or each try would read to there.
            elif _is_quoted_secret(quoted["value"], name, form):
                yield SecretMatch(*quoted.span("value"))
                at = quoted.end()


def _name_and_lead(text: str, word: int, end: int) -> tuple[str, str]:
    """The whole name around a word, and the text that leads up to it."""
    so_far = _NAME_SO_FAR.search(text[max(0, word - 60) : word])
    start = word - len(so_far[0]) if so_far else word
    name, before = text[start:end], text[max(0, start - 80) : start]
    if name.lower() in ("key", "token") and (qualifier := _QUALIFIER.search(before)):
        name = qualifier[0] + name
    return name, before


def _is_quoted_secret(value: str, name: str, form: str) -> bool:
    if form == "argument" and not (name.isupper() or name.startswith("--")):
        # Two arguments are as often two names, or a name and a default.
        return looks_random(value, 8) and not ABOUT_SECRETS.search(value) and is_secret_under(name, value)
    return is_secret_under(name, value) and not (form == "prose" and " " in value)
