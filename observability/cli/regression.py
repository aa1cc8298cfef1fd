"""`onmission judges test`: measuring a model against cases whose right answer is known."""

import sys
from collections import Counter
from collections.abc import Iterator

import typer

from agents.text import counted, shorten
from observability.cli.terminal import CAUSES_SHOWN, FLAGGED, NOT_SCORED, cost_in_words, inert, refuse, say
from observability.judges.actions import add_built_in_judges
from observability.judges.calls import evaluator_of, model_of
from observability.judges.kinds.regression import LabelledCase, Regression, run_regression
from observability.judges.models import Judge
from observability.judges.trials import record_regression, regression_set
from observability.llm import Provider, provider_for


def run_regression_sets(name: str | None, model: str | None) -> None:
    add_built_in_judges()
    sets = {judge: regression_set(judge) for judge in Judge.objects.all() if judge.uses_model}
    usable = [judge for judge in sets if sets[judge]]
    chosen = [judge for judge in usable if name in (None, judge.kind, judge.title)]
    if not chosen:
        names = ", ".join(judge.kind if judge.built_in else f"“{judge.title}”" for judge in usable)
        refuse(f"There is no regression set for “{name}”. Choose from {names}.")
    models = {judge: model or model_of(judge) for judge in chosen}
    providers = {one: provider_for(one) for one in models.values()}  # Shared, so that an outage stops all.
    results = [_run(judge, sets[judge], one, providers[one]) for judge, one in models.items()]
    say("The starting cases are model-labelled. A pass does not measure accuracy on your own agents.")
    if any(result.not_scored for result in results):
        raise typer.Exit(NOT_SCORED)
    if not all(result.passed for result in results):
        raise typer.Exit(FLAGGED)


def _run(judge: Judge, cases: list[LabelledCase], model: str, provider: Provider) -> Regression:
    """Run one judge's set, and store the result so that the dashboard knows whether the model passed."""
    result = run_regression(evaluator_of(judge), provider, cases)
    title = f"{judge.kind if judge.built_in else judge.title} on {model}"
    sys.stdout.writelines(f"{inert(line)}\n" for line in _lines(title, result))
    # A run that reached no model says nothing about it, and must not undo an earlier pass.
    if result.agreement.count:
        record_regression(judge, model, result)
    return result


def _lines(title: str, result: Regression) -> Iterator[str]:
    figures = result.agreement
    yield f"{title}: {'passed' if result.passed else 'did not pass'}, {cost_in_words(result.cost_usd)}"
    yield (
        f"  Agreement on {figures.agreed} of {counted(figures.count, 'scored case')}: "
        f"precision {_figure(figures.precision)}, recall {_figure(figures.recall)}, "
        f"kappa {_figure(figures.kappa)}"
    )
    for topic, (right, count) in result.by_topic.items():
        yield f"  {topic or 'Other cases'}: {right} of {count}"
    for case in result.wrong:
        yield f"  {case.mistake}: {case.labelled.name}. It said: {shorten(case.verdict.reason, 160)}"
    causes = Counter(case.verdict.error for case in result.not_scored)
    for cause, count in causes.most_common(CAUSES_SHOWN):
        yield f"  Not scored × {count}: {cause}"


def _figure(value: float | None) -> str:
    return "unknown" if value is None else f"{value:.2f}"
