"""Routes for kinds of work and the rulings on them."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, Subquery
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema
from ninja.errors import HttpError
from pydantic import ConfigDict

from agents.readers.problems import BadInputError, Problem
from directives.models import Directive, Ruling, WorkKind
from observability.api.agents import known_agent
from observability.api.auth import token_of
from observability.api.paging import Page, QueryText, page_of
from observability.results.selections import Selection
from observability.results.tallies import WORK
from observability.reviews import rulings
from observability.scoring.models import Work

router = Router(tags=["Work"])


class SentRuling(Schema):
    model_config = ConfigDict(extra="forbid")

    ruling: Ruling.Choice
    directive: int | None = None


def _records(kinds: Sequence[WorkKind]) -> list[dict[str, Any]]:
    """Kinds of work as JSON. Each takes its status from its latest outcome."""
    selection, own = Selection({kind.agent_id for kind in kinds}), Q(kind__in=[kind.pk for kind in kinds])
    sessions = {
        row["kind"]: row["sessions"] for row in selection.count(WORK, "kind", only=["sessions"], where=own)
    }
    newest = Work.objects.filter(kind=OuterRef("pk")).order_by("-started_at", "-pk").values("pk")[:1]
    pks = WorkKind.objects.filter(pk__in=[kind.pk for kind in kinds]).values_list(Subquery(newest), flat=True)
    latest = {one.kind_id: one for one in Work.objects.filter(pk__in=list(pks)).select_related("placement")}
    ruled = {one.kind_id: one for one in Ruling.objects.filter(kind__in=kinds).latest_of_each_kind()}
    records = []
    for kind in kinds:
        outcome, ruling = latest.get(kind.pk), ruled.get(kind.pk)
        served = [match.get("pk", outcome.directive_id) for match in outcome.matches] if outcome else []
        records.append(
            {
                "pk": kind.pk,
                "agent": kind.agent.name,
                "title": kind.title,
                "sessions": sessions.get(kind.pk, 0),
                "directives": served,
                "sure": outcome is None or outcome.status != Work.Status.UNSURE,
                "decided_by": outcome.decided_by if outcome else "manager" if ruling else "local",
                "ruling": ruling and ruling.choice,
            }
        )
    return records


@router.get("/work", response=Page)
def list_work(
    request: HttpRequest, agent: QueryText | None = None, cursor: str | None = None
) -> dict[str, Any]:
    """Kinds of work, with the directives that each serves."""
    has_work = Exists(Work.objects.filter(kind=OuterRef("pk")))
    kinds = WorkKind.objects.filter(has_work | Exists(Ruling.objects.in_force().filter(kind=OuterRef("pk"))))
    kinds = kinds.filter(agent=known_agent(agent)) if agent else kinds
    return page_of(kinds.select_related("agent"), cursor, _records)


@router.post("/work/{int:pk}/ruling")
def rule(request: HttpRequest, pk: int, sent: SentRuling) -> dict[str, Any]:
    """Settles all work of this kind, past and future."""
    kind = get_object_or_404(WorkKind, pk=pk)
    directive = kind.agent.directives.filter(kind=Directive.Kind.DO, pk=sent.directive or 0).first()
    if sent.ruling == Ruling.Choice.BELONGS and directive is None:
        raise BadInputError(
            Problem("must be the `pk` of a directive that gives this agent work to do", "directive")
        )
    if sent.ruling != Ruling.Choice.BELONGS and sent.directive is not None:
        raise BadInputError(Problem("goes only with the ruling `belongs`", "directive"))
    try:
        rulings.rule_on(kind, sent.ruling, by=token_of(request), directive=directive)
    except rulings.CannotRuleError as error:
        raise HttpError(409, str(error)) from None
    return _records([kind])[0]


@router.delete("/work/{int:pk}/ruling")
def undo(request: HttpRequest, pk: int) -> dict[str, Any]:
    """Undoes its latest ruling, if it has one."""
    kind = get_object_or_404(WorkKind, pk=pk)
    if ruling := rulings.latest_ruling(kind):
        rulings.undo_ruling(ruling, by=token_of(request))
    # Undoing a split puts its work back where it came from.
    return _records(
        [WorkKind.objects.filter(pk=pk).first() or get_object_or_404(WorkKind, pk=kind.split_from_id)]
    )[0]
