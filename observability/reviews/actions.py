"""Starting and completing a 1:1, and saving its notes."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from agents.actions import lock_agents
from agents.models import Agent, Session
from agents.text import storable
from observability.accounts.activity import Actor, Author, Topic, log_activity
from observability.results.actions import mark_stale
from observability.reviews.activity import log_in_review
from observability.reviews.findings import Findings
from observability.reviews.follow_ups import check_follow_ups
from observability.reviews.minutes import Minutes, QuestionRecord, RulingRecord
from observability.reviews.models import Evidence, Membership, Question, Review, open_review
from observability.reviews.preparation import open_sessions, prepare_findings
from observability.reviews.queries import reviews_due, sessions_about
from observability.reviews.questions import questions_for, questions_in, suggest_questions
from observability.reviews.signals import minutes_wanted, review_completed
from observability.scoring.actions import accept_as_normal
from observability.scoring.backlog import unscored


class NotReadyError(Exception):
    """The 1:1 cannot be changed or completed now. The message says why."""


def start_review(agent: Agent, *, by: Author | None = None) -> tuple[Review, Findings]:
    """Prepare the agent's open 1:1, which puts its questions in the briefing. Safe to repeat."""
    # Outside the transaction, or every other writer would wait for it.
    findings = prepare_findings(agent, open_sessions(agent))
    with transaction.atomic():
        lock_agents([agent.pk])
        review = open_review(agent)
        review.prepared_at = review.prepared_at or timezone.now()
        review.save(update_fields=["prepared_at"])
        suggest_questions(review, questions_for(findings))
    if by:
        log_activity(by, f"started a {review}", Topic.REVIEWS, review)
    return review, findings


def prepare_due_reviews() -> None:
    for appointment in reviews_due():
        # Questions made from half-scored sessions would be the wrong ones; the next round gets them.
        if not appointment.started and not unscored(open_sessions(appointment.agent).sessions).exists():
            start_review(appointment.agent)


@transaction.atomic
def accept_change(agent: Agent, *, by: Actor) -> None:
    """Accept the agent's drift as its new normal, and stop asking it why it changed."""
    accept_as_normal(agent, by=by)
    asked = Question.objects.filter(review__agent=agent, review__completed_at=None, key__startswith="change:")
    asked.filter(edited=False, answered_at=None).delete()
    log_activity(by, f"accepted the way {agent} works as its new normal", Topic.AGENTS, agent)


def minutes_of(
    agent: Agent, review: Review | None, findings: Findings, seen_at: datetime | None = None
) -> Minutes:
    """The minutes of the open 1:1 as they stand. Until it is started, its questions are only suggestions."""
    asked = [question.as_asked(review) for question in questions_in(review)] if review else []
    if findings.sessions and not (review and review.prepared_at):
        asked = _with_suggestions(asked, review, questions_for(findings))
    rulings = [
        RulingRecord(
            pk=ruling.pk,
            title=ruling.kind.title,
            choice=ruling.choice,
            command=ruling.directive.command if ruling.directive else "",
            made_directive=ruling.made_directive,
            author=ruling.author,
            at=ruling.created_at,
        )
        for ruling in agent.rulings.in_force().select_related("directive", "kind")
    ]
    attached: list[tuple[Any, Any]] = (
        minutes_wanted.send(Review, review=review, seen_at=seen_at) if review else []
    )
    return Minutes(
        questions=asked,
        rulings=rulings,
        follow_ups=check_follow_ups(agent.follow_ups.all()),
        **dict(part for _, part in attached),
    )


def _with_suggestions(
    asked: list[QuestionRecord], review: Review | None, wanted: dict[str, str]
) -> list[QuestionRecord]:
    """Add the suggested questions to those asked, each as a manager left it and in its place."""
    touched = set(review.questions.values_list("key", flat=True)) if review else set()
    every = [
        *asked,
        *(QuestionRecord(key=key, text=text) for key, text in wanted.items() if key not in touched),
    ]
    for one in every:
        one.suggested = bool(one.key) and not one.delivered
    places = {key: place for place, key in enumerate(wanted)}
    return sorted(every, key=lambda one: places[one.key] if one.suggested and one.key in places else -1)


@transaction.atomic
def save_notes(agent: Agent, *, notes: str, feedback: str, number: int | None = None, by: Actor) -> None:
    """Save the open 1:1's notes and feedback. `number` is the 1:1 they were written for, counting from 1."""
    lock_agents([agent.pk])
    if number is not None and number != agent.reviews.completed().count() + 1:
        raise NotReadyError("That 1:1 has been completed, and no longer changes.")
    Review.objects.filter(pk=open_review(agent).pk).update(notes=storable(notes), feedback=storable(feedback))
    log_in_review(by, "wrote notes or feedback", agent, ongoing=True)


@transaction.atomic
def complete_review(
    agent: Agent, *, by: Actor, seen_at: datetime, seen: str | None = None, at: datetime | None = None
) -> Review:
    """Freeze the open 1:1. Sessions and answers that arrived after `seen_at` go to the next.

    `seen` is the digest of the findings that the manager was shown.
    """
    lock_agents([agent.pk])
    selection = open_sessions(agent, received_by=seen_at)
    sessions = selection.sessions
    if unscored(sessions).exists():
        raise NotReadyError("Some of its sessions are still being scored. Try again in a moment.")
    findings = prepare_findings(agent, selection)
    if not findings.sessions:
        raise NotReadyError("It has no sessions since the last completed 1:1.")
    if seen is not None and seen != findings.digest:
        raise NotReadyError("Its findings changed while the page was open. Look them over, then complete it.")

    review = open_review(agent)
    if not review.prepared_at:  # The questions that the page suggested are asked after all.
        review.prepared_at = timezone.now()
        suggest_questions(review, questions_for(findings))
    unseen = list(review.answers.filter(answered_at__gt=seen_at).values_list("pk", flat=True))
    minutes = minutes_of(agent, review, findings, seen_at)
    minutes.questions = [one.unanswered() if one.pk in unseen else one for one in minutes.questions]
    review.findings, review.minutes = findings.model_dump(mode="json"), minutes.model_dump(mode="json")
    review.completed_at, review.completed_by = at or timezone.now(), str(by)
    review.agent_name = agent.name
    review.save()
    review_completed.send(Review, review=review, seen_at=seen_at)
    if unseen:
        review.answers.filter(pk__in=unseen).update(answered_in=open_review(agent))
    stopped = [one.pk for one in minutes.follow_ups if one.progress == "stopped"]
    agent.follow_ups.filter(pk__in=stopped, closed_at=None).update(closed_at=timezone.now())
    for about in findings.counts:
        behind = sessions_about(sessions, about).values_list("pk", flat=True)
        Evidence.objects.bulk_create(Evidence(review=review, about=about, session_id=pk) for pk in behind)
    # A session that could not be scored was not really reviewed, so it stays in the open 1:1 too.
    Membership.objects.bulk_create(
        Membership(review=review, session_id=pk, current=state != Session.State.FAILED)
        for pk, state in sessions.values_list("pk", "state")
    )
    mark_stale(Session.objects.filter(memberships__review=review).values_list("agent", "started_at"))
    log_activity(by, f"completed a {review}", Topic.REVIEWS, review)
    return review
