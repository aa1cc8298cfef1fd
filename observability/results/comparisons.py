"""Before-and-after comparisons: the series that they read, and how pages word them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from operator import itemgetter

import numpy as np
from django.db.models import Min, Q
from django.utils import timezone
from pydantic import BaseModel, ConfigDict

from agents.language.classifier import Numbers
from agents.models import CustomScore, Session, SessionQuerySet
from agents.text import shorten
from agents.text.english import capitalised, listed, uncapitalised
from directives.models import Directive, Revision
from directives.targets import SCORE
from observability.analysis.comparisons import (
    SIDE_AT_LEAST,
    SIDE_AT_MOST,
    SIDE_SECONDS,
    Change,
    ComparisonVerdict,
    Difference,
    Series,
    What,
    switches,
    thinning,
)
from observability.analysis.topics import TOPIC_BYTES
from observability.results.measures import BROKEN, directions_of, figure, filters_for, label_of
from observability.results.models import Comparison
from observability.results.selections import Agents
from observability.scoring.models import Flag, RuleUse, ScoreDetails, Work
from observability.scoring.queries import upheld_breaches

# A comparison stays on the pages for this long, or for as long as it takes in new sessions.
CURRENT_FOR = timedelta(days=14)

_VERDICTS = {
    "better": ("Better", "good"),
    "worse": ("Worse", "bad"),
    "changed": ("Changed", ""),
    "unclear": ("No clear difference", ""),
    "too_early": ("Too early", ""),
}


_TELLING_CHANGES: dict[What, str] = {"model": "model", "prompt": "prompt_digest", "release": "release"}
# Declining is left out: it is often right, and shows in the share done.
_ENDINGS = ("done", "handed_over", "failed")
_LOWER_IS_BETTER = ("handed_over", "failed", "pushback", "cost")


class MeasureDifference(Difference):
    """The difference in one measure, with its label and its figures in words."""

    label: str

    @property
    def was(self) -> str:
        return figure(self.measure, self.before, is_share=self.is_share)

    @property
    def now(self) -> str:
        return figure(self.measure, self.after, is_share=self.is_share)

    @property
    def moved(self) -> str:
        return "rose" if self.after > self.before else "fell"

    def is_undone_by(self, later: float | None) -> bool:
        """Whether a later value is over half way back to the one before."""
        return later is not None and (later - self.after) / (self.before - self.after or 1) > 0.5

    @property
    def interval(self) -> str:
        def signed(value: float) -> str:
            size = (
                f"{abs(value) * 100:.0f}"
                if self.is_share
                else figure(self.measure, abs(value), is_share=False)
            )
            return f"{'−' if value < 0 else '+'}{size}"

        return f"{signed(self.low)} to {signed(self.high)}{' points' if self.is_share else ''}"

    @property
    def filters(self) -> dict[str, str]:
        return filters_for(self.measure)

    @property
    def badge(self) -> tuple[str, str]:
        return _VERDICTS[self.verdict]


class ComparisonRecord(BaseModel):
    """A `Comparison` as pages word it. Completed 1:1s store it as JSON, so a new field needs a default."""

    model_config = ConfigDict(from_attributes=True)

    start: datetime
    at: datetime
    end: datetime
    changes: list[tuple[What, str, str]]
    verdict: ComparisonVerdict
    one_in: int
    sessions_before: int
    sessions_after: int
    differences: list[MeasureDifference]

    @property
    def badge(self) -> tuple[str, str]:
        return ("Costs more", "warning") if self.is_only_dearer else _VERDICTS[self.verdict]

    @property
    def cause(self) -> str:
        """The cause, as in "its model and its system prompt changed". Empty where none is known."""
        return f"{listed([f'its {name}' for name in self._changed])} changed" if self.changes else ""

    @property
    def _changed(self) -> list[str]:
        """The names of what changed. Drift is named only where nothing else may have caused it."""
        names = [
            "system prompt" if what == "prompt" else what for what, _, _ in self.changes if what != "drift"
        ]
        return names or ["behaviour"]

    @property
    def occasion(self) -> str:
        return f"after {self.cause}" if self.cause else "with no known cause"

    @property
    def switches(self) -> list[str]:
        return [
            f"{f'{what} ' if len(self._changed) > 1 else ''}from {shorten(old, 60)} to {shorten(new, 60)}"
            for what, old, new in self.changes
            if what in ("model", "release")
        ]

    @property
    def clear(self) -> list[MeasureDifference]:
        """The clear differences: those that made the verdict first, and cost last."""
        found = (one for one in self.differences if one.verdict != "unclear")
        return sorted(found, key=lambda one: (one.verdict != self.verdict, one.measure == "cost"))

    @property
    def by_mix(self) -> list[MeasureDifference]:
        return [one for one in self.differences if one.by_mix]

    @property
    def undirected(self) -> list[str]:
        """The scores that clearly changed, and of which nobody has said which way is better."""
        return sorted(name.removeprefix(SCORE) for name in self.measures("changed"))

    def measures(self, verdict: ComparisonVerdict) -> set[str]:
        return {one.measure for one in self.differences if one.verdict == verdict}

    @property
    def is_only_dearer(self) -> bool:
        return self.verdict == "worse" and self.measures("worse") == {"cost"}

    @property
    def size(self) -> float:
        """How bad the comparison is: the largest share by which any measure got worse."""
        worse = (one for one in self.differences if one.verdict == "worse" and one.is_share)
        return max((abs(one.after - one.before) for one in worse), default=0)

    @property
    def sentence(self) -> str:
        moves = "; ".join(
            f"{uncapitalised(one.label)} {one.moved} from {one.was} to {one.now}" for one in self.clear[:3]
        )
        if not moves:
            same = " Its results show no clear difference." if self.verdict == "unclear" else ""
            return f"{capitalised(self.cause)}.{same}"
        return f"{capitalised(moves)}, {self.occasion}."


def comparisons_during(agents: Agents, start: datetime, end: datetime) -> dict[int, list[ComparisonRecord]]:
    """Each agent's comparisons of this period, and earlier ones still current in it, latest first."""
    is_current = Q(end__gt=start) | Q(at__gte=min(end, timezone.now()) - CURRENT_FOR)
    rows = Comparison.objects.filter(is_current, agent__in=agents, at__lt=end)
    found = defaultdict(list)
    for row in rows.reverse():
        found[row.agent_id].append(ComparisonRecord.model_validate(row))
    return found


def worsening_in(comparisons: list[ComparisonRecord]) -> ComparisonRecord | None:
    """The latest worsening that no later gain has made good. Pass the comparisons latest first."""
    standing, since = [], dict[str, float]()
    for one in comparisons:
        worse = [each for each in one.differences if each.verdict == "worse"]
        worse = [each for each in worse if each.measure != "cost"] or worse
        if one.verdict == "worse" and not all(each.is_undone_by(since.get(each.measure)) for each in worse):
            standing.append(one)
        if one.measures("better"):
            since = {each.measure: each.after for each in one.differences} | since
    return min(standing, key=lambda one: one.is_only_dearer, default=None)


@dataclass(frozen=True)
class MeasureHistory:
    """An agent's measures and changes over some time, for `observability.analysis` to compare."""

    series: Series
    starts: list[datetime]
    changes: list[Change]
    labels: dict[str, str]


def one_in_around(agent_pk: int, first: datetime, last: datetime) -> int:
    """The sampling step for comparisons around these days: one session in this many is read."""
    side = timedelta(seconds=SIDE_SECONDS)
    count = Session.objects.filter(agent=agent_pk, started_at__range=(first - side, last)).count()
    return thinning(count * side / (last - first + side))


def reach(own: SessionQuerySet, moment: datetime, sides: int) -> datetime:
    """The time reached by going that many sides of a comparison from a moment, back if negative."""
    span = timedelta(seconds=SIDE_SECONDS * abs(sides))
    beyond = (
        own.filter(started_at__gte=moment).in_order()
        if sides > 0
        else own.filter(started_at__lt=moment).newest_first()
    )
    starts = list(beyond.values_list("started_at", flat=True)[: SIDE_AT_MOST * abs(sides)])
    count = max(sum(abs(start - moment) <= span for start in starts), SIDE_AT_LEAST * abs(sides))
    if len(starts) < count:  # Nothing lies further out.
        return moment + timedelta(days=36_500) * (1 if sides > 0 else -1)
    return starts[count - 1]


def history_of(agent_pk: int, own: SessionQuerySet, first: datetime, last: datetime) -> MeasureHistory:
    sessions = own.filter(started_at__range=(first, last))
    names = ("pk", "started_at", "cost_usd", "score__ending", "score__pushback", "score__topic")
    rows = list(sessions.in_order().values(*names, *_TELLING_CHANGES.values()))
    places = {row["pk"]: at for at, row in enumerate(rows)}
    times = [row["started_at"].timestamp() for row in rows]
    measures: dict[str, Numbers] = defaultdict(lambda: np.full(len(rows), np.nan))
    for ending in _ENDINGS:
        measures[ending][:] = [
            row["score__ending"] == ending if row["score__ending"] else None for row in rows
        ]
    measures["pushback"][:] = [row["score__pushback"] for row in rows]
    measures["cost"][:] = [row["cost_usd"] for row in rows]

    # Each rule by itself and only where it applied, so that a new rule is no worsening.
    scores = CustomScore.objects.filter(session__in=sessions).values_list("session", "name", "value")
    uses = RuleUse.objects.filter(session__in=sessions).values_list("session", "directive")
    breaches = upheld_breaches().filter(flag__session__in=sessions).values_list("flag__session", "directive")
    for pk, name, value in (
        *((pk, SCORE + name, value) for pk, name, value in scores),
        *((pk, f"{BROKEN}{rule}", 0) for pk, rule in uses),
        *((pk, f"{BROKEN}{rule}", 1) for pk, rule in breaches),
    ):
        if pk in places:  # It may have come since the sessions were read.
            measures[name][places[pk]] = value

    directives = list(Directive.objects.filter(agent=agent_pk))
    rules = {f"{BROKEN}{one.pk}": f"Breaches of “{shorten(one.command, 80)}”" for one in directives}
    topics = b"".join(bytes(row["score__topic"] or b"").ljust(TOPIC_BYTES, b"\0") for row in rows)
    work = Work.objects.filter(session__in=sessions, kind__isnull=False).order_by()
    kinds = dict(work.values_list("session").annotate(Min("kind")))
    ways = directions_of(agent_pk, {name for _, name, _ in scores})
    series = Series(
        np.array(times),
        dict(measures),
        np.frombuffer(topics, np.int8).reshape(-1, TOPIC_BYTES).astype(float),
        np.array([kinds.get(pk, 0) for pk in places], int),
        {*_LOWER_IS_BETTER, *rules, *(SCORE + name for name, one in ways.items() if one.better == "lower")},
        {SCORE + name for name, one in ways.items() if not one.better},
    )
    changes = [
        *(
            one
            for what, key in _TELLING_CHANGES.items()
            for one in switches(what, times, [row[key] for row in rows])
        ),
        *_other_changes(agent_pk, first, last),
    ]
    labels = {name: rules.get(name) or label_of(name) for name in measures}
    return MeasureHistory(series, [row["started_at"] for row in rows], changes, labels)


def _other_changes(agent_pk: int, first: datetime, last: datetime) -> list[Change]:
    revised = Revision.objects.filter(directive__agent=agent_pk).exclude(kind=Directive.Kind.TARGET)
    # A directive begins at the start that it was given, and an edit when it was made.
    times = [
        made if place else start or made
        for _, own in groupby(
            revised.order_by("directive", "pk").values_list("directive", "starts_at", "created_at"),
            itemgetter(0),
        )
        for place, (_, start, made) in enumerate(own)
    ]
    alarms = Flag.objects.filter(
        kind="drift", raised=True, session__agent=agent_pk, session__started_at__range=(first, last)
    )
    drifts = ScoreDetails.objects.filter(pk__in=alarms.values("session")).values_list("drift", flat=True)
    began = [one["components"][0]["since"] for one in drifts if one and one["components"]]
    return [
        *(Change(time.timestamp(), "directives") for time in times if first <= time <= last),
        *(Change(datetime.fromisoformat(since).timestamp(), "drift") for since in began),
    ]
