"""Routes for listing and deciding flags."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema
from pydantic import ConfigDict

from agents.actions import find_agent
from agents.storage import iso
from observability.analysis.flags import Severity
from observability.api.auth import token_of
from observability.api.paging import Page, QueryText, page_of
from observability.scoring.actions import save_flag_note, triage_flag
from observability.scoring.models import Flag
from observability.scoring.reports import flag_record

router = Router(tags=["Flags"])


class Decision(Schema):
    model_config = ConfigDict(extra="forbid")

    state: Flag.State | None = None
    note: str | None = None


def _records(flags: Sequence[Flag]) -> list[dict[str, Any]]:
    return [
        flag_record(flag)
        | {"agent": flag.session.agent.name, "session": flag.session_id, "created_at": iso(flag.created_at)}
        for flag in flags
    ]


@router.get("/flags", response=Page)
def list_flags(
    request: HttpRequest,
    agent: QueryText | None = None,
    kind: QueryText | None = None,
    severity: Severity | None = None,
    state: Flag.State | None = None,
    cursor: str | None = None,
) -> dict[str, Any]:
    wanted = {"kind": kind, "severity": severity, "state": state}
    flags = Flag.objects.not_withdrawn().filter(**{name: value for name, value in wanted.items() if value})
    flags = flags.filter(session__agent=find_agent(agent)) if agent else flags
    return page_of(flags.select_related("session__agent"), cursor, _records)


@router.patch("/flags/{int:pk}")
def decide(request: HttpRequest, pk: int, decision: Decision) -> dict[str, Any]:
    """Confirm, dismiss or reopen a flag, with a note."""
    flag = get_object_or_404(Flag, pk=pk)
    if decision.state:
        note = "" if decision.note == flag.note else decision.note or ""
        triage_flag(flag, state=decision.state, note=note, by=token_of(request))
    if decision.note is not None:
        save_flag_note(flag, decision.note, by=token_of(request))
    return _records([flag])[0]
