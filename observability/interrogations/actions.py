"""Managers' actions on interrogations: asking, asking again, and attaching the answers to a 1:1."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from agents.actions import lock_agents
from agents.models import Session
from agents.safeguards.models import redactor_in_force
from agents.storage import records_of
from agents.text import as_text, storable
from agents.text.values import Json, object_in
from observability.accounts.activity import Actor, Topic, log_activity
from observability.celery import enqueue
from observability.interrogations.models import Interrogation, Memory, ReplayQuestion
from observability.interrogations.replay import steps_of, steps_within
from observability.interrogations.tasks import answer_waiting
from observability.reviews.activity import log_in_review
from observability.reviews.models import open_review

# In characters. Every question sends it all again, so this also bounds what one can cost.
TRANSCRIPT_BUDGET = 200_000


def start_interrogation(session: Session, text: str, *, ticket: UUID, by: Actor) -> ReplayQuestion:
    memory = _memory_of(session)
    with transaction.atomic():
        memory.interrogation = session.interrogations.create(fingerprint=session.fingerprint)
        memory.save()
        question = ask(memory.interrogation, text, ticket=ticket, by=by)
        if question.interrogation_id != memory.interrogation_id:  # The form was sent twice.
            transaction.set_rollback(True)
    return question


def ask(interrogation: Interrogation, text: str, *, ticket: UUID, by: Actor) -> ReplayQuestion:
    new = {
        "interrogation": interrogation,
        "text": redactor_in_force().text(storable(text)),
        "author": str(by),
    }
    question = ReplayQuestion.objects.get_or_create(new, ticket=ticket)[0]
    _queue(question, by)
    return question


def ask_again(question: ReplayQuestion, *, by: Actor) -> None:
    """Queue a failed question again.

    It goes to the end, since the model answers it knowing all that has been answered meanwhile.
    """
    failed = ReplayQuestion.objects.filter(pk=question.pk, state=ReplayQuestion.State.FAILED)
    failed.update(state=ReplayQuestion.State.WAITING, error="", asked_at=timezone.now())
    _queue(question, by)


def _queue(question: ReplayQuestion, by: Actor) -> None:
    agent, page = question.interrogation.session.agent, question.get_absolute_url()
    log_activity(by, f"questioned {agent} about a session", Topic.SESSIONS, link=page, agent=agent)
    transaction.on_commit(lambda: enqueue(answer_waiting))


@transaction.atomic
def attach_to_review(interrogation: Interrogation, *, by: Actor) -> None:
    agent = interrogation.session.agent
    lock_agents([agent.pk])
    open_review(agent).attachments.get_or_create(interrogation=interrogation)
    log_in_review(by, "included an interrogation", agent)


@transaction.atomic
def detach_from_review(interrogation: Interrogation, *, by: Actor) -> None:
    lock_agents([interrogation.session.agent_id])
    interrogation.attachments.filter(review__completed_at=None).delete()
    log_in_review(by, "removed an interrogation", interrogation.session.agent)


def _memory_of(session: Session) -> Memory:
    flagged = {number for flag in session.flags.upheld() for number in flag.messages}
    # Redact again, since more may be redacted now than when it was stored.
    (record,) = redactor_in_force().value(records_of([session]))
    opening = _purpose(record, redactor_in_force().text(session.agent.purpose))
    conversation = [*opening, *record["messages"], *_own_account(record)]
    steps = steps_of(conversation, {number + len(opening) for number in flagged})
    files = None if session.agent.in_fleet else object_in(record["metadata"].get("final_vfs_state"))
    kept = [step.model_dump() for step in steps_within(steps, TRANSCRIPT_BUDGET)]
    return Memory(steps=kept, length=len(steps), files=files or None)


def _purpose(record: Json, agents_purpose: str) -> list[Json]:
    purpose = record["purpose"] or agents_purpose
    if not purpose or any(one["role"] in ("system", "developer") for one in record["messages"]):
        return []
    return [{"role": "system", "content": f"Your purpose: {purpose}"}]


def _own_account(record: Json) -> list[Json]:
    """What the agent reported beside its messages, which for some sessions is all there is."""
    parts = {"Your summary of the session": record["summary"], "Your use of memory": record["memory"]}
    return [
        {"role": "user", "content": f"[{title}, as you reported it]\n{as_text(part)}"}
        for title, part in parts.items()
        if part
    ]
