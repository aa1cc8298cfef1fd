"""How each target stands."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from django.db.models import Q, prefetch_related_objects
from django.utils import timezone
from pydantic import BaseModel

from agents.fields import ENDINGS
from directives.models import Directive, DirectiveQuerySet, Revision
from directives.targets import SCORE, SHARES, Target, is_a_percentage
from directives.terms import TermsVersion, terms_at
from observability.results.measures import figure, filters_for, is_a_share, label_of
from observability.results.selections import Agents, Selection
from observability.results.tallies import SCORES, SESSIONS
from observability.results.totals import Totals

WEEK = timedelta(days=7)
FEWEST_SESSIONS = 10
WEEKS_OF_TREND = 6
# What `Totals.fraction` reads for each measure that is not an ending.
_FIGURES = {
    "pushback": ("pushback", "no_pushback"),
    "on_mission": ("served", "outcomes"),
    "cost": ("cost", "priced"),
}


class TargetStatus(BaseModel):
    """How a target stands. Completed 1:1s store it as JSON, so a new field needs a default."""

    pk: int
    command: str
    target: Target
    due_on: date | None
    end: datetime
    weeks: list[float | None]
    """Its value in each 7 days up to `end`, the oldest first."""
    sessions: int
    """For how many of the last week's it is known."""
    is_share: bool
    wrong_scale: str = ""
    """Why its threshold cannot be held against the score."""

    @property
    def start(self) -> datetime:
        return self.end - WEEK

    @property
    def current(self) -> float | None:
        return self.weeks[-1]

    @property
    def met(self) -> bool | None:
        if self.current is None or self.sessions < FEWEST_SESSIONS or self.wrong_scale:
            return None
        return self.target.is_met_by(self.current)

    @property
    def badge(self) -> tuple[str, str]:
        if self.wrong_scale:
            return "Cannot be measured", ""
        return {True: ("Met", "good"), False: ("Behind", "warning"), None: ("Too few sessions", "")}[self.met]

    def _worded(self, value: float | None) -> str:
        return figure(self.target.measure, value, is_share=self.is_share)

    @property
    def now(self) -> str:
        """The current value in words, with a further digit where a miss would round to the threshold."""
        worded = self._worded(self.current)
        if self.current is None or self.met is not False or worded != self._worded(self.target.threshold):
            return worded
        return (
            f"{self.current:.1%}"
            if self.is_share
            else f"{'$' * (self.target.measure == 'cost')}{self.current:.4g}"
        )

    @property
    def aim(self) -> str:
        side, threshold = "at least" if self.target.at_most is None else "at most", self.target.threshold
        return f"{side} {f'{threshold * 100:g}%' if self.is_share else self._worded(threshold)}"

    @property
    def label(self) -> str:
        return label_of(self.target.measure)

    @property
    def trend(self) -> str:
        before = self.weeks[-2] if len(self.weeks) > 1 else None
        if before is None or self.current is None:
            return ""
        if self._worded(before) == self._worded(self.current):
            return "as the week before"
        return f"{'up' if self.current > before else 'down'} from {self._worded(before)}"

    @property
    def line(self) -> list[float]:
        """The target's weekly values on a scale from 0 to 1, for a sparkline."""
        known = [value for value in self.weeks if value is not None]
        low, high = min([self.target.threshold, *known]), max([self.target.threshold, *known])
        return [(value - low) / (high - low or 1) for value in known]

    @property
    def filters(self) -> dict[str, str]:
        return filters_for(self.target.measure)


def target_statuses(
    directives: Iterable[Directive], end: datetime | None = None, weeks: int = 2
) -> dict[Directive, TargetStatus]:
    """The status of each directive that is a target, at `end` or now."""
    if not (targets := {one: Target.model_validate(one.target) for one in directives if one.target}):
        return {}
    end, agents = min(end or timezone.now(), timezone.now()), {one.agent_id for one in targets}
    names = {one.measure.removeprefix(SCORE) for one in targets.values() if one.measure.startswith(SCORE)}
    measures = {one.measure for one in targets.values() if not one.measure.startswith(SCORE)}
    figures = {"sessions", *(name for one in measures for name in _FIGURES.get(one, ENDINGS))}
    start, *cuts = (end - WEEK * (weeks - week) for week in range(weeks))
    selection = Selection(agents, start, end, cuts=cuts)
    rows = selection.count(SESSIONS, "agent", only=figures)
    totals = defaultdict(Totals, {(row["agent"], row.get("part", 0)): Totals.among(row) for row in rows})
    scores = _scores(selection, names) if names else {}
    found = {}
    for directive, target in targets.items():
        pk, measure = directive.agent_id, target.measure
        each = [
            scores.get((pk, week, measure), (0, 0, True))
            if measure.startswith(SCORE)
            else (*totals[pk, week].fraction(measure), True)
            for week in range(weeks)
        ]
        is_verdict = measure.startswith(SCORE) and all(one[2] for one in each) and 0 <= target.threshold <= 1
        found[directive] = TargetStatus(
            pk=directive.pk,
            command=directive.command,
            target=target,
            due_on=directive.due_on,
            end=end,
            weeks=[amount / count if count else None for amount, count, _ in each],
            sessions=min(each[-1][1], totals[pk, weeks - 1].sessions),
            is_share=measure in SHARES or is_verdict,
            wrong_scale=wrong_scale(pk, target, directive.command),
        )
    return found


def wrong_scale(agent_pk: int, target: Target, sentence: str) -> str:
    """Explain why a percentage cannot be asked of a score that is no share: 0.9 would always be met."""
    if not (target.measure.startswith(SCORE) and is_a_percentage(target, sentence)):
        return ""
    name = target.measure.removeprefix(SCORE)
    ends = Selection([agent_pk]).total(SCORES, "low", "high", where=Q(name=name))
    low, high = ends["low"] or 0.0, ends["high"] or 0.0
    if low >= 0 and high <= 1:
        return ""
    seen = f"has run from {low:g} to {high:g}" if low < high else f"has been {low:g}"
    return f"The score “{name}” {seen} and is no share. Give the mean to aim for as a number on that scale."


def targets_of(agents: Agents, weeks: int = 2) -> dict[Directive, TargetStatus]:
    """The status of these agents' targets that are in force."""
    return target_statuses(_targets(agents).in_force(), weeks=weeks)


def targets_at(agents: Agents, end: datetime, weeks: int = 2) -> dict[Directive, TargetStatus]:
    """The status of the targets that were in force at a past moment, as they were worded then."""
    held, end = [], min(end, timezone.now())
    directives = list(_targets(agents))
    later = Revision.objects.filter(directive__in=_targets(agents), created_at__gt=end)
    revised = set(later.values_list("directive", flat=True))
    prefetch_related_objects([one for one in directives if one.pk in revised], "revisions")
    for directive in directives:
        if directive.pk in revised:
            revisions = sorted(directive.revisions.all(), key=lambda one: one.pk)
            versions = [TermsVersion(one.terms, one.created_at, one.retroactive) for one in revisions]
            vars(directive).update(terms_at(versions, end).model_dump())
        if directive.terms.in_force(end):
            held.append(directive)
    return target_statuses(held, end, weeks)


def _targets(agents: Agents) -> DirectiveQuerySet:
    own = Directive.objects.filter(agent__in=agents, kind=Directive.Kind.TARGET)
    return own.select_related("agent").order_by("agent__name", "pk")


def _scores(weeks: Selection, names: set[str]) -> dict[tuple[int, int, str], tuple[float, int, bool]]:
    """Custom scores by agent, week and measure: their sum and count, and whether all are true or false."""
    figures = ("amount", "sessions", "yes_or_no", "others")
    return {
        (row["agent"], row.get("part", 0), SCORE + row["name"]): (
            row["amount"],
            row["sessions"],
            is_a_share(row),
        )
        for row in weeks.count(SCORES, "agent", "name", only=figures, where=Q(name__in=names))
    }
