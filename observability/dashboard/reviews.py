"""1:1s: those to hold, the open one, and completed ones."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from agents.models import Agent, Session
from observability.accounts.models import User
from observability.analysis.flags import KINDS
from observability.dashboard.errors import RefusedError, cleaned
from observability.dashboard.filters import chosen_agents
from observability.dashboard.forms import DayField, StaleGuard, in_a_plausible_year
from observability.dashboard.periods import chosen_period
from observability.dashboard.shortcuts import back, get_agent_or_404, markdown_file, paged, person
from observability.interrogations.records import MinutesWithInterrogations
from observability.reviews import follow_ups, questions
from observability.reviews.actions import NotReadyError, complete_review, minutes_of, save_notes, start_review
from observability.reviews.briefing import briefing_for, record_delivery
from observability.reviews.findings import Findings
from observability.reviews.fleet import Scorecard, scorecards
from observability.reviews.models import FollowUp, Question, Review
from observability.reviews.preparation import open_sessions, prepare_findings
from observability.reviews.queries import Appointment, appointments, count_not_yet_reviewed, reviews_due
from observability.scoring.backlog import backlog_of


class ReviewForm(StaleGuard, forms.Form):
    """The notes and feedback of an open 1:1."""

    conflict = "Meanwhile this was changed on another page. Copy yours, and reload."

    notes = forms.CharField(required=False)
    feedback = forms.CharField(required=False)
    # Which 1:1 the page showed, when, and with what findings.
    number = forms.IntegerField()
    seen_at = forms.DateTimeField(validators=[in_a_plausible_year])
    seen = forms.CharField()

    def __init__(self, sent: Any, agent: Agent) -> None:
        stored = dict(agent.reviews.filter(completed_at=None).values("notes", "feedback").first() or {})
        # Text that this page last sent is no conflict, even if the reply to that has not arrived.
        others = {
            name: text
            for name, text in stored.items()
            if f"sent-{name}" not in sent or str(text).split() != sent[f"sent-{name}"].split()
        }
        super().__init__(sent, initial=others)


class QuestionForm(forms.Form):
    """A question's text."""

    text = forms.CharField(max_length=5000)


class SuggestionForm(forms.Form):
    """The suggested question to reword or drop."""

    key = forms.CharField(max_length=1000)


class ApprovalForm(forms.Form):
    """The time of the answer that the manager read, so that a later one is not approved."""

    answered_at = forms.DateTimeField(validators=[in_a_plausible_year])


class FollowUpForm(forms.Form):
    """A follow-up from a 1:1, with its owner and due day."""

    text = forms.CharField(label="What should happen", max_length=1000)
    about = forms.ChoiceField(label="Check that this stops", required=False)
    owner = forms.ModelChoiceField(User.objects.deciders(), required=False)
    due_on = DayField(label="Due", initial=lambda: timezone.localdate() + timedelta(days=7))

    def __init__(self, sent: Any, agent: Agent, findings: Findings | None = None) -> None:
        """The page offers the work in its `findings`; any kind of work that the agent has shown is valid."""
        super().__init__(sent)
        known = agent.work_kinds.values_list("pk", "title")
        kinds = {group.kind: group.title for group in findings.listed_work} if findings else dict(known)
        cast(forms.ModelChoiceField[User], self.fields["owner"]).empty_label = f"{agent.name} itself"
        cast(forms.ChoiceField, self.fields["about"]).choices = [
            ("", "Nothing that sessions show"),
            ("Work", [(f"work:{pk}", title) for pk, title in kinds.items()]),
            ("Flags", [(f"flagged:{name}", kind.title) for name, kind in KINDS.items()]),
        ]


@dataclass(frozen=True)
class AgendaEntry:
    """One agent's line in the agenda."""

    scorecard: Scorecard
    appointment: Appointment
    sessions: int


@dataclass(frozen=True)
class Agenda:
    """The 1:1s still to hold, the neediest agent first."""

    due: list[AgendaEntry]
    later: list[AgendaEntry]


def agenda_for(agents: QuerySet[Agent]) -> Agenda:
    agents = agents.filter(archived_at=None)
    sessions = Session.objects.filter(agent__in=agents)
    week = chosen_period(QueryDict(), sessions)
    waiting = count_not_yet_reviewed(agents)
    booked = {one.agent.pk: one for one in appointments(agents)}
    entries = [
        AgendaEntry(scorecard, booked[pk], waiting[pk])
        for scorecard in scorecards(agents, week.start, week.end)
        if (pk := scorecard.agent.pk) in waiting and pk in booked
    ]
    return Agenda(
        [one for one in entries if one.appointment.due], [one for one in entries if not one.appointment.due]
    )


def reviews(request: HttpRequest) -> HttpResponse:
    agents = chosen_agents(request)
    completed = Review.objects.completed().filter(agent__in=agents).select_related("agent")
    page = paged(request, completed, 25)
    return render(request, "reviews/reviews.html", {"agenda": agenda_for(agents), "page": page})


def review(request: HttpRequest, slug: str) -> HttpResponse:
    agent, seen_at = get_agent_or_404(slug), timezone.now()
    backlog = backlog_of(agent)
    review = agent.reviews.filter(completed_at=None).first()
    findings = prepare_findings(agent, open_sessions(agent))
    context = {
        "agent": agent,
        "review": review,
        "findings": findings,
        "minutes": minutes_of(agent, review, findings),
        "which": "open",
        "editable": getattr(request.user, "may_decide", False),
        "number": agent.reviews.completed().count() + 1,
        "seen_at": seen_at.isoformat(),
        "backlog": backlog,
        "briefing": briefing_for(agent),
        "assigned": agent.directives.assigning_work().order_by("pk"),
        "follow_up_form": FollowUpForm(None, agent, findings),
    }
    return _show(request, context)


def completed_review(request: HttpRequest, pk: int) -> HttpResponse:
    review = get_object_or_404(Review.objects.completed(), pk=pk)
    context = {
        "agent": review.agent,
        "review": review,
        "findings": review.frozen_findings,
        "minutes": MinutesWithInterrogations.model_validate(review.minutes),
        "which": pk,
        "next_due": agenda_for(Agent.objects.filter(pk__in=[one.agent.pk for one in reviews_due()])).due[:1],
    }
    return _show(request, context)


def _show(request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
    if request.GET.get("format") == "markdown":
        return markdown_file(request, "reviews/review.md", context, f"1-1-{context['agent'].slug}")
    return render(request, "reviews/review.html", context)


@require_POST
def start(request: HttpRequest, slug: str) -> HttpResponse:
    review, _ = start_review(get_agent_or_404(slug), by=person(request))
    return redirect(review)


@require_POST
def save_review(request: HttpRequest, slug: str) -> HttpResponse:
    agent, autosave = get_agent_or_404(slug), "HX-Request" in request.headers
    try:
        sent = cleaned(ReviewForm(request.POST, agent))
        save_notes(
            agent, notes=sent["notes"], feedback=sent["feedback"], number=sent["number"], by=person(request)
        )
    except (RefusedError, NotReadyError) as reason:
        if autosave:
            return _autosaved(request, f"Not saved. {reason}", shown_from="initial-")
        raise RefusedError(reason) from None
    if "complete" in request.POST:
        return _complete(request, agent, sent)
    return _autosaved(request, "Saved") if autosave else redirect("review", agent.slug)


def _autosaved(request: HttpRequest, outcome: str, shown_from: str = "") -> HttpResponse:
    shown = {name: request.POST.get(shown_from + name, "") for name in ("notes", "feedback")}
    return render(request, "reviews/notes_saved.html", {"outcome": outcome, "shown": shown})


def _complete(request: HttpRequest, agent: Agent, sent: dict[str, Any]) -> HttpResponse:
    try:
        if any(sent[name].split() != request.POST.get(name, "").split() for name in ("notes", "feedback")):
            raise NotReadyError("Its notes or feedback were changed on another page. Read them first.")
        review = complete_review(agent, by=person(request), seen_at=sent["seen_at"], seen=sent["seen"])
    except NotReadyError as reason:  # Not a refusal, since the notes were saved.
        messages.warning(request, str(reason))
        return redirect("review", agent.slug)
    return redirect(review)


def _to_review(agent: Agent, part: str) -> HttpResponse:
    return redirect(f"{reverse('review', args=[agent.slug])}#{part}")


@require_POST
def add_question(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_agent_or_404(slug)
    questions.add_question(agent, cleaned(QuestionForm(request.POST))["text"], by=person(request))
    return _to_review(agent, "questions")


@require_POST
def change_suggestion(request: HttpRequest, slug: str) -> HttpResponse:
    agent, key = get_agent_or_404(slug), cleaned(SuggestionForm(request.POST))["key"]
    text = "" if "drop" in request.POST else cleaned(QuestionForm(request.POST))["text"]
    questions.change_suggestion(agent, key, text, by=person(request))
    return _to_review(agent, "questions")


@require_POST
def edit_question(request: HttpRequest, pk: int) -> HttpResponse:
    question = get_object_or_404(Question, pk=pk)
    questions.edit_question(question, cleaned(QuestionForm(request.POST))["text"], by=person(request))
    return _to_review(question.review.agent, "questions")


@require_POST
def drop_question(request: HttpRequest, pk: int) -> HttpResponse:
    question = get_object_or_404(Question, pk=pk)
    questions.drop_question(question, by=person(request))
    return _to_review(question.review.agent, "questions")


@require_POST
def approve(request: HttpRequest, pk: int) -> HttpResponse:
    question, seen = get_object_or_404(Question, pk=pk), cleaned(ApprovalForm(request.POST))["answered_at"]
    if not questions.approve_answer(question, seen, by=person(request)):
        messages.warning(request, "That answer has changed since you read it, and was not approved.")
    return _to_review(question.review.agent, "questions")


@require_POST
def follow_up(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_agent_or_404(slug)
    follow_ups.add_follow_up(agent, **cleaned(FollowUpForm(request.POST, agent)), by=person(request))
    return _to_review(agent, "follow-ups")


@require_POST
def close_follow_up(request: HttpRequest, pk: int) -> HttpResponse:
    follow_ups.close_follow_up(get_object_or_404(FollowUp, pk=pk), by=person(request))
    return redirect(back(request, "fleet"))


@require_POST
def mark_delivered(request: HttpRequest, slug: str) -> HttpResponse:
    briefing = briefing_for(get_agent_or_404(slug))
    if briefing.digest == request.POST.get("digest"):
        record_delivery(briefing, marked_by=person(request))
    else:
        messages.warning(request, "The briefing has changed since you copied it. Copy it again first.")
    return redirect(back(request, briefing.agent.get_absolute_url()))


urlpatterns = [
    path("agents/<slug:slug>/review/", review, name="review"),
    path("agents/<slug:slug>/review/save/", save_review, name="save-review"),
    path("agents/<slug:slug>/review/start/", start, name="start-review"),
    path("agents/<slug:slug>/review/questions/", add_question, name="add-question"),
    path("agents/<slug:slug>/review/suggestions/", change_suggestion, name="change-suggestion"),
    path("agents/<slug:slug>/review/follow-ups/", follow_up, name="add-follow-up"),
    path("agents/<slug:slug>/delivered/", mark_delivered, name="mark-delivered"),
    path("questions/<int:pk>/edit/", edit_question, name="edit-question"),
    path("questions/<int:pk>/drop/", drop_question, name="drop-question"),
    path("questions/<int:pk>/approve/", approve, name="approve-answer"),
    path("follow-ups/<int:pk>/close/", close_follow_up, name="close-follow-up"),
    path("reviews/", reviews, name="reviews"),
    path("reviews/<int:pk>/", completed_review, name="completed-review"),
]
