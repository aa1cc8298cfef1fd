"""Computing a 1:1's findings from scores."""

from datetime import datetime, timedelta

from django.db.models import Q

from agents.models import Agent, SessionQuerySet
from directives.models import Directive
from observability.analysis.flags import KINDS, SEVERITIES
from observability.results.comparisons import CURRENT_FOR, comparisons_during, worsening_in
from observability.results.measures import score_means
from observability.results.selections import Selection
from observability.results.tallies import COVERAGE, FLAGS, SESSIONS, Row
from observability.results.targets import WEEK, WEEKS_OF_TREND, targets_of
from observability.results.totals import Totals
from observability.reviews.findings import (
    Behaviour,
    DirectiveProgress,
    Findings,
    FlagGroup,
)
from observability.reviews.queries import causes_near
from observability.reviews.rules import rule_statuses
from observability.reviews.standings import MissionShare, concerns_among, discounts_of, standing_of
from observability.reviews.work import WorkRows
from observability.scoring.backlog import is_being_rescored, unscored
from observability.scoring.models import Flag, ScoreDetails, Work

MAX_GROUPS = 30
MAX_COMPARISONS = 8
_MISSION = ("outcomes", "served", "unmatched")


def open_sessions(agent: Agent, received_by: datetime | None = None) -> Selection:
    return Selection([agent.pk], unreviewed=True, received_by=received_by)


def prepare_findings(agent: Agent, selection: Selection) -> Findings:
    totals = selection.total(SESSIONS)
    span = {name: totals[name] for name in ("sessions", "first_at", "last_at")}
    whole, last_week = MissionShare(*(totals[name] for name in _MISSION)), MissionShare()
    if span["sessions"] and span["last_at"] - span["first_at"] > WEEK + timedelta(days=1):
        recent = selection.between(span["last_at"] - WEEK + timedelta.resolution)
        last_week = MissionShare(*recent.total(SESSIONS, *_MISSION).values())
    behaviour = _behaviour(selection.sessions) if span["sessions"] else Behaviour()
    empty = totals["empty"]
    alarms = totals["first_alarm"], totals["last_alarm"]
    previous = agent.reviews.completed().first()
    before = previous.frozen_findings if previous else None
    rows = WorkRows(agent, selection, span["sessions"], before)
    unmatched, unsure, unassessed = (
        rows.groups(status, slice(MAX_GROUPS + 1)) if totals[count] else []
        for status, count in (
            (Work.Status.UNMATCHED, "unmatched"),
            (Work.Status.UNSURE, "unsure"),
            (Work.Status.UNASSESSED, "unassessed"),
        )
    )
    if unassessed and is_being_rescored(agent.pk) and unscored(selection.sessions).exists():
        unassessed = []  # A directive may have just come to cover it.
    listed = {"unmatched": unmatched, "unsure": unsure, "unassessed": unassessed}
    tallied = selection.count(FLAGS, "agent", "kind", "standing")
    upheld = [row for row in tallied if row["standing"] in (Flag.State.OPEN, Flag.State.CONFIRMED)]
    flags = _flag_groups(upheld, [row for row in tallied if row["standing"] == "resent"])
    discounts = discounts_of(Agent.objects.filter(pk=agent.pk))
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
        concerns=concerns_among(selection, upheld, discounts, lambda _: span["sessions"]).get(agent.pk, []),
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
            agent, selection, span["last_at"], previous.completed_at if previous else None
        ),
        behaviour=behaviour,
        causes=causes,
        flags=flags,
        discounts=discounts,
        totals=Totals.among(totals),
        scores=score_means(selection),
        targets=targets,
        comparisons=compared[:MAX_COMPARISONS],
    )


def _behaviour(sessions: SessionQuerySet) -> Behaviour:
    latest = sessions.filter(score__drift_score__isnull=False).newest_first()
    drift = ScoreDetails.objects.filter(score=latest.values("pk")[:1]).values_list("drift", flat=True).first()
    return Behaviour.model_validate(drift or {})


def _directive_progress(
    agent: Agent, selection: Selection, last_at: datetime | None, since: datetime | None
) -> list[DirectiveProgress]:
    covered = selection.count(COVERAGE, "directive", only=("sessions", "last_at", "cost"))
    worked = {row["directive"]: (row["sessions"], row["last_at"], row["cost"]) for row in covered}
    assigning = set(agent.directives.assigning_work().values_list("pk", flat=True))
    progress, directives = [], list(agent.directives.exclude(kind=Directive.Kind.TARGET).order_by("pk"))
    checks = rule_statuses(directives, selection, since)
    for directive in directives:
        count, last, cost = worked.get(directive.pk, (0, None, None))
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
                    cost_usd=cost,
                    broken=broken,
                    broken_as=check.broken_as if check else [],
                    check=check,
                )
            )
    return sorted(progress, key=lambda row: (row.kind != "do", -row.sessions, -row.broken))


def is_idle(directive: Directive, worked_at: datetime | None, last_at: datetime | None) -> bool:
    """Whether a directive has had no work lately, not even to confirm, though the agent has had sessions."""
    if last_at is None or (directive.starts_at or last_at) > last_at:
        return False
    if worked_at and last_at - worked_at <= WEEK:
        return False
    # The latest work may be in a session that an earlier 1:1 holds.
    lately, own = Selection([directive.agent_id], last_at - WEEK), Q(directive=directive.pk)
    if lately.total(COVERAGE, "sessions", where=own)["sessions"]:
        return False
    if is_being_rescored(directive.agent_id) or not lately.total(SESSIONS, "scored")["scored"]:
        return False
    likely = Work.objects.filter(own, kind__agent=directive.agent_id, status=Work.Status.UNSURE)
    return not likely.filter(started_at__gte=lately.start).exclude(matches=[]).exists()


def _flag_groups(upheld: list[Row], resent: list[Row]) -> list[FlagGroup]:
    """A 1:1's rows of flags, with those that a resend removed, lest an agent clear its record unnoticed."""
    rows = sorted(
        upheld, key=lambda row: (-row["worst"], row["standing"] != "open", -row["flags"], row["kind"])
    )
    rows += sorted(resent, key=lambda row: row["kind"])
    reasons = dict(Flag.objects.filter(pk__in=[row["newest"] for row in rows]).values_list("pk", "reason"))
    return [
        FlagGroup(
            **row,
            state=row["standing"],
            about=f"{row['standing']}:{row['kind']}",
            title=KINDS[row["kind"]].title,
            severity=SEVERITIES[row["worst"]],
            example=reasons.get(row["newest"], ""),
        )
        for row in rows
    ]
