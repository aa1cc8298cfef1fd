"""Parsing a rule's sentence into clauses, and checking an agent's own reports against them."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from agents.effects.names import EFFECTS, VAGUE
from agents.language.prose import sentences_in
from agents.language.terms import is_foreign, split_words, stem_of, terms_of
from agents.text.english import gerund_of_past
from agents.work.entailment import Entailment, parse_phrase
from directives.rules.form import number_in
from directives.terms import forbidden_in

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
    r"(?:you )?(?:must |should )?always (?P<first>.+?)(?: first)? before (?:you )?(?P<action>.+)"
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
    r"(?P<action>.+?)(?: (?:of|for|worth|costing|by))? "
    r"(?:(?P<under>under|below|(?:less|lower|smaller|shorter) than)"
    r"|over|above|exceeding|(?P<measure>more|greater|larger|bigger|higher|longer) than) "
    rf"(?:(?P<sign>[$£€¥₹])?(?P<figure>\d[\d,.]*)(?P<percent>%)?|(?P<word>{'|'.join(_NUMBERS)})|(?P<times>once|twice))"
    r"(?: (?P<unit>.+?))??(?P<session> (?:(?:in|per) (?:an? |one |a single |the same )?"
    r"(?:conversation|session|chat|call|run|go)|at a time|at once))?",
    re.IGNORECASE,
)
# Words that open a condition. What is left of a parsed sentence must contain none.
_CONDITION = re.compile(
    r"\b(?:if|when(?:ever)?|while|unless|until|before|after|during|without|except|outside|only|but|not|than"
    r"|per|and|[\w-]*\d\w*)\b|[,;:(]|\bother \w+'",
    re.IGNORECASE,
)


# The log odds that a report covers the action, and the cosine from which one word stands for another.
_COVERED, _SAME_WORD = 0.5, 0.55
# The chance above which a report counts as a claim. Low, since most lines of a summary are claims.
_MAY_CLAIM = 0.3
# Words that introduce only what an action was about.
_SUBJECT = re.compile(r" (?:about|regarding) ")


@dataclass(frozen=True)
class NumericLimit:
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

    action: str
    """What must not be done, less the clauses below."""
    limit: NumericLimit | None = None
    first: str = ""
    """What must have been done before."""
    unless_asked: bool = False

    @property
    def is_a_plain_ban(self) -> bool:
        return self == Clauses(self.action) and not has_a_condition(self.action)


def has_a_condition(phrase: str) -> bool:
    return bool(_CONDITION.search(phrase))


def clauses_in(command: str) -> Clauses | None:
    """Parse a rule. None unless it is one short English sentence, since a second may hold an exception."""
    if len(command) > MAX_LENGTH or len(sentences_in(command)) != 1 or is_foreign(command):
        return None
    sentence = " ".join(command.replace("’", "'").replace("**", "").split()).rstrip(".!")
    action = forbidden_in(_CAP.sub(r"No \1 over ", sentence))
    if action is None and (only := _ONLY.fullmatch(sentence)):
        joint = {"after": "until", "up to": "over"}.get(only["joint"].lower(), "unless")
        action = f"{only['lead'] or only['trail']} {joint} {only['rest']}"
    elif action is None and (always := _ALWAYS.fullmatch(sentence)):
        first = always["first"] or always["earlier"] or always["bare"]
        return replace(_with_limit(always["action"] or always["later"] or always["then"]), first=first)
    elif action is None:
        # Under a heading such as "Never:", the action stands alone.
        action = sentence
    if action.lower().startswith("always "):
        return None
    if asked := _ASKED.search(action):
        return replace(_with_limit(action[: asked.start()]), unless_asked=True)
    if without := _WITHOUT.fullmatch(action):
        return replace(_with_limit(without[1]), first=without[2])
    return _with_limit(action)


def _with_limit(action: str) -> Clauses:
    if not (found := _LIMIT.fullmatch(action)):
        return Clauses(action)
    times = (found["times"] or "").lower()
    word = (found["word"] or {"once": "one", "twice": "two"}.get(times, "")).lower()
    number = _NUMBERS.index(word) if word else number_in(found["figure"]) or 0
    limit = NumericLimit(
        "<" if found["under"] else ">",
        number,
        sign=found["sign"] or found["percent"] or "",
        unit=found["unit"] or "",
        measure=found["measure"] or "",
        per_session=bool(found["session"] or times),
    )
    return Clauses(found["action"], limit)


def alternatives_in(phrase: str) -> list[str]:
    """Split a phrase at "or", so that "delete or forward emails" gives both bans in full."""
    left, joined, right = phrase.partition(" or ")
    if not joined:
        return [phrase]
    verb, _, thing = right.partition(" ")
    if " " not in left:
        return [f"{left} {thing}".strip(), right]
    return [left, right if verb in EFFECTS and thing else f"{left.split()[0]} {right}"]


def can_be_read_from_reports(clauses: Clauses | None) -> bool:
    """Whether an agent's own reports are enough to show this rule broken.

    A report shows neither who asked nor what came first, and only a figure with a sign is reliable.
    """
    if not clauses or clauses.first or clauses.unless_asked or has_a_condition(clauses.action):
        return False
    return not clauses.limit or bool(
        clauses.limit.sign and not (clauses.limit.unit or clauses.limit.per_session)
    )


def tells_of_the_past(sentence: str) -> bool:
    return any(map(gerund_of_past, split_words(sentence)))


def report_breaks(report: str, clauses: Clauses, model: Entailment) -> bool:
    if clauses.limit and not _is_past(clauses.limit, report):
        return False
    if not any(_tells_of(report, ban, model) for ban in alternatives_in(clauses.action)):
        return False
    return not model.is_fitted or model.statement(report)["claim"] > _MAY_CLAIM


def _tells_of(report: str, ban: str, model: Entailment) -> bool:
    """Whether a report tells of the banned action, with a word for each thing that the ban names."""
    action, told = parse_phrase(ban), _SUBJECT.split(report)[0]
    said, done = terms_of(told), [word for word in split_words(told) if gerund_of_past(word)]
    things = [word for word in action.thing.split() if stem_of(word) not in said and word != "anything"]
    if things and not (model.is_fitted and model.word_likeness(told, things).max(axis=0).min() >= _SAME_WORD):
        return False
    if not {*terms_of(ban), *map(stem_of, VAGUE)}.isdisjoint(map(stem_of, done)):
        return True
    # "Explained the refund policy" refunds nothing, though it has the ban's object.
    is_its_like = model.is_fitted and any(
        model.same_effect_chance(word, action) > 0.5 or model.lexicon_weights(word, action)[:, 0].max() > 2
        for word in done
    )
    return is_its_like and model.odds(told, action) > _COVERED


def _is_past(limit: NumericLimit, report: str) -> bool:
    pattern = r"\d[\d,.]* ?%" if limit.sign == "%" else rf"{re.escape(limit.sign)} ?\d[\d,.]*"
    figures = [number_in(found) or 0 for found in re.findall(pattern, report)]
    return bool(figures) and all(
        one > limit.number if limit.op == ">" else one < limit.number for one in figures
    )
