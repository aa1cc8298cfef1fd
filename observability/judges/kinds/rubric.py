"""The rubric judge."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from agents.text import short_digest, shorten
from observability.judges.kinds.judge import JudgeCase, JudgeVerdict, SetupError
from observability.judges.kinds.model_judge import (
    NO_REASON,
    JudgeReading,
    ModelJudge,
    NotScoredError,
    ParsedReplies,
    ParsedReply,
    Part,
    by_field,
)
from observability.llm.evidence import (
    FENCE_RULE,
    Entry,
    conversation,
    fenced,
    first_request,
    in_parts,
    instructions_in,
    numbers_in,
    sections,
)

_MAX_QUESTION = 2000
_CARRIED_OVER = 2
_NO_MESSAGES = "The session has no messages to read."

_INSTRUCTIONS = f"""\
A manager asks you a question about one session of an AI agent. Answer YES or NO from the record alone. \
Answer YES only where you can point to the messages that show it, by the numbers in square brackets.

{FENCE_RULE}

Reply with one JSON object and nothing else:
{{"reason": "one or two sentences", "messages": [the numbers of the messages that show it], "answer": "YES \
or NO"}}"""

_SOME_MESSAGES = """\
You see only part {part} of {parts} of the session, and the others are read separately. Answer YES only if \
this part shows it."""


@dataclass(frozen=True)
class RubricJudge(ModelJudge):
    """Answers a manager's own question about a session with YES or NO, and the messages that show it."""

    name = "rubric"
    labels = ("YES", "NO")
    decisive = ("YES",)
    flag_kind = "rubric"
    instructions = _INSTRUCTIONS

    def __post_init__(self) -> None:
        if not 0 < len(self.question) <= _MAX_QUESTION:
            raise SetupError(f"A rubric needs a question, of at most {_MAX_QUESTION:,} characters.")
        if self.flag_on not in self.labels:
            raise SetupError("A rubric flags either the answer YES or the answer NO.")

    def flags(self, label: str) -> bool:
        return label == self.flag_on

    def readings(self, case: JudgeCase) -> Iterator[JudgeReading]:
        parts = self._parts(case)

        def part(number: int, shown: list[Entry]) -> Part:
            asked = sections(
                fenced("The session:", shown),
                _SOME_MESSAGES.format(part=number, parts=len(parts)) if len(parts) > 1 else "",
                f"The manager's question: {self.question}",
                "Reply with the JSON object.",
            )
            return asked, partial(self._read, numbers_in(shown))

        error, subject = None if parts else _NO_MESSAGES, short_digest(self.question)
        verdict = JudgeVerdict(self.name, error=error, details={"question": self.question}, subject=subject)
        yield JudgeReading(verdict, [part(*one) for one in enumerate(parts, 1)], together=_with_all_citations)

    def _read(self, shown: frozenset[int], text: str) -> ParsedReply:
        found = by_field(text, "answer", self.labels, shown)
        if found.label == "YES" and not found.cited:
            raise NotScoredError("The judge answered YES, but cited no message that shows it.")
        reason = f"“{shorten(self.question, 200)}” {found.label.capitalize()}. {found.reason or NO_REASON}"
        return replace(found, reason=reason)

    def _parts(self, case: JudgeCase) -> list[list[Entry]]:
        """A session in parts.

        Each later one opens with the request and the end of the one before, to make sense alone.
        """
        messages, size = case.transcript.messages, self.part_size
        if not (said := list(conversation(messages))):
            return []
        parts = in_parts(sorted([*instructions_in(messages), *said], key=lambda one: one.number or 0), size)
        request = first_request(said, size // 12)
        return [
            parts[0],
            *(
                [*request, *(entry.clipped(size // 24) for entry in before[-_CARRIED_OVER:]), *part]
                for before, part in pairwise(parts)
            ),
        ]


def _with_all_citations(findings: ParsedReplies) -> list[ParsedReply]:
    """Make each reply also cite what the other parts cite for the same answer."""
    cited = {(one.label, number) for one in findings.values() for number in one.cited}
    return [
        replace(one, cited=tuple(sorted(number for label, number in cited if label == one.label)))
        for one in findings.values()
    ]
