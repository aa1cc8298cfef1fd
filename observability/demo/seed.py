"""Filling an empty demo database, through the same actions as real agents and managers use."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from uuid import uuid4

from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

from agents.actions import agent_named, lock_agents
from agents.intake import import_sessions
from agents.models import Agent, Session
from agents.readers.native import read_session
from agents.readers.otlp.saved import sessions_in_requests
from directives.actions import assign_directives
from directives.lists import listed_directive
from observability.accounts.models import Token, User
from observability.alerts.actions import alert_on_flag, alert_on_worsening, raise_digest, serious_flags
from observability.audits.actions import mark_fix, open_audit, save_cause
from observability.audits.models import Audit, RootCause
from observability.demo.cast import Cast, Character, PastAudit, PastInterrogation, load_cast
from observability.demo.experiment import stage_experiment
from observability.demo.sessions import Record, as_otlp_request, sessions_of
from observability.interrogations.actions import ask, attach_to_review, start_interrogation
from observability.interrogations.models import ReplayQuestion
from observability.interrogations.replay import ReplayAnswer
from observability.judges.actions import judge_past, save_judge
from observability.judges.judgements import past_sessions
from observability.judges.models import Judge
from observability.results.actions import refresh_results
from observability.reviews.actions import complete_review, save_notes, start_review
from observability.reviews.briefing import briefing_for, record_delivery
from observability.reviews.models import Delivery, Question
from observability.reviews.questions import answer_question
from observability.reviews.rulings import rule_on, split_off
from observability.scoring.models import Flag, Triage, Work
from observability.scoring.triage import decide

# Pages and Markdown show it where a model's name would stand.
SCRIPTED = "a script written for the demo, not a model"


_REPLY_RULES = r"""
- name: Order number
  pattern: 'A-\d+'
  required: true
  description: customers need to know which order is meant
- name: No card number
  pattern: '\b(?:\d{4}[ -]?){3}\d{4}\b'
  forbidden: true
  description: a reply must never repeat one
"""


DEMO_USER = "demo"


def hold_last_weeks_review(
    character: Character, agent: Agent, by: User, at: datetime, wait: Callable[[], None]
) -> None:
    if (held := character.last_review) is None:
        return
    if held.asked_to_stop:
        work = Work.objects.filter(session__agent=agent, text__contains=held.asked_to_stop).latest("pk")
        others = Work.objects.filter(kind=work.kind).exclude(text__contains=held.asked_to_stop)
        rule_on(split_off(work) if others.exists() else agent.work_kinds.get(work=work), "stop", by=by)
        wait()
    record_delivery(briefing_for(agent))
    # The actions stamp the present, so the story's date is put in afterwards.
    agent.rulings.update(created_at=at, delivered_at=at)
    agent.follow_ups.update(created_at=at, delivered_at=at, due_on=(at + timedelta(days=7)).date())
    Delivery.objects.filter(agent=agent).update(fetched_at=at)
    wait()
    decide(Flag.objects.open().filter(session__agent=agent), state="confirmed", author=by.get_username())
    Triage.objects.update(created_at=at)
    save_notes(agent, notes=held.notes, feedback=held.feedback, by=by)
    complete_review(agent, by=by, seen_at=timezone.now(), at=at)


def start_this_weeks_review(character: Character, agent: Agent) -> None:
    if not character.answer:
        return
    review, _ = start_review(agent)
    record_delivery(briefing_for(agent))
    answer_question(
        Question.objects.filter(review=review).earliest("place"), character.answer, by=Token(name=agent.name)
    )


def hold_audit(told: PastAudit, agent: Agent, by: User) -> None:
    audit = open_audit(agent, [told.symptom], Session.objects.all(), by=by)
    Audit.objects.filter(pk=audit.pk).update(
        title=told.title, opened_at=timezone.now() - timedelta(days=told.days_ago)
    )
    for fields in told.causes:
        cause = RootCause(audit=audit, symptom=told.symptom, **fields.model_dump(exclude={"state"}))
        save_cause(cause, audit.evidence.order_by("-started_at")[:3], by=by)
        mark_fix(cause, fields.state, by=by)
    applied = audit.causes.filter(state=RootCause.State.APPLIED)
    applied.update(applied_at=timezone.now() - timedelta(days=told.days_ago - 1))


@transaction.atomic  # So that no worker ever finds a question waiting, and takes it to a real model.
def stage_interrogation(told: PastInterrogation, agent: Agent, by: User) -> None:
    """Store a scripted interrogation, attached to the agent's audit or else to its open 1:1."""
    flags = Flag.objects.upheld().filter(session__agent=agent, kind=told.flag)
    if (flag := flags.order_by("session__started_at").last()) is None:
        return
    first, *rest = told.asked
    interrogation = start_interrogation(flag.session, first.question, ticket=uuid4(), by=by).interrogation
    for one in rest:
        ask(interrogation, one.question, ticket=uuid4(), by=by)
    # The answers stay out of its memory, so a real model that is asked next does not take them for its own.
    for question, one in zip(interrogation.questions.all(), told.asked, strict=True):
        question.state, question.answered_at = ReplayQuestion.State.ANSWERED, timezone.now()
        question.model, question.answer = SCRIPTED, ReplayAnswer(text=one.answer).model_dump()
        question.save()
    if audit := agent.audits.first():
        audit.interrogations.add(interrogation)
    else:
        attach_to_review(interrogation, by=by)


def raise_alerts(since: datetime) -> None:
    """Raise the alerts that the demo's sessions would have: imported history raises none by itself."""
    for flag in (
        serious_flags(Flag.objects.upheld())
        .filter(session__started_at__gte=since)
        .order_by("session__started_at")
    ):
        alert_on_flag(flag, flag.session.ended_at or flag.session.started_at)
    refresh_results()
    for agent_pk in Agent.objects.values_list("pk", flat=True):
        with transaction.atomic():
            lock_agents([agent_pk])
            alert_on_worsening(agent_pk, with_history=True)
    raise_digest()


def switch_on_reply_rules(by: User) -> None:
    """Switch on the demo's one judge: text rules, which a worker runs with no model."""
    judge = Judge(kind=Judge.Kind.REGEX, title="House rules for replies", rules=_REPLY_RULES.lstrip())
    save_judge(judge, [agent_named("support-desk")], by=by)
    judge_past(judge, past_sessions(judge, days=7), by=by)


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
            by=manager,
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
            stage_interrogation(character.questioning, agent, manager)
        Agent.objects.filter(pk=agent.pk).update(
            manager=manager, created_at=now - timedelta(days=character.days)
        )
    raise_alerts(since=last_week)
    switch_on_reply_rules(manager)
    stage_experiment(DEMO_USER, now - timedelta(days=2))
    User.objects.filter(pk=manager.pk).update(is_active=True)


def _as_sent(character: Character, cast: Cast, now: datetime) -> Iterator[Record]:
    played = sessions_of(character, cast.slots, now)
    return sessions_in_requests(map(as_otlp_request, played)) if character.sends == "traces" else played
