"""What passed between manager and agent in a 1:1. Stored as JSON, so a new field needs a default."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field

Progress = Literal["untied", "assigned", "undelivered", "no_sessions", "too_early", "stopped", "continuing"]

_PROGRESS: dict[Progress, tuple[str, str]] = {
    "untied": ("To do", "neutral"),
    "assigned": ("Now assigned", "neutral"),
    "undelivered": ("Not delivered", "neutral"),
    "no_sessions": ("No sessions since", "neutral"),
    "too_early": ("Too early", "neutral"),
    "stopped": ("Stopped", "good"),
    "continuing": ("Still happening", "bad"),
}


class QuestionRecord(BaseModel):
    """A question and its answer, as the minutes have them."""

    pk: int | None = None
    """None for a suggestion that no manager has touched."""
    key: str = Field("", exclude=True)
    suggested: bool = Field(False, exclude=True)
    """It has yet to be put to the agent."""
    text: str
    delivered: bool = False
    answer: str = ""
    answered_at: datetime | None = None
    approved_by: str = ""
    late: bool = False
    """Asked in an earlier 1:1, and answered after that was completed."""

    @property
    def state(self) -> str:
        """The label of a question that has no answer."""
        return "Suggested" if self.suggested else "No answer" if self.delivered else "Not delivered"

    def unanswered(self) -> "QuestionRecord":
        return self.model_copy(update={"answer": "", "answered_at": None})


class RulingRecord(BaseModel):
    """A ruling, as the minutes have it."""

    pk: int
    title: str
    choice: str
    command: str = ""
    made_directive: bool = False
    author: str
    at: datetime


class FollowUpRecord(BaseModel):
    """A follow-up and its progress, as the minutes have them."""

    pk: int
    agent_name: str
    agent_slug: str
    text: str
    owner: str
    due_on: date
    overdue: bool
    about: str
    delivered_at: datetime | None
    sessions: int
    """The number of scored sessions since the follow-up was delivered."""
    occurrences: int
    """The number of those sessions in which the work or flag recurred."""
    assigned: bool = False
    """A directive has since come to cover the work that it is about."""
    needed: int = 0
    """The number of sessions in which it would have recurred at its old rate."""

    @property
    def progress(self) -> Progress:
        if not self.about:
            return "untied"
        if self.assigned:
            return "assigned"
        if self.delivered_at is None:
            return "undelivered"
        if self.occurrences or not self.sessions:
            return "continuing" if self.occurrences else "no_sessions"
        return "stopped" if self.sessions >= self.needed else "too_early"

    @property
    def label(self) -> str:
        return _PROGRESS[self.progress][0]

    @property
    def tone(self) -> str:
        return _PROGRESS[self.progress][1]


class Minutes(BaseModel, extra="allow"):
    """What passed between manager and agent in a 1:1, with whatever `minutes_wanted` adds."""

    questions: list[QuestionRecord] = []
    rulings: list[RulingRecord] = []
    follow_ups: list[FollowUpRecord] = []
