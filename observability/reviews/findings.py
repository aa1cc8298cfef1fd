"""A 1:1's findings. They are stored as JSON, so a new field needs a default."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from agents.fields import ENDINGS
from observability.analysis.drift.result import is_only_style
from observability.results.comparisons import ComparisonRecord
from observability.results.measures import ScoreMean
from observability.results.targets import WEEK, TargetStatus
from observability.results.totals import Totals, WorkResults
from observability.reviews.rules import RuleStatus
from observability.reviews.standings import LOW_ALIGNMENT, Discount, Standing


class DriftCause(BaseModel):
    """A change of an agent's model, prompt, release or directives: the usual causes of drift."""

    day: date
    what: Literal["model", "prompt", "release", "directives"]
    text: str


class WorkExample(BaseModel):
    """One outcome that stands for its kind of work."""

    session: int
    text: str


class WorkGroup(WorkResults):
    """The outcomes of one kind of work, as one row."""

    about: str
    kind: int | None = None
    title: str
    sessions: int
    first_at: datetime
    last_at: datetime
    examples: list[WorkExample]
    nearest: str = ""
    """For work to confirm, the directive most like it."""
    nearest_pk: int | None = None
    is_likely: bool = False
    """The best guess is that the work does serve the `nearest` directive."""
    set_apart: bool = False
    by_model: bool = False
    """A language model decided the match."""
    requested: int = 0
    """In how many of its sessions a user asked for it."""
    unrequested: int = 0
    trend: str = ""
    listed_before: bool = False
    """The last 1:1 listed it too."""
    ruling: int | None = None
    """The `pk` of the ruling that asked the agent to stop this work, if any."""
    latest_ruling: int | None = None
    ruled_by: str = ""
    lapsed: str = ""
    """A directive that a manager said it belongs to, but that was over when this work was done."""
    forbidden: int = 0
    """In how many of its sessions it was flagged for breaking a rule."""
    forbidden_by: str = ""


class RareKind(BaseModel):
    """A kind of work past those that get a whole row."""

    kind: int | None = None
    title: str
    sessions: int


class DirectiveProgress(BaseModel):
    """How one directive fared in a 1:1's sessions."""

    about: str
    pk: int
    command: str
    kind: str
    state: str
    priority: str
    sessions: int
    last_worked_at: datetime | None
    idle: bool
    overdue: bool
    cost_usd: float | None = None
    broken: int = 0
    """For a rule, in how many sessions it was broken."""
    broken_as: list[str] = []
    """The rule's earlier wordings under which it was broken."""
    check: RuleStatus | None = None

    @property
    def rule_status(self) -> RuleStatus:
        """The rule's status. A 1:1 from before exact forms knows only how often it was broken."""
        return self.check or RuleStatus(
            pk=self.pk, method="calls" if self.broken else "none", broken=self.broken
        )

    @property
    def about_broken(self) -> str:
        return f"broken:{self.pk}"


class FlagGroup(BaseModel):
    """The flags of one kind and state, as one row."""

    about: str
    kind: str
    title: str
    state: str
    severity: str
    flags: int
    sessions: int
    example: str = ""


class BehaviourChange(BaseModel):
    """One signal in which an agent has drifted."""

    signal: str = ""
    label: str
    usual: str
    now: str
    text: str
    since: datetime | None = None

    @property
    def new_tool(self) -> str:
        """The tool, if it was unused before. Drift as release 0.1.0 stored it says so only in `usual`."""
        kind, _, name = self.signal.partition(":")
        return name if kind == "tool" and self.usual == "0%" else ""


class Behaviour(BaseModel):
    """An agent's drift as of its latest session."""

    level: str = ""
    score: float = 0
    alarm: bool = False
    sessions_seen: int = 0
    components: list[BehaviourChange] = []

    @property
    def since(self) -> datetime | None:
        return min((change.since for change in self.components if change.since), default=None)

    @property
    def is_slight(self) -> bool:
        return is_only_style([change.signal for change in self.components])

    @property
    def level_that_counts(self) -> str:
        """The drift level that counts towards the agent's standing."""
        return "normal" if self.is_slight else self.level

    @property
    def new_tools(self) -> list[str]:
        return [change.new_tool for change in self.components if change.new_tool]


class Findings(BaseModel):
    """All that a 1:1 says about an agent's sessions."""

    standing: Standing
    sessions: int
    first_at: datetime | None
    last_at: datetime | None
    on_mission: float | None
    on_mission_last_week: float | None
    """Set only where the 1:1 covers more than a week."""
    on_mission_before: float | None
    """The share on mission at the 1:1 before this one."""
    previous_at: datetime | None
    scored_sessions: int = 0
    empty_sessions: int = 0
    """Sessions that changed nothing and delivered no answer."""
    unassessed_sessions: int
    unmatched_sessions: int
    unmatched: list[WorkGroup]
    more_unmatched: bool
    """There are rarer kinds than those listed."""
    unassessed: list[WorkGroup]
    unsure: list[WorkGroup] = []
    unsure_sessions: int = 0
    more_unsure: bool = False
    rarer: dict[str, list[RareKind]] = {}
    """The kinds of work that get no whole row, by status."""
    directives: list[DirectiveProgress]
    behaviour: Behaviour
    ended_alarm: tuple[datetime, datetime] | None = None
    """The first and last session with a drift alarm, where that alarm is over."""
    causes: list[DriftCause] = []
    flags: list[FlagGroup]
    discounts: list[Discount] = []
    totals: Totals | None = None
    scores: list[ScoreMean] = []
    targets: list[TargetStatus] = []
    comparisons: list[ComparisonRecord] = []

    @property
    def off_mission(self) -> bool:
        return self.on_mission is not None and self.on_mission < LOW_ALIGNMENT

    @property
    def listed_work(self) -> list[WorkGroup]:
        return [*self.unsure, *self.unmatched, *self.unassessed]

    @property
    def last_week_from(self) -> datetime | None:
        """The start of the week that ends with the last session. The fleet page's may differ."""
        return self.last_at - WEEK if self.last_at else None

    @property
    def assigned(self) -> list[DirectiveProgress]:
        return [directive for directive in self.directives if directive.kind == "do"]

    @property
    def worked_on(self) -> list[DirectiveProgress]:
        return [directive for directive in self.assigned if directive.sessions]

    @property
    def open_flags(self) -> int:
        return sum(group.flags for group in self.flags if group.state == "open")

    @property
    def digest(self) -> str:
        """A value that changes whenever scoring has altered what a manager would conclude."""
        counts = self.scored_sessions, self.unmatched_sessions, self.unassessed_sessions, self.unsure_sessions
        return "-".join(map(str, counts))

    @property
    def symptoms(self) -> list[str]:
        """The `About` names of the problems that an audit would look into."""
        kinds = dict.fromkeys(
            one.kind for one in self.flags if one.state != "resent" and one.kind != "off_mission"
        )
        return [
            *(f"flagged:{kind}" for kind in kinds),
            *(f"work:{group.kind or group.title}" for group in self.unmatched[:2]),
        ]

    @property
    def counts(self) -> list[str]:
        """The `About` name of each count that links to its sessions."""
        rows = (self.listed_work, self.directives, self.flags)
        broken = (one.about_broken for one in self.directives if one.broken)
        applied = (one.check.about_applied for one in self.directives if one.check and one.check.applied)
        return [
            "unmatched",
            "unsure",
            "empty",
            *(f"ending:{name}" for name in (*ENDINGS, "unknown")),
            "pushback",
            *broken,
            *applied,
            *(row.about for part in rows for row in part),
        ]
