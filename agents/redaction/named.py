"""Values that are secret by the name that they are given: in data, settings, commands and code."""

import re
from collections.abc import Iterator

from agents.redaction.found import GUTTER, Found, looks_random
from agents.redaction.names import ABOUT_SECRETS, NAME_WORD, held_under, is_secret_under
from agents.redaction.unquoted import Assignment, unquoted_value

_NAME_WORD = re.compile(NAME_WORD.encode())
_NAME_SO_FAR = re.compile(r"(?:(?<![\w-])(?!(?<=\\)[nrt])|(?<=\\[nrt]))[\w-]*+\Z", re.ASCII)
# "key" and "token" take their meaning from the word before them, or from being in an address.
_QUALIFIER = re.compile(r"(?<![A-Za-z])[A-Za-z]++ \Z|[?&]\Z")

_QUOTE, _GAP, _BREAK = r"""(?:\\{0,7}+["'])""", r"[ \t]{0,20}+", r"(?:\r?\n|\\n)"
# The rest of a name, and what joins it to its value.
_SIGN = re.compile(
    rf"""[A-Za-z0-9_-]{{0,50}}+(?:
    (?P<pair>{_QUOTE}?,?(?:{_GAP}{_BREAK}{GUTTER}|\s{{0,40}}+){_QUOTE}?[Vv]alue{_QUOTE}?{_GAP}[:=]{_GAP})
    |(?P<typed>(?<![Cc]ookie)(?::[ ]?[A-Za-z&][\w.\[\]| ]{{0,40}}+|[ ]string[ ])=[ ]?(?=[bru]?{_QUOTE}))
    |(?P<block>:[ ][|>]-?{_BREAK}{GUTTER})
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


def named_values(text: str) -> Iterator[Found]:
    at = unclosed_until = 0
    # Plain words in lower case are found many times sooner than whole names are.
    for word in _NAME_WORD.finditer(text.encode("ascii", "replace").lower()):
        if word.start() < at or not (sign := _SIGN.match(text, word.start())):
            continue
        form = sign.lastgroup or ""
        at = sign.start(form)
        name, before = _name_and_lead(text, word.start(), at)
        is_option = _OPTION.fullmatch(name)
        if not held_under(name) or (form in _LEADS and not is_option and not _LEADS[form].search(before)):
            continue
        at = sign.end()
        if form == "element" and is_secret_under(name, sign["content"]):
            yield Found(*sign.span("content"))
        elif not (opening := _OPENING_QUOTE.match(text, at)):
            value, end = unquoted_value(
                text, at, Assignment(before, name, sign[form], form in ("pair", "block"))
            )
            if value:
                yield Found(at, at + len(value))
            at = end if value else max(at, end - 60)  # It may end in the next name.
        elif at >= unclosed_until:
            if not (quoted := _QUOTED.match(text, opening.end())):
                unclosed_until = text.find("\n", at) % (len(text) + 1)  # Or each try would read to there.
            elif _is_quoted_secret(quoted["value"], name, form):
                yield Found(*quoted.span("value"))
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
