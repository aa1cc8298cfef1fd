"""The weekly report: a week of some agents' work, for a manager to hand on."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property

from django.db.models import Count, QuerySet
from django.utils import dateformat, timezone

from agents.models import Agent
from agents.text import counted
from agents.text.english import listed
from directives.models import Directive
from observability.results.comparisons import ComparisonRecord
from observability.results.measures import dollars, percent
from observability.results.selections import Selection
from observability.results.tallies import RULES
from observability.results.targets import WEEK, TargetStatus, targets_at
from observability.results.totals import Totals, totals_by_agent
from observability.reviews.fleet import Scorecard, scorecards
from observability.reviews.follow_ups import check_follow_ups
from observability.reviews.minutes import FollowUpRecord
from observability.reviews.models import FollowUp
from observability.reviews.queries import appointments, midnight_of
from observability.reviews.work import kinds_to_confirm
from observability.scoring.models import Flag
from observability.scoring.queries import upheld_breaches
from observability.scoring.query_plans import Among

# The headline calls a smaller change in what was done or spent "about the same".
_NOTABLE = 0.05
_NAMED = 3
_ORDER = ("worse", "better", "changed", "unclear", "too_early")


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


@dataclass
class WeeklyReport:
    """The report for one week, in the viewer's days. A partial week is compared with as much of the last."""

    agents: QuerySet[Agent]
    since: date

    def __post_init__(self) -> None:
        self.until = self.since + timedelta(days=6)
        self.start, self.end = midnight_of(self.since), midnight_of(self.since + WEEK)
        self.is_under_way = self.start <= timezone.now() < self.end
        self.earlier = (
            midnight_of(self.since - WEEK),
            timezone.now() - WEEK if self.is_under_way else self.start,
        )

    @cached_property
    def _by_pk(self) -> dict[int, Agent]:
        return self.agents.in_bulk()

    @cached_property
    def rows(self) -> list[Scorecard]:
        """The agents that had sessions, ranked as in the fleet."""
        return [card for card in scorecards(self.agents, self.start, self.end) if card.sessions]

    @cached_property
    def needy(self) -> list[Scorecard]:
        """The scorecards of the unarchived agents whose standing is red or amber."""
        return [
            one for one in self.rows if one.standing.tone in ("bad", "warning") and not one.agent.archived_at
        ]

    @cached_property
    def totals(self) -> Totals:
        return sum((card.totals for card in self.rows), Totals())

    @cached_property
    def totals_before(self) -> Totals:
        return sum(totals_by_agent(Selection(self._by_pk.keys(), *self.earlier)).values(), Totals())

    def _broke_a_rule(self, start: datetime, end: datetime) -> int | None:
        """The number of sessions that broke a rule. None where no rule was checked."""
        week = Selection(self._by_pk.keys(), start, end)
        flags = Flag.objects.upheld().filter(kind="forbidden_work", session__in=week.sessions)
        breaches = upheld_breaches().filter(Among("flag", flags))
        count = breaches.values("flag__session").distinct().count()
        return count if count or week.total(RULES, "sessions")["sessions"] else None

    @cached_property
    def broken(self) -> int | None:
        return self._broke_a_rule(self.start, self.end)

    @cached_property
    def trends(self) -> dict[str, str]:
        """How each leading figure compares with the week before, where known, as in "up from 1,770"."""
        now, then = self.totals, self.totals_before
        figures = {
            "done": (now.done if now.ended else None, then.done if then.ended else None, "{:,}".format),
            "on_mission": (now.means["on_mission"], then.means["on_mission"], percent),
            "broken": (self.broken, self._broke_a_rule(*self.earlier), "{:,}".format),
            "cost_per_done": (now.cost_per_done, then.cost_per_done, dollars),
        }
        return {
            name: "as the week before"
            if say(new) == say(old)
            else f"{'up' if new > old else 'down'} from {say(old)}"
            for name, (new, old, say) in figures.items()
            if new is not None and old is not None
        }

    @cached_property
    def worse(self) -> list[tuple[Agent, ComparisonRecord]]:
        """For each agent, the worsening that stands or else one from which it recovered in this week."""
        found = []
        for card in self.rows:
            past = (one for one in card.comparisons if one.verdict == "worse" and one.at >= self.start)
            if change := card.worsening or next(past, None):
                found.append((card.agent, change))
        return sorted(found, key=lambda pair: -pair[1].size)

    @cached_property
    def changes(self) -> list[tuple[Agent, ComparisonRecord]]:
        """This week's comparisons, and any earlier worsening that still stands. The worse come first."""
        found = [
            (card.agent, one)
            for card in self.rows
            for one in card.comparisons
            if one.at >= self.start or one == card.worsening
        ]
        return sorted(found, key=lambda pair: (_ORDER.index(pair[1].verdict), -pair[1].size))

    @cached_property
    def targets(self) -> dict[Directive, TargetStatus]:
        """The status of each target, missed ones first."""
        found = targets_at(self.agents.filter(archived_at=None), self.end)
        return dict(sorted(found.items(), key=lambda pair: pair[1].met is not False))

    @cached_property
    def stops(self) -> list[FollowUpRecord]:
        """The requests to stop some work, with their progress as of today and not of the report's week."""
        asked = FollowUp.objects.filter(agent__in=self.agents, ruling__isnull=False, created_at__lt=self.end)
        return check_follow_ups(asked)

    @cached_property
    def to_confirm(self) -> list[tuple[Agent, int]]:
        """For each agent, the number of kinds of work that wait for a manager's confirmation."""
        counts = kinds_to_confirm(Selection(self.agents.filter(archived_at=None)))
        return [(agent, counts[pk]) for pk, agent in self._by_pk.items() if pk in counts]

    @cached_property
    def grave_flags(self) -> dict[str, int]:
        flags = Flag.objects.open().filter(severity__in=("critical", "high"))
        if Agent.objects.exclude(pk__in=self.agents).exists():  # Otherwise skip the join to sessions.
            flags = flags.filter(session__agent__in=self.agents)
        return dict(flags.values_list("severity").annotate(Count("pk")).order_by("severity"))

    @cached_property
    def reviews_due(self) -> int:
        return sum(one.due for one in appointments(self.agents.filter(archived_at=None)))

    @property
    def headline(self) -> str:
        if not self.totals.sessions:
            return "There were no sessions in this week."
        if not (self.needy or self.worse or self.broken):
            return f"{self._output}, and no agent got clearly worse."
        needy = [card.agent.name for card in self.needy]
        sentences = [
            needy and f"{listed(needy)} {'need' if needy[1:] else 'needs'} attention",
            self._output,
            self._worsening or (self.broken and f"{counted(self.broken, 'session')} broke a rule"),
        ]
        return " ".join(f"{one}." for one in sentences if one)

    @property
    def _worsening(self) -> str:
        if not (worse := [pair for pair in self.worse if not pair[1].is_only_dearer] or self.worse):
            return ""
        agent, change = worse[0]
        how = "became dearer" if change.is_only_dearer else "got worse"
        if len(worse) == 1:
            stands = any(card.worsening for card in self.rows if card.agent == agent)
            return f"{agent} {how} {change.occasion}{'' if stands else ', and recovered'}"
        return f"{listed([one.name for one, _ in worse])} {how}"

    @property
    def _output(self) -> str:
        now, then = self.totals, self.totals_before
        if not now.ended:
            return (
                f"There were {counted(now.sessions, 'session')}"
                if now.sessions > 1
                else "There was 1 session"
            )
        if not then.ended:
            return f"{now.done:,} of {counted(now.ended, 'session')} with a known ending got done"
        amount = _in_words(now.done, then.done, "More", "About as much", "Less")
        if now.cost_per_done is None or then.cost_per_done is None:
            return f"{amount} was done {'as' if amount.startswith('About') else 'than'} the week before"
        price = _in_words(now.cost_per_done, then.cost_per_done, "a higher", "about the same", "a lower")
        return f"{amount} was done, at {price} cost for each"

    @property
    def summary(self) -> str:
        """The report in a few lines, for the weekly digest."""
        totals, means = self.totals, self.totals.means
        figures = [
            counted(totals.sessions, "session"),
            f"{percent(means['done'])} done" if totals.ended else "",
            f"{percent(means['on_mission'])} on mission" if totals.outcomes else "",
            f"{self.broken:,} broke a rule" if self.broken else "",
            f"{dollars(totals.spent)} spent" if totals.priced else "",
        ]
        behind = [f"{one.agent}: “{one}”" for one, status in self.targets.items() if status.met is False]
        lines = [
            f"Week of {dateformat.format(self.since, 'j F')}: {self.headline}",
            f"{', '.join(filter(None, figures))}.",
            *(
                f"{card.agent}: {card.standing.sentence}"
                for card in self.needy[:_NAMED]
                if not card.worsening
            ),
            *(f"{agent}: {change.sentence}" for agent, change in self.worse[:_NAMED]),
            *(f"Behind target, {one}" for one in behind[:_NAMED]),
        ]
        return "\n".join(lines)


def _in_words(now: float, then: float, more: str, same: str, less: str) -> str:
    return same if abs(now - then) <= _NOTABLE * then else more if now > then else less
