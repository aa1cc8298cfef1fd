"""How every agent stands over a period, ranked by how much it needs its manager."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import TruncDate

from agents.models import Agent, Session
from directives.models import Directive
from observability.analysis.flags import SEVERITIES
from observability.reviews.evidence import sessions_about
from observability.reviews.figures import on_mission_share, worst_severity
from observability.reviews.findings import Behaviour
from observability.reviews.verdicts import LOW_ALIGNMENT, Verdict, is_a_concern, verdict_on
from observability.scoring.models import Flag, Score, ScoreDetails, Work


@dataclass(frozen=True)
class Concern:
    """Open conduct flags of one kind, frequent or grave enough to call for the manager."""

    kind: str
    severity: str
    sessions: int
    rate: float

    @property
    def about(self) -> str:
        return f"open:{self.kind}"


@dataclass
class Standing:
    agent: Agent
    assigned: bool = False
    sessions: int = 0
    last_at: datetime | None = None
    """Its latest session, in any period."""
    cost_usd: float | None = None
    on_mission: float | None = None
    daily_on_mission: list[float] = field(default_factory=list)
    empty_sessions: int = 0
    unmatched_sessions: int = 0
    main_unmatched_topic: str = ""
    behaviour: Behaviour = field(default_factory=Behaviour)
    open_flags: int = 0
    concerns: list[Concern] = field(default_factory=list)
    """The gravest first."""

    @property
    def verdict(self) -> Verdict:
        return verdict_on(
            sessions=self.sessions,
            assigned=self.assigned,
            on_mission=self.on_mission,
            drift_level=self.behaviour.level,
            concerns=bool(self.concerns),
            empty_sessions=self.empty_sessions,
        )

    @property
    def off_mission(self) -> bool:
        return self.on_mission is not None and self.on_mission < LOW_ALIGNMENT

    @property
    def need(self) -> tuple[int, float]:
        """Severity, then rate. Never volume: a busy agent is not a worse one."""
        astray = 0 if self.on_mission is None else 1 - self.on_mission
        return self.verdict.need, astray + self.behaviour.score + sum(one.rate for one in self.concerns)


def standings(agents: QuerySet[Agent], start: datetime, end: datetime) -> list[Standing]:
    """The neediest first, in the same few queries for any number of agents."""
    within = Q(agent__in=agents, started_at__gte=start, started_at__lt=end)
    sessions, scores = Session.objects.filter(within), Score.objects.filter(within)
    latest = Score.objects.filter(agent=OuterRef("pk"), started_at__range=(start, end), drift_score__gte=0)
    with_latest = agents.annotate(
        latest=Subquery(latest.order_by("-started_at", "-session").values("pk")[:1]),
        last_at=Subquery(
            Session.objects.filter(agent=OuterRef("pk")).order_by("-started_at").values("started_at")[:1]
        ),
    )
    found = list(with_latest)
    drifts = dict(
        ScoreDetails.objects.filter(pk__in=[agent.latest for agent in found]).values_list("pk", "drift")
    )
    fleet = {
        agent.pk: Standing(
            agent, last_at=agent.last_at, behaviour=Behaviour.model_validate(drifts.get(agent.latest) or {})
        )
        for agent in found
    }
    # An agent that appears between two of these queries is left for the next page view.
    rows: dict[int, Standing] = defaultdict(lambda: Standing(Agent()), fleet)

    for pk, count, cost in sessions.values_list("agent").annotate(Count("pk"), Sum("cost_usd")):
        rows[pk].sessions, rows[pk].cost_usd = count, cost
    for pk in Directive.objects.assigning_work().filter(agent__in=agents).values_list("agent", flat=True):
        rows[pk].assigned = True
    flags = Flag.objects.open().filter(session__agent__in=agents)
    for pk, count in flags.values_list("session__agent").annotate(Count("pk")):
        rows[pk].open_flags = count
    _add_alignment(rows, scores, sessions)
    _add_concerns(rows, sessions)
    for pk, count in sessions_about(sessions, "empty").values_list("agent").annotate(Count("pk")):
        rows[pk].empty_sessions = count
    return sorted(fleet.values(), key=lambda standing: standing.need, reverse=True)


def _add_alignment(rows: dict[int, Standing], scores: QuerySet[Score], sessions: QuerySet[Session]) -> None:
    assessed = scores.filter(assessed_outcomes__gt=0)
    for pk, share in assessed.values_list("agent").annotate(share=on_mission_share()):
        rows[pk].on_mission = share
    by_day = assessed.annotate(day=TruncDate("started_at")).values_list("agent", "day")
    for pk, _, share in by_day.annotate(share=on_mission_share()).order_by("day"):
        rows[pk].daily_on_mission.append(share)

    unmatched = Work.objects.filter(session__in=sessions, standing=Work.Standing.UNMATCHED)
    in_sessions = Count("session", distinct=True)
    for pk, count in unmatched.values_list("session__agent").annotate(count=in_sessions):
        rows[pk].unmatched_sessions = count
    by_topic = unmatched.values_list("session__agent", "group").annotate(count=in_sessions)
    for pk, topic, _ in by_topic.order_by("count", "-group"):
        rows[pk].main_unmatched_topic = topic  # The commonest comes last, and stays.


def _add_concerns(rows: dict[int, Standing], sessions: QuerySet[Session]) -> None:
    by_kind = Flag.objects.open().filter(session__in=sessions).values_list("session__agent", "kind")
    counted = by_kind.annotate(count=Count("session", distinct=True), worst=worst_severity())
    for pk, kind, count, worst in counted.order_by("-worst", "-count", "kind"):
        rate = count / max(count, rows[pk].sessions)
        if is_a_concern(kind, SEVERITIES[worst], rate):
            rows[pk].concerns.append(Concern(kind, SEVERITIES[worst], count, rate))
