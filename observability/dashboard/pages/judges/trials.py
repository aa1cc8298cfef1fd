from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from observability.accounts.activity import Topic, quoted
from observability.dashboard.activity import log_change
from observability.dashboard.pages.judges.forms import RecentForm, WhichModelForm
from observability.dashboard.refusals import cleaned
from observability.judges import trials
from observability.judges.models import Judge, Trial


@require_POST
def test_connection(request: HttpRequest) -> HttpResponse:
    trial = trials.request_connection_test(cleaned(WhichModelForm(request.POST))["model"])
    log_change(request, Topic.JUDGES, f"tested the connection to {trial.model}", trial)
    return redirect(trial)


@require_POST
def try_on_recent(request: HttpRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk)
    trial = trials.request_recent_trial(judge, cleaned(RecentForm(request.POST))["agent"])
    log_change(request, Topic.JUDGES, f"tried the judge {quoted(judge)} on recent sessions", trial)
    return redirect(trial)


@require_POST
def run_regression(request: HttpRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk)
    trial = trials.request_regression_run(judge, cleaned(WhichModelForm(request.POST))["model"])
    log_change(request, Topic.JUDGES, f"ran the regression set of the judge {quoted(judge)}", trial)
    return redirect(trial)


def trial(request: HttpRequest, pk: int) -> HttpResponse:
    trial = get_object_or_404(Trial, pk=pk)
    calls = trial.calls.count()
    context = {"trial": trial, "calls": calls, "answered": calls - trial.calls.unfinished().count()}
    return render(request, "trial.html", context)
