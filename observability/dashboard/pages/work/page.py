"""What the Work page shows: all of an agent's kinds of work, by where each stands."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import accumulate

from django.core.paginator import Page, Paginator
from django.db.models import Count, F, IntegerField, Max, Q
from django.db.models.functions import Coalesce
from django.http import QueryDict

from agents.models import Agent, SessionQuerySet
from directives.models import Directive, Ruling
from observability.assistance.drafts import OpenDraft, open_drafts
from observability.results.work import WorkResults, result_counts, results_in
from observability.reviews.findings import WorkGroup
from observability.reviews.preparing import is_idle
from observability.reviews.rules import RuleStatus, rule_statuses
from observability.reviews.standings import LOW_ALIGNMENT
from observability.reviews.work_groups import WorkRows
from observability.scoring.models import Coverage, Work

ROWS_PER_PAGE = 25


@dataclass(frozen=True)
class Section:
    """Rows of one status or of one directive, a page at a time."""

    name: str
    """Its anchor, and the key of its page number in the address."""
    page: Page[int]
    groups: list[WorkGroup]
    query: QueryDict

    def __bool__(self) -> bool:
        return bool(self.groups)

    @property
    def count(self) -> int:
        return self.page.paginator.count

    @property
    def previous(self) -> dict[str, object]:
        return {**self.query.dict(), self.name: self.page.number - 1}

    @property
    def next(self) -> dict[str, object]:
        return {**self.query.dict(), self.name: self.page.number + 1}


@dataclass(frozen=True)
class Assignment:
    directive: Directive
    sessions: int
    is_idle: bool
    results: WorkResults
    section: Section


@dataclass
class WorkPage:
    agent: Agent
    sessions: SessionQuerySet
    query: QueryDict
    span: tuple[datetime | None, datetime | None] = (None, None)
    """Of the period that those sessions are from."""

    @property
    def drafts(self) -> list[OpenDraft]:
        return open_drafts(self.agent.directives.all())

    @cached_property
    def total(self) -> int:
        return self.sessions.count()

    @cached_property
    def _counts(self) -> list[tuple[str, int | None, int, int]]:
        """For each status and directive, its outcomes and its kinds."""
        work = Work.objects.filter(session__in=self.sessions).values_list("status", "directive")
        # Work that version 1 matched has no kind, and is one row.
        kinds = Count(Coalesce("kind", 0, output_field=IntegerField()), distinct=True)
        return list(work.annotate(Count("pk"), kinds=kinds).order_by())

    def _section(self, name: str, status: str, count: int, directive: int | None = None) -> Section:
        page = Paginator(range(count), ROWS_PER_PAGE).get_page(self.query.get(name))
        part = slice(page.start_index() - 1, page.end_index())
        rows = WorkRows(self.agent, self.sessions, self.total)
        return Section(name, page, rows.groups(status, part, directive) if count else [], self.query)

    @cached_property
    def by_status(self) -> dict[str, Section]:
        rows = WorkRows(self.agent, self.sessions, self.total)
        return {
            status: self._section(status, status, rows.count(status) if self._outcomes(status) else 0)
            for status in Work.Status.values
            if status != Work.Status.MATCHED
        }

    def _outcomes(self, *statuses: str) -> int:
        return sum(count for status, _, count, _ in self._counts if status in statuses)

    @cached_property
    def shares(self) -> dict[str, float]:
        """Of the outcomes that were held against directives; empty where there are none."""
        counts = {
            "assigned": self._outcomes(Work.Status.MATCHED),
            "fine": self._outcomes(Work.Status.ACCEPTED),
            "to confirm": self._outcomes(Work.Status.UNSURE),
            "not assigned": self._outcomes(Work.Status.UNMATCHED),
        }
        return {name: count / sum(counts.values()) for name, count in counts.items() if count}

    @property
    def bar(self) -> list[tuple[str, str, str]]:
        """Each share, with where it starts and its width."""
        parts = zip(self.shares.items(), accumulate(self.shares.values(), initial=0.0), strict=False)
        return [(name, f"{start:.2%}", f"{share:.2%}") for (name, share), start in parts]

    @property
    def finding(self) -> str:
        on_mission = self.shares.get("assigned", 0) + self.shares.get("fine", 0)
        if not self.shares:
            return "It has no directives to hold its work against." if self._counts else "It has no work yet."
        if not {"to confirm", "not assigned"} & self.shares.keys():
            return (
                "All of its work is assigned or fine."
                if "fine" in self.shares
                else "All of its work is assigned."
            )
        if self.shares.get("not assigned", 0) > 1 - LOW_ALIGNMENT:
            return "Much of its work is not assigned."
        return (
            "Most of its work is assigned." if on_mission > 0.5 else "Much of its work is still to confirm."
        )

    @property
    def to_decide(self) -> int:
        """How many kinds wait for an answer."""
        unmatched = Work.objects.filter(session__in=self.sessions, status=Work.Status.UNMATCHED, ruling=None)
        return self.by_status[Work.Status.UNSURE].count + unmatched.values("kind").distinct().count()

    @cached_property
    def assignments(self) -> list[Assignment]:
        """Those in force, and any other that has work here. The busiest first."""
        kinds = {pk: count for status, pk, _, count in self._counts if status == Work.Status.MATCHED}
        covered = Coverage.objects.filter(session__in=self.sessions).values("directive")
        counted = covered.annotate(
            sessions=Count("session", distinct=True), last=Max("session__started_at"), **result_counts()
        )
        worked = {row["directive"]: (row["sessions"], row["last"], results_in(row)) for row in counted}
        latest = self.sessions.aggregate(last=Max("started_at"))["last"]
        in_force = set(self.agent.directives.assigning_work().values_list("pk", flat=True))
        found = []
        for directive in self.agent.directives.filter(pk__in={*in_force, *worked, *filter(None, kinds)}):
            sessions, last, results = worked.get(directive.pk, (0, None, WorkResults()))
            idle = directive.pk in in_force and is_idle(directive, last, latest)
            section = self._section(
                f"directive-{directive.pk}", Work.Status.MATCHED, kinds.get(directive.pk, 0), directive.pk
            )
            found.append(Assignment(directive, sessions, idle, results, section))
        return sorted(found, key=lambda one: (-one.sessions, one.directive.pk))

    @cached_property
    def rules(self) -> list[tuple[Directive, RuleStatus]]:
        """Those in force, the broken ones first."""
        rules = list(self.agent.directives.in_force().filter(kind=Directive.Kind.AVOID).order_by("pk"))
        checks = rule_statuses(rules, self.sessions, *self.span)
        return sorted(((one, checks[one.pk]) for one in rules), key=lambda pair: -pair[1].broken)

    @cached_property
    def rulings(self) -> list[Ruling]:
        """Each with the sessions that it has covered since it was made."""
        since = Count(
            "work__session", distinct=True, filter=Q(work__session__started_at__gte=F("created_at"))
        )
        return list(
            self.agent.rulings.latest_of_each_kind()
            .select_related("kind", "directive")
            .annotate(sessions_since=since)
        )
