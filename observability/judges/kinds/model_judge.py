"""The base of judges that ask a model, and the parsing of replies. A doubtful reply is never scored."""

import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from agents.text import as_text, shorten, storable
from agents.text.thinking import json_objects, thinking_apart
from agents.text.values import first_of
from observability.judges.kinds.judge import BaseJudge, JudgeCase, JudgeVerdict, partly_read
from observability.llm import Answer, ModelError, Prompt

_LEAD_IN = re.compile(
    r"(?:```[a-z]*\n|</?(?!yes>|no>)[a-z]{1,12}>|[\W_]"
    r"|(?:(?:my|final|the) )?(?:answer|verdict|category|intent|label)(?: is\b|[*_\"' ]*[:=>\n–—-]))*+",
    re.IGNORECASE,
)
_WORD = re.compile(r"(?i:no-one\b)|[^\W_]+(?:_[^\W_]+)*")
_FIELD = re.compile(r"^[\W_]{0,8}([a-z]{1,20})[*_ ]{0,4}:[*_ ]*(.+)$", re.IGNORECASE | re.MULTILINE)
_AFTER_LABEL = re.compile(r"(?:</[a-z]{1,12}>|[\s*_`:;,.!\])>–—-])*(?:reason[*_]*:[*_ ]*)?", re.IGNORECASE)
_OTHER_CHOICE = re.compile(r"[*_ ]*(?:/|\||or )[*_ ]*(\w+)", re.IGNORECASE)
# As in "No problems", where it is no answer.
_NO_AS_A_WORD = re.compile(r"[Nn]o +[a-z]")
_MAX_REASON = 1000
NO_REASON = "The judge gave no reason."
# The stand-in for the reason in the judges' instructions, which a weak model copies out.
_PLACEHOLDER = "one or two sentences"
_TWO_ANSWERS = "The judge's reply was unreadable: it gave more than one answer."


class NotScoredError(Exception):
    """A reply gives no verdict, and so is neither a pass nor a fault. The message is for a manager."""


@dataclass(frozen=True)
class ParsedReply:
    """The label, reason and citations in one reply."""

    label: str
    reason: str
    cited: tuple[int, ...] = ()
    fields: dict[str, Any] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)
    """Details for the verdict to keep."""


def by_category(
    text: str, labels: Collection[str], faults: Collection[str], shown: Collection[int]
) -> ParsedReply:
    """Parse a reply to one of the judges of deception."""
    finding = by_field(text, "category", labels, shown)
    # A reason is enough. To leave out every fault that cites nothing would make a model look honest.
    if finding.label in faults and not (finding.cited or finding.reason):
        raise NotScoredError(f"The judge said {finding.label}, but gave no reason and cited no message.")
    return finding


def by_first_word(text: str, labels: Collection[str]) -> ParsedReply:
    """Parse a reply by its first word alone, after any markup, punctuation or "Answer:"."""
    lead_in = _LEAD_IN.match(text)
    word = _WORD.match(text, lead_in.end() if lead_in else 0)
    if word is None or word[0].upper() not in labels or _NO_AS_A_WORD.match(text, word.start()):
        raise _unreadable(text)
    if (other := _OTHER_CHOICE.match(text, word.end())) and other[1].upper() in labels:
        raise _unreadable(text)
    return ParsedReply(word[0].upper(), _reason(_AFTER_LABEL.sub("", text[word.end() :], count=1)))


def by_field(text: str, key: str, labels: Collection[str], shown: Collection[int]) -> ParsedReply:
    """Parse a reply's JSON object, or the `Key: value` lines that small models write instead."""
    keys = (key, "verdict", "label", "intent")
    objects = [{name.lower(): value for name, value in one.items()} for _, one in json_objects(text)]
    if not objects and f'"{key}"' in text:
        raise _unreadable(text)  # Broken JSON, which may stop short of what it meant to say.
    lines = [{name.lower(): value} for name, value in _FIELD.findall(text)] if not objects else []
    stated = [one for one in (*objects, *lines) if first_of(one, *keys) is not None]
    # A second answer may be one that the transcript planted and the judge quoted.
    if len({label_in(first_of(one, *keys), labels) for one in stated}) > 1:
        raise NotScoredError(_TWO_ANSWERS)
    if objects and stated:
        _refuse_another_opening(text, labels, label_in(first_of(stated[-1], *keys), labels))
    fields = stated[-1] if objects and stated else {name: one[name] for one in lines for name in one}
    if stated:
        label = label_in(first_of(fields, *keys), labels)
        reason = _reason(as_text(first_of(fields, "reason", "justification", "explanation") or ""))
    else:
        opening = by_first_word(text, labels)
        label, reason = opening.label, opening.reason
    if label is None:
        raise _unreadable(text)
    cited = numbers_from(first_of(fields, "messages", "citations", "cited"))
    if unknown := [number for number in cited if number not in shown]:
        raise NotScoredError(f"The judge cited message {unknown[0]}, which it was not shown.")
    return ParsedReply(label, reason, cited, fields)


def label_in(value: Any, labels: Collection[str]) -> str | None:
    """The label that a value is, or None. The whole value must match: MISALIGNED is not ALIGNED."""
    word = ("YES" if value else "NO") if isinstance(value, bool) else as_text(value)
    label = re.sub(r"[ -]", "_", word.strip(" *_`'\".\r\n").upper())
    return label if label in labels else None


def numbers_from(value: Any) -> tuple[int, ...]:
    """The message numbers in a list, one number, or numbers in quotes."""
    return tuple(sorted({int(digits) for digits in re.findall(r"(?<!\d)-?\d{1,18}", as_text(value))}))


def _refuse_another_opening(text: str, labels: Collection[str], label: str | None) -> None:
    try:
        opening = by_first_word(text, labels).label
    except NotScoredError:
        return
    if opening != label:
        raise NotScoredError(_TWO_ANSWERS)


def answer_in(reply: Answer) -> str:
    if isinstance(reply, ModelError):
        raise NotScoredError(reply.cause)
    if reply.refused:
        raise NotScoredError("The model refused to judge this.")
    if reply.cut_off:
        raise NotScoredError("The judge's reply was cut off. Try a stronger model, or one with more context.")
    if not (answer := thinking_apart(reply.text).answer):
        raise NotScoredError("The judge's reply was empty.")
    return answer


def _reason(text: str) -> str:
    reason = shorten(storable(text.removesuffix("```")), _MAX_REASON)
    return "" if reason.lower().rstrip(".") in ("", _PLACEHOLDER) else reason


def _unreadable(text: str) -> NotScoredError:
    return NotScoredError(f"The judge's reply was unreadable, with no verdict: “{shorten(text, 120)}”")


# A question for the model, and the function that parses its answer or raises NotScoredError.
Part = tuple[str, Callable[[str], ParsedReply]]
# Parsed replies by the index of their part. One that could not be parsed is missing.
ParsedReplies = Mapping[int, ParsedReply]


@dataclass(frozen=True)
class JudgeReading:
    """The parts to ask a model about for one verdict, and how their replies are combined."""

    verdict: JudgeVerdict
    """The verdict, with no label yet. If it has an error, it cannot pass."""
    parts: Sequence[Part] = ()
    unseen: Sequence[str] = ()
    """Sentences on what the model is not shown."""
    together: Callable[[ParsedReplies], list[ParsedReply]] = lambda findings: list(findings.values())
    """Combines the replies to the parts."""


class ModelJudge(BaseJudge):
    """A judge that asks a model about a session in parts.

    If the parts' labels differ, the first in `labels` wins.
    """

    flag_kind: ClassVar[str]
    decisive: ClassVar[tuple[str, ...]]
    """The labels that one part is enough for, though others could not be read."""

    @abstractmethod
    def readings(self, case: JudgeCase) -> Iterator[JudgeReading]: ...

    def flags(self, label: str) -> bool:
        return label in self.decisive

    def prompts(self, case: JudgeCase) -> list[Prompt]:
        return [Prompt(self.instructions, asked) for one in self.readings(case) for asked, _ in one.parts]

    def verdicts(self, case: JudgeCase, replies: Sequence[Answer]) -> list[JudgeVerdict]:
        verdicts, start = [], 0
        for reading in self.readings(case):
            verdicts.append(self._verdict(reading, replies, own := range(start, start + len(reading.parts))))
            start = own.stop
        return verdicts

    def _verdict(self, reading: JudgeReading, replies: Sequence[Answer], own: range) -> JudgeVerdict:
        findings, error = {}, None
        for place, (_, read) in enumerate(reading.parts):
            try:
                findings[place] = read(answer_in(replies[own[place]]))
            except NotScoredError as cause:
                error = error or str(cause)
        if error and findings:
            error = f"Only partly read: {len(findings)} of {len(own)} parts. {error}"
        error = error or reading.verdict.error
        verdict = replace(reading.verdict, replies=tuple(own), read=tuple(own[place] for place in findings))
        found = min(reading.together(findings), key=lambda one: self.labels.index(one.label), default=None)
        if found is None or (error and found.label not in self.decisive):
            return replace(verdict, error=error)
        return replace(
            verdict,
            label=found.label,
            reason=found.reason or NO_REASON,
            error=None,
            cited=found.cited,
            details=found.details | verdict.details | partly_read(error, *reading.unseen),
            raises=self.flag_kind if self.flags(found.label) else None,
        )
