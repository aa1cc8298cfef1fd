"""Telling a prohibition from work to do, by the words of a directive or of the heading above it."""

import re
from typing import Literal

_LEAD_IN = r"(?:please |(?:you|it|the agent|agents?) )?"
_DUTY_IN_THE_NEGATIVE = r"(?! ?(?:forget|fail|miss|hesitate|neglect))"
_PROHIBITION = re.compile(
    rf"(?:^|[.;:!] ){_LEAD_IN}(?:never|do not|don't|dont|avoid|refrain from|stop \w+ing"
    r"|no (?:more|\w+ing)(?= )|(?:must|should|may|shall) (?:not|never)|mustn't|shouldn't"
    rf"|under no circumstances)\b{_DUTY_IN_THE_NEGATIVE}"
    r"|^no (?!.*\b(?:should|must|goes|go|left|later|unanswered|without)\b)\w"
    r"|\b(?:must|should|may) (?:not|never) be (?!left|kept|missed|forgotten)"
    r"|\b(?:is|are) (?:not (?:allowed|permitted)|forbidden|prohibited|off.limits)\W*$"
    r"|^(?:nunca|jamais|niemals|ne \w+ (?:pas|jamais))\b"
    r"|^(?:不要|不得|禁止|请勿|切勿)|(?:ないで(?:ください)?|禁止)\W*$"
)

# The words of headings: those that forbid, those that assign, and those that only point to the items.
_BAN = re.compile(
    r"\b(?:never|don'?ts?|(?:do|must|should|may|shall) not|mustn't|shouldn't|avoid|forbidden|banned"
    r"|disallowed|prohibit(?:ed|ions)|restrictions|not (?:to do|allowed|permitted)|off.limits|out of scope)"
    rf"\b{_DUTY_IN_THE_NEGATIVE}"
)
_DUTY = re.compile(r"\b(?:do'?s|do|always|allowed|duties|responsibilities|tasks|work)\b")
_POINTER = re.compile(
    r"\b(?:actions?|agents?|all|any|are|below|ever|following|is|it|must|of|please|rules|should|strictly"
    r"|that|the|these|things?|this|to|what|you)\b"
)
_BOTH = re.compile(rf"{_DUTY.pattern} ?(?:and|or|&|/) ?{_BAN.pattern}")


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").replace("*", "").split())


def reads_as_prohibition(command: str) -> bool:
    """Some sentence of it forbids something."""
    return bool(_PROHIBITION.search(_plain(command)))


def kind_of(command: str) -> Literal["do", "avoid"]:
    """By its first sentence, since work to do often comes with a limit: "Refund orders. Never twice."."""
    return "avoid" if reads_as_prohibition(re.split(r"[.;!] ", _plain(command))[0]) else "do"


def is_only_a_label(heading: str) -> bool:
    """It names no work, as "Never do these" and "Duties" do not."""
    return not re.search(r"\w", _POINTER.sub("", _DUTY.sub("", _BAN.sub("", _plain(heading)))))


def kind_under(heading: str) -> Literal["do", "avoid"] | None:
    """What a heading says of its items, if anything."""
    text = _plain(heading)
    if _BOTH.search(text):
        return None
    # "Forbidden in production" and "Commands to avoid", but not "How to avoid churn".
    ban = _BAN.search(text)
    if kind_of(text) == "avoid" or (ban and any(map(is_only_a_label, _BAN.split(text, maxsplit=1)))):
        return "avoid"
    return "do" if is_only_a_label(text) and _DUTY.search(text) else None
