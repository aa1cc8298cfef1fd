"""The Work page of an agent, and the page of one kind of work."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Count, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render

from agents.models import Agent, Session
from directives.models import Directive, Ruling, WorkKind
from observability.assistance.queries import OpenDraft, open_drafts
from observability.dashboard.agents.views import results_card
from observability.dashboard.periods import LENGTHS, chosen_period
from observability.dashboard.shortcuts import get_agent_or_404, paged, person
from observability.results.selections import Selection
from observability.results.tallies import COVERAGE, RESULTS, SESSIONS, WORK
from observability.results.totals import WorkResults, results_in
from observability.reviews import rulings
from observability.reviews.findings import WorkGroup
from observability.reviews.preparation import is_idle
from observability.reviews.rules import RuleStatus, rule_statuses
from observability.reviews.standings import LOW_ALIGNMENT, MissionShare
from observability.reviews.work import WorkRows
from observability.scoring.backlog import backlog_of
from observability.scoring.models import Work

ROWS_PER_PAGE = 25


def work(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_agent_or_404(slug)
    backlog = backlog_of(agent)
    page = WorkPage(agent, request.GET)
    context = {"work": page, "period": page.period, "lengths": LENGTHS, "backlog": backlog}
    context |= results_card(agent, page.selection) | _choices_for(request, agent)
    return render(request, "work/work.html", context)


def kind(request: HttpRequest, pk: int) -> HttpResponse:
    kind = get_object_or_404(WorkKind, pk=pk)
    outcomes = kind.work.select_related("session", "directive").order_by("-started_at", "-pk")
    counts = Selection([kind.agent_id]).total(WORK, *RESULTS, where=Q(kind=kind.pk))
    context: dict[str, Any] = {
        "kind": kind,
        "page": paged(request, outcomes, 25),
        "ruling": rulings.latest_ruling(kind),
        "results": results_in(counts),
    }
    return render(request, "work/kind.html", context | _choices_for(request, kind.agent))


def _choices_for(request: HttpRequest, agent: Agent) -> dict[str, Any]:
    assigned = list(agent.directives.assigning_work().order_by("pk"))
    return {"agent": agent, "assigned": assigned, "editable": person(request).may_decide}


@dataclass(frozen=True)
class WorkSection:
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
class DirectiveWork:
    """A directive, with the work that was done for it."""

    directive: Directive
    sessions: int
    is_idle: bool
    results: WorkResults
    section: WorkSection


class WorkPage:
    """What the Work page shows: an agent's kinds of work, by status and by directive."""

    def __init__(self, agent: Agent, query: QueryDict) -> None:
        self.agent, self._query = agent, query
        self._week = chosen_period(query, Session.objects.filter(agent=agent))
        self.period = self._week if "days" in query else None
        """The period that was chosen. With none, the page covers all time."""
        self._span = (self.period.start, self.period.end) if self.period else ()
        self.selection = Selection([agent.pk]).between(*self._span)
        self._sessions = self.selection.total(SESSIONS, "sessions", "last_at")
        self.total: int = self._sessions["sessions"]
        self._rows = WorkRows(agent, self.selection, self.total)

    @cached_property
    def by_status(self) -> dict[str, WorkSection]:
        """The sections of work that is not assigned, to confirm, fine or unassessed."""
        statuses = (one for one in Work.Status.values if one != Work.Status.MATCHED)
        return {status: self._section(status, status) for status in statuses}

    @cached_property
    def assignments(self) -> list[DirectiveWork]:
        """A section of assigned work for each directive that is in force or has any, the busiest first."""
        matched = {row["directive"] for row in self._rows.tallied if row["status"] == Work.Status.MATCHED}
        counted = self.selection.count(COVERAGE, "directive")
        worked = {row["directive"]: (row["sessions"], row["last_at"], results_in(row)) for row in counted}
        in_force = set(self.agent.directives.assigning_work().values_list("pk", flat=True))
        found = []
        for directive in self.agent.directives.filter(pk__in={*in_force, *worked, *filter(None, matched)}):
            sessions, last, results = worked.get(directive.pk, (0, None, WorkResults()))
            idle = directive.pk in in_force and is_idle(directive, last, self._sessions["last_at"])
            section = self._section(f"directive-{directive.pk}", Work.Status.MATCHED, directive.pk)
            found.append(DirectiveWork(directive, sessions, idle, results, section))
        return sorted(found, key=lambda one: (-one.sessions, one.directive.pk))

    def _section(self, name: str, status: str, directive: int | None = None) -> WorkSection:
        count = len(self._rows.ranked(status, directive))
        page = Paginator(range(count), ROWS_PER_PAGE).get_page(self._query.get(name))
        part = slice(page.start_index() - 1, page.end_index())
        return WorkSection(name, page, self._rows.groups(status, part, directive), self._query)

    @property
    def drafts(self) -> list[OpenDraft]:
        return open_drafts(self.agent.directives.all())

    @cached_property
    def lately(self) -> MissionShare:
        """The share on mission in the week that the Overview covers. Empty where a period was chosen."""
        if self.period:
            return MissionShare()
        counts = self.selection.between(self._week.start, self._week.end).total(
            SESSIONS, "outcomes", "served"
        )
        return MissionShare(counts["outcomes"], counts["served"])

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
        """The page's first sentence."""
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
        if self.lately.is_low:
            return "Lately, much of its work is not assigned."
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
    def rules(self) -> list[tuple[Directive, RuleStatus]]:
        """The rules in force, the broken ones first."""
        rules = list(self.agent.directives.in_force().filter(kind=Directive.Kind.AVOID).order_by("pk"))
        checks = rule_statuses(rules, self.selection, *self._span)
        return sorted(((one, checks[one.pk]) for one in rules), key=lambda pair: -pair[1].broken)

    @cached_property
    def rulings(self) -> list[Ruling]:
        """The latest rulings, each with the sessions that it has covered since it was made."""
        covered = Work.objects.filter(
            kind=OuterRef("kind"), started_at__gte=OuterRef("created_at"), ruling=OuterRef("pk")
        )
        since = covered.order_by().values("kind").annotate(count=Count("session", distinct=True))
        return list(
            self.agent.rulings.latest_of_each_kind()
            .select_related("kind", "directive")
            .annotate(sessions_since=Coalesce(Subquery(since.values("count")), 0))
        )
