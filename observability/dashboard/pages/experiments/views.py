from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents.text import counted
from observability.accounts.activity import Topic, log_activity, quoted
from observability.dashboard.activity import log_change
from observability.dashboard.downloads import download
from observability.dashboard.pages.experiments.forms import ExperimentForm
from observability.dashboard.pages.experiments.page import experiment_page, experiment_rows, progress_at
from observability.dashboard.refusals import RefusedError
from observability.dashboard.requests import author_of, paged, person, posted
from observability.experiments import actions
from observability.experiments.actions import delete_experiment
from observability.experiments.lab.config import Config
from observability.experiments.lab.table import csv_text
from observability.experiments.logs import every_log_of
from observability.experiments.models import Experiment
from observability.experiments.offer import judge_of, offered
from observability.judges.budget import budget_today
from observability.privacy.leftovers import clear_leftovers


def experiments(request: HttpRequest) -> HttpResponse:
    config = offered()
    form = ExperimentForm(posted(request), config) if isinstance(config, Config) else None
    if form and form.is_valid():
        title, author = form.cleaned_data["title"], author_of(request)
        started = actions.start_experiment(form.runs(), title=title, author=author)
        log_change(request, Topic.EXPERIMENTS, f"started the experiment {quoted(started)}", started)
        return redirect(started)
    page = paged(request, Experiment.objects.order_by("-pk"), 10)
    context = _size_of(form) | {"budget": budget_today()} if form else {"mistake": config}
    return render(request, "experiments.html", {**context, "page": page, "rows": experiment_rows(list(page))})


def size(request: HttpRequest) -> HttpResponse:
    """How many runs the form's choices make."""
    config = offered()
    context = _size_of(ExperimentForm(request.GET, config)) if isinstance(config, Config) else {}
    return render(request, "partials/experiment_size.html", context)


def _size_of(form: ExperimentForm) -> dict[str, Any]:
    runs = [] if form.errors else form.runs()
    return {"form": form, "run_count": len(runs), "baseline_count": sum(run.is_baseline for run in runs)}


def experiment(request: HttpRequest, pk: int) -> HttpResponse:
    return render(
        request, "experiment.html", experiment_page(get_object_or_404(Experiment, pk=pk), request.GET)
    )


def progress(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=pk)
    context = {"experiment": experiment, "progress": progress_at(experiment), "polled": True}
    return render(request, "partials/experiment_progress.html", context | {"budget": budget_today()})


def table(request: HttpRequest, pk: int) -> HttpResponse:
    text = csv_text(every_log_of(get_object_or_404(Experiment, pk=pk).runs.tested()))
    return download(text, f"experiment-{pk}.csv", "text/csv")


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    actions.cancel(experiment := get_object_or_404(Experiment, pk=pk))
    log_change(request, Topic.EXPERIMENTS, f"cancelled the experiment {quoted(experiment)}", experiment)
    messages.success(request, "Cancelled. The runs that had finished are kept.")
    return redirect("experiment", pk)


@require_POST
def run_again(request: HttpRequest, pk: int, state: str) -> HttpResponse:
    actions.run_again(experiment := get_object_or_404(Experiment, pk=pk), state)
    log_change(request, Topic.EXPERIMENTS, f"restarted the {state} runs of {quoted(experiment)}", experiment)
    return redirect("experiment", pk)


@require_POST
def judge(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=pk)
    if not (provider := judge_of(offered(), asked=True)):
        raise RefusedError("There is no judge model: name one under “judge” in the experiment config.")
    count = actions.judge_the_rest(experiment)
    log_change(
        request,
        Topic.EXPERIMENTS,
        f"sent {counted(count, 'run')} of {quoted(experiment)} to be judged",
        experiment,
    )
    messages.success(request, f"Sent {counted(count, 'run')} to {provider.model}.")
    return redirect(experiment)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=pk)
    if not delete_experiment(experiment):
        raise RefusedError("This experiment is under way. Cancel it first.")
    clear_leftovers()
    messages.success(request, f"Deleted “{experiment}”.")
    log_activity(person(request), f"deleted the experiment {quoted(experiment)}", Topic.EXPERIMENTS)
    return redirect("experiments")
