"""How every agent stands over a period, ranked by how much it needs its manager."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from math import ceil
from operator import itemgetter

from django.db.models import Case, OuterRef, Q, QuerySet, Subquery, When

from agents.models import Agent, Session
from directives.models import Directive, WorkKind
from observability.results.comparisons import ComparisonRecord, comparisons_during, worsening_in
from observability.results.selections import DAY, Selection, day_of, merge_rows
from observability.results.tallies import FLAGS, SESSIONS, TOTALS, WORK
from observability.results.targets import TargetStatus, targets_at
from observability.results.totals import Totals
from observability.reviews.findings import Behaviour
from observability.reviews.standings import (
    Concern,
    Discount,
    MissionShare,
    Standing,
    concerns_among,
    discounts_of,
    standing_of,
)
from observability.reviews.work import kinds_to_confirm
from observability.scoring.models import Flag, Score, ScoreDetails, Work

# A sparkline has no room for more.
_TREND_POINTS = 13
# Every agent is ranked as if it had this many more good sessions, so that 60 of 100 outranks 2 of 3.
_SESSIONS_ON_TRUST = 2


@dataclass
class Scorecard:
    """One agent's figures over a period, from which its standing follows."""

    agent: Agent
    assigned: bool = False
    totals: Totals = field(default_factory=Totals)
    last_at: datetime | None = None
    """When the agent's latest session was, in any period."""
    mission: MissionShare = field(default_factory=MissionShare)
    trend: list[float] = field(default_factory=list)
    """Its share on mission, day by day or, in a long period, a few days at a time."""
    empty_sessions: int = 0
    main_unmatched_topic: str = ""
    """Set only for an agent that is off mission, or the only one listed."""
    kinds_to_confirm: int = 0
    behaviour: Behaviour = field(default_factory=Behaviour)
    open_flags: int = 0
    concerns: list[Concern] = field(default_factory=list)
    """The open and confirmed flags that call for its manager, the gravest first."""
    discounts: list[Discount] = field(default_factory=list)
    comparisons: list[ComparisonRecord] = field(default_factory=list)
    targets: list[TargetStatus] = field(default_factory=list)

    @property
    def sessions(self) -> int:
        return self.totals.sessions

    @cached_property
    def worsening(self) -> ComparisonRecord | None:
        return worsening_in(self.comparisons)

    @cached_property
    def standing(self) -> Standing:
        return standing_of(
            sessions=self.sessions,
            assigned=self.assigned,
            mission=self.mission,
            drift_level=self.behaviour.level_that_counts,
            concerns=self.concerns,
            discounted={one.kind for one in self.discounts},
            empty_sessions=self.empty_sessions,
            to_confirm=bool(self.kinds_to_confirm),
            worsening=self.worsening,
            targets=self.targets,
        )

    @property
    def on_mission(self) -> float | None:
        return self.mission.share

    @property
    def need(self) -> tuple[int, float]:
        """The ranking key: severity, then rate. Never volume: a busy agent is not a worse one."""
        astray = 0 if self.on_mission is None else 1 - self.on_mission
        rates = astray + sum({one.kind: one.rate for one in self.concerns}.values())
        rates += self.worsening.size if self.worsening else 0
        certainty = self.sessions / (self.sessions + _SESSIONS_ON_TRUST)
        return self.standing.need, rates * certainty + (
            0 if self.behaviour.is_slight else self.behaviour.score
        )


def scorecards(agents: QuerySet[Agent], start: datetime, end: datetime) -> list[Scorecard]:
    """The agents' scorecards, neediest first, in the same few queries for any number of agents."""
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
        agent.pk: Scorecard(
            agent, last_at=agent.last_at, behaviour=Behaviour.model_validate(drifts.get(agent.latest) or {})
        )
        for agent in found
    }
    # An agent that appears between two of these queries is left for the next page view.
    rows: dict[int, Scorecard] = defaultdict(lambda: Scorecard(Agent()), fleet)

    period = Selection(fleet.keys(), start, end)
    _add_totals(rows, period)
    for pk, comparisons in comparisons_during(agents, start, end).items():
        rows[pk].comparisons = comparisons
    for directive, status in targets_at(agents, end, weeks=1).items():
        rows[directive.agent_id].targets.append(status)
    for pk in Directive.objects.assigning_work().filter(agent__in=agents).values_list("agent", flat=True):
        rows[pk].assigned = True
    _add_flags(rows, agents, period)
    for pk, count in kinds_to_confirm(period).items():
        rows[pk].kinds_to_confirm = count
    if astray := [pk for pk, scorecard in fleet.items() if scorecard.mission.is_low or len(fleet) == 1]:
        _add_main_topics(rows, Selection(astray, start, end))
    return sorted(fleet.values(), key=lambda scorecard: scorecard.need, reverse=True)


def _add_totals(rows: dict[int, Scorecard], period: Selection) -> None:
    """Fill in each scorecard's totals and trend. The trend uses the UTC days nearest the viewer's."""
    days = max(1, (period.end - period.start).days)
    step, last = ceil(days / _TREND_POINTS), day_of(period.end + DAY / 2)
    stretches = (When(day__gte=last - DAY * back, then=-back) for back in range(step, days, step))
    place = Case(*stretches, default=-days)
    figures = [*TOTALS, "unmatched", "empty"]
    counted = period.count(SESSIONS, "agent", only=figures, place=place)
    for row in sorted(counted, key=itemgetter("place")):
        if row["outcomes"]:
            rows[row["agent"]].trend.append(row["served"] / row["outcomes"])
    for row in merge_rows(SESSIONS, counted, "agent"):
        card = rows[row["agent"]]
        card.totals, card.empty_sessions = Totals.among(row), row["empty"]
        card.mission = MissionShare(row["outcomes"], row["served"], row["unmatched"])


def _add_main_topics(rows: dict[int, Scorecard], period: Selection) -> None:
    unmatched = period.count(WORK, "agent", "kind", only=["sessions"], where=Q(status=Work.Status.UNMATCHED))
    titles = dict(WorkKind.objects.filter(agent__in=period.agent_pks).values_list("pk", "title"))
    ranked = sorted((-row["sessions"], titles.get(row["kind"], ""), row["agent"]) for row in unmatched)
    for _, topic, pk in reversed(ranked):
        rows[pk].main_unmatched_topic = topic  # The commonest comes last, and stays.


def _add_flags(rows: dict[int, Scorecard], agents: QuerySet[Agent], period: Selection) -> None:
    """Fill in each scorecard's open flags, from any period, and its concerns, from this period."""
    is_open, discounts = Q(standing=Flag.State.OPEN), discounts_of(agents)
    for pk, count in Selection(period.agents).by_agent(FLAGS, "flags", is_open).items():
        rows[pk].open_flags = count
    figures = ("sessions", "worst", "exact", "by_words")
    is_upheld = is_open | Q(standing=Flag.State.CONFIRMED)
    flags = period.count(FLAGS, "agent", "kind", "standing", only=figures, where=is_upheld)
    for pk, concerns in concerns_among(period, flags, discounts, lambda pk: rows[pk].sessions).items():
        rows[pk].concerns = [concern for concern in concerns if concern.need]
    for discount in discounts:
        rows[discount.agent].discounts.append(discount)
