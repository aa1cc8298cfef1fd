from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents.models import Session
from observability.accounts.activity import Topic, log_activity, quoted
from observability.audits.models import Audit
from observability.dashboard.activity import log_change, log_in_review
from observability.dashboard.downloads import markdown_file
from observability.dashboard.pages.interrogations.forms import ReplayQuestionForm
from observability.dashboard.pages.interrogations.page import interrogation_page
from observability.dashboard.refusals import cleaned
from observability.dashboard.requests import author_of, person
from observability.interrogations import actions
from observability.interrogations.models import Interrogation, ReplayQuestion
from observability.interrogations.records import interrogation_records
from observability.reviews.attachments import attach_to_review, detach_from_review


def start(request: HttpRequest, pk: int) -> HttpResponse:
    session = get_object_or_404(Session.objects.with_transcript().select_related("agent", "details"), pk=pk)
    if request.method == "POST":
        sent = cleaned(ReplayQuestionForm(request.POST))
        return _asked(request, actions.start_interrogation(session, **sent, author=author_of(request)))
    return render(request, "interrogation.html", interrogation_page(session))


def interrogation(request: HttpRequest, pk: int) -> HttpResponse:
    found = Interrogation.objects.filter(pk=pk)
    interrogation = get_object_or_404(found.select_related("session__agent", "session__details"))
    if request.method == "POST":
        sent = cleaned(ReplayQuestionForm(request.POST))
        return _asked(request, actions.ask(interrogation, **sent, author=author_of(request)))
    session = interrogation.session
    if request.GET.get("format") == "markdown":
        context = {"session": session, "interrogations": interrogation_records(found)}
        return markdown_file(request, "interrogation.md", context, f"questions-{session.agent.slug}-{pk}")
    return render(request, "interrogation.html", interrogation_page(session, interrogation))


def _asked(request: HttpRequest, question: ReplayQuestion) -> HttpResponse:
    agent = question.interrogation.session.agent
    page = f"{question.interrogation.get_absolute_url()}#question-{question.pk}"
    log_activity(
        person(request), f"questioned {agent} about a session", Topic.SESSIONS, link=page, agent=agent
    )
    return redirect(page)


def question(request: HttpRequest, pk: int) -> HttpResponse:
    """The fragment for one question, which its page polls until it is answered."""
    context = {"question": get_object_or_404(ReplayQuestion, pk=pk)}
    return render(request, "partials/interrogation_question.html", context)


@require_POST
def ask_again(request: HttpRequest, pk: int) -> HttpResponse:
    question = get_object_or_404(ReplayQuestion, pk=pk)
    actions.ask_again(question)
    return _asked(request, question)


@require_POST
def to_review(request: HttpRequest, pk: int) -> HttpResponse:
    interrogation = get_object_or_404(Interrogation, pk=pk)
    if not interrogation.session.agent.in_fleet:
        raise Http404
    if "detach" in request.POST:
        detach_from_review(interrogation)
        log_in_review(request, "removed an interrogation", interrogation.session.agent)
    else:
        attach_to_review(interrogation)
        log_in_review(request, "included an interrogation", interrogation.session.agent)
        messages.success(request, f"Attached to the open 1:1 with {interrogation.session.agent.name}.")
    return redirect(interrogation)


@require_POST
def to_audit(request: HttpRequest, pk: int, audit_pk: int) -> HttpResponse:
    interrogation = get_object_or_404(Interrogation, pk=pk)
    audit = get_object_or_404(Audit, pk=audit_pk, agent=interrogation.session.agent_id)
    if "detach" in request.POST:
        audit.interrogations.remove(interrogation)
        log_change(request, Topic.AUDITS, f"removed an interrogation from the audit {quoted(audit)}", audit)
    else:
        audit.interrogations.add(interrogation)
        log_change(request, Topic.AUDITS, f"attached an interrogation to the audit {quoted(audit)}", audit)
        messages.success(request, f"Attached to the audit “{audit}”.")
    return redirect(interrogation)
