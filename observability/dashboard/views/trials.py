from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from observability.dashboard.forms import cleaned
from observability.dashboard.forms.judges import RecentForm, WhichModelForm
from observability.judges import trials
from observability.judges.models import Judge, Trial


@require_POST
def test_connection(request: HttpRequest) -> HttpResponse:
    return redirect(trials.request_connection_test(cleaned(WhichModelForm(request.POST))["model"]))


@require_POST
def try_on_recent(request: HttpRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk)
    return redirect(trials.request_recent_trial(judge, cleaned(RecentForm(request.POST))["agent"]))


@require_POST
def run_regression(request: HttpRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk)
    return redirect(trials.request_regression_run(judge, cleaned(WhichModelForm(request.POST))["model"]))


def trial(request: HttpRequest, pk: int) -> HttpResponse:
    trial = get_object_or_404(Trial, pk=pk)
    calls = trial.calls.count()
    context = {"trial": trial, "calls": calls, "answered": calls - trial.calls.unfinished().count()}
    return render(request, "trial.html", context)
