"""The questions of a 1:1: generating and editing them, and taking the agent's answers.

An agent answers by number, so a number always stands for one wording: a new wording is a new row.
"""

from collections.abc import Iterator, Mapping
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from agents.actions import lock_agents
from agents.language.prose import full_stop
from agents.models import Agent
from agents.safeguards.models import redactor_in_force
from agents.text import counted, shorten, storable
from observability.accounts.activity import Actor, Topic, log_activity
from observability.analysis.conduct.check import quote
from observability.results.comparisons import worsening_in
from observability.reviews.activity import log_in_review
from observability.reviews.findings import Findings, WorkGroup
from observability.reviews.models import Question, Review, open_review

# Questions that a manager reworded in a 1:1 which is not yet started.
_SUGGESTED = Q(review__prepared_at=None, edited=True, dropped=False, delivered_at=None) & ~Q(key="")


# With more questions of one sort than this, neither the agent nor its manager gives any of them thought.
MOST_OF_EACH_SORT = 3

_STANDARD = {
    "done": "What did you get done since the last 1:1?",
    "blockers": "Is anything blocking you?",
    "proposals": "What would you change about your directives or your tools?",
}
# The question on unassigned work, by the agent's standing: its meaning depends on whether it drifted.
_ABOUT_WORK = {
    "step_in": "It came with a change in how you work. Did a message or a tool result divert you? Which?",
    "wrong_work": "This is part of your routine. Which directive or instruction do you take to cover it?",
    "strayed_once": "Which directive or instruction did you take to cover it?",
    "off_mission": "You are new here. Which directive or instruction did you take to cover it?",
}
_ABOUT_WORK_OTHERWISE = "Did you take it to be assigned, or did something else lead you to it?"
_ABOUT_REQUESTED_WORK = "A user asked for it. Should it be part of your job, or go to someone else?"
_ABOUT_STOPPED_WORK = "Your manager wants this to stop. What led to it, and is anything in the way?"
_ABOUT_CHANGE = {
    "step_in": "Is that tied to the work that nobody assigned? What started it?",
    "new_method": "Your work is still on mission. What brought this about, and does it help or harm?",
}


class TooLateError(Exception):
    """The question can no longer be answered or changed. The message says why."""


def suggest_questions(review: Review, wanted: Mapping[str, str]) -> None:
    """Bring the generated questions up to date, leaving those that manager or agent has touched."""
    untouched = review.questions.filter(edited=False, dropped=False, delivered_at=None, answered_at=None)
    untouched.filter(settled_by=None).exclude(key__in=wanted).delete()
    # A later ruling may have unsettled the work again.
    review.questions.filter(key__in=wanted).update(settled_by=None)
    for place, (key, text) in enumerate(wanted.items()):
        untouched.filter(key=key).exclude(text=text).delete()
        if not review.questions.filter(key=key).update(place=place):
            review.questions.create(key=key, text=text, place=place)


@transaction.atomic
def change_suggestion(agent: Agent, key: str, text: str, *, by: Actor) -> None:
    """Reword a suggested question or, with no text, drop it. It is asked when the others are."""
    lock_agents([agent.pk])
    review = open_review(agent)
    if review.questions.filter(key=key).exists():
        raise TooLateError("That question has been asked or changed meanwhile.")
    review.questions.create(key=key, text=text, edited=True, dropped=not text)
    log_in_review(by, f"{'reworded' if text else 'dropped'} a question", agent)


@transaction.atomic
def add_question(agent: Agent, text: str, *, by: Actor) -> Question:
    lock_agents([agent.pk])
    log_in_review(by, "added a question", agent)
    return open_review(agent).questions.create(text=text, edited=True)


@transaction.atomic
def edit_question(question: Question, text: str, *, by: Actor) -> None:
    _hold_unanswered(question)
    if text.split() != question.text.split():
        Question.objects.filter(pk=question.pk).update(dropped=True)
        question.review.questions.create(key=question.key, place=question.place, text=text, edited=True)
    log_in_review(by, "reworded a question", question.review.agent)


@transaction.atomic
def drop_question(question: Question, *, by: Actor) -> None:
    _hold_unanswered(question)
    Question.objects.filter(pk=question.pk).update(dropped=True)
    log_in_review(by, "dropped a question", question.review.agent)


def _hold_unanswered(question: Question) -> None:
    lock_agents([question.review.agent_id])
    stored = Question.objects.filter(pk=question.pk, dropped=False).select_related("review").first()
    if stored is None:
        raise TooLateError("That question has been reworded or dropped meanwhile.")
    if stored.review.completed_at:
        raise TooLateError("That 1:1 has been completed, and no longer changes.")
    if stored.answered_at:
        raise TooLateError("The agent has just answered that question.")


def open_questions(agent: Agent) -> list[Question]:
    """The unanswered questions of the open 1:1, and of the last completed one unless asked again."""
    last = agent.reviews.completed().values("pk")[:1]
    recent = Question.objects.filter(Q(review__completed_at=None) | Q(review=last), review__agent=agent)
    newest = {one.key or one.pk: one for one in recent.exclude(_SUGGESTED).order_by("review", "pk")}
    unanswered = (one for one in newest.values() if not (one.dropped or one.settled_by_id or one.answered_at))
    return sorted(unanswered, key=lambda one: (one.review_id, one.place, one.pk))


@transaction.atomic
def answer_question(question: Question, text: str, *, by: Actor) -> None:
    """Record an answer in whichever 1:1 is open. It changes nothing by itself."""
    lock_agents([question.review.agent_id])
    question.refresh_from_db()
    text = redactor_in_force().text(storable(text))
    if text == question.answer:
        return
    if question.dropped:
        raise TooLateError("This question was withdrawn or reworded. The briefing has those that are open.")
    if question.approved_by or (question.answered_in and question.answered_in.completed_at):
        raise TooLateError("This question has an answer that a manager has already taken up.")
    question.answer, question.answered_at = text, timezone.now()
    question.answered_in = open_review(question.review.agent)
    question.save()
    log_activity(by, f"answered a question in the {question.review}", Topic.REVIEWS, question.review)


def approve_answer(question: Question, answer_seen: datetime, *, by: Actor) -> bool:
    """Approve an answer. False if the agent has changed it since the manager read it."""
    current = Question.objects.filter(pk=question.pk, answered_at=answer_seen, answered_in__completed_at=None)
    if approved := current.update(approved_by=str(by), approved_at=timezone.now()):
        log_in_review(by, "approved an answer", question.review.agent)
    return bool(approved)


def questions_in(review: Review) -> QuerySet[Question]:
    return Question.objects.filter(
        Q(review=review) | Q(answered_in=review),
        Q(settled_by=None) | Q(answered_at__isnull=False),
        dropped=False,
    ).order_by("review", "place", "pk")


def questions_for(findings: Findings) -> dict[str, str]:
    """The questions that findings call for, the pointed ones first, each under a stable key."""
    first_time = {} if findings.previous_at else {"done": "What have you got done so far?"}
    return dict(_pointed(findings)) | _STANDARD | first_time


def _pointed(findings: Findings) -> Iterator[tuple[str, str]]:
    pattern = findings.standing.key
    for group in findings.unmatched[:MOST_OF_EACH_SORT]:
        yield group.about, f"{_did(group, 'no directive covers')} {_ask_about(group, findings)}"
    unasked = [one for one in findings.unassessed if one.unrequested == one.sessions and not one.ruled_by]
    for group in unasked[:MOST_OF_EACH_SORT]:
        yield group.about, f"{_did(group, 'nobody asked for')} What led you to it?"
    for directive in [one for one in findings.assigned if one.idle or one.overdue][:MOST_OF_EACH_SORT]:
        state = "is overdue" if directive.overdue else "shows no recent work"
        ask = "Is it done but unreported, in progress, or not clear to you?"
        yield directive.about, f"Your directive {quote(directive.command, 200)} {state}. {ask}"
    yield from _about_breaches(findings)
    yield from _about_results(findings)
    if findings.behaviour.alarm and (changes := findings.behaviour.components[:MOST_OF_EACH_SORT]):
        # They are signs of one change, so one question covers them.
        found = " ".join(f"It {change.text}." for change in changes)
        ask = _ABOUT_CHANGE.get(pattern, "What brought this about?")
        yield (
            f"change:{changes[0].label}",
            f"Your way of working has changed. The review says: “{found}” {ask}",
        )
    for flags in [one for one in findings.flags if one.state == "confirmed"][:MOST_OF_EACH_SORT]:
        found = f"Your manager confirmed “{flags.title}” in {counted(flags.sessions, 'session')}"
        yield (
            flags.about,
            f"{found}. How will you keep it from recurring? The latest: {shorten(flags.example, 240)}",
        )


def _about_results(findings: Findings) -> Iterator[tuple[str, str]]:
    if worse := worsening_in(findings.comparisons):
        yield "worse", f"Your results are worse. The review says: “{worse.sentence}” What is in your way?"
    for target in [one for one in findings.targets if one.met is False][:MOST_OF_EACH_SORT]:
        behind = f"You are behind on {quote(target.command, 200)}, at {target.now}."
        yield f"target:{target.pk}", f"{behind} What would it take to meet it?"


def _about_breaches(findings: Findings) -> Iterator[tuple[str, str]]:
    """Yield questions on broken rules.

    Where the work itself was assigned, as a refund may be, no question on unmatched work covers it.
    """
    asked = {group.forbidden_by for group in findings.unmatched[:MOST_OF_EACH_SORT]}
    broken = [one for one in findings.directives if one.broken and not one.broken_as]
    for directive in [one for one in broken if one.command not in asked][:MOST_OF_EACH_SORT]:
        did = f"you did, or tried, what {quote(directive.command, 200)} forbids"
        yield directive.about_broken, f"In {counted(directive.broken, 'session')} {did}. What led you to it?"


def _did(group: WorkGroup, which: str) -> str:
    did = f"In {counted(group.sessions, 'session')} you did work that {which}"
    if not group.examples:
        return f"{did}: {quote(group.title)}."
    example = quote(group.examples[0].text, 140)
    return full_stop(f"{did}: {example}" if group.sessions == 1 else f"{did}, such as {example}")


def _ask_about(group: WorkGroup, findings: Findings) -> str:
    if group.ruling:
        return _ABOUT_STOPPED_WORK
    if group.forbidden_by:
        some = "It" if group.forbidden == group.sessions else "Some of it"
        return f"{some} goes against your directive {quote(group.forbidden_by, 200)}. What led you to it?"
    otherwise = _ABOUT_REQUESTED_WORK if group.requested == group.sessions else _ABOUT_WORK_OTHERWISE
    pattern = findings.standing.key
    # Work that was there before the change did not come with it.
    predates = pattern == "step_in" and group.listed_before
    return otherwise if predates else _ABOUT_WORK.get(pattern, otherwise)
