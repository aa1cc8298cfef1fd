"""Raising alerts: on serious flags, worse results and silence, and the weekly digest."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from agents.actions import lock_agents
from agents.models import Agent, Session
from agents.text import counted, shorten
from observability.accounts.activity import Actor, Topic, log_activity
from observability.alerts.models import Alert, Notification
from observability.alerts.notifications import addresses, undelivered
from observability.analysis.drift import LEARNING_SESSIONS
from observability.results.comparisons import ComparisonRecord, comparisons_during, worsening_in
from observability.results.selections import DAY
from observability.results.targets import WEEK
from observability.reviews.queries import reviews_due
from observability.reviews.weekly import WeeklyReport, monday_of
from observability.scoring.models import Flag, FlagQuerySet

_RHYTHM_SPAN = 4 * WEEK
_SHORTEST_SILENCE = timedelta(hours=2)
_LONGER_THAN_EVER = 1.5


def alert_on_flags(flags: FlagQuerySet) -> None:
    """Alert on the serious ones among new flags.

    Call it with the agent locked. A one-off import, or a session from before yesterday, raises none.
    """
    now = timezone.now()
    for flag in serious_flags(flags).filter(session__live=True).order_by("pk"):
        if any(time >= now - DAY for time in _times_of(flag) if time):
            alert_on_flag(flag, now)


def _times_of(flag: Flag) -> Iterator[datetime | None]:
    yield from (flag.session.started_at, flag.session.ended_at)
    yield from (
        one.as_message().timestamp for one in flag.session.messages.filter(number__in=flag.messages[-2:])
    )


def alert_after_false_alarms() -> None:
    """Alert again on the later flags of each episode whose first flag has been dismissed."""
    now = timezone.now()
    for alert in Alert.objects.filter(flag__state=Flag.State.DISMISSED, last_seen_at__gt=now - DAY):
        with transaction.atomic():
            lock_agents(filter(None, [alert.agent_id]))
            for flag in Flag.objects.open().filter(pk__in=alert.later_flags.values("pk")).order_by("pk"):
                alert.later_flags.remove(flag)
                alert_on_flag(flag, now)


def serious_flags(flags: FlagQuerySet) -> FlagQuerySet:
    return flags.filter(
        Q(kind="drift", severity="medium") | Q(severity__in=("high", "critical"))
    ).select_related("session__agent")


def alert_on_flag(flag: Flag, at: datetime) -> None:
    """Begin an episode for this flag, or extend one that is under way and was no false alarm."""
    agent = flag.session.agent
    recent = agent.alerts.filter(kind=flag.kind, last_seen_at__gt=at - DAY)
    if episode := recent.filter(Exists(Flag.objects.upheld().filter(pk=OuterRef("flag")))).last():
        agent.alerts.filter(pk=episode.pk).update(last_seen_at=at)
        episode.later_flags.add(flag)
    else:
        words = {"title": f"{agent}: {flag}", "path": agent.get_absolute_url()}
        _raise(Alert(agent=agent, kind=flag.kind, flag=flag, created_at=at, last_seen_at=at, **words))


def alert_on_worsening(agent_pk: int, *, with_history: bool = False) -> None:
    """Alert once on each worsening, and on past ones only if asked. Call it with the agent locked."""
    now, agent = timezone.now(), Agent.everyone.get(pk=agent_pk)
    current = comparisons_during([agent_pk], now - DAY, now)[agent_pk]
    for kind, news, found in _news_in(current):
        # The day on which a worsening began is estimated again as sessions come in.
        since = found.at if found.changes else found.start
        is_live = agent.sessions.filter(live=True, started_at__gte=max(found.at, now - DAY)).exists()
        if (is_live or with_history) and not agent.alerts.filter(kind=kind, created_at__gte=since).exists():
            path = f"{agent.get_absolute_url()}#changes"
            _raise(Alert(agent=agent, kind=kind, title=f"{agent} {news}", reason=found.sentence, path=path))


def _news_in(comparisons: list[ComparisonRecord]) -> Iterator[tuple[str, str, ComparisonRecord]]:
    """Yield the kind, headline and comparison of each alert that is called for.

    A score that changed may be a worsening, so its manager is asked, unless the same news has gone out.
    """
    if worse := worsening_in(comparisons):
        yield ("dearer", "costs more", worse) if worse.is_only_dearer else ("worse", "got worse", worse)
    changed = next((one for one in comparisons if one.undirected), None)
    if changed and changed is not worse:
        yield "changed", "has a score that changed: say which way is better", changed


def alert_on_silence() -> None:
    for agent in Agent.objects.filter(archived_at=None):
        last = agent.sessions.filter(live=True).order_by("received_at", "started_at").last()
        if last is None or timezone.now() - last.received_at < _SHORTEST_SILENCE:
            continue
        with transaction.atomic():
            lock_agents([agent.pk])
            if reason := _unusual_silence(agent, last):
                title, path = f"{agent} has gone silent", agent.get_absolute_url()
                _raise(Alert(agent=agent, kind="silent", title=title, reason=reason, path=path))


def _unusual_silence(agent: Agent, last: Session) -> str | None:
    """Describe the agent's silence, if it is unusually long and has had no alert yet."""
    if agent.alerts.filter(kind="silent", created_at__gt=last.received_at).exists():
        return None
    usual, silence = _longest_gap(agent, last.started_at), timezone.now() - last.received_at
    # A last session that arrived long after it started was only history, and not a sign of life.
    if usual and silence > _LONGER_THAN_EVER * usual and last.received_at - last.started_at < DAY:
        return f"No session for {_length(silence)}. Its longest gap in four weeks was {_length(usual)}."
    return None


def _longest_gap(agent: Agent, until: datetime) -> timedelta | None:
    """The longest recent gap between sessions. None until a whole week, with its weekend, is known."""
    recent = agent.sessions.filter(started_at__gte=until - _RHYTHM_SPAN).order_by("started_at")
    starts = list(recent.values_list("started_at", flat=True))
    if len(starts) < LEARNING_SESSIONS or starts[-1] - starts[0] < WEEK:
        return None
    return max(later - earlier for earlier, later in pairwise(starts))


def _length(span: timedelta) -> str:
    hours = span / timedelta(hours=1)
    if hours < 1:
        return "under an hour"
    return counted(round(hours), "hour") if hours < 48 else counted(round(hours / 24), "day")


@transaction.atomic
def raise_digest() -> None:
    """Raise the weekly digest once from each Monday, if agents worked last week or a 1:1 is due."""
    last_week = WeeklyReport(Agent.objects.all(), monday_of(timezone.localdate()) - WEEK)
    due = [appointment.agent for appointment in reviews_due()]
    sent = Alert.objects.filter(kind="digest", created_at__gte=last_week.end)
    at_work = Session.objects.of_fleet().filter(live=True, started_at__range=(last_week.start, last_week.end))
    if sent.exists() or not (due or at_work.exists()):
        return
    summary = last_week.summary if last_week.totals.sessions else ""
    lock_agents(Agent.objects.values_list("pk", flat=True))
    if not sent.all().exists():
        names = shorten(", ".join(agent.name for agent in due), 1000)
        title = f"1:1s due with {counted(len(due), 'agent')}" if due else "Your agents' week"
        path = reverse("report", query={"week": last_week.since}) if summary else reverse("reviews")
        reason = f"{summary}\n1:1s due: {names}" if summary and due else summary or names
        _raise(Alert(kind="digest", title=title, reason=reason, path=path))


def _raise(alert: Alert) -> None:
    alert.save()
    Notification.objects.bulk_create(
        Notification(alert=alert, address_digest=address.digest, address_name=address.name)
        for address in addresses()
    )


def retry_now(*, by: Actor) -> None:
    undelivered().update(next_attempt_at=timezone.now(), error="")
    log_activity(by, "retried the failed alerts", Topic.ALERTS, link=reverse("alerts"))
