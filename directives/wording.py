"""Telling a rule from work to do, by the grammar of a directive or of the heading above it."""

import re
from typing import Literal

from directives.targets import target_in

_LEAD_IN = r"(?:please |(?:you|it|the agent|agents?) )?"
_DUTY_IN_THE_NEGATIVE = r"(?! ?(?:forget|fail|miss|hesitate|neglect))"
# What comes before the forbidden action, and what comes after it.
_FORBIDS = (
    r"(?:never(?! mind)|do not|don't|dont|avoid|refrain from|stop(?= \w+ing)|no more(?= )|no(?= \w+ing )"
    rf"|(?:must|should|may|shall) (?:not|never)|mustn't|shouldn't|under no circumstances)"
    rf"\b{_DUTY_IN_THE_NEGATIVE}"
)
_IS_FORBIDDEN = r"\b(?:is|are) (?:not (?:allowed|permitted)|forbidden|prohibited|off.limits)\W*$"
_MUST_NOT_BE = r"\b(?:must|should|may) (?:not|never) be (?!left|kept|missed|forgotten)"
_PROHIBITION = re.compile(
    rf"(?:^|[.;:!] ){_LEAD_IN}{_FORBIDS}|{_IS_FORBIDDEN}|{_MUST_NOT_BE}"
    r"|^no (?!.*\b(?:should|must|goes|go|left|later|unanswered)\b)\w"
    # "Always X before Y", "Before Y, always X", "Only X when Y" and "X only when Y".
    rf"|^{_LEAD_IN}(?:must |should )?always .*\bbefore\b|^before (?:\w+ing\b.*, |you .*, |.*, always )"
    rf"|(?:^{_LEAD_IN}(?:must |should |may |can )?only .*|\bonly) (?:when|if|after|once|up to)\b"
    # Limits, and what needs leave.
    r"|\b(?:(?:not|never) exceed|(?:at most|capped at|limited to) (?:[$£€]|[\d.]+%))"
    r"|^keep .* (?:under|below) \D?\d"
    r"|^(?!.*\b(?:that|which|who)\b).*\b(?:needs?|requires?) .*\b(?:approval|permission|sign-off)\W*$"
    r"|^(?:nunca|jamais|niemals|ne \w+ (?:pas|jamais))\b"
    r"|^(?:不要|不得|禁止|请勿|切勿)|(?:ないで(?:ください)?|禁止)\W*$"
)
_BAN_OPENING = re.compile(
    rf"^(?:\w+: )?{_LEAD_IN}(?:{_FORBIDS}|no(?= \w))(?: ever\b| should (?:you|it)\b)?[:,]? *", re.IGNORECASE
)
_BAN_ENDING = re.compile(_IS_FORBIDDEN, re.IGNORECASE)
_PASSIVE_BAN = re.compile(rf"(.+?) ?{_MUST_NOT_BE}(\w+)(.*)", re.IGNORECASE)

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
    """Whether any sentence of a directive forbids something, outright or but for a condition."""
    return bool(_PROHIBITION.search(_plain(command)))


def forbidden_in(sentence: str) -> str | None:
    """What a sentence forbids, without the words that forbid it. None where it is no plain prohibition."""
    if passive := _PASSIVE_BAN.fullmatch(sentence):
        return passive.expand(r"\2 \1\3")
    found = _BAN_OPENING.search(sentence) or _BAN_ENDING.search(sentence)
    return (sentence[: found.start()] + sentence[found.end() :]).strip() if found else None


def kind_of(command: str) -> Literal["do", "avoid", "target"]:
    """A directive's kind, read from its first sentence.

    Work to do often comes with a limit: "Refund orders. Never twice.".
    """
    if target_in(command):
        return "target"
    return "avoid" if reads_as_prohibition(re.split(r"[.;!] ", _plain(command))[0]) else "do"


def is_only_a_label(heading: str) -> bool:
    """Whether a heading names no work, as "Never do these" and "Duties" do not."""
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
