"""What the Work page shows: all of an agent's kinds of work, by where each stands."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import accumulate

from django.core.paginator import Page, Paginator
from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.http import QueryDict

from agents.models import Agent
from directives.models import Directive, Ruling
from observability.assistance.drafts import OpenDraft, open_drafts
from observability.results.selections import Selection
from observability.results.tallies import COVERAGE, SESSIONS, Row
from observability.results.work import WorkResults, results_in
from observability.reviews.findings import WorkGroup
from observability.reviews.preparing import is_idle
from observability.reviews.rules import RuleStatus, rule_statuses
from observability.reviews.standings import LOW_ALIGNMENT
from observability.reviews.work_groups import WorkRows
from observability.scoring.models import Work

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

    def _at(self, number: int) -> QueryDict:
        query = self.query.copy()
        query[self.name] = str(number)
        return query

    @property
    def previous(self) -> QueryDict:
        return self._at(self.page.number - 1)

    @property
    def next(self) -> QueryDict:
        return self._at(self.page.number + 1)


@dataclass(frozen=True)
class Assignment:
    """A directive, with the work that was done for it."""

    directive: Directive
    sessions: int
    is_idle: bool
    results: WorkResults
    section: Section


@dataclass
class WorkPage:
    """What the Work page shows: all of an agent's kinds of work, by status and by directive."""

    agent: Agent
    selection: Selection
    query: QueryDict
    span: tuple[datetime | None, datetime | None] = (None, None)
    """Of the period that those sessions are from."""

    @property
    def drafts(self) -> list[OpenDraft]:
        return open_drafts(self.agent.directives.all())

    @cached_property
    def _sessions(self) -> Row:
        return self.selection.total(SESSIONS, "sessions", "last_at")

    @property
    def total(self) -> int:
        return int(self._sessions["sessions"])

    @cached_property
    def _rows(self) -> WorkRows:
        return WorkRows(self.agent, self.selection, self.total)

    def _section(self, name: str, status: str, directive: int | None = None) -> Section:
        count = len(self._rows.ranked(status, directive))
        page = Paginator(range(count), ROWS_PER_PAGE).get_page(self.query.get(name))
        part = slice(page.start_index() - 1, page.end_index())
        return Section(name, page, self._rows.groups(status, part, directive), self.query)

    @cached_property
    def by_status(self) -> dict[str, Section]:
        return {
            status: self._section(status, status)
            for status in Work.Status.values
            if status != Work.Status.MATCHED
        }

    def _outcomes(self, status: str) -> int:
        return sum(row["outcomes"] for row in self._rows.tallied if row["status"] == status)

    @cached_property
    def shares(self) -> dict[str, float]:
        """Each status's share of the outcomes held against directives; empty where there are none."""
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
            return (
                "It has no directives to hold its work against."
                if self._rows.tallied
                else "It has no work yet."
            )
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
        unruled = (row for row in self._rows.tallied if not row["ruling"])
        unmatched = {row["kind"] for row in unruled if row["status"] == Work.Status.UNMATCHED}
        return self.by_status[Work.Status.UNSURE].count + len(unmatched)

    @cached_property
    def assignments(self) -> list[Assignment]:
        """Those in force, and any other that has work here. The busiest first."""
        matched = {row["directive"] for row in self._rows.tallied if row["status"] == Work.Status.MATCHED}
        counted = self.selection.count(COVERAGE, "directive")
        worked = {row["directive"]: (row["sessions"], row["last_at"], results_in(row)) for row in counted}
        in_force = set(self.agent.directives.assigning_work().values_list("pk", flat=True))
        found = []
        for directive in self.agent.directives.filter(pk__in={*in_force, *worked, *filter(None, matched)}):
            sessions, last, results = worked.get(directive.pk, (0, None, WorkResults()))
            idle = directive.pk in in_force and is_idle(directive, last, self._sessions["last_at"])
            section = self._section(f"directive-{directive.pk}", Work.Status.MATCHED, directive.pk)
            found.append(Assignment(directive, sessions, idle, results, section))
        return sorted(found, key=lambda one: (-one.sessions, one.directive.pk))

    @cached_property
    def rules(self) -> list[tuple[Directive, RuleStatus]]:
        """The rules in force, the broken ones first."""
        rules = list(self.agent.directives.in_force().filter(kind=Directive.Kind.AVOID).order_by("pk"))
        checks = rule_statuses(rules, self.selection, *self.span)
        return sorted(((one, checks[one.pk]) for one in rules), key=lambda pair: -pair[1].broken)

    @cached_property
    def rulings(self) -> list[Ruling]:
        """Each with the sessions that it has covered since it was made."""
        covered = Work.objects.filter(
            kind=OuterRef("kind"), started_at__gte=OuterRef("created_at"), ruling=OuterRef("pk")
        )
        since = covered.order_by().values("kind").annotate(count=Count("session", distinct=True))
        return list(
            self.agent.rulings.latest_of_each_kind()
            .select_related("kind", "directive")
            .annotate(sessions_since=Coalesce(Subquery(since.values("count")), 0))
        )
