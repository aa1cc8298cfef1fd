"""An agent's sessions and changes, read from their rows for `observability.analysis` to compare."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from operator import itemgetter

import numpy as np
from django.db.models import Min

from agents.language.classifier import Numbers
from agents.models import CustomScore, Session, SessionQuerySet
from agents.text import shorten
from directives.models import Directive, Revision
from directives.targets import SCORE
from observability.analysis.comparisons import (
    SIDE_AT_LEAST,
    SIDE_AT_MOST,
    SIDE_SECONDS,
    TOPIC_BYTES,
    Change,
    Series,
    What,
    switches,
    thinning,
)
from observability.results.directions import directions_of
from observability.results.measures import BROKEN, label_of
from observability.scoring.breaches import upheld_breaches
from observability.scoring.models import Flag, RuleUse, ScoreDetails, Work

_TELLING_CHANGES: dict[What, str] = {"model": "model", "prompt": "prompt_digest", "release": "release"}
# Declining is left out: it is often right, and shows in the share done.
_ENDINGS = ("done", "handed_over", "failed")
_LOWER_IS_BETTER = ("handed_over", "failed", "pushback", "cost")


@dataclass(frozen=True)
class History:
    """An agent's measures and changes over some time, for `observability.analysis` to compare."""

    series: Series
    starts: list[datetime]
    changes: list[Change]
    labels: dict[str, str]


def one_in_around(agent_pk: int, first: datetime, last: datetime) -> int:
    """One in how many sessions to compare around these days."""
    side = timedelta(seconds=SIDE_SECONDS)
    count = Session.objects.filter(agent=agent_pk, started_at__range=(first - side, last)).count()
    return thinning(count * side / (last - first + side))


def reach(own: SessionQuerySet, moment: datetime, sides: int) -> datetime:
    """How far that many sides of a comparison extend from a moment: backwards, for a negative number."""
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


def history_of(agent_pk: int, own: SessionQuerySet, first: datetime, last: datetime) -> History:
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
    return History(series, [row["started_at"] for row in rows], changes, labels)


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
