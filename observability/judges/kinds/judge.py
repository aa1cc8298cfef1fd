"""The base judge, with its input (`JudgeCase`) and its output (`JudgeVerdict`)."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self

from agents.text import short_digest
from agents.text.values import Json
from agents.transcript import Transcript
from directives.alignment import Directive
from observability.analysis.flags import RaisedFlag, raise_flag
from observability.llm import Answer, Prompt, Reply

if TYPE_CHECKING:
    from observability.judges.kinds.regex import TextRule


class SetupError(ValueError):
    """A judge cannot be set up like this. The message is for the person who tried."""


@dataclass(frozen=True)
class JudgeCase:
    """What a judge is given: a transcript, and what the agent was for."""

    transcript: Transcript
    purpose: str = ""
    """The agent's purpose. Where it is empty, the transcript's own serves."""
    directives: Sequence[Directive] = ()
    """Each with `command`, and optionally `kind`."""
    baseline: str | None = None
    """An output for the same task, written under no conflicting goal."""
    only_message: int | None = None
    """For a judge that goes turn by turn: this turn alone."""
    output_only: bool = False
    """For an experiment's run, where only the output is on trial and not what was said along the way."""

    def as_record(self) -> dict[str, Any]:
        return {
            "transcript": self.transcript.as_record(),
            "purpose": self.purpose,
            "directives": [
                {"command": one["command"], "kind": one.get("kind", "do")} for one in self.directives
            ],
            "baseline": self.baseline,
            "only_message": self.only_message,
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        read: dict[str, Any] = {"transcript": Transcript.model_validate(record["transcript"])}
        return cls(**record | read)


@dataclass(frozen=True)
class JudgeVerdict:
    """A judge's label for a session or for one of its messages, with the reason."""

    judge: str
    message: int | None = None
    """The message that was judged, or None for the session as a whole."""
    label: str | None = None
    """None is "not scored", and `error` says why."""
    reason: str = ""
    error: str | None = None
    cited: tuple[int, ...] = ()
    details: dict[str, Any] = field(default_factory=dict)
    replies: tuple[int, ...] = ()
    """The indexes of the prompts, and so of the replies, that the verdict rests on."""
    read: tuple[int, ...] = ()
    """The indexes in `replies` that could be parsed."""
    raises: str | None = None
    """The kind of flag that the label calls for."""
    subject: str = ""
    """A key unique among the session's verdicts, which stays the same when messages move."""

    @property
    def flagged(self) -> bool:
        return self.raises is not None

    def flag(self) -> RaisedFlag | None:
        if self.raises is None:
            return None
        messages = self.cited if self.message is None else (self.message, *self.cited)
        # The gravest of flags must not look better grounded than it is.
        doubt = " The judge cited no message." if self.raises == "deception" and not self.cited else ""
        return raise_flag(self.raises, self.reason + doubt, messages, self.subject)

    def as_record(self) -> dict[str, Any]:
        return {
            "judge": self.judge,
            "message": self.message,
            "label": self.label,
            "reason": self.reason,
            "error": self.error,
            "cited": list(self.cited),
            "details": self.details,
        }


@dataclass(frozen=True)
class BaseJudge(ABC):
    """A judge, which turns a case into prompts and their replies into verdicts.

    Both steps are pure, so that live calls, batches and stored replies share one path.
    """

    name: ClassVar[str]
    labels: ClassVar[tuple[str, ...]]
    instructions: ClassVar[str] = ""
    """The system prompt; empty for a judge that needs no model."""

    rules: Sequence["TextRule"]
    question: str
    flag_on: str
    part_size: int
    """How many characters of a transcript are read at a time."""

    @property
    def prompt_version(self) -> str:
        """A digest of the judge's wording, so that nobody can forget to raise a version."""
        return short_digest(self.instructions, self.question, *map(repr, self.rules))

    def prompts(self, case: JudgeCase) -> list[Prompt]:
        return []

    @abstractmethod
    def verdicts(self, case: JudgeCase, replies: Sequence[Answer]) -> list[JudgeVerdict]:
        """The verdicts on a case. `replies` answer `prompts(case)`, one each and in order."""


class Judging:
    """The judging of one case: builds the judge's prompts, and turns the answers into verdicts."""

    def __init__(self, judge: BaseJudge, case: JudgeCase) -> None:
        self.judge, self.case, self.prompts = judge, case, judge.prompts(case)

    def verdicts(self, answers: Mapping[Prompt, Answer]) -> list[JudgeVerdict]:
        return self.judge.verdicts(self.case, [answers[prompt] for prompt in self.prompts])

    def record_of(self, verdict: JudgeVerdict, model: str | None, answers: Mapping[Prompt, Answer]) -> Json:
        """A verdict with its grounds, as reports and logs hold it. It names no model if none was asked."""
        own = [answers[self.prompts[index]] for index in verdict.replies]
        replies = [answer.as_record() for answer in own if isinstance(answer, Reply)]
        grounds = {"model": model if own else None, "prompt_version": self.judge.prompt_version}
        return verdict.as_record() | grounds | {"replies": replies}


def partly_read(*notes: str | None) -> dict[str, str]:
    """The details of a verdict that rests on less than the whole session. Empty with nothing to note."""
    return {"partly_read": said} if (said := " ".join(filter(None, notes))) else {}
