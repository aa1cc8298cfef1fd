"""Filling an empty demo database, through the same actions as real agents and managers use."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

from django.core.management import call_command
from django.utils import timezone

from agents.actions import agent_named
from agents.intake import import_sessions
from agents.models import Agent
from agents.readers.native import read_session
from agents.readers.otlp import sessions_in_requests
from directives.actions import assign_directives
from directives.lists import listed_directive
from observability.accounts.models import User
from observability.demo.alerting import raise_alerts
from observability.demo.cast import Cast, Character, load_cast
from observability.demo.experimenting import stage_experiment
from observability.demo.interrogating import stage_questioning
from observability.demo.judging import switch_on_reply_rules
from observability.demo.managing import hold_audit, hold_last_weeks_review, start_this_weeks_review
from observability.demo.sessions import Record, sessions_of
from observability.demo.traces import as_otlp_request

DEMO_USER = "demo"


def seed_demo(wait_until_scored: Callable[[], None]) -> None:
    """Fill an empty demo database. An existing demo is left alone, with what a visitor changed."""
    # The user is made first and made active last, so an inactive one marks a start that was interrupted.
    if User.objects.filter(username=DEMO_USER, is_active=False, last_login=None).exists():
        call_command("flush", interactive=False, verbosity=0)
    elif User.objects.exists() or Agent.everyone.exists():
        return
    manager = User.objects.create_user(DEMO_USER, role=User.Role.ADMIN, is_active=False)
    cast, now = load_cast(), timezone.now()
    last_week = now - timedelta(days=7)
    sessions = [read_session(one) for character in cast.agents for one in _as_sent(character, cast, now)]

    for character in cast.agents:
        terms = [listed_directive(directive).terms for directive in character.directives]
        assign_directives(
            [(character.name, one) for one in terms],
            author=DEMO_USER,
            at=now - timedelta(days=character.days + 1),
        )
    import_sessions(sent for sent in sessions if sent.started_at and sent.started_at < last_week)
    wait_until_scored()
    for character in cast.agents:
        hold_last_weeks_review(character, agent_named(character.name), manager, last_week, wait_until_scored)
    import_sessions(sent for sent in sessions if sent.started_at and sent.started_at >= last_week)
    wait_until_scored()

    for character in cast.agents:
        agent = agent_named(character.name)
        start_this_weeks_review(character, agent)
        if character.audit:
            hold_audit(character.audit, agent, manager)
        if character.questioning:
            stage_questioning(character.questioning, agent, DEMO_USER)
        Agent.objects.filter(pk=agent.pk).update(
            manager=manager, created_at=now - timedelta(days=character.days)
        )
    raise_alerts(since=last_week)
    switch_on_reply_rules()
    stage_experiment(DEMO_USER, now - timedelta(days=2))
    User.objects.filter(pk=manager.pk).update(is_active=True)


def _as_sent(character: Character, cast: Cast, now: datetime) -> Iterator[Record]:
    played = sessions_of(character, cast.slots, now)
    return sessions_in_requests(map(as_otlp_request, played)) if character.sends == "traces" else played
