"""What was agreed, and whether it happened: each follow-up against the sessions since it was delivered."""

from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import Case, Exists, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery, When
from django.utils import timezone

from agents.models import Agent, Session
from agents.roster import lock_agents
from observability.accounts.models import User
from observability.reviews.about import About
from observability.reviews.minutes import Followed
from observability.reviews.models import FollowUp, open_review
from observability.reviews.standings import ALARM_LEVELS
from observability.scoring.models import Flag, Score, Work


def _count_sessions(rows: QuerySet[Any], key: str = "session") -> Subquery:
    distinct = Func(F(key), template="COUNT(DISTINCT %(expressions)s)", output_field=IntegerField())
    return Subquery(rows.order_by().annotate(count=distinct).values("count"))


def check_follow_ups(follow_ups: QuerySet[FollowUp]) -> list[Followed]:
    """The open ones, soonest due first, in one query."""
    since = {"agent": OuterRef("agent"), "started_at__gte": OuterRef("delivered_at")}
    in_sessions = {f"session__{name}": value for name, value in since.items()}
    with_work = Work.objects.filter(**in_sessions, group=OuterRef("group"))
    with_drift = Score.objects.filter(**since, drift_level__in=ALARM_LEVELS)
    # Session by session, or PostgreSQL reads every flag for each follow-up.
    flags = Flag.objects.upheld().filter(session=OuterRef("pk"), kind=OuterRef(OuterRef("flag_kind")))
    with_flag = (
        Session.objects.filter(**since)
        .alias(flag=Subquery(flags.values("pk")[:1]))
        .filter(flag__isnull=False)
    )
    uncovered = Work.objects.filter(session__agent=OuterRef("agent"), group=OuterRef("group"))
    checked = follow_ups.filter(closed_at=None).annotate(
        sessions=_count_sessions(Score.objects.filter(**since)),
        occurrences=Case(
            When(~Q(group=""), then=_count_sessions(with_work)),
            When(flag_kind="drift", then=_count_sessions(with_drift)),
            default=_count_sessions(with_flag, "pk"),
        ),
        assigned=Case(When(group="", then=False), default=~Exists(uncovered)),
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
            occurrences=one.occurrences,
            assigned=one.assigned,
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
