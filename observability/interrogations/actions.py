"""What a manager does: ask, and ask again."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from agents.models import Session
from agents.safeguards.models import redactor_in_force
from agents.storage import records_of
from agents.text import as_text, storable
from agents.text.values import Json, object_in
from observability.celery import enqueue
from observability.interrogations.models import Interrogation, Memory, ReplayQuestion
from observability.interrogations.replay import fitted, steps_of
from observability.interrogations.tasks import answer_waiting

# In characters. Every question sends it all again, so this also bounds what one can cost.
TRANSCRIPT_BUDGET = 200_000


def start_interrogation(session: Session, text: str, *, ticket: UUID, author: str) -> ReplayQuestion:
    memory = _memory_of(session)
    with transaction.atomic():
        memory.interrogation = session.interrogations.create(fingerprint=session.fingerprint)
        memory.save()
        question = ask(memory.interrogation, text, ticket=ticket, author=author)
        if question.interrogation_id != memory.interrogation_id:  # The form was sent twice.
            transaction.set_rollback(True)
    return question


def ask(interrogation: Interrogation, text: str, *, ticket: UUID, author: str) -> ReplayQuestion:
    new = {"interrogation": interrogation, "text": redactor_in_force().text(storable(text)), "author": author}
    question = ReplayQuestion.objects.get_or_create(new, ticket=ticket)[0]
    transaction.on_commit(lambda: enqueue(answer_waiting))
    return question


def ask_again(question: ReplayQuestion) -> None:
    """Queue a failed question again.

    It goes to the end, since the model answers it knowing all that has been answered meanwhile.
    """
    failed = ReplayQuestion.objects.filter(pk=question.pk, state=ReplayQuestion.State.FAILED)
    if failed.update(state=ReplayQuestion.State.WAITING, error="", asked_at=timezone.now()):
        transaction.on_commit(lambda: enqueue(answer_waiting))


def _memory_of(session: Session) -> Memory:
    flagged = {number for flag in session.flags.upheld() for number in flag.messages}
    # Again, since more may be redacted now than when it was stored.
    (record,) = redactor_in_force().value(records_of([session]))
    opening = _purpose(record, redactor_in_force().text(session.agent.purpose))
    conversation = [*opening, *record["messages"], *_own_account(record)]
    steps = steps_of(conversation, {number + len(opening) for number in flagged})
    files = None if session.agent.in_fleet else object_in(record["metadata"].get("final_vfs_state"))
    kept = [step.model_dump() for step in fitted(steps, TRANSCRIPT_BUDGET)]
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
