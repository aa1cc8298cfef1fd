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
from observability.reviews.questions import answer_question
from observability.reviews.rulings import rule_on, split_off
from observability.scoring.models import Flag, Triage, Work
from observability.scoring.triage import decide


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
