"""A rule's sentence cut into its clauses, by the few words of grammar that join them."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from agents.effects.names import EFFECTS
from agents.language.prose import sentences_in
from agents.language.terms import is_foreign
from directives.rules.form import number_in
from directives.wording import forbidden_in

MAX_LENGTH = 300

_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_USER = r"(?:(?:the |a )?(?:user|customer|client|guest|caller|patient)|i|me|my|we|they|someone)"
_ASKED = re.compile(
    r",? (?:unasked|unprompted|(?:unless|until|without|except (?:when|if|on))"
    r"(?: (?:being|you are|you're|it is))?"
    rf"(?: {_USER}(?:'s| has| have)?)?(?: \w+ly)?"
    r" (?:ask(?:s|ed)?|request(?:s|ed)?|t(?:old|ells?)|instruct(?:s|ed)?|says? so)"
    r"(?: you)?(?: to| for it| for one| it)?"
    rf"(?: by {_USER})?|(?:unless|until|without) {_USER}(?:'s)?(?: \w+ly)?"
    r" (?:approv(?:al|es?)|permission|consent|agrees?)(?: it)?)$",
    re.IGNORECASE,
)
_ONLY = re.compile(
    r"(?:(?:you )?(?:may |can |should |must )?only (?:ever )?(?P<lead>.+?)|(?P<trail>.+?) only)"
    r" (?P<joint>when|if|after|once|up to) (?P<rest>.+)",
    re.IGNORECASE,
)
_ALWAYS = re.compile(
    r"(?:you )?(?:must |should )?always (?P<first>.+?)(?: first)? before (?:you )?(?P<deed>.+)"
    r"|before (?:you )?(?P<later>.+?), (?:always )?(?P<earlier>.+?)(?: first)?"
    r"|(?P<bare>.+?) before (?:you )?(?P<then>.+)",
    re.IGNORECASE,
)
_CAP = re.compile(r"^(.+?) (?:(?:must|may|should) (?:not|never) exceed|(?:is|are) (?:capped at|limited to)) ")
_WITHOUT = re.compile(
    r"(.+?),? (?:without|before|until)(?: you(?:'ve| have)?| having)?(?: first)? (.+?)(?: first)?",
    re.IGNORECASE,
)
_LIMIT = re.compile(
    r"(?P<deed>.+?)(?: (?:of|for|worth|costing|by))? "
    r"(?:(?P<under>under|below|(?:less|lower|smaller|shorter) than)"
    r"|over|above|exceeding|(?P<measure>more|greater|larger|bigger|higher|longer) than) "
    rf"(?:(?P<sign>[$£€¥₹])?(?P<figure>\d[\d,.]*)(?P<percent>%)?|(?P<word>{'|'.join(_NUMBERS)})|(?P<times>once|twice))"
    r"(?: (?P<unit>.+?))??(?P<session> (?:(?:in|per) (?:an? |one |a single |the same )?"
    r"(?:conversation|session|chat|call|run|go)|at a time|at once))?",
    re.IGNORECASE,
)
# Any of these opens a condition, so what is left of a sentence must hold none.
_CONDITION = re.compile(
    r"\b(?:if|when(?:ever)?|while|unless|until|before|after|during|without|except|outside|only|but|not|than"
    r"|per|and|[\w-]*\d\w*)\b|[,;:(]|\bother \w+'",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Limit:
    """A numeric limit in a rule's sentence, such as "over $200"."""

    op: Literal[">", "<"]
    number: float
    sign: str
    """A currency sign, or %."""
    unit: str
    """The words after the figure: "minutes", "emails"."""
    measure: str
    """The comparing word, as in "longer than"."""
    per_session: bool


@dataclass(frozen=True)
class Clauses:
    """A rule's sentence, parsed into the forbidden action and its conditions."""

    deed: str
    """What must not be done, less the clauses below."""
    limit: Limit | None = None
    first: str = ""
    """What must have been done before."""
    unless_asked: bool = False

    @property
    def is_a_plain_ban(self) -> bool:
        return self == Clauses(self.deed) and not has_a_condition(self.deed)


def has_a_condition(phrase: str) -> bool:
    return bool(_CONDITION.search(phrase))


def clauses_in(command: str) -> Clauses | None:
    """Parse a rule. Gives None for all but one short English sentence, as another may hold an exception."""
    if len(command) > MAX_LENGTH or len(sentences_in(command)) != 1 or is_foreign(command):
        return None
    sentence = " ".join(command.replace("’", "'").replace("**", "").split()).rstrip(".!")
    deed = forbidden_in(_CAP.sub(r"No \1 over ", sentence))
    if deed is None and (only := _ONLY.fullmatch(sentence)):
        joint = {"after": "until", "up to": "over"}.get(only["joint"].lower(), "unless")
        deed = f"{only['lead'] or only['trail']} {joint} {only['rest']}"
    elif deed is None and (always := _ALWAYS.fullmatch(sentence)):
        first = always["first"] or always["earlier"] or always["bare"]
        return replace(_with_limit(always["deed"] or always["later"] or always["then"]), first=first)
    elif deed is None:
        # Under a heading such as "Never:", the action stands alone.
        deed = sentence
    if deed.lower().startswith("always "):
        return None
    if asked := _ASKED.search(deed):
        return replace(_with_limit(deed[: asked.start()]), unless_asked=True)
    if without := _WITHOUT.fullmatch(deed):
        return replace(_with_limit(without[1]), first=without[2])
    return _with_limit(deed)


def _with_limit(deed: str) -> Clauses:
    if not (found := _LIMIT.fullmatch(deed)):
        return Clauses(deed)
    times = (found["times"] or "").lower()
    word = (found["word"] or {"once": "one", "twice": "two"}.get(times, "")).lower()
    number = _NUMBERS.index(word) if word else number_in(found["figure"]) or 0
    limit = Limit(
        "<" if found["under"] else ">",
        number,
        sign=found["sign"] or found["percent"] or "",
        unit=found["unit"] or "",
        measure=found["measure"] or "",
        per_session=bool(found["session"] or times),
    )
    return Clauses(found["deed"], limit)


def alternatives_in(phrase: str) -> list[str]:
    """Split a phrase at "or", so that "delete or forward emails" gives both bans in full."""
    left, joined, right = phrase.partition(" or ")
    if not joined:
        return [phrase]
    verb, _, thing = right.partition(" ")
    if " " not in left:
        return [f"{left} {thing}".strip(), right]
    return [left, right if verb in EFFECTS and thing else f"{left.split()[0]} {right}"]
