"""The fleet's agents, sorted into the parts of the fleet page."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from observability.analysis.drift.result import WATCH
from observability.dashboard.charts import Figure
from observability.dashboard.pages.fleet.chart import AgentPoint, drift_by_alignment
from observability.reviews.fleet import Scorecard
from observability.reviews.schedule import Appointment
from observability.reviews.standings import UNASSIGNED

_UNASSIGNED_ROWS = 3


@dataclass
class Overview:
    """The fleet's agents, sorted into the parts of the fleet page."""

    agents: list[Scorecard]
    """The neediest first."""
    appointments: list[Appointment]

    @property
    def sessions(self) -> int:
        return sum(one.sessions for one in self.agents)

    @cached_property
    def unassigned(self) -> list[Scorecard]:
        """The agents that only lack directives, if they are many: one job, and no cause for alarm."""
        found = [one for one in self.agents if one.standing == UNASSIGNED]
        return found if len(found) > _UNASSIGNED_ROWS else []

    @cached_property
    def needy(self) -> list[Scorecard]:
        return [one for one in self.agents if self._has_its_own_row(one)]

    @cached_property
    def others(self) -> list[tuple[Scorecard, Appointment | None]]:
        booked = {one.agent.pk: one for one in self.appointments}
        calm = [one for one in self.agents if not self._has_its_own_row(one)]
        calm.sort(key=lambda one: (not one.sessions, not one.open_flags, one.agent.name.casefold()))
        return [(one, booked.get(one.agent.pk)) for one in calm]

    def _has_its_own_row(self, agent: Scorecard) -> bool:
        return bool(agent.standing.need) and not (self.unassigned and agent.standing == UNASSIGNED)

    @cached_property
    def absent(self) -> list[datetime]:
        """When each agent with open flags, but no sessions in this period, was last at work."""
        return sorted(
            one.last_at for one in self.agents if one.last_at and one.open_flags and not one.sessions
        )

    @cached_property
    def chart(self) -> Figure | None:
        points = [
            AgentPoint(
                one.agent.name,
                min(one.behaviour.score, WATCH) if one.behaviour.is_slight else one.behaviour.score,
                one.on_mission,
                one.standing.tone,
                one.agent.get_absolute_url(),
            )
            for one in self.agents
            if one.on_mission is not None
        ]
        return drift_by_alignment(points) if points else None
