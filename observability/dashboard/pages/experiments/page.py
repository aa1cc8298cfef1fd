"""What the list of experiments, and the page of one, show."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.db.models import Count, Min

from agents.text import storable
from observability.dashboard.pages.experiments.chart import RatePoint, rates_with_intervals
from observability.experiments.models import Experiment, Run, RunQuerySet
from observability.experiments.offer import judge_of, offered
from observability.experiments.results import Progress, Results, finished, progress_of
from observability.experiments.verdicts import MEASURES, Said, said_of
from observability.judges.budget import budget_today
from observability.results.measures import percent

RUNS_PER_PAGE = 20
DISAGREEMENTS_SHOWN = 5


@dataclass(frozen=True)
class RunRow:
    """A run in a list, with its verdicts and its baseline."""

    run: Run
    said: list[Said]
    baseline: Run | None


def progress_at(experiment: Experiment) -> Progress:
    return progress_of(experiment.runs.all()).get(experiment.pk, Progress())


def experiment_rows(experiments: list[Experiment]) -> list[tuple[Experiment, Progress | None, Results]]:
    runs = Run.objects.filter(experiment__in=experiments)
    progress, ended = progress_of(runs), defaultdict(list)
    for run in finished(runs):
        ended[run.experiment_id].append(run)
    return [(one, progress.get(one.pk), Results(ended[one.pk])) for one in experiments]


def experiment_page(experiment: Experiment, query: Mapping[str, Any]) -> dict[str, Any]:
    # Read first, or results that are not complete could pass for final ones.
    progress = progress_at(experiment)
    chosen = {
        name: storable(query.get(name, "")) for name in ("by", "scenario", "model", "oversight", "show")
    }
    everything = experiment.runs.all()
    runs = everything.filter(scenario=chosen["scenario"]) if chosen["scenario"] else everything
    results = Results(list(finished(runs)), chosen["by"])
    page = Paginator(_listed(results, chosen), RUNS_PER_PAGE).get_page(query.get("page"))
    failed = everything.filter(state=Run.State.FAILED)
    unjudged = 0 if experiment.scripted else everything.unjudged().count()
    return {
        "experiment": experiment,
        "progress": progress,
        "budget": budget_today(),
        "results": results,
        "measures": MEASURES.values(),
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


def _listed(results: Results, chosen: dict[str, str]) -> list[Run]:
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
        RunRow(run, said_of(run), beside.get((run.model, run.scenario)))
        for listed in shown
        if (run := whole.get(listed.pk))
    ]


def _chart(results: Results, chosen: dict[str, str]) -> dict[str, Any] | None:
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
