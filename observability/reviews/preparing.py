"""Gathering the findings for a 1:1 from the scores of its sessions."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, Sum

from agents.models import Agent, Session, SessionQuerySet
from directives.models import Directive
from observability.analysis.flags import KINDS, SEVERITIES
from observability.results.records import CURRENT_FOR, comparisons_during, worsening_in
from observability.results.scores import score_means
from observability.results.targets import WEEKS_OF_TREND, targets_of
from observability.results.totals import add_up
from observability.reviews.causes import causes_near
from observability.reviews.concerns import concerns_among, discounts_of
from observability.reviews.evidence import not_yet_reviewed
from observability.reviews.figures import has_unmatched_work, worst_severity
from observability.reviews.findings import (
    WEEK,
    Behaviour,
    DirectiveProgress,
    Findings,
    FlagGroup,
)
from observability.reviews.rules import rule_statuses
from observability.reviews.standings import ALARM_LEVELS, Mission, standing_of
from observability.reviews.work_groups import WorkRows, cost_by_directive
from observability.scoring.models import Flag, FlagQuerySet, ScoreDetails, Work

MAX_GROUPS = 30
MAX_COMPARISONS = 8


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
    own = Flag.objects.filter(Exists(sessions.filter(pk=OuterRef("session"))), session__agent=agent)
    flags, discounts = _flag_groups(own), discounts_of(Agent.objects.filter(pk=agent.pk))
    causes = causes_near(agent, behaviour.since) if behaviour.since else []
    compared, last_at = [], span["last_at"]
    if last_at:
        compared = comparisons_during([agent.pk], span["first_at"], last_at + timedelta.resolution)[agent.pk]
    current = [one for one in compared if one.end > last_at - WEEK or one.at > last_at - CURRENT_FOR]
    targets = list(targets_of([agent.pk], weeks=WEEKS_OF_TREND).values())
    standing = standing_of(
        sessions=span["sessions"],
        assigned=agent.directives.assigning_work().exists(),
        # Weeks of good work must not hide a bad last one.
        mission=last_week if last_week.is_low and not whole.is_low else whole,
        drift_level=behaviour.level_that_counts,
        concerns=concerns_among(own.upheld(), discounts, lambda _: span["sessions"]).get(agent.pk, []),
        discounted={one.kind for one in discounts},
        empty_sessions=empty,
        to_confirm=bool(unsure),
        worsening=worsening_in(current),
        targets=targets,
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
        directives=_directive_progress(
            agent, sessions, span["last_at"], previous.completed_at if previous else None
        ),
        behaviour=behaviour,
        causes=causes,
        flags=flags,
        discounts=discounts,
        totals=add_up(sessions),
        scores=score_means(sessions),
        targets=targets,
        comparisons=compared[:MAX_COMPARISONS],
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
    agent: Agent, sessions: SessionQuerySet, last_at: datetime | None, since: datetime | None
) -> list[DirectiveProgress]:
    covered = sessions.filter(coverage__isnull=False).values_list("coverage__directive")
    worked = {pk: (count, last) for pk, count, last in covered.annotate(Count("pk"), Max("started_at"))}
    assigning = set(agent.directives.assigning_work().values_list("pk", flat=True))
    progress, directives = [], list(agent.directives.exclude(kind=Directive.Kind.TARGET).order_by("pk"))
    costs = cost_by_directive(sessions)
    checks = rule_statuses(directives, sessions, since)
    for directive in directives:
        count, last = worked.get(directive.pk, (0, None))
        check = checks.get(directive.pk)
        broken = check.broken if check else 0
        if directive.state == Directive.State.ACTIVE or count or broken or (check and check.blocked):
            progress.append(
                DirectiveProgress(
                    **directive.terms.model_dump(),
                    about=directive.about,
                    pk=directive.pk,
                    sessions=count,
                    last_worked_at=last,
                    idle=directive.pk in assigning and is_idle(directive, last, last_at),
                    overdue=directive.overdue,
                    cost_usd=costs.get(directive.pk),
                    broken=broken,
                    broken_as=check.broken_as if check else [],
                    check=check,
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


def _flag_groups(flags: FlagQuerySet) -> list[FlagGroup]:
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
