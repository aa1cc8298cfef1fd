"""The Work and Tools pages of an agent."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import accumulate
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db import transaction
from django.db.models import Count, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from agents.actions import lock_agents
from agents.models import Agent, Session, Tool
from agents.tools import ToolRole
from agents.work.descriptions import MAX_TITLE_LENGTH
from directives.models import Directive, Ruling, WorkKind
from directives.terms import MAX_COMMAND_LENGTH
from observability.assistance.queries import OpenDraft, open_drafts
from observability.dashboard.agents.views import results_card
from observability.dashboard.errors import RefusedError, cleaned
from observability.dashboard.forms import StaleGuard
from observability.dashboard.periods import LENGTHS, chosen_period
from observability.dashboard.shortcuts import back, get_agent_or_404, paged, person
from observability.results.selections import Selection
from observability.results.tallies import COVERAGE, RESULTS, SESSIONS, WORK, Row
from observability.results.totals import WorkResults, results_in
from observability.reviews import rulings
from observability.reviews.findings import WorkGroup
from observability.reviews.preparation import is_idle
from observability.reviews.rules import RuleStatus, rule_statuses
from observability.reviews.standings import LOW_ALIGNMENT, MissionShare
from observability.reviews.work import WorkRows
from observability.scoring.actions import set_role
from observability.scoring.backlog import backlog_of
from observability.scoring.models import Work
from observability.scoring.rules import ROLES, toolbox_of

ROWS_PER_PAGE = 25


_SOURCES = {
    "name": "Its name",
    "description": "Its description",
    "hint": "Its own annotation",
    "model": "A language model",
    "default": "Unfamiliar, so taken for a change",
}


class RulingForm(forms.Form):
    """A ruling on work. A `directive` says that it belongs there; the `choice` "directive" makes one."""

    choice = forms.ChoiceField(choices=[*Ruling.Choice.choices, ("directive", "")], required=False)
    directive = forms.ModelChoiceField(
        Directive.objects.none(),
        required=False,
        error_messages={"invalid_choice": "It no longer gives work to do."},
    )
    command = forms.CharField(required=False, max_length=MAX_COMMAND_LENGTH)
    # The kind's latest ruling when the page was shown.
    seen = forms.IntegerField(required=False)

    def __init__(self, sent: Any, agent: Agent) -> None:
        super().__init__(sent)
        directive = cast(forms.ModelChoiceField[Directive], self.fields["directive"])
        directive.queryset = agent.directives.filter(kind=Directive.Kind.DO)


class TitleForm(StaleGuard, forms.Form):
    """The title of a kind of work."""

    text = forms.CharField(label="Title", max_length=MAX_TITLE_LENGTH)


class ToolRoleForm(StaleGuard, forms.Form):
    """What a tool does, as a manager says."""

    role = forms.ChoiceField(choices=list(ROLES.items()), required=False)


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


@dataclass
class WorkPage:
    """What the Work page shows: all of an agent's kinds of work, by status and by directive."""

    agent: Agent
    selection: Selection
    query: QueryDict
    span: tuple[datetime | None, datetime | None] = (None, None)
    """Of the period that those sessions are from."""
    lately: MissionShare = field(default_factory=MissionShare)
    """In the week that the Overview covers. Empty where a period was chosen."""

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

    def _section(self, name: str, status: str, directive: int | None = None) -> WorkSection:
        count = len(self._rows.ranked(status, directive))
        page = Paginator(range(count), ROWS_PER_PAGE).get_page(self.query.get(name))
        part = slice(page.start_index() - 1, page.end_index())
        return WorkSection(name, page, self._rows.groups(status, part, directive), self.query)

    @cached_property
    def by_status(self) -> dict[str, WorkSection]:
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
    def assignments(self) -> list[DirectiveWork]:
        """The directives in force and any other that has work here, the busiest first."""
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

    @cached_property
    def rules(self) -> list[tuple[Directive, RuleStatus]]:
        """The rules in force, the broken ones first."""
        rules = list(self.agent.directives.in_force().filter(kind=Directive.Kind.AVOID).order_by("pk"))
        checks = rule_statuses(rules, self.selection, *self.span)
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


def _choices_for(request: HttpRequest, agent: Agent) -> dict[str, Any]:
    assigned = list(agent.directives.assigning_work().order_by("pk"))
    return {"agent": agent, "assigned": assigned, "editable": person(request).may_decide}


def work(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_agent_or_404(slug)
    backlog, sessions = backlog_of(agent), Session.objects.filter(agent=agent)
    week = chosen_period(request.GET, sessions)
    period = week if "days" in request.GET else None
    span = (period.start, period.end) if period else (None, None)
    selection = Selection([agent.pk], period.start, period.end) if period else Selection([agent.pk])
    page = WorkPage(agent, selection, request.GET, span)
    if not period:
        lately = Selection([agent.pk], week.start, week.end).total(SESSIONS, "outcomes", "served")
        page.lately = MissionShare(lately["outcomes"], lately["served"])
    context = {"work": page, "period": period, "lengths": LENGTHS, "backlog": backlog}
    return render(
        request, "work/work.html", context | results_card(agent, selection) | _choices_for(request, agent)
    )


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


@require_POST
def rule(request: HttpRequest, pk: int) -> HttpResponse:
    kind = get_object_or_404(WorkKind, pk=pk)
    sent = cleaned(RulingForm(request.POST, kind.agent))
    with transaction.atomic():
        lock_agents([kind.agent_id])
        # A second click, or a page left open, must not overturn a ruling unnoticed.
        if (latest := rulings.latest_ruling(kind)) and latest.pk != sent["seen"]:
            raise RefusedError(f"{latest.author} has just ruled that {latest}. Choose again to change that.")
        ruling = _rule_as_sent(request, kind, sent)
    return _tell(request, ruling)


@require_POST
def move_outcome(request: HttpRequest, pk: int) -> HttpResponse:
    outcome = get_object_or_404(Work, pk=pk)
    sent = cleaned(RulingForm(request.POST, outcome.session.agent))
    with transaction.atomic():
        ruling = _rule_as_sent(request, rulings.split_off(outcome), sent)
        Ruling.objects.filter(pk=ruling.pk).update(made_kind=True)
    return _tell(request, ruling, " Outcomes like it will follow in a moment.")


def _rule_as_sent(request: HttpRequest, kind: WorkKind, sent: dict[str, Any]) -> Ruling:
    by = person(request)
    if sent["directive"]:
        return rulings.rule_on(kind, Ruling.Choice.BELONGS, by=by, directive=sent["directive"])
    if sent["choice"] == "directive" and sent["command"]:
        return rulings.make_directive(kind, sent["command"], by=by)
    if sent["choice"] in ("", "directive", Ruling.Choice.BELONGS):
        raise RefusedError("Choose a directive, or write the new one first.")
    return rulings.rule_on(kind, sent["choice"], by=by)


def _tell(request: HttpRequest, ruling: Ruling, more: str = "") -> HttpResponse:
    messages.success(request, f"{ruling}.{more}", extra_tags=reverse("undo-ruling", args=[ruling.pk]))
    return redirect(back(request, reverse("work", args=[ruling.agent.slug])))


@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    ruling = get_object_or_404(Ruling, pk=pk)
    said, page, kind_pk = f"Undone: {ruling}.", reverse("work", args=[ruling.agent.slug]), ruling.kind_id
    rulings.undo_ruling(ruling, by=person(request))
    messages.success(request, said)
    return redirect(back(request, page) if WorkKind.objects.filter(pk=kind_pk).exists() else page)


@require_POST
def rename_kind(request: HttpRequest, pk: int) -> HttpResponse:
    kind = get_object_or_404(WorkKind, pk=pk)
    rulings.rename(
        kind, cleaned(TitleForm(request.POST, initial={"text": kind.title}))["text"], by=person(request)
    )
    return redirect(kind)


def tools(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_agent_or_404(slug)
    backlog, rows = backlog_of(agent), []
    unruled = replace(toolbox_of(agent.pk), ruled={})
    for tool in agent.tools.annotate(sessions=Count("uses")).order_by("-sessions", "name"):
        ours = unruled[tool.name]
        rows.append(
            {
                "tool": tool,
                "does": ROLES[ToolRole(tool.role or ours.role)],
                "ours": ROLES[ours.role],
                "decided_by": tool.ruled_by or _SOURCES[ours.source],
                "is_guessed": not tool.role and ours.source == "default",
            }
        )
    guessed = sum(bool(row["is_guessed"]) for row in rows)
    context = {"agent": agent, "rows": rows, "guessed": guessed, "roles": ROLES, "backlog": backlog}
    return render(request, "work/tools.html", context)


@require_POST
def change_role(request: HttpRequest, pk: int) -> HttpResponse:
    tool = get_object_or_404(Tool, pk=pk)
    set_role(
        tool, cleaned(ToolRoleForm(request.POST, initial={"role": tool.role}))["role"], by=person(request)
    )
    messages.success(request, f"Saved. The sessions that called {tool} are being read again.")
    return redirect("tools", tool.agent.slug)


urlpatterns = [
    path("agents/<slug:slug>/work/", work, name="work"),
    path("agents/<slug:slug>/tools/", tools, name="tools"),
    path("tools/<int:pk>/role/", change_role, name="tool-role"),
    path("work/<int:pk>/", kind, name="work-kind"),
    path("work/<int:pk>/ruling/", rule, name="rule"),
    path("work/<int:pk>/title/", rename_kind, name="rename-work"),
    path("outcomes/<int:pk>/move/", move_outcome, name="move-outcome"),
    path("rulings/<int:pk>/undo/", undo, name="undo-ruling"),
]
