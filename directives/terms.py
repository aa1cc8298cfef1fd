"""A directive's terms, which version held at a given time, and whether its wording is work or a rule."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, model_validator

from agents.fields import Blankable, Instant
from agents.readers.problems import validated
from agents.text import storable
from directives.rules.form import Rule
from directives.targets import Target, target_in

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
    # Limits, and what needs permission.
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


MAX_COMMAND_LENGTH = 5000


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").replace("*", "").split())


def reads_as_prohibition(command: str) -> bool:
    """Whether any sentence of a directive forbids something, outright or on a condition."""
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
    """The kind of directive that a heading implies for its items, if any."""
    text = _plain(heading)
    if _BOTH.search(text):
        return None
    # "Forbidden in production" and "Commands to avoid", but not "How to avoid churn".
    ban = _BAN.search(text)
    if kind_of(text) == "avoid" or (ban and any(map(is_only_a_label, _BAN.split(text, maxsplit=1)))):
        return "avoid"
    return "do" if is_only_a_label(text) and _DUTY.search(text) else None


def _storable(value: Any) -> Any:
    return storable(value) if isinstance(value, str) else value


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


Command = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_COMMAND_LENGTH),
    BeforeValidator(_storable),
]
DirectiveKind = Annotated[Literal["do", "avoid", "target"], BeforeValidator(_lower)]
State = Annotated[Literal["active", "paused", "completed"], BeforeValidator(_lower)]
Priority = Annotated[Literal["low", "normal", "high"], BeforeValidator(_lower)]
When = Annotated[Instant | None, Blankable]


class Terms(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True)

    command: Command
    kind: DirectiveKind = "do"
    """If omitted, it is inferred from the wording."""
    state: State = "active"
    priority: Priority = "normal"
    starts_at: When = None
    ends_at: When = None
    due_at: When = None
    rule: Annotated[Rule | None, Blankable] = None
    """The exact form of an "avoid" directive. If omitted, it is drafted from the wording."""
    target: Annotated[Target | None, Blankable] = None
    """The exact form of a "target" directive. If omitted, it is parsed from the wording."""

    def model_post_init(self, _: Any, /) -> None:
        # Set through `__dict__`, since the model is frozen and the fields must still count as unset.
        if "kind" not in self.model_fields_set:
            self.__dict__["kind"] = (
                "avoid" if self.rule else "target" if self.target else kind_of(self.command)
            )
        if self.kind == "target" and not self.target:
            self.__dict__["target"] = target_in(self.command)

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.starts_at and self.ends_at and self.ends_at <= self.starts_at:
            raise ValueError("`ends_at` must be later than `starts_at`")
        return self

    @model_validator(mode="after")
    def _has_the_form_of_its_kind(self) -> Self:
        if self.target and self.kind != "target":
            raise ValueError("`target` is for a directive of the kind `target`")
        if self.kind == "target" and not self.target:
            raise ValueError("its wording states no measure and threshold, so it needs `target`")
        if self.rule and self.kind != "avoid":
            raise ValueError("`rule` is for a directive of the kind `avoid`")
        return self

    @property
    def terms(self) -> "Terms":
        """These terms alone, without what a subclass adds."""
        return Terms.model_validate(self.model_dump())

    def changed(self, changes: Mapping[str, Any]) -> "Terms":
        """These terms with `changes` applied.

        Work that is reworded as a rule or a target becomes one, unless `changes` give the kind.
        """
        worded = kind_of(command) if isinstance(command := changes.get("command"), str) else "do"
        was_work = self.kind == kind_of(self.command) == "do"
        implied = "avoid" if changes.get("rule") else "target" if changes.get("target") else None
        kind = _lower(changes.get("kind", implied or (worded if was_work else self.kind)))
        # A target goes on following its wording, for as long as that states one.
        stated = (
            target_in(str(command)) if worded == "target" and self.target == target_in(self.command) else None
        )
        forms = {
            "rule": self.rule if kind == "avoid" else None,
            "target": stated or self.target if kind == "target" else None,
        }
        return validated(Terms, {**self.model_dump(), "kind": kind, **forms, **changes})

    def in_force(self, moment: datetime) -> bool:
        started = self.starts_at is None or self.starts_at <= moment
        return started and not self.has_lapsed(moment)

    def has_lapsed(self, moment: datetime) -> bool:
        return self.state != "active" or (self.ends_at is not None and self.ends_at <= moment)


def day_meant(due_at: datetime, zone: tzinfo = UTC) -> date | None:
    """The date of a due time that stands for a whole day; None if it means a time of day.

    The API reads a bare date as midnight in UTC. The form stores the last second of the day in its user's
    zone, which is taken to be `zone` or else one from Hawaii's to Tonga's.
    """
    local, utc = due_at.astimezone(zone), due_at.astimezone(UTC)
    if local.time() == time(23, 59, 59):
        return local.date()
    if (utc.minute % 15, utc.second) == (14, 59):
        return (utc - timedelta(hours=10)).date()
    return utc.date() if utc.time() == time.min else None


@dataclass(frozen=True)
class TermsVersion:
    """One revision's terms, and when it was made."""

    terms: Terms
    made_at: datetime
    retroactive: bool


def terms_at(versions: Sequence[TermsVersion], moment: datetime) -> Terms:
    """The terms that apply to a session started at `moment`. `versions` are oldest first."""
    wording = standing = versions[0].terms
    for version in versions[1:]:
        if version.made_at <= moment:
            wording = standing = version.terms
        elif version.retroactive:
            wording = version.terms
    # The state is never backdated: pausing or completing must not change past scores.
    return wording if wording is standing else wording.model_copy(update={"state": standing.state})
