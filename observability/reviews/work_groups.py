"""Outcomes of one kind as one row, for the Work page and the 1:1."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Max, Min, Q, QuerySet, Sum, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from agents.models import Agent, SessionQuerySet
from agents.work.wording import share_of_words
from directives.models import Ruling
from observability.results.work import result_counts, results_in
from observability.reviews.findings import Example, Findings, RareKind, WorkGroup
from observability.reviews.models import Evidence
from observability.scoring.breaches import forbidden_among
from observability.scoring.models import Coverage, Work

EXAMPLES = 3
# More are read than shown, since some repeat each other word for word.
_SAMPLE = 12
_ENOUGH_FOR_A_TREND = 6
_NO_KIND = "Work scored by an earlier release"
_WHEN = "session__started_at"


@dataclass
class WorkRows:
    """Some of an agent's sessions, and the kinds of work in them."""

    agent: Agent
    sessions: SessionQuerySet
    total: int
    """How many sessions those are."""
    before: Findings | None = None
    """The last 1:1, to tell trends by."""

    def _work(self, status: str) -> QuerySet[Work]:
        return Work.objects.filter(session__in=self.sessions, status=status)

    def count(self, status: str) -> int:
        return self._work(status).values("kind").distinct().count()

    def groups(self, status: str, part: slice = slice(None), directive: int | None = None) -> list[WorkGroup]:
        """The commonest first. `directive` narrows matched work to that which serves it."""
        work = self._work(status).filter(directive=directive) if directive else self._work(status)
        starts = self.sessions.in_order().values_list("started_at", flat=True)
        midpoint = starts[self.total // 2 :].first() or timezone.now()
        counted = work.values("kind", "kind__title", "kind__set_apart").annotate(
            sessions=Count("session", distinct=True),
            asked=Count("session", distinct=True, filter=Q(requested=True)),
            unasked=Count("session", distinct=True, filter=Q(requested=False)),
            lately=Count("session", distinct=True, filter=Q(session__started_at__gte=midpoint)),
            by_ruling=Count("ruling"),
            by_model=Count("pk", filter=Q(ruling=None, placement__by_model__has_key="sure")),
            first_at=Min(_WHEN),
            last_at=Max(_WHEN),
            **result_counts(),
        )
        rows = list(counted.order_by("-sessions", "-last_at", "kind")[part])
        kinds = [row["kind"] for row in rows]
        work = work.filter(Q(kind__in=kinds) | Q(kind=None))
        forbidden, samples = forbidden_among(work), _newest_of_each_kind(work)
        rulings = Ruling.objects.filter(kind__in=kinds).latest_of_each_kind().select_related("directive")
        latest = {ruling.kind_id: ruling for ruling in rulings}
        returned = self._returned(kinds)
        return [
            WorkGroup(
                about=":".join(str(one) for one in (status, row["kind"] or 0, directive) if one is not None),
                kind=row["kind"],
                title=row["kind__title"] or _NO_KIND,
                sessions=row["sessions"],
                first_at=row["first_at"],
                last_at=row["last_at"],
                examples=_examples(samples[row["kind"]]),
                requested=row["asked"],
                unrequested=row["unasked"],
                by_model=bool(row["by_model"]),
                **results_in(row).model_dump(),
                set_apart=bool(row["kind__set_apart"]),
                trend="back since the last 1:1" if row["kind"] in returned else self._trend(row),
                forbidden=len(forbidden[row["kind"]].sessions),
                forbidden_by=forbidden[row["kind"]].command,
                **(
                    _likeliest(samples[row["kind"]][0])
                    if status in (Work.Status.UNSURE, Work.Status.UNMATCHED)
                    else {}
                ),
                **_as_ruled(latest.get(row["kind"]), applies=bool(row["by_ruling"])),
            )
            for row in rows
        ]

    def rarer(self, status: str, after: int) -> list[RareKind]:
        """Those that follow so many of `groups`."""
        kinds = self._work(status).values("kind", "kind__title")
        counted = kinds.annotate(sessions=Count("session", distinct=True), last_at=Max(_WHEN))
        return [
            RareKind(kind=row["kind"], title=row["kind__title"] or _NO_KIND, sessions=row["sessions"])
            for row in counted.order_by("-sessions", "-last_at", "kind")[after:]
        ]

    def _listed_before(self, kind: int, title: str = "") -> WorkGroup | None:
        """A 1:1 of version 1 knew its work by title alone."""
        listed = self.before.listed_work if self.before else []
        return next((one for one in listed if (one.kind == kind if one.kind else one.title == title)), None)

    def _returned(self, kinds: Collection[int]) -> set[int]:
        """Those that the last 1:1 did not list, and an earlier one did."""
        absent = [kind for kind in kinds if self.before and not self._listed_before(kind)]
        names = {f"{status}:{kind}": kind for kind in absent for status in Work.Status.values}
        earlier = Evidence.objects.filter(review__agent=self.agent, about__in=names)
        return {names[about] for about in earlier.values_list("about", flat=True).distinct()}

    def _trend(self, row: dict[str, Any]) -> str:
        """Against the last 1:1 or, with none, the later half of these sessions against the earlier."""
        sessions, lately = row["sessions"], row["lately"]
        if self.before:
            if (last_time := self._listed_before(row["kind"], row["kind__title"])) is None:
                return "new since the last 1:1"
            now, then = sessions / self.total, last_time.sessions / self.before.sessions
        elif sessions < _ENOUGH_FOR_A_TREND:
            return ""
        elif lately == sessions < self.total:
            return "new"
        else:
            now, then = lately, sessions - lately
        return "rising" if now > 1.5 * then else "falling" if then > 1.5 * now else "steady"


def cost_by_directive(sessions: SessionQuerySet) -> dict[int, float | None]:
    covered = Coverage.objects.filter(session__in=sessions).values_list("directive")
    return dict(covered.annotate(Sum("cost_usd")))


def _newest_of_each_kind(work: QuerySet[Work]) -> dict[int | None, list[Work]]:
    newest = Window(RowNumber(), partition_by=F("kind"), order_by=[F(_WHEN).desc(), F("pk").asc()])
    found: dict[int | None, list[Work]] = defaultdict(list)
    for piece in (
        work.annotate(place=newest).filter(place__lte=_SAMPLE).select_related("directive").order_by("place")
    ):
        found[piece.kind_id].append(piece)
    return found


def _examples(sample: list[Work]) -> list[Example]:
    sessions = {piece.text: piece.session_id for piece in reversed(sample)}
    newest, *others = dict.fromkeys(piece.text for piece in sample)
    # The least like it come first, so that a kind which mixes two things shows both.
    texts = [newest, *sorted(others, key=lambda text: share_of_words(text, [newest]))]
    return [Example(session=sessions[text], text=text) for text in texts[:EXAMPLES]]


def _likeliest(work: Work) -> dict[str, Any]:
    if work.directive is None:
        return {}
    return {
        "nearest": work.directive.command,
        "nearest_pk": work.directive.pk,
        "is_likely": bool(work.matches),
    }


def _as_ruled(ruling: Ruling | None, *, applies: bool) -> dict[str, Any]:
    if ruling is None:
        return {}
    if not applies:
        return {"latest_ruling": ruling.pk, "lapsed": ruling.directive.command if ruling.directive else ""}
    stop = ruling.pk if ruling.choice == Ruling.Choice.STOP else None
    return {"latest_ruling": ruling.pk, "ruled_by": ruling.author, "ruling": stop}
