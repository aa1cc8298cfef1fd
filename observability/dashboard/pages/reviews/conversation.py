"""What a manager does inside an open 1:1: rulings, questions, follow-ups and delivery."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from agents.models import Agent
from observability.accounts.activity import Topic, quoted
from observability.dashboard.activity import log_change, log_in_review
from observability.dashboard.links import back
from observability.dashboard.pages.reviews.forms import (
    ApprovalForm,
    FollowUpForm,
    QuestionForm,
    SuggestionForm,
)
from observability.dashboard.refusals import cleaned
from observability.dashboard.requests import agent_at, author_of
from observability.reviews import questions
from observability.reviews.briefing import briefing_for, record_delivery
from observability.reviews.follow_ups import add_follow_up, close_follow_ups
from observability.reviews.models import FollowUp, Question


def _to_review(agent: Agent, part: str) -> HttpResponse:
    return redirect(f"{reverse('review', args=[agent.slug])}#{part}")


@require_POST
def add_question(request: HttpRequest, slug: str) -> HttpResponse:
    agent = agent_at(slug)
    questions.add_question(agent, cleaned(QuestionForm(request.POST))["text"])
    log_in_review(request, "added a question", agent)
    return _to_review(agent, "questions")


@require_POST
def change_suggestion(request: HttpRequest, slug: str) -> HttpResponse:
    agent, key = agent_at(slug), cleaned(SuggestionForm(request.POST))["key"]
    text = "" if "drop" in request.POST else cleaned(QuestionForm(request.POST))["text"]
    questions.change_suggestion(agent, key, text)
    log_in_review(request, f"{'reworded' if text else 'dropped'} a question", agent)
    return _to_review(agent, "questions")


@require_POST
def edit_question(request: HttpRequest, pk: int) -> HttpResponse:
    question = get_object_or_404(Question, pk=pk)
    questions.edit_question(question, cleaned(QuestionForm(request.POST))["text"])
    log_in_review(request, "reworded a question", question.review.agent)
    return _to_review(question.review.agent, "questions")


@require_POST
def drop_question(request: HttpRequest, pk: int) -> HttpResponse:
    question = get_object_or_404(Question, pk=pk)
    questions.drop_question(question)
    log_in_review(request, "dropped a question", question.review.agent)
    return _to_review(question.review.agent, "questions")


@require_POST
def approve(request: HttpRequest, pk: int) -> HttpResponse:
    question, seen = get_object_or_404(Question, pk=pk), cleaned(ApprovalForm(request.POST))["answered_at"]
    if questions.approve_answer(question, seen, author=author_of(request)):
        log_in_review(request, "approved an answer", question.review.agent)
    else:
        messages.warning(request, "That answer has changed since you read it, and was not approved.")
    return _to_review(question.review.agent, "questions")


@require_POST
def follow_up(request: HttpRequest, slug: str) -> HttpResponse:
    agent = agent_at(slug)
    add_follow_up(agent, **cleaned(FollowUpForm(request.POST, agent)))
    log_in_review(request, "added a follow-up", agent)
    return _to_review(agent, "follow-ups")


@require_POST
def close_follow_up(request: HttpRequest, pk: int) -> HttpResponse:
    closing = get_object_or_404(FollowUp, pk=pk)
    close_follow_ups(FollowUp.objects.filter(pk=pk))
    log_in_review(request, f"closed the follow-up {quoted(closing)}", closing.agent)
    return redirect(back(request, "fleet"))


@require_POST
def mark_delivered(request: HttpRequest, slug: str) -> HttpResponse:
    briefing = briefing_for(agent_at(slug))
    if briefing.digest == request.POST.get("digest"):
        record_delivery(briefing, marked_by=author_of(request))
        log_change(
            request, Topic.REVIEWS, f"marked the briefing of {briefing.agent} as delivered", briefing.agent
        )
    else:
        messages.warning(request, "The briefing has changed since you copied it. Copy it again first.")
    return redirect(back(request, briefing.agent.get_absolute_url()))
