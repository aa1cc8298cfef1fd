"""An agent's work as one row for each kind, as the Work page and the 1:1 list it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from agents.models import Agent
from agents.work.descriptions import share_of_words
from directives.models import Ruling, WorkKind
from observability.results.selections import Selection, merge_rows
from observability.results.tallies import WORK, Row
from observability.results.totals import results_in
from observability.reviews.findings import (
    Findings,
    RareKind,
    WorkExample,
    WorkGroup,
)
from observability.reviews.models import Evidence
from observability.reviews.queries import serving, shared_placements
from observability.scoring.models import Breach, Placement, Work
from observability.scoring.query_plans import unindexed

EXAMPLES = 3
# More are read than shown, since some repeat each other word for word.
_SAMPLE = 12
_ENOUGH_FOR_A_TREND = 6
_NO_KIND = "Work scored by an earlier release"


@dataclass
class WorkRows:
    """The kinds of work in some of an agent's sessions, counted from their tallies."""

    agent: Agent
    selection: Selection
    total: int
    """How many sessions the selection holds."""
    before: Findings | None = None
    """The last 1:1, to tell trends by."""

    @cached_property
    def tallied(self) -> list[Row]:
        """The counts of `Work` rows, for each status, kind, directive, placement and ruling."""
        return self.selection.count(WORK, *WORK.keys)

    def ranked(self, status: str, directive: int | None = None) -> list[Row]:
        """Each kind's counts, the commonest first. `directive` keeps only the work that serves it."""
        rows = merge_rows(WORK, self._among(self.tallied, status, directive), "kind")
        return sorted(rows, key=lambda row: (-row["sessions"], -row["last_at"].timestamp(), row["kind"] or 0))

    def groups(self, status: str, part: slice = slice(None), directive: int | None = None) -> list[WorkGroup]:
        """A `part` of the ranked kinds as the page shows them, with title, examples, trend and ruling."""
        if not (rows := self.ranked(status, directive)[part]):
            return []
        kinds, parts = [row["kind"] for row in rows], list(self._among(self.tallied, status, directive))
        ruled = {row["kind"] for row in parts if row["ruling"]}
        by_model = {row["kind"] for row in parts if not row["ruling"] and row["placement"] in self._by_model}
        work = Work.objects.filter(status=status)
        samples = _newest_of_each_kind(
            work.filter(unindexed(Q(Exists(self.selection.sessions.filter(pk=OuterRef("session")))))),
            rows,
            directive,
        )
        breaches = Breach.objects.filter(pk__in=[row["last_breach"] for row in rows if row["last_breach"]])
        commands = dict(breaches.values_list("pk", "command"))
        rulings = Ruling.objects.filter(kind__in=kinds).latest_of_each_kind().select_related("directive")
        latest = {ruling.kind_id: ruling for ruling in rulings}
        returned = self._returned(kinds)
        return [
            WorkGroup(
                about=":".join(str(one) for one in (status, row["kind"] or 0, directive) if one is not None),
                kind=row["kind"],
                title=self._kinds[row["kind"]][0],
                sessions=row["sessions"],
                first_at=row["first_at"],
                last_at=row["last_at"],
                examples=_examples(samples[row["kind"]]),
                requested=row["asked"],
                unrequested=row["unasked"],
                by_model=row["kind"] in by_model,
                **results_in(row).model_dump(),
                set_apart=self._kinds[row["kind"]][1],
                trend="back since the last 1:1"
                if row["kind"] in returned
                else self._trend(row, status, directive),
                listed_before=bool(self._listed_before(row["kind"], self._kinds[row["kind"]][0])),
                forbidden=row["forbidden"],
                forbidden_by=commands.get(row["last_breach"], ""),
                **(
                    _likeliest(samples[row["kind"]][0])
                    if status in (Work.Status.UNSURE, Work.Status.UNMATCHED)
                    else {}
                ),
                **_as_ruled(latest.get(row["kind"]), applies=row["kind"] in ruled),
            )
            for row in rows
            if samples[row["kind"]]  # Or it has changed since it was counted.
        ]

    def rarer(self, status: str, after: int) -> list[RareKind]:
        """The kinds that rank below the first `after`, by title and count alone."""
        return [
            RareKind(kind=row["kind"], title=self._kinds[row["kind"]][0], sessions=row["sessions"])
            for row in self.ranked(status)[after:]
        ]

    @cached_property
    def _kinds(self) -> dict[int | None, tuple[str, bool]]:
        """Each kind's title, and whether it is set apart."""
        rows = self.agent.work_kinds.values_list("pk", "title", "set_apart")
        found: dict[int | None, tuple[str, bool]] = {
            pk: (title or _NO_KIND, set_apart) for pk, title, set_apart in rows
        }
        return defaultdict(lambda: (_NO_KIND, False), found)

    @cached_property
    def _by_model(self) -> set[int]:
        answered = Placement.objects.filter(kind__agent=self.agent, by_model__has_key="sure")
        return set(answered.values_list("pk", flat=True))

    @cached_property
    def _lately(self) -> list[Row]:
        """The counts for the later half of the sessions."""
        later = self.selection.between(self.selection.start_of(self.total // 2))
        return later.count(WORK, *WORK.keys, only=["sessions"])

    @cached_property
    def _shared(self) -> dict[int, list[int]]:
        return shared_placements({row["kind"] for row in self.tallied})

    def _among(self, rows: list[Row], status: str, directive: int | None) -> Iterator[Row]:
        """The rows of this status and directive. Work that serves several has its cost shared out."""
        for row in rows:
            shared = self._shared.get(row["placement"]) if directive and not row["ruling"] else None
            served = shared or [row["directive"]]
            if row["status"] == status and directive in (None, *served):
                yield row | {
                    name: row[name] / len(served) for name in ("cost", "cost_of_ended") if row.get(name)
                }

    def _listed_before(self, kind: int, title: str = "") -> WorkGroup | None:
        """The kind's row in the last 1:1. One of release 0.1.0 knew its work by title alone."""
        listed = self.before.listed_work if self.before else []
        return next((one for one in listed if (one.kind == kind if one.kind else one.title == title)), None)

    def _returned(self, kinds: Collection[int]) -> set[int]:
        """The kinds that the last 1:1 did not list, and an earlier one did."""
        absent = [kind for kind in kinds if self.before and not self._listed_before(kind)]
        names = {f"{status}:{kind}": kind for kind in absent for status in Work.Status.values}
        earlier = Evidence.objects.filter(review__agent=self.agent, about__in=names)
        return {names[about] for about in earlier.values_list("about", flat=True).distinct()}

    def _trend(self, row: Row, status: str, directive: int | None) -> str:
        """A kind's trend since the last 1:1 or, with none, between the two halves of these sessions."""
        sessions, kind = row["sessions"], row["kind"]
        if self.before:
            if (last_time := self._listed_before(kind, self._kinds[kind][0])) is None:
                return "new since the last 1:1"
            now, then = sessions / self.total, last_time.sessions / self.before.sessions
        elif sessions < _ENOUGH_FOR_A_TREND:
            return ""
        else:
            lately = sum(
                one["sessions"] for one in self._among(self._lately, status, directive) if one["kind"] == kind
            )
            if lately == sessions < self.total:
                return "new"
            now, then = lately, sessions - lately
        return "rising" if now > 1.5 * then else "falling" if then > 1.5 * now else "steady"


def kinds_to_confirm(selection: Selection) -> Counter[int]:
    """How many kinds of work each agent has under To confirm."""
    rows = selection.count(WORK, "agent", "kind", only=["sessions"], where=Q(status=Work.Status.UNSURE))
    return Counter(row["agent"] for row in rows if row["kind"])


def _newest_of_each_kind(
    work: QuerySet[Work], rows: list[Row], directive: int | None
) -> dict[int | None, list[Work]]:
    """Each kind's newest few outcomes. A first query finds how far back they go, so that no more is read."""
    own = work.filter(kind=OuterRef("pk"), started_at__lte=max(row["last_at"] for row in rows))
    oldest = own.order_by("-started_at").values("started_at")[_SAMPLE - 1 : _SAMPLE]
    common = WorkKind.objects.filter(pk__in=[row["kind"] for row in rows if row["outcomes"] > _SAMPLE])
    since, spans = dict(common.values_list("pk", Subquery(oldest))), []
    for row in rows:
        first = since.get(row["kind"])
        first = first if first and first <= row["last_at"] else row["first_at"]
        spans.append(Q(kind=row["kind"], started_at__range=(first, row["last_at"])))
    work = work.filter(Q(*spans, _connector=Q.OR))
    work = work.filter(unindexed(serving(directive, [row["kind"] for row in rows]))) if directive else work
    pks = defaultdict(list)
    for pk, kind in work.order_by("-started_at", "pk").values_list("pk", "kind"):
        pks[kind].append(pk)
    sample = Work.objects.filter(pk__in=[pk for own in pks.values() for pk in own[:_SAMPLE]])
    found: dict[int | None, list[Work]] = defaultdict(list)
    for piece in sample.select_related("directive").order_by("-started_at", "pk"):
        found[piece.kind_id].append(piece)
    return found


def _examples(sample: list[Work]) -> list[WorkExample]:
    sessions = {piece.text: piece.session_id for piece in reversed(sample)}
    newest, *others = dict.fromkeys(piece.text for piece in sample)
    # The least like it come first, so that a kind which mixes two things shows both.
    texts = [newest, *sorted(others, key=lambda text: share_of_words(text, [newest]))]
    return [WorkExample(session=sessions[text], text=text) for text in texts[:EXAMPLES]]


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
