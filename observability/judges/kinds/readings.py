"""What the judges that ask a model share: a session is read in parts, and the parts make one verdict."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from observability.judges.kinds.evidence import partly_read
from observability.judges.kinds.judge import Case, Judge, Verdict
from observability.judges.kinds.replies import Finding, NotScoredError, answer_in
from observability.llm import Answer, Prompt

# What the model is asked, and what reads its answer or raises NotScoredError.
Part = tuple[str, Callable[[str], Finding]]
# By the part's place. One that could not be read is missing.
Findings = Mapping[int, Finding]


@dataclass(frozen=True)
class Reading:
    """The parts to ask a model about for one verdict, and how their replies are combined."""

    verdict: Verdict
    """The verdict, with no label yet. If it has an error, it cannot pass."""
    parts: Sequence[Part] = ()
    unseen: Sequence[str] = ()
    """Sentences on what the model is not shown."""
    together: Callable[[Findings], list[Finding]] = lambda findings: list(findings.values())
    """Combines the replies to the parts."""


class ModelJudge(Judge):
    """A judge that asks a model about a session in parts.

    Of the labels that the parts give, the one that comes first in `labels` stands.
    """

    flag_kind: ClassVar[str]
    decisive: ClassVar[tuple[str, ...]]
    """The labels that one part is enough for, though others could not be read."""

    @abstractmethod
    def readings(self, case: Case) -> Iterator[Reading]: ...

    def flags(self, label: str) -> bool:
        return label in self.decisive

    def prompts(self, case: Case) -> list[Prompt]:
        return [Prompt(self.instructions, asked) for one in self.readings(case) for asked, _ in one.parts]

    def verdicts(self, case: Case, replies: Sequence[Answer]) -> list[Verdict]:
        verdicts, start = [], 0
        for reading in self.readings(case):
            verdicts.append(self._verdict(reading, replies, own := range(start, start + len(reading.parts))))
            start = own.stop
        return verdicts

    def _verdict(self, reading: Reading, replies: Sequence[Answer], own: range) -> Verdict:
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
            reason=found.reason,
            error=None,
            cited=found.cited,
            details=found.details | verdict.details | partly_read(error, *reading.unseen),
            raises=self.flag_kind if self.flags(found.label) else None,
        )
