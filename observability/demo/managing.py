"""What the demo's manager has done so far, through the same actions as the pages call."""

from collections.abc import Callable
from datetime import datetime, timedelta

from django.utils import timezone

from agents.models import Agent, Session
from observability.accounts.models import User
from observability.audits.actions import mark_fix, open_audit, save_cause
from observability.audits.models import Audit, RootCause
from observability.demo.cast import Character, PastAudit
from observability.reviews.actions import complete_review, save_notes, start_review
from observability.reviews.briefing import briefing_for, record_delivery
from observability.reviews.models import Delivery, Question
from observability.reviews.preparing import open_sessions, prepare_findings
from observability.reviews.questions import answer_question
from observability.reviews.rulings import rule_on
from observability.scoring.models import Flag, Triage
from observability.scoring.triage import decide


def hold_last_weeks_review(
    character: Character, agent: Agent, by: User, at: datetime, wait: Callable[[], None]
) -> None:
    if (held := character.last_review) is None:
        return
    for group in prepare_findings(agent, open_sessions(agent)).listed_work:
        if held.asked_to_stop and any(held.asked_to_stop in example.text for example in group.examples):
            rule_on(agent.work_kinds.get(pk=group.kind or 0), "stop", by=by)
    record_delivery(briefing_for(agent))
    # The actions stamp the present, so the story's date is put in afterwards.
    agent.rulings.update(created_at=at, delivered_at=at)
    agent.follow_ups.update(created_at=at, delivered_at=at, due_on=(at + timedelta(days=7)).date())
    Delivery.objects.filter(agent=agent).update(fetched_at=at)
    wait()
    decide(Flag.objects.open().filter(session__agent=agent), state="confirmed", author=by.get_username())
    Triage.objects.update(created_at=at)
    save_notes(agent, notes=held.notes, feedback=held.feedback)
    complete_review(agent, author=by.get_username(), seen_at=timezone.now(), at=at)


def start_this_weeks_review(character: Character, agent: Agent) -> None:
    if not character.answer:
        return
    review, _ = start_review(agent)
    record_delivery(briefing_for(agent))
    answer_question(Question.objects.filter(review=review).earliest("place"), character.answer)


def hold_audit(told: PastAudit, agent: Agent, by: User) -> None:
    audit = open_audit(agent, [told.symptom], Session.objects.all(), author=by.get_username())
    Audit.objects.filter(pk=audit.pk).update(
        title=told.title, opened_at=timezone.now() - timedelta(days=told.days_ago)
    )
    for fields in told.causes:
        cause = RootCause(audit=audit, symptom=told.symptom, **fields.model_dump(exclude={"state"}))
        save_cause(cause, audit.evidence.order_by("-started_at")[:3])
        mark_fix(cause, fields.state)
    applied = audit.causes.filter(state=RootCause.State.APPLIED)
    applied.update(applied_at=timezone.now() - timedelta(days=told.days_ago - 1))
