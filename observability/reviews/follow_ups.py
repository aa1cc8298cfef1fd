"""Follow-ups: what was agreed, checked against the sessions since it was delivered to the agent."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from math import ceil, log
from typing import Any

from django.db import transaction
from django.db.models import Case, Exists, F, Func, IntegerField, OuterRef, QuerySet, Subquery, When
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from agents.actions import lock_agents
from agents.models import Agent, Session
from directives.models import Revision, Ruling
from observability.accounts.activity import Actor, quoted
from observability.accounts.models import User
from observability.analysis.drift.result import ALARM_LEVELS
from observability.reviews.activity import log_in_review
from observability.reviews.minutes import FollowUpRecord
from observability.reviews.models import FollowUp, open_review
from observability.reviews.queries import About
from observability.scoring.models import Flag, Score, Work
from observability.scoring.placements import PlacementResolver

# The period for a flag's baseline rate. That of a kind of work counts from its first occurrence.
_LATELY = timedelta(days=30)
# The most sessions counted for a baseline rate.
_ENOUGH_FOR_A_RATE = 1000


def _count_sessions(rows: QuerySet[Any], key: str = "session") -> Subquery:
    once = "DISTINCT " if rows.model is Work else ""
    distinct = Func(F(key), template=f"COUNT({once}%(expressions)s)", output_field=IntegerField())
    return Subquery(rows.order_by().annotate(count=distinct).values("count"))


def _occurrences(when: Mapping[str, OuterRef]) -> Case:
    """An expression that counts the sessions in a period that show a follow-up's work or flag."""
    period = {"agent": OuterRef("agent"), **when}
    with_work = Work.objects.filter(**when, kind=OuterRef("kind"))
    with_drift = Score.objects.filter(**period, drift_level__in=ALARM_LEVELS)
    # Session by session, or PostgreSQL reads every flag for each follow-up.
    flags = Flag.objects.upheld().filter(session=OuterRef("pk"), kind=OuterRef(OuterRef("flag_kind")))
    sessions = Session.objects.filter(**period).alias(flag=Subquery(flags.values("pk")[:1]))
    return Case(
        When(kind__isnull=False, then=_count_sessions(with_work)),
        When(flag_kind="drift", then=_count_sessions(with_drift)),
        default=_count_sessions(sessions.filter(flag__isnull=False), "pk"),
    )


def check_follow_ups(follow_ups: QuerySet[FollowUp]) -> list[FollowUpRecord]:
    """Check the open follow-ups against the sessions since their delivery, soonest due first."""
    follow_ups = follow_ups.filter(closed_at=None)
    if not follow_ups.exists():  # Building the query below takes ten times as long as this one.
        return []
    since, before = ({f"started_at__{side}": OuterRef("delivered_at")} for side in ("gte", "lt"))
    own = Score.objects.filter(agent=OuterRef("agent"))
    # A session in which nothing was done could not have shown the work.
    at_work = own.filter(Exists(Work.objects.filter(session=OuterRef("pk"))))
    first = Work.objects.filter(kind=OuterRef("kind")).order_by("started_at")
    enough = own.filter(**before).order_by("-started_at").values("started_at")
    later = {"created_at__gt": OuterRef("created_at")}
    checked = follow_ups.annotate(
        sessions=Case(
            When(kind=None, then=_count_sessions(own.filter(**since))),
            default=_count_sessions(at_work.filter(**since)),
        ),
        occurrences=_occurrences(since),
        first_at=Coalesce(Subquery(first.values("started_at")[:1]), F("created_at") - _LATELY),
        began_at=Greatest("first_at", Coalesce(Subquery(enough[_ENOUGH_FOR_A_RATE - 1 :][:1]), "first_at")),
        sessions_before=_count_sessions(own.filter(**before, started_at__gte=OuterRef("began_at"))),
        occurrences_before=_occurrences(before | {"started_at__gte": OuterRef("began_at")}),
        may_be_assigned=Exists(Revision.objects.filter(**later, directive__agent=OuterRef("agent")))
        | Exists(Ruling.objects.filter(**later, kind=OuterRef("kind"))),
    )
    found = list(checked.select_related("agent", "owner").order_by("due_on", "pk"))
    assigned = _now_assigned([one for one in found if one.may_be_assigned])
    return [
        FollowUpRecord(
            pk=one.pk,
            agent_name=one.agent.name,
            agent_slug=one.agent.slug,
            text=one.text,
            owner=one.owner.get_username() if one.owner else one.agent.name,
            due_on=one.due_on,
            overdue=one.due_on < timezone.localdate(),
            about=one.about,
            delivered_at=one.delivered_at,
            sessions=one.sessions,
            occurrences=one.occurrences,
            assigned=one.pk in assigned,
            needed=_sessions_needed(one.occurrences_before, one.sessions_before),
        )
        for one in found
    ]


def _now_assigned(follow_ups: Sequence[FollowUp]) -> set[int]:
    """The follow-ups whose work a manager has assigned since, by a new directive or a ruling."""
    found = set()
    for agent_pk in {one.agent_id for one in follow_ups if one.kind_id}:
        own = {one: one.kind_id for one in follow_ups if one.kind_id and one.agent_id == agent_pk}
        resolver = PlacementResolver(agent_pk)
        today = resolver.today(own.values())
        for one, decision in ((one, today[kind]) for one, kind in own.items()):
            by_ruling = decision.ruling and decision.ruling.created_at > one.created_at
            by_directive = decision.served.keys() & resolver.history.assigned_after(one.created_at)
            if decision.sure and decision.served and (by_ruling or by_directive):
                found.add(one.pk)
    return found


def _sessions_needed(occurrences: int, sessions: int) -> int:
    """The number of sessions in which something at this rate would occur with 95% probability."""
    # Add two clean sessions, so that one occurrence is not taken for a rate of 100%.
    rate = max(1, occurrences) / (max(1, occurrences, sessions) + 2)
    return ceil(log(0.05) / log(1 - rate))


def close_follow_up(follow_up: FollowUp, *, by: Actor) -> None:
    FollowUp.objects.filter(pk=follow_up.pk, closed_at=None).update(closed_at=timezone.now())
    log_in_review(by, f"closed the follow-up {quoted(follow_up)}", follow_up.agent)


@transaction.atomic
def add_follow_up(
    agent: Agent, *, text: str, owner: User | None, due_on: date, about: str, by: Actor
) -> FollowUp:
    """Add a follow-up. `about` is `work:PK`, `flagged:KIND`, or blank if sessions cannot show it."""
    lock_agents([agent.pk])
    tie = About.named(about)
    agent.work_kinds.filter(pk=tie.kind_pk).update(kept=True)
    log_in_review(by, "added a follow-up", agent)
    return agent.follow_ups.create(
        review=open_review(agent),
        text=text,
        owner=owner,
        due_on=due_on,
        kind=agent.work_kinds.filter(pk=tie.kind_pk).first(),
        flag_kind=tie.flag_kind,
    )
