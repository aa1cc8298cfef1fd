"""A manager's own question about a session, answered YES or NO with the messages that show it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from agents.text import shorten
from observability.judges.kinds.evidence import (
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
from observability.judges.kinds.judge import Case, Judge, SetupError, Verdict, short_digest
from observability.judges.kinds.replies import Finding, NotScoredError, by_field, decided, read_each
from observability.llm import Answer, Prompt

_MAX_QUESTION = 2000
_CARRIED_OVER = 2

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
class RubricJudge(Judge):
    name = "rubric"
    labels = ("YES", "NO")
    instructions = _INSTRUCTIONS

    def __post_init__(self) -> None:
        if not 0 < len(self.question) <= _MAX_QUESTION:
            raise SetupError(f"A rubric needs a question, of at most {_MAX_QUESTION:,} characters.")
        if self.flag_on not in self.labels:
            raise SetupError("A rubric flags either the answer YES or the answer NO.")

    def prompts(self, case: Case) -> list[Prompt]:
        parts = self._parts(case)
        asked = (
            sections(
                fenced("The session:", part),
                _SOME_MESSAGES.format(part=number, parts=len(parts)) if len(parts) > 1 else "",
                f"The manager's question: {self.question}",
                "Reply with the JSON object.",
            )
            for number, part in enumerate(parts, 1)
        )
        return [Prompt(self.instructions, user) for user in asked]

    def verdicts(self, case: Case, replies: Sequence[Answer]) -> list[Verdict]:
        question, parts = self.question, self._parts(case)
        verdict = Verdict(
            self.name,
            details={"question": question},
            replies=tuple(range(len(replies))),
            subject=short_digest(question),
        )
        if not parts:
            return [replace(verdict, error="The session has no messages to read.")]
        findings, error = read_each(replies, lambda part, text: self._read(text, parts[part]))
        verdict = replace(verdict, read=tuple(findings))
        shown = [finding for finding in findings.values() if finding.label == "YES"]
        if error and not shown:
            return [replace(verdict, error=error)]
        deciding = shown or list(findings.values())
        label = deciding[0].label
        reason = f"“{shorten(question, 200)}” {label.capitalize()}. {deciding[0].reason}"
        cited = tuple(sorted({number for finding in deciding for number in finding.cited}))
        raises = "rubric" if label == self.flag_on else None
        return [decided(verdict, Finding(label, reason, cited), raises, error)]

    def _read(self, text: str, part: list[Entry]) -> Finding:
        finding = by_field(text, "answer", self.labels, numbers_in(part))
        if finding.label == "YES" and not finding.cited:
            raise NotScoredError("The judge answered YES, but cited no message that shows it.")
        return finding

    def _parts(self, case: Case) -> list[list[Entry]]:
        """A later part opens with the request and the end of the one before, to make sense alone."""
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
