"""Routes for sending sessions and reading their reports."""

from functools import partial
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status

from agents.actions import find_agent
from agents.intake import receive_sessions
from agents.models import Agent, Session
from agents.readers.native import read_session
from agents.readers.records import read_all
from observability.api.auth import AnyToken, own_agent, token_of
from observability.api.bodies import openapi_body, sessions_sent
from observability.api.paging import Page, QueryText, page_of
from observability.scoring import search
from observability.scoring.backlog import refuse_if_full
from observability.scoring.reports import reports_of

router = Router(tags=["Sessions"])

_EXAMPLE = {"agent": "support-desk", "id": "thu-1402", "summary": {"outcomes": ["Refunded order A-1001"]}}


class Acknowledgement(Schema):
    pk: int | None
    """Null for a session that was erased, and so is not stored again."""
    agent: str
    id: str


@router.post(
    "/sessions",
    auth=AnyToken(),
    response={202: list[Acknowledgement]},
    openapi_extra=openapi_body("A session needs `agent`, and `summary` or `messages`.", _EXAMPLE),
)
def send_sessions(request: HttpRequest) -> Status[list[dict[str, Any]]]:
    """Store one session or an array, all or nothing. The answer comes once they are committed."""
    sender = own_agent(request)
    refuse_if_full([sender.name] if sender else [])  # Before the work of reading the body.
    read = partial(read_session, default_agent=sender.name if sender else None, live=True)
    with sessions_sent(request) as records:
        transcripts = read_all(records, read)
        own_agent(request, *(sent.agent for sent in transcripts))
        refuse_if_full(sent.agent for sent in transcripts)
        receipts = receive_sessions(transcripts, owner=sender, sender=token_of(request).sender)
    stored = (receipt.session for receipt in receipts)
    return Status(202, [{"pk": one.pk, "agent": one.agent.name, "id": one.external_id} for one in stored])


@router.get("/sessions", response=Page)
def list_sessions(
    request: HttpRequest,
    agent: QueryText | None = None,
    id: QueryText | None = None,
    flagged: bool | None = None,
    q: str | None = None,
    cursor: str | None = None,
) -> dict[str, Any]:
    """Reports without their messages. An experiment's runs are listed only under their `agent`."""
    sessions = Session.objects.select_related("agent")
    sessions = sessions.filter(agent=find_agent(agent)) if agent else sessions.of_fleet()
    if id:
        own = Session.objects.filter(agent__in=Agent.everyone.all()).values("pk")  # As ids are indexed.
        sessions = sessions.filter(pk__in=own.filter(external_id=id).union(own.filter(sent_id=id)))
    if flagged is not None:
        sessions = search.flagged(sessions, flagged)
    if q:
        sessions = search.mentioning(sessions, q)
    return page_of(sessions, cursor, partial(reports_of, with_messages=False), "started_at")


@router.get("/sessions/{int:pk}")
def read_report(request: HttpRequest, pk: int) -> dict[str, Any]:
    """The whole report."""
    return reports_of([get_object_or_404(Session, pk=pk)])[0]
