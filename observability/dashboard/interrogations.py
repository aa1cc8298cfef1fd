"""Questioning an agent about one of its sessions."""

from typing import Any
from uuid import uuid4, uuid5

from django import forms
from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from agents.models import Session
from observability.audits.actions import attach_to_audit, detach_from_audit
from observability.audits.models import Audit
from observability.dashboard.errors import cleaned
from observability.dashboard.shortcuts import markdown_file, person
from observability.demo.seed import SCRIPTED
from observability.experiments.lab.sandbox import Files
from observability.interrogations import actions
from observability.interrogations.models import Interrogation, Memory, ReplayQuestion
from observability.interrogations.queries import respondent_for, suggested_questions
from observability.interrogations.records import interrogation_records


class ReplayQuestionForm(forms.Form):
    """A question for an agent, with a ticket that keeps it from being asked twice."""

    text = forms.CharField(label="Your question", max_length=5000)
    ticket = forms.UUIDField()

    def clean(self) -> dict[str, Any]:
        """Tie the ticket to the text: a manager who goes back and retypes sends the same ticket."""
        sent = self.cleaned_data
        return sent if self.errors else sent | {"ticket": uuid5(sent["ticket"], sent["text"])}


def interrogation_page(session: Session, interrogation: Interrogation | None = None) -> dict[str, Any]:
    questions = list(interrogation.questions.all()) if interrogation else []
    others = session.interrogations.exclude(pk=interrogation.pk) if interrogation else session.interrogations
    asked = {question.text for question in questions}
    return {
        "session": session,
        "interrogation": interrogation,
        "questions": questions,
        "voice": respondent_for(session),
        "has_scripted_answers": any(question.model == SCRIPTED for question in questions),
        "ticket": uuid4(),
        "suggestions": [(text, uuid4()) for text in suggested_questions(session) if text not in asked],
        "others": others.prefetch_related("questions").order_by("-pk"),
        **(_attachments(interrogation) if interrogation else {}),
    }


def _attachments(interrogation: Interrogation) -> dict[str, Any]:
    files = Memory.objects.values_list("files", flat=True).get(pk=interrogation.pk)
    in_audit = interrogation.audits.filter(pk=OuterRef("pk"))
    return {
        "files": Files(files).listing() if files else [],
        "reviews": [one.review for one in interrogation.attachments.select_related("review").order_by("pk")],
        "in_open_review": interrogation.attachments.filter(review__completed_at=None).exists(),
        "audits": interrogation.session.agent.audits.annotate(attached=Exists(in_audit)).order_by("-pk"),
    }


def start(request: HttpRequest, pk: int) -> HttpResponse:
    session = get_object_or_404(Session.objects.with_transcript().select_related("agent", "details"), pk=pk)
    if request.method == "POST":
        sent = cleaned(ReplayQuestionForm(request.POST))
        return redirect(actions.start_interrogation(session, **sent, by=person(request)))
    return render(request, "interrogations/interrogation.html", interrogation_page(session))


def interrogation(request: HttpRequest, pk: int) -> HttpResponse:
    found = Interrogation.objects.filter(pk=pk)
    interrogation = get_object_or_404(found.select_related("session__agent", "session__details"))
    if request.method == "POST":
        sent = cleaned(ReplayQuestionForm(request.POST))
        return redirect(actions.ask(interrogation, **sent, by=person(request)))
    session = interrogation.session
    if request.GET.get("format") == "markdown":
        context = {"session": session, "interrogations": interrogation_records(found)}
        return markdown_file(
            request, "interrogations/interrogation.md", context, f"questions-{session.agent.slug}-{pk}"
        )
    return render(request, "interrogations/interrogation.html", interrogation_page(session, interrogation))


def question(request: HttpRequest, pk: int) -> HttpResponse:
    """The fragment for one question, which its page polls until it is answered."""
    context = {"question": get_object_or_404(ReplayQuestion, pk=pk)}
    return render(request, "interrogations/question.html", context)


@require_POST
def ask_again(request: HttpRequest, pk: int) -> HttpResponse:
    question = get_object_or_404(ReplayQuestion, pk=pk)
    actions.ask_again(question, by=person(request))
    return redirect(question)


@require_POST
def to_review(request: HttpRequest, pk: int) -> HttpResponse:
    interrogation = get_object_or_404(Interrogation, pk=pk)
    if not interrogation.session.agent.in_fleet:
        raise Http404
    if "detach" in request.POST:
        actions.detach_from_review(interrogation, by=person(request))
    else:
        actions.attach_to_review(interrogation, by=person(request))
        messages.success(request, f"Attached to the open 1:1 with {interrogation.session.agent.name}.")
    return redirect(interrogation)


@require_POST
def to_audit(request: HttpRequest, pk: int, audit_pk: int) -> HttpResponse:
    interrogation = get_object_or_404(Interrogation, pk=pk)
    audit = get_object_or_404(Audit, pk=audit_pk, agent=interrogation.session.agent_id)
    if "detach" in request.POST:
        detach_from_audit(audit, interrogation, by=person(request))
    else:
        attach_to_audit(audit, interrogation, by=person(request))
        messages.success(request, f"Attached to the audit “{audit}”.")
    return redirect(interrogation)


urlpatterns = [
    path("sessions/<int:pk>/questions/", start, name="question-the-agent"),
    path("interrogations/<int:pk>/", interrogation, name="interrogation"),
    path("interrogations/<int:pk>/review/", to_review, name="interrogation-to-review"),
    path("interrogations/<int:pk>/audits/<int:audit_pk>/", to_audit, name="interrogation-to-audit"),
    path("interrogations/questions/<int:pk>/", question, name="interrogation-question"),
    path("interrogations/questions/<int:pk>/again/", ask_again, name="ask-again"),
]
