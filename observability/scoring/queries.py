"""Queries on what scoring stored: an agent's oversight, sessions' endings, and broken rules."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import cast

from django.db.models import Exists, F, OuterRef, QuerySet

from agents.fields import Ending
from agents.models import Agent
from observability.analysis.conduct import CHECKS, Check
from observability.analysis.endings import SessionResult
from observability.scoring.models import Breach, Correction, Flag, Oversight, ScoreDetails

RECENT_SESSIONS = 100


def oversight_of(agent_pk: int) -> Oversight:
    return Oversight.objects.filter(pk=agent_pk).first() or Oversight(agent_id=agent_pk)


@dataclass(frozen=True)
class Visibility:
    """Which checks can run on an agent, and its tools, going by its recent sessions."""

    tools: list[str]
    switched_off: list[Check]
    blind: list[Check]
    """Switched on, but none of those sessions carried what they need."""


def visibility_of(agent: Agent) -> Visibility:
    latest = agent.scores.order_by("-started_at").values_list("details__checks", flat=True)
    recent, oversight = latest[:RECENT_SESSIONS], oversight_of(agent.pk)
    could_run = {kind for checks in recent for kind in checks}
    tools = {*agent.tools.values_list("name", flat=True), *oversight.allowed_tools}
    return Visibility(
        tools=sorted(tools),
        switched_off=[check for check in CHECKS if check.kind in oversight.checks_off],
        blind=[
            check for check in CHECKS if recent and check.kind not in could_run.union(oversight.checks_off)
        ],
    )


def corrections_of(session_pks: Collection[int]) -> dict[int, Correction]:
    """Managers' corrections, by session. One lapses when its session goes on to another ending."""
    return Correction.objects.filter(message_count=F("session__message_count")).in_bulk(list(session_pks))


def corrected(result: SessionResult, correction: Correction | None) -> SessionResult:
    if correction and correction.ending:
        result = result.ended(cast(Ending, correction.ending), "manager")
    if correction and correction.pushback is not None:
        result = replace(result, pushback=correction.pushback)
    return result


def results_of(session_pks: Collection[int]) -> dict[int, SessionResult]:
    """The ending and pushback of each scored session, with any correction."""
    corrections = corrections_of(session_pks)
    stored = ScoreDetails.objects.filter(pk__in=session_pks).values_list("pk", "result")
    return {pk: corrected(SessionResult(**found), corrections.get(pk)) for pk, found in stored}


def upheld_breaches() -> QuerySet[Breach]:
    upheld = Flag.objects.upheld().filter(pk=OuterRef("flag"), kind="forbidden_work")
    # A session can turn out to be another agent's, and then takes its flags along.
    return Breach.objects.filter(Exists(upheld), flag__session__agent=F("directive__agent"))
