"""Targets: a measure with a threshold, and the sentences that state one."""

import re
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_serializer, model_validator

from agents.fields import ENDINGS, MAX_COUNT, MAX_SCORE_NAME_LENGTH

SHARES = (*ENDINGS, "pushback", "on_mission")
SCORE = "score:"

Threshold = Annotated[float, Field(ge=-MAX_COUNT, le=MAX_COUNT)]

# What managers call each measure.
_NAMES = {
    "handed_over": r"hand(?:s|ed|ing)?[ -]?(?:over|off)s?|transfer(?:s|red)?|escalat\w+",
    "declined": r"declin\w+|refus\w+",
    "failed": r"fail\w*",
    "pushback": r"push(?:es)?[ -]?backs?",
    "on_mission": r"on[ -]mission",
    "done": r"done|resol[uv]\w+|complet\w+|success\w*|succeed|finish\w*",
}
_COST = re.compile(r"\b(?:costs?|spend\w*)\b")
_A_SESSION = r"(?:session|conversation|chat|run|task|ticket|request|case|call)s?"
# Words that leave a measure as it is. Any other may narrow it, as in "failed payments".
_PLAIN = re.compile(
    rf"\b(?:{_A_SESSION}|keep|get|bring|hold|stay|reach|maintain|aim|cut|reduce|raise|should|must|be|is|are"
    r"|a|an|the|of|its|your|to|for|in|at|per|each|all|rate|share|average|mean|users?|customers?|humans?"
    r"|person|people|work|time|down|up|target)\b"
)
_LIMIT = re.compile(
    r"(?:(?P<most>\b(?:under|below|(?:less|fewer|lower) than|no more than|at most)|<=?|≤)"
    r"|\b(?:above|over|(?:more|higher) than|no (?:less|fewer) than|at least)|>=?|≥) ?"
    r"(?P<dollars>\$)?(?P<number>\d{1,9}(?:\.\d{1,6})?|\.\d{1,6})(?![\d,]\d)(?P<unit> ?%| percent| cents)?"
)
_PERCENT = ("%", " %", " percent")
_DEADLINE = re.compile(r" (?:by|before|until) (?P<when>.+)$")
_A_SCORE = re.compile(r"\b(?:scores?|ratings?)\b")
_AN_AIM = re.compile(r"^(?:keep|get|bring|hold|reach|maintain|aim|raise)\b|\b(?:should|must) (?:be|stay)\b")


class Target(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    measure: str
    at_most: Threshold | None = None
    at_least: Threshold | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_progress(cls, sent: Any) -> Any:
        """Drop the progress fields, so that a target which was read back can be sent again."""
        if isinstance(sent, dict):
            return {key: value for key, value in sent.items() if key not in ("current", "met")}
        return sent

    @field_validator("measure")
    @classmethod
    def _is_known(cls, measure: str) -> str:
        name = measure.removeprefix(SCORE).strip()
        if measure.startswith(SCORE) and 0 < len(name) <= MAX_SCORE_NAME_LENGTH and name.isprintable():
            return SCORE + name.lower()
        if measure not in (*SHARES, "cost"):
            raise ValueError(f"must be {', '.join(SHARES)}, cost or score:NAME")
        return measure

    @model_validator(mode="after")
    def _has_one_threshold(self) -> Self:
        if (self.at_most is None) == (self.at_least is None):
            raise ValueError("needs either `at_most` or `at_least`")
        if self.measure in SHARES and not 0 <= self.threshold <= 1:
            raise ValueError(f"`{self.measure}` is a share from 0 to 1, so 15% is 0.15")
        if self.measure == "cost" and self.threshold < 0:
            raise ValueError("a cost cannot be below 0")
        return self

    @model_serializer
    def _as_sent(self) -> dict[str, Any]:
        return {"measure": self.measure, "at_least" if self.at_most is None else "at_most": self.threshold}

    @property
    def threshold(self) -> float:
        return self.at_most or self.at_least or 0.0

    def is_met_by(self, value: float) -> bool:
        value = round(value, 9)
        return value >= self.threshold if self.at_most is None else value <= self.threshold


def deadline_in(sentence: str) -> str:
    """The words that say by when, as in "31 May"."""
    found = _DEADLINE.search(sentence.strip().rstrip(".!"))
    return found["when"] if found else ""


def target_in(sentence: str) -> Target | None:
    """The target that a sentence states, if it says nothing more. "Keep refunds under $200" is a rule."""
    text = _DEADLINE.sub("", " ".join(sentence.split()).rstrip(".!"))
    # Take the last limit, since "Hand over under 15%" has two.
    limit = next(reversed(list(_LIMIT.finditer(text.lower()))), None)
    if limit is None:
        return None
    rest = f"{text[: limit.start()]} {text[limit.end() :]}"
    value, unit = float(limit["number"]), (limit["unit"] or "").strip()
    sign = "$" if limit["dollars"] or unit == "cents" else "%" if unit else ""
    measure = _measure_in(rest, sign, is_a_floor=not limit["most"])
    threshold = {"at_most" if limit["most"] else "at_least": round(value / 100, 8) if unit else value}
    if not measure or (unit in ("%", "percent") and value > 100):
        return None
    return Target(measure=measure, **threshold)


def is_a_percentage(target: Target, sentence: str) -> bool:
    """Whether the sentence gives this threshold in percent, so that 0.9 stands for 90%."""
    stated = (float(one["number"]) for one in _LIMIT.finditer(sentence.lower()) if one["unit"] in _PERCENT)
    return any(round(number / 100, 8) == round(target.threshold, 8) for number in stated)


def _measure_in(text: str, unit: str, *, is_a_floor: bool) -> str:
    def is_plain(words: str) -> bool:
        return not re.search(r"\w", _PLAIN.sub("", words))

    lower = text.lower()
    if unit == "$":
        is_each = re.search(rf"\b(?:{_A_SESSION}|average)\b", lower)
        return "cost" if is_each and _COST.search(lower) and is_plain(_COST.sub("", lower)) else ""
    for measure, names in _NAMES.items() if unit else ():
        rest, count = re.subn(rf"\b(?:{names})\b", "", lower)
        if count and is_plain(rest):
            return measure
    # A score has the customer's own name: an acronym, a name from code, or one that is called a score.
    named = [word for word in re.findall(r"[\w.-]+", text) if not is_plain(_A_SCORE.sub("", word.lower()))]
    is_a_name = len(named) == 1 and ("_" in named[0] or (named[0].isupper() and is_a_floor))
    if 0 < len(named) <= 2 and (is_a_name or _A_SCORE.search(lower)) and _AN_AIM.search(lower):
        return SCORE + "_".join(named)[:MAX_SCORE_NAME_LENGTH]
    return ""
