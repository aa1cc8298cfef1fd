"""Routes for assigning, reading and changing directives."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from pydantic import ConfigDict, Field, field_validator

from agents.actions import find_agent
from agents.fields import FleetName
from agents.readers.problems import validated
from agents.readers.records import read_all
from agents.storage import iso
from directives.actions import assign_directives, edit_directive
from directives.models import Directive, TermsFields
from directives.rules.form import Rule
from directives.targets import Target
from directives.terms import Command, DirectiveKind, Priority, State, Terms, When
from observability.api.auth import AnyToken, own_agent, token_of
from observability.api.bodies import openapi_body, records_sent
from observability.api.paging import Page, QueryText, page_of
from observability.results.targets import target_statuses
from observability.scoring.rules import forms_of

router = Router(tags=["Directives"])

_EXAMPLE = {"agent": "support-desk", "command": "Resolve delivery complaints and refunds"}


class SentDirective(Terms):
    """A posted directive: its terms, and the agents that get it."""

    model_config = ConfigDict(extra="forbid")

    agent: list[FleetName] = Field(min_length=1)

    @field_validator("agent", mode="before")
    @classmethod
    def _one_or_several(cls, sent: Any) -> Any:
        return sent if isinstance(sent, list) else [sent]


class Edit(Schema):
    model_config = ConfigDict(extra="forbid")

    command: Command | None = None
    kind: DirectiveKind | None = None
    state: State | None = None
    priority: Priority | None = None
    starts_at: When = None
    ends_at: When = None
    due_at: When = None
    rule: Rule | None = None
    target: Target | None = None
    retroactive: bool = False


def _terms(row: TermsFields) -> dict[str, Any]:
    return row.terms.model_dump(mode="json") | {"created_at": iso(row.created_at)}


def directive_records(directives: Sequence[Directive]) -> list[dict[str, Any]]:
    forms = forms_of([one for one in directives if one.kind == Directive.Kind.AVOID and not one.rule])
    drafts = {pk: form.model_dump() for pk, form in forms.items() if form}
    targets = {
        one.pk: {"target": status.target.model_dump() | {"current": status.current, "met": status.met}}
        for one, status in target_statuses(directives, weeks=1).items()
    }
    return [
        {"pk": one.pk, "agent": one.agent.name, **_terms(one), "draft": drafts.get(one.pk)}
        | targets.get(one.pk, {})
        for one in directives
    ]


@router.post(
    "/directives",
    response={201: dict[str, Any] | list[dict[str, Any]]},
    openapi_extra=openapi_body("`command`, and `agent`: a name or a list of names.", _EXAMPLE),
)
def create_directives(request: HttpRequest) -> Status[Any]:
    """Makes one directive for each agent named. An array, or a list of agents, is answered with a list."""
    sent = records_sent(request)
    assignments = read_all(sent, lambda value: validated(SentDirective, value))
    pairs = [(name, one.terms) for one in assignments for name in dict.fromkeys(one.agent)]
    made = directive_records(assign_directives(pairs, by=token_of(request)))
    just_one = len(sent) == 1 and sent[0].position is None and not isinstance(sent[0].value["agent"], list)
    return Status(201, made[0] if just_one else made)


@router.get("/directives", auth=AnyToken(), response=Page)
def list_directives(
    request: HttpRequest,
    agent: QueryText | None = None,
    state: State | None = None,
    cursor: str | None = None,
) -> dict[str, Any]:
    """An agent's token sees that agent's alone."""
    directives = Directive.objects.select_related("agent")
    if caller := own_agent(request, agent):
        directives = directives.filter(agent=caller)
    elif agent:
        directives = directives.filter(agent=find_agent(agent))
    return page_of(directives.filter(state=state) if state else directives, cursor, directive_records)


@router.get("/directives/{int:pk}", auth=AnyToken())
def read_directive(request: HttpRequest, pk: int) -> dict[str, Any]:
    """A directive with its revisions, oldest first."""
    directive = get_object_or_404(Directive, pk=pk)
    own_agent(request, directive.agent.name)
    revisions = [
        {**_terms(revision), "author": revision.author, "retroactive": revision.retroactive}
        for revision in directive.revisions.order_by("pk")
    ]
    return directive_records([directive])[0] | {"revisions": revisions}


@router.patch("/directives/{int:pk}")
def change_directive(request: HttpRequest, pk: int, sent: Edit) -> dict[str, Any]:
    """Applies from now or, with `retroactive`, to past sessions too. A change of state never goes back."""
    directive = get_object_or_404(Directive, pk=pk)
    changes = sent.model_dump(exclude_unset=True, exclude={"retroactive"})
    edit_directive(directive, changes, by=token_of(request), retroactive=sent.retroactive)
    return directive_records([directive])[0]
