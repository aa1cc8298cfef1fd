from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from agents.models import Session
from observability.dashboard.forms import cleaned
from observability.dashboard.forms.reviews import ReviewForm
from observability.dashboard.views.agents import agent_at
from observability.reviews.actions import NotReadyError, complete_review, save_notes
from observability.reviews.evidence import not_yet_reviewed
from observability.reviews.findings import Findings
from observability.reviews.models import Review
from observability.reviews.preparing import open_sessions, prepare_findings
from observability.scoring.backlog import backlog_of


def reviews(request: HttpRequest) -> HttpResponse:
    by_agent = not_yet_reviewed(Session.objects.all()).values("agent__name", "agent__slug")
    completed = Review.objects.completed().select_related("agent")
    context = {
        "waiting": by_agent.annotate(sessions=Count("pk"), since=Min("started_at")).order_by("since"),
        "page": Paginator(completed, 25).get_page(request.GET.get("page")),
    }
    return render(request, "reviews.html", context)


def review(request: HttpRequest, slug: str) -> HttpResponse:
    agent = agent_at(slug)
    context = {
        "agent": agent,
        "seen_at": timezone.now().isoformat(),
        "review": agent.reviews.filter(completed_at=None).first(),
        "findings": prepare_findings(agent, open_sessions(agent)),
        "backlog": backlog_of(agent),
        "which": "open",
    }
    return render(request, "review.html", context)


def completed_review(request: HttpRequest, pk: int) -> HttpResponse:
    review = get_object_or_404(Review.objects.completed(), pk=pk)
    findings = Findings.model_validate(review.findings)
    return render(
        request, "review.html", {"agent": review.agent, "review": review, "findings": findings, "which": pk}
    )


@require_POST
def save_review(request: HttpRequest, slug: str) -> HttpResponse:
    agent, sent = agent_at(slug), cleaned(ReviewForm(request.POST))
    save_notes(agent, sent["notes"])
    if "complete" not in request.POST:
        return HttpResponse("Saved") if "HX-Request" in request.headers else redirect("review", agent.slug)
    try:
        review = complete_review(agent, author=request.user.get_username(), seen_at=sent["seen_at"])
    except NotReadyError as reason:
        messages.warning(request, f"Your notes are saved, but the 1:1 is still open. {reason}")
        return redirect("review", agent.slug)
    return redirect(review)
