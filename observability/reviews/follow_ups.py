"""What was agreed, and whether it happened: each follow-up against the sessions since it was delivered."""

from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, Func, IntegerField, OuterRef, QuerySet, Subquery
from django.utils import timezone

from agents.models import Agent
from agents.roster import lock_agents
from observability.accounts.models import User
from observability.reviews.about import About
from observability.reviews.minutes import Followed
from observability.reviews.models import FollowUp, open_review
from observability.reviews.verdicts import ALARM_LEVELS
from observability.scoring.models import Flag, Score, Work


def _count_sessions(rows: QuerySet[Any]) -> Subquery:
    distinct = Func(F("session"), template="COUNT(DISTINCT %(expressions)s)", output_field=IntegerField())
    return Subquery(rows.order_by().annotate(count=distinct).values("count"))


def check_follow_ups(follow_ups: QuerySet[FollowUp]) -> list[Followed]:
    """The open ones, soonest due first, in one query."""
    since = {"session__agent": OuterRef("agent"), "session__started_at__gte": OuterRef("delivered_at")}
    checked = follow_ups.filter(closed_at=None).annotate(
        sessions=_count_sessions(Score.objects.filter(**since)),
        with_work=_count_sessions(Work.objects.filter(**since, group=OuterRef("group"))),
        with_drift=_count_sessions(Score.objects.filter(**since, drift_level__in=ALARM_LEVELS)),
        uncovered=Exists(Work.objects.filter(session__agent=OuterRef("agent"), group=OuterRef("group"))),
        with_flag=_count_sessions(Flag.objects.upheld().filter(**since, kind=OuterRef("flag_kind"))),
    )
    return [
        Followed(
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
            occurrences=one.with_work
            if one.group
            else one.with_drift
            if one.flag_kind == "drift"
            else one.with_flag,
            assigned=bool(one.group) and not one.uncovered,
        )
        for one in checked.select_related("agent", "owner").order_by("due_on", "pk")
    ]


def close_follow_ups(follow_ups: QuerySet[FollowUp]) -> None:
    follow_ups.filter(closed_at=None).update(closed_at=timezone.now())


@transaction.atomic
def add_follow_up(agent: Agent, *, text: str, owner: User | None, due_on: date, about: str) -> FollowUp:
    """`about` is `work:TITLE`, `flagged:KIND`, or blank for one that sessions cannot show."""
    lock_agents([agent.pk])
    tie = About.named(about)
    return agent.follow_ups.create(
        review=open_review(agent),
        text=text,
        owner=owner,
        due_on=due_on,
        group=tie.group,
        flag_kind=tie.flag_kind,
    )
