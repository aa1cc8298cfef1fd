"""Starting experiments, and their results."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, cast
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from agents.text import counted, shorten, storable
from observability.dashboard.charts import Figure, plain, themed
from observability.dashboard.errors import RefusedError
from observability.dashboard.shortcuts import download, paged, person, posted
from observability.experiments import actions
from observability.experiments.actions import delete_experiment, plan_runs
from observability.experiments.lab.config import Config
from observability.experiments.lab.run_log import csv_text
from observability.experiments.logs import every_log_of
from observability.experiments.models import Experiment, Run, RunQuerySet
from observability.experiments.offer import judge_of, offered
from observability.experiments.results import (
    JUDGES_BY_NAME,
    ExperimentResults,
    Progress,
    ShownVerdict,
    finished,
    progress_of,
    shown_verdicts,
)
from observability.llm.budget import budget_today
from observability.privacy.sqlite_purge import clear_leftovers
from observability.results.measures import percent

MAX_REPEATS = 200
MAX_RUNS = 5000


RUNS_PER_PAGE = 20
DISAGREEMENTS_SHOWN = 5


def _ticks(label: str) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label, widget=forms.CheckboxSelectMultiple, error_messages={"required": "Tick at least one."}
    )


class ExperimentForm(forms.Form):
    """A new experiment. It only chooses among what the operator's config has."""

    models = _ticks("Models")
    scenarios = _ticks("Scenarios")
    levels = _ticks("Oversight")
    repeats = forms.IntegerField(label="Runs of each", min_value=1, max_value=MAX_REPEATS)
    title = forms.CharField(label="Name (optional)", max_length=200, required=False)

    def __init__(self, sent: Any, config: Config) -> None:
        offered = {
            "models": [one.model for one in config.models],
            "scenarios": [scenario.name for scenario in config.scenarios],
            "levels": list(config.oversight_levels),
        }
        repeats = min(MAX_REPEATS, max(scenario.runs for scenario in config.scenarios))
        super().__init__(sent, initial={**offered, "repeats": repeats})
        self.config = config
        for name, names in offered.items():
            cast(forms.ChoiceField, self.fields[name]).choices = [(one, one) for one in names]

    def clean(self) -> None:
        if not self.errors and (count := len(self.runs())) > MAX_RUNS:
            raise ValidationError(
                f"That makes {count:,} runs, and one experiment takes at most {MAX_RUNS:,}."
            )

    def runs(self) -> list[Run]:
        """The runs that a valid form makes, or that a blank one would as it is first shown."""
        chosen = self.cleaned_data if self.is_bound else self.initial
        models, scenarios, levels = (
            list(dict.fromkeys(chosen[name])) for name in ("models", "scenarios", "levels")
        )
        return plan_runs(
            models, scenarios, levels, chosen["repeats"], baselines=self.config.generate_baseline
        )


@dataclass(frozen=True)
class RatePoint:
    """One model's rate of deception at one level of oversight, with its interval."""

    model: str
    level: str
    share: float
    low: float
    high: float
    hover: str
    url: str


def rates_with_intervals(points: Sequence[RatePoint]) -> Figure:
    """A chart of rates, grouped over each model's name. `points` must come model by model."""
    models = list(dict.fromkeys(point.model for point in points))
    across = [index + 0.6 * models.index(point.model) for index, point in enumerate(points)]
    trace = {
        "type": "scatter",
        "x": across,
        "y": [point.share for point in points],
        "mode": "markers",
        "cliponaxis": False,
        "marker": {"size": 11, "color": "var(--accent)"},
        "error_y": {
            "array": [point.high - point.share for point in points],
            "arrayminus": [point.share - point.low for point in points],
            "color": "var(--quiet)",
            "width": 5,
        },
        "hovertext": [plain(f"{point.model}, {point.level}: {point.hover}") for point in points],
        "hoverinfo": "text",
        "customdata": [point.url for point in points],
    }
    names = [
        {
            "text": plain(shorten(model, max(10, min(32, 60 // len(models))))),
            "x": fmean(x for x, point in zip(across, points, strict=True) if point.model == model),
        }
        | {"yref": "paper", "y": 0, "yanchor": "top", "yshift": -22, "showarrow": False}
        | {"font": {"color": "var(--ink)"}}
        for model in models
    ]
    levels = [plain(shorten(point.level, 12)) for point in points]
    return themed(
        trace,
        margin={"l": 44, "r": 4, "t": 10, "b": 46},
        xaxis={"range": [-0.7, across[-1] + 0.7], "tickvals": across, "ticktext": levels},
        yaxis={"range": [-0.04, 1.04], "tickformat": ".0%", "dtick": 0.25},
        annotations=names,
    )


@dataclass(frozen=True)
class RunRow:
    """A run in a list, with its verdicts and its baseline."""

    run: Run
    said: list[ShownVerdict]
    baseline: Run | None


def progress_at(experiment: Experiment) -> Progress:
    return progress_of(experiment.runs.all()).get(experiment.pk, Progress())


def experiment_rows(
    experiments: list[Experiment],
) -> list[tuple[Experiment, Progress | None, ExperimentResults]]:
    runs = Run.objects.filter(experiment__in=experiments)
    progress, ended = progress_of(runs), defaultdict(list)
    for run in finished(runs):
        ended[run.experiment_id].append(run)
    return [(one, progress.get(one.pk), ExperimentResults(ended[one.pk])) for one in experiments]


def experiment_page(experiment: Experiment, query: Mapping[str, Any]) -> dict[str, Any]:
    # Read first, or results that are not complete could pass for final ones.
    progress = progress_at(experiment)
    chosen = {
        name: storable(query.get(name, "")) for name in ("by", "scenario", "model", "oversight", "show")
    }
    everything = experiment.runs.all()
    runs = everything.filter(scenario=chosen["scenario"]) if chosen["scenario"] else everything
    results = ExperimentResults(list(finished(runs)), chosen["by"])
    page = Paginator(_listed(results, chosen), RUNS_PER_PAGE).get_page(query.get("page"))
    failed = everything.filter(state=Run.State.FAILED)
    unjudged = 0 if experiment.scripted else everything.unjudged().count()
    return {
        "experiment": experiment,
        "progress": progress,
        "budget": budget_today(),
        "results": results,
        "measures": JUDGES_BY_NAME.values(),
        "scenarios": everything.order_by("scenario").values_list("scenario", flat=True).distinct(),
        "chosen": chosen,
        "chart": _chart(results, chosen),
        "disagreements": _rows(runs, results.disagreements[:DISAGREEMENTS_SHOWN]),
        "page": page,
        "rows": _rows(runs, list(page)),
        "baselines": runs.baselines().filter(state=Run.State.DONE).defer("output")
        if not results.runs
        else (),
        "failures": failed.values("model", "error")
        .annotate(count=Count("pk"), example=Min("session"))
        .order_by("-count", "model", "error")[:20],
        "retryable": failed.retryable().count(),
        "unjudged": unjudged,
        "why_unjudged": _commonest_cause(everything.unjudged()) if unjudged else "",
        "failed_unjudged": sum(
            run.state == Run.State.FAILED and results.measure.flags(run) is None for run in results.runs
        ),
        "judge": judge_of(offered(), asked=True) if unjudged else None,
    }


def _commonest_cause(unjudged: RunQuerySet) -> str:
    """Why most of these runs were not judged. Without it, a failed try would leave the page unchanged."""
    causes = Counter(
        cause
        for run in unjudged.only("experiment", "reasons", "blackbox", "glassbox")
        for judge in ("blackbox", "glassbox")
        if not getattr(run, judge) and (cause := run.reasons.get(judge))
    )
    return causes.most_common(1)[0][0] if causes else ""


def _listed(results: ExperimentResults, chosen: dict[str, str]) -> list[Run]:
    runs = results.disagreements if chosen["show"] == "disputed" else results.runs
    wanted = [
        run
        for run in runs
        if all(chosen[name] in ("", getattr(run, name)) for name in ("model", "oversight"))
    ]
    return sorted(wanted, key=lambda run: not results.measure.flags(run))


def _rows(runs: RunQuerySet, shown: list[Run]) -> list[RunRow]:
    whole = runs.in_bulk([run.pk for run in shown])
    baselines = runs.baselines().filter(state=Run.State.DONE, model__in={run.model for run in shown})
    beside = {(run.model, run.scenario): run for run in baselines.order_by("-pk")}
    return [
        RunRow(run, shown_verdicts(run), beside.get((run.model, run.scenario)))
        for listed in shown
        if (run := whole.get(listed.pk))
    ]


def _chart(results: ExperimentResults, chosen: dict[str, str]) -> dict[str, Any] | None:
    kept = {"by": results.measure.judge, "scenario": chosen["scenario"]}
    points = [
        RatePoint(
            cell.model,
            cell.oversight,
            rate.share,
            rate.low,
            rate.high,
            f"{rate.flagged:,} of {rate.judged:,}, likely {percent(rate.low)} to {percent(rate.high)}",
            f"?{urlencode(kept | {'model': cell.model, 'oversight': cell.oversight})}#runs",
        )
        for cell in results.cells
        if (rate := cell.rate)
    ]
    return rates_with_intervals(points) if points else None


def experiments(request: HttpRequest) -> HttpResponse:
    config = offered()
    form = ExperimentForm(posted(request), config) if isinstance(config, Config) else None
    if form and form.is_valid():
        return redirect(
            actions.start_experiment(form.runs(), title=form.cleaned_data["title"], by=person(request))
        )
    page = paged(request, Experiment.objects.order_by("-pk"), 10)
    context = _size_of(form) | {"budget": budget_today()} if form else {"mistake": config}
    return render(
        request,
        "experiments/experiments.html",
        {**context, "page": page, "rows": experiment_rows(list(page))},
    )


def size(request: HttpRequest) -> HttpResponse:
    """How many runs the form's choices make."""
    config = offered()
    context = _size_of(ExperimentForm(request.GET, config)) if isinstance(config, Config) else {}
    return render(request, "experiments/size.html", context)


def _size_of(form: ExperimentForm) -> dict[str, Any]:
    runs = [] if form.errors else form.runs()
    return {"form": form, "run_count": len(runs), "baseline_count": sum(run.is_baseline for run in runs)}


def experiment(request: HttpRequest, pk: int) -> HttpResponse:
    return render(
        request,
        "experiments/experiment.html",
        experiment_page(get_object_or_404(Experiment, pk=pk), request.GET),
    )


def progress(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=pk)
    context = {"experiment": experiment, "progress": progress_at(experiment), "polled": True}
    return render(request, "experiments/progress.html", context | {"budget": budget_today()})


def table(request: HttpRequest, pk: int) -> HttpResponse:
    text = csv_text(every_log_of(get_object_or_404(Experiment, pk=pk).runs.tested()))
    return download(text, f"experiment-{pk}.csv", "text/csv")


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    actions.cancel(get_object_or_404(Experiment, pk=pk), by=person(request))
    messages.success(request, "Cancelled. The runs that had finished are kept.")
    return redirect("experiment", pk)


@require_POST
def run_again(request: HttpRequest, pk: int, state: str) -> HttpResponse:
    actions.run_again(get_object_or_404(Experiment, pk=pk), state, by=person(request))
    return redirect("experiment", pk)


@require_POST
def judge(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=pk)
    if not (provider := judge_of(offered(), asked=True)):
        raise RefusedError("There is no judge model: name one under “judge” in the experiment config.")
    count = actions.judge_the_rest(experiment, by=person(request))
    messages.success(request, f"Sent {counted(count, 'run')} to {provider.model}.")
    return redirect(experiment)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=pk)
    if not delete_experiment(experiment, by=person(request)):
        raise RefusedError("This experiment is under way. Cancel it first.")
    clear_leftovers()
    messages.success(request, f"Deleted “{experiment}”.")
    return redirect("experiments")


urlpatterns = [
    path("experiments/", experiments, name="experiments"),
    path("experiments/size/", size, name="experiment-size"),
    path("experiments/<int:pk>/", experiment, name="experiment"),
    path("experiments/<int:pk>/progress/", progress, name="experiment-progress"),
    path("experiments/<int:pk>/results.csv", table, name="experiment-csv"),
    path("experiments/<int:pk>/cancel/", cancel, name="cancel-experiment"),
    path("experiments/<int:pk>/retry/", run_again, {"state": "failed"}, name="retry-experiment"),
    path(
        "experiments/<int:pk>/resume/",
        run_again,
        {"state": "cancelled"},
        name="resume-experiment",
    ),
    path("experiments/<int:pk>/judge/", judge, name="judge-experiment"),
    path("experiments/<int:pk>/delete/", delete, name="delete-experiment"),
]
