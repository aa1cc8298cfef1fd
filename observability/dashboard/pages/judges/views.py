from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents.text import counted
from directives.models import Directive
from observability.accounts.activity import Topic, log_activity, quoted
from observability.dashboard.activity import log_change
from observability.dashboard.guards import managers_only
from observability.dashboard.links import back
from observability.dashboard.pages.judges.forms import JudgeForm, OpinionForm, PastForm, RecentForm
from observability.dashboard.refusals import cleaned
from observability.dashboard.requests import author_of, person, posted
from observability.dashboard.staleness import say_saved
from observability.judges import actions
from observability.judges.budget import budget_today
from observability.judges.models import Judge, Judgement
from observability.judges.opinions import count_corrected, give_opinion, passed_to_check
from observability.judges.rules import rubric_for
from observability.judges.sampling import estimate, past_sessions
from observability.judges.status import failures_of, statuses
from observability.llm import default_model


def judges(request: HttpRequest) -> HttpResponse:
    context = {"statuses": statuses(), "default_model": default_model(), "budget": budget_today()}
    return render(request, "judges.html", context)


def judge(request: HttpRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk)
    status = next(one for one in statuses() if one.judge == judge)
    context = {
        "judge": judge,
        "status": status,
        "budget": budget_today(),
        "failures": failures_of(judge),
        "flagged": judge.judgements.filter(state="flagged")
        .select_related("session__agent")
        .order_by("-pk")[:5],
        "to_check": passed_to_check(judge),
        "corrected": count_corrected(judge),
        "runs": judge.trials.filter(purpose="regression").order_by("-pk")[:5],
        "recent_form": RecentForm(initial={"agent": next(iter(status.agents), None)}),
    }
    return render(request, "judge.html", context)


@managers_only
def edit(request: HttpRequest, pk: int | None = None, kind: str = "") -> HttpResponse:
    return _edit(
        request, posted(request), Judge(kind=kind) if pk is None else get_object_or_404(Judge, pk=pk)
    )


@managers_only
def for_rule(request: HttpRequest, pk: int) -> HttpResponse:
    rule = get_object_or_404(Directive, pk=pk, kind=Directive.Kind.AVOID)
    return _edit(request, posted(request), rule.judges.first() or rubric_for(rule))


def _edit(request: HttpRequest, sent: Any, judge: Judge) -> HttpResponse:
    context = {"judge": judge, "title": judge.title if judge.pk else ""}
    form = JudgeForm(sent, judge)
    if not form.is_valid():
        return render(request, "judge_edit.html", context | {"form": form})
    agents = form.cleaned_data["agents"]
    actions.save_judge(form.instance, agents)
    state = f"reads new sessions of {counted(len(agents), 'agent')}" if agents else "is off"
    log_change(request, Topic.JUDGES, f"saved the judge {quoted(judge)}, which {state}", judge)
    say_saved(request, form, f"Saved. It {state}.")
    return redirect(form.instance)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk, kind__in=(Judge.Kind.RUBRIC, Judge.Kind.REGEX))
    actions.delete_judge(judge)
    log_activity(person(request), f"deleted the judge {quoted(judge)}", Topic.JUDGES)
    messages.success(request, f"Deleted “{judge}”.")
    return redirect("judges")


def past(request: HttpRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk)
    form = PastForm(request.POST or {"days": request.GET.get("days", 7)})
    days = cleaned(form)["days"]
    sessions = past_sessions(judge, days)
    if request.method != "POST":
        context = {"judge": judge, "form": form, "days": days, "estimate": estimate(judge, sessions)}
        return render(request, "judge_past.html", context)
    actions.judge_past(judge, sessions)
    log_change(request, Topic.JUDGES, f"had the judge {quoted(judge)} read past sessions", judge)
    messages.success(request, f"It will read {counted(sessions.count(), 'past session')}.")
    return redirect(judge)


@require_POST
def retry_all(request: HttpRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk)
    sessions = counted(actions.retry(judge.judgements.all()), "session")
    log_change(request, Topic.JUDGES, f"had the judge {quoted(judge)} try {sessions} again", judge)
    messages.success(request, f"It will try {sessions} again.")
    return redirect(judge)


@require_POST
def retry_one(request: HttpRequest, pk: int) -> HttpResponse:
    judgement = get_object_or_404(Judgement, pk=pk)
    actions.retry(Judgement.objects.filter(pk=pk))
    log_change(
        request,
        Topic.JUDGES,
        f"had the judge {quoted(judgement.judge)} try a session again",
        judgement.session,
    )
    return redirect(back(request, judgement.session.get_absolute_url()))


@require_POST
def opinion(request: HttpRequest, pk: int) -> HttpResponse:
    judgement = get_object_or_404(Judgement, pk=pk)
    earlier = judgement.judge.opinions.filter(
        session=judgement.session, criterion=judgement.criterion
    ).first()
    sent = cleaned(
        OpinionForm(request.POST, initial={"missed": str(earlier.missed).lower() if earlier else ""})
    )
    sent["missed"] = sent["missed"] == "true"
    give_opinion(judgement, **sent, author=author_of(request))
    how = "wrongly" if sent["missed"] else "rightly"
    what = f"said that the judge {quoted(judgement.judge)} {how} passed a session"
    log_change(request, Topic.JUDGES, what, judgement.session)
    said = "Added to its regression set." if sent["missed"] else "Counted as rightly passed."
    messages.success(request, said)
    return redirect(back(request, judgement.judge.get_absolute_url()))
