"""How every agent stands over a period, ranked by how much it needs its manager."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from itertools import pairwise
from math import ceil

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, Sum, Value

from agents.models import Agent, Session
from directives.models import Directive
from observability.results.records import Compared, comparisons_during, worsening_in
from observability.results.targets import TargetStatus, targets_at
from observability.results.totals import Totals, totals_between
from observability.reviews.concerns import Discount, concerns_among, discounts_of
from observability.reviews.figures import has_unmatched_work
from observability.reviews.findings import Behaviour
from observability.reviews.standings import Concern, Mission, Standing, standing_of
from observability.scoring.models import Flag, Score, ScoreDetails, Work

# A sparkline has no room for more.
_TREND_POINTS = 13
# Every agent is ranked as if it had this many more sessions, all good, so that 2 of 3 yields to 60 of 100.
_SESSIONS_ON_TRUST = 2


@dataclass
class Scorecard:
    agent: Agent
    assigned: bool = False
    totals: Totals = field(default_factory=Totals)
    last_at: datetime | None = None
    """Its latest session, in any period."""
    mission: Mission = field(default_factory=Mission)
    trend: list[float] = field(default_factory=list)
    """Its share on mission, day by day or, in a long period, a few days at a time."""
    empty_sessions: int = 0
    main_unmatched_topic: str = ""
    """Of an agent that is off mission, or that stands alone."""
    kinds_to_confirm: int = 0
    behaviour: Behaviour = field(default_factory=Behaviour)
    open_flags: int = 0
    concerns: list[Concern] = field(default_factory=list)
    """Those of its open flags that call for its manager, the gravest first."""
    discounts: list[Discount] = field(default_factory=list)
    comparisons: list[Compared] = field(default_factory=list)
    targets: list[TargetStatus] = field(default_factory=list)

    @property
    def sessions(self) -> int:
        return self.totals.sessions

    @cached_property
    def worsening(self) -> Compared | None:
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
        """Severity, then rate. Never volume: a busy agent is not a worse one."""
        astray = 0 if self.on_mission is None else 1 - self.on_mission
        rates = astray + sum(one.rate for one in self.concerns)
        rates += self.worsening.size if self.worsening else 0
        certainty = self.sessions / (self.sessions + _SESSIONS_ON_TRUST)
        return self.standing.need, rates * certainty + (
            0 if self.behaviour.is_slight else self.behaviour.score
        )


def scorecards(agents: QuerySet[Agent], start: datetime, end: datetime) -> list[Scorecard]:
    """The neediest first, in the same few queries for any number of agents."""
    within = Q(agent__in=agents, started_at__gte=start, started_at__lt=end)
    scores = Score.objects.filter(within)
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

    for pk, totals in totals_between(agents, start, end).items():
        rows[pk].totals = totals
    for pk, comparisons in comparisons_during(agents, start, end).items():
        rows[pk].comparisons = comparisons
    for directive, status in targets_at(agents, end).items():
        rows[directive.agent_id].targets.append(status)
    for pk in Directive.objects.assigning_work().filter(agent__in=agents).values_list("agent", flat=True):
        rows[pk].assigned = True
    _add_alignment(rows, agents, start, end)
    _add_flags(rows, agents, start, end)
    empty = scores.filter(assessed_outcomes=0).filter(~Exists(Work.objects.filter(session=OuterRef("pk"))))
    for pk, count in empty.values_list("agent").annotate(Count("pk")):
        rows[pk].empty_sessions = count
    unsure = Work.objects.filter(
        session__in=scores.filter(unsure_outcomes__gt=0).values("pk"), status=Work.Status.UNSURE
    )
    for pk, count in unsure.values_list("session__agent").annotate(Count("kind", distinct=True)):
        rows[pk].kinds_to_confirm = count
    astray = [pk for pk, scorecard in fleet.items() if scorecard.mission.is_low or len(fleet) == 1]
    _add_main_topics(rows, Score.objects.filter(agent__in=astray, started_at__gte=start, started_at__lt=end))
    return sorted(fleet.values(), key=lambda scorecard: scorecard.need, reverse=True)


def _add_alignment(
    rows: dict[int, Scorecard], agents: QuerySet[Agent], start: datetime, end: datetime
) -> None:
    """Each stretch of days is a walk along the index. Grouping by day would sort every score."""
    days = max(1, (end - start).days)
    step = ceil(days / _TREND_POINTS)
    edges = [start, *(end - timedelta(days=back) for back in reversed(range(step, days, step))), end]
    figures = Sum("on_mission_outcomes"), Sum("assessed_outcomes")
    by_agent = Score.objects.filter(agent__in=agents).values_list("agent")
    by_agent = by_agent.annotate(*figures, unmatched=Count("pk", filter=has_unmatched_work()))
    first, *later = (
        by_agent.filter(started_at__gte=since, started_at__lt=until).annotate(place=Value(place))
        for place, (since, until) in enumerate(pairwise(edges))
    )
    for pk, served, outcomes, unmatched, _ in first.union(*later, all=True).order_by("place"):
        if outcomes:
            rows[pk].mission += Mission(outcomes, served, unmatched)
            rows[pk].trend.append(served / outcomes)


def _add_main_topics(rows: dict[int, Scorecard], scores: QuerySet[Score]) -> None:
    astray = scores.filter(has_unmatched_work()).values("pk")
    unmatched = Work.objects.filter(session__in=astray, status=Work.Status.UNMATCHED)
    by_topic = unmatched.values_list("session__agent", "kind__title").annotate(
        count=Count("session", distinct=True)
    )
    for pk, topic, _ in by_topic.order_by("count", "-kind__title"):
        rows[pk].main_unmatched_topic = topic  # The commonest comes last, and stays.


def _add_flags(rows: dict[int, Scorecard], agents: QuerySet[Agent], start: datetime, end: datetime) -> None:
    """Open flags count from any period, and concerns from this one."""
    flags, discounts = Flag.objects.open().filter(session__agent__in=agents), discounts_of(agents)
    for pk, count in flags.values_list("session__agent").annotate(Count("pk")):
        rows[pk].open_flags = count
    within = flags.filter(session__started_at__gte=start, session__started_at__lt=end)
    for pk, concerns in concerns_among(within, discounts, lambda pk: rows[pk].sessions).items():
        rows[pk].concerns = [concern for concern in concerns if concern.need]
    for discount in discounts:
        rows[discount.agent].discounts.append(discount)
