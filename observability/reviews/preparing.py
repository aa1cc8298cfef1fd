"""Gathering the findings for a 1:1 from the scores of its sessions."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, Sum

from agents.models import Agent, Session, SessionQuerySet
from directives.models import Directive
from observability.analysis.flags import KINDS, SEVERITIES
from observability.reviews.breaches import upheld_breaches
from observability.reviews.causes import causes_near
from observability.reviews.evidence import not_yet_reviewed
from observability.reviews.figures import has_unmatched_work, worst_severity
from observability.reviews.findings import (
    WEEK,
    Behaviour,
    DirectiveProgress,
    Findings,
    FlagGroup,
)
from observability.reviews.standings import ALARM_LEVELS, Concern, Mission, standing_of
from observability.reviews.work_groups import WorkRows
from observability.scoring.models import Flag, FlagQuerySet, ScoreDetails, Work

MAX_GROUPS = 30


def open_sessions(agent: Agent) -> SessionQuerySet:
    return not_yet_reviewed(Session.objects.filter(agent=agent))


def prepare_findings(agent: Agent, sessions: SessionQuerySet) -> Findings:
    # In one pass: an agent that has never had a 1:1 brings its whole history to the first.
    no_work = Q(Q(score__assessed_outcomes=0), ~Exists(Work.objects.filter(session=OuterRef("pk"))))
    alarmed = Q(score__drift_level__in=ALARM_LEVELS)
    totals = sessions.aggregate(
        sessions=Count("pk"),
        first_at=Min("started_at"),
        last_at=Max("started_at"),
        **_mission_figures(),
        scored=Count("score"),
        unassessed=Count("pk", filter=Q(score__status="unassigned")),
        unsure=Count("pk", filter=Q(score__unsure_outcomes__gt=0)),
        empty=Count("pk", filter=no_work),
        first_alarm=Min("started_at", filter=alarmed),
        last_alarm=Max("started_at", filter=alarmed),
    )
    span = {name: totals[name] for name in ("sessions", "first_at", "last_at")}
    whole, last_week = Mission(totals["outcomes"], totals["served"], totals["unmatched_sessions"]), Mission()
    if span["sessions"] and span["last_at"] - span["first_at"] > WEEK + timedelta(days=1):
        recent = sessions.filter(started_at__gt=span["last_at"] - WEEK)
        last_week = Mission(**recent.aggregate(**_mission_figures()))
    behaviour, empty = _behaviour(sessions), totals["empty"]
    alarms = totals["first_alarm"], totals["last_alarm"]
    previous = agent.reviews.completed().first()
    before = previous.frozen_findings if previous else None
    rows = WorkRows(agent, sessions, span["sessions"], before)
    unmatched, unsure, unassessed = (
        rows.groups(status, slice(MAX_GROUPS + 1)) if totals[count] else []
        for status, count in (
            (Work.Status.UNMATCHED, "unmatched_sessions"),
            (Work.Status.UNSURE, "unsure"),
            (Work.Status.UNASSESSED, "unassessed"),
        )
    )
    listed = {"unmatched": unmatched, "unsure": unsure, "unassessed": unassessed}
    flags = _flag_groups(agent, sessions)
    causes = causes_near(agent, behaviour.since) if behaviour.since else []
    standing = standing_of(
        sessions=span["sessions"],
        assigned=agent.directives.assigning_work().exists(),
        # Weeks of good work must not hide a bad last one.
        mission=last_week if last_week.is_low and not whole.is_low else whole,
        drift_level=behaviour.level,
        concerns=[
            Concern(one.kind, one.severity, one.sessions, one.sessions / span["sessions"])
            for one in flags
            if one.state != "resent"
        ],
        empty_sessions=empty,
        to_confirm=bool(unsure),
    )
    return Findings(
        **span,
        standing=standing,
        on_mission=whole.share,
        on_mission_last_week=last_week.share,
        on_mission_before=before.on_mission if before else None,
        previous_at=previous.completed_at if previous else None,
        scored_sessions=totals["scored"],
        empty_sessions=empty,
        ended_alarm=alarms if all(alarms) and not behaviour.alarm else None,
        unassessed_sessions=totals["unassessed"],
        unmatched_sessions=whole.unmatched_sessions,
        unmatched=unmatched[:MAX_GROUPS],
        more_unmatched=len(unmatched) > MAX_GROUPS,
        unassessed=unassessed[:MAX_GROUPS],
        unsure=unsure[:MAX_GROUPS],
        unsure_sessions=totals["unsure"],
        more_unsure=len(unsure) > MAX_GROUPS,
        rarer={status: rows.rarer(status, MAX_GROUPS) for status in listed if listed[status][MAX_GROUPS:]},
        directives=_directive_progress(agent, sessions, span["last_at"]),
        behaviour=behaviour,
        causes=causes,
        flags=flags,
    )


def _mission_figures() -> dict[str, Any]:
    return {
        "outcomes": Sum("score__assessed_outcomes", default=0),
        "served": Sum("score__on_mission_outcomes", default=0),
        "unmatched_sessions": Count("pk", filter=has_unmatched_work("score__")),
    }


def _behaviour(sessions: SessionQuerySet) -> Behaviour:
    latest = sessions.filter(score__drift_score__isnull=False).newest_first()
    drift = ScoreDetails.objects.filter(score=latest.values("pk")[:1]).values_list("drift", flat=True).first()
    return Behaviour.model_validate(drift or {})


def _directive_progress(
    agent: Agent, sessions: SessionQuerySet, last_at: datetime | None
) -> list[DirectiveProgress]:
    covered = sessions.filter(coverage__isnull=False).values_list("coverage__directive")
    worked = {pk: (count, last) for pk, count, last in covered.annotate(Count("pk"), Max("started_at"))}
    assigning = set(agent.directives.assigning_work().values_list("pk", flat=True))
    progress = []
    for directive in agent.directives.order_by("pk"):
        count, last = worked.get(directive.pk, (0, None))
        wordings, broken = _breaches_in(sessions, directive)
        if directive.state == Directive.State.ACTIVE or count or broken:
            progress.append(
                DirectiveProgress(
                    **directive.terms.model_dump(),
                    about=directive.about,
                    pk=directive.pk,
                    sessions=count,
                    last_worked_at=last,
                    idle=directive.pk in assigning and is_idle(directive, last, last_at),
                    overdue=directive.overdue,
                    broken=broken,
                    broken_as=sorted(wordings - {directive.command}),
                )
            )
    return sorted(progress, key=lambda row: (row.kind != "do", -row.sessions, -row.broken))


def is_idle(directive: Directive, worked_at: datetime | None, last_at: datetime | None) -> bool:
    """It has had no work lately, not even work to confirm, although the agent has had sessions."""
    if last_at is None or (directive.starts_at or last_at) > last_at:
        return False
    if worked_at and last_at - worked_at <= WEEK:
        return False
    # The latest work may be in a session that an earlier 1:1 holds.
    lately = {"session__started_at__gte": last_at - WEEK}
    likely = directive.work.filter(status=Work.Status.UNSURE).exclude(matches=[])
    return not (directive.coverage.filter(**lately).exists() or likely.filter(**lately).exists())


def _breaches_in(sessions: SessionQuerySet, directive: Directive) -> tuple[set[str], int]:
    """The wordings that were broken, and in how many sessions."""
    if directive.kind != Directive.Kind.AVOID:
        return set(), 0
    within = Exists(sessions.filter(pk=OuterRef("flag__session")))
    found = list(
        upheld_breaches().filter(within, directive=directive).values_list("command", "flag__session")
    )
    return {command for command, _ in found}, len({pk for _, pk in found})


def _flag_groups(agent: Agent, sessions: SessionQuerySet) -> list[FlagGroup]:
    flags = Flag.objects.filter(Exists(sessions.filter(pk=OuterRef("session"))), session__agent=agent)
    upheld = sorted(
        _counted(flags.upheld()), key=lambda row: (-row["worst"], row["state"] != "open", -row["flags"])
    )
    # So that an agent cannot clear its record unnoticed.
    rows = upheld + [row | {"state": "resent"} for row in _counted(flags.resent_away())]
    reasons = dict(Flag.objects.filter(pk__in=[row["newest"] for row in rows]).values_list("pk", "reason"))
    return [
        FlagGroup(
            **row,
            about=f"{row['state']}:{row['kind']}",
            title=KINDS[row["kind"]].title,
            severity=SEVERITIES[row["worst"]],
            example=reasons[row["newest"]],
        )
        for row in rows
    ]


def _counted(flags: FlagQuerySet) -> list[Any]:
    by_kind = flags.values("kind", "state").order_by("kind")
    sessions = Count("session", distinct=True)
    return list(
        by_kind.annotate(flags=Count("pk"), sessions=sessions, worst=worst_severity(), newest=Max("pk"))
    )
