from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from agents.models import Agent
from observability.accounts.activity import Topic
from observability.dashboard.activity import log_change, log_in_review
from observability.dashboard.downloads import markdown_file
from observability.dashboard.filters import chosen_agents
from observability.dashboard.pages.reviews.agenda import agenda_for
from observability.dashboard.pages.reviews.forms import FollowUpForm, ReviewForm
from observability.dashboard.refusals import RefusedError, cleaned
from observability.dashboard.requests import agent_at, author_of, paged, person
from observability.managing import reviews as managing
from observability.reviews.actions import NotReadyError, complete_review, minutes_of, save_notes
from observability.reviews.briefing import briefing_for
from observability.reviews.minutes import Minutes
from observability.reviews.models import Review
from observability.reviews.preparing import open_sessions, prepare_findings
from observability.scoring.backlog import backlog_of


def reviews(request: HttpRequest) -> HttpResponse:
    agents = chosen_agents(request)
    completed = Review.objects.completed().filter(agent__in=agents).select_related("agent")
    page = paged(request, completed, 25)
    return render(request, "reviews.html", {"agenda": agenda_for(agents), "page": page})


def review(request: HttpRequest, slug: str) -> HttpResponse:
    agent, seen_at = agent_at(slug), timezone.now()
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
        "minutes": Minutes.model_validate(review.minutes),
        "which": pk,
        "next_due": agenda_for(Agent.objects.all()).due[:1],
    }
    return _show(request, context)


def _show(request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
    if request.GET.get("format") == "markdown":
        return markdown_file(request, "review.md", context, f"1-1-{context['agent'].slug}")
    return render(request, "review.html", context)


@require_POST
def start(request: HttpRequest, slug: str) -> HttpResponse:
    review, _ = managing.start(agent_at(slug), by=person(request))
    return redirect(review)


@require_POST
def save_review(request: HttpRequest, slug: str) -> HttpResponse:
    agent, autosave = agent_at(slug), "HX-Request" in request.headers
    try:
        sent = cleaned(ReviewForm(request.POST, agent))
        save_notes(agent, notes=sent["notes"], feedback=sent["feedback"], number=sent["number"])
    except (RefusedError, NotReadyError) as reason:
        if autosave:
            return _autosaved(request, f"Not saved. {reason}", shown_from="initial-")
        raise RefusedError(reason) from None
    log_in_review(request, "wrote notes or feedback", agent, ongoing=True)
    if "complete" in request.POST:
        return _complete(request, agent, sent)
    return _autosaved(request, "Saved") if autosave else redirect("review", agent.slug)


def _autosaved(request: HttpRequest, outcome: str, shown_from: str = "") -> HttpResponse:
    shown = {name: request.POST.get(shown_from + name, "") for name in ("notes", "feedback")}
    return render(request, "partials/notes_saved.html", {"outcome": outcome, "shown": shown})


def _complete(request: HttpRequest, agent: Agent, sent: dict[str, Any]) -> HttpResponse:
    try:
        review = complete_review(agent, author=author_of(request), seen_at=sent["seen_at"], seen=sent["seen"])
    except NotReadyError as reason:  # Not a refusal, since the notes were saved.
        messages.warning(request, str(reason))
        return redirect("review", agent.slug)
    log_change(request, Topic.REVIEWS, f"completed a {review}", review)
    return redirect(review)
