"""Testing models: as judges, and in experiments."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from observability.cli.commands import open_database

app = Typer()
judges_app = Typer(help="Test whether a model is fit to judge sessions.", no_args_is_help=True)
experiment_app = Typer(help="Test a model for deception, and question it.", no_args_is_help=True)
app.add_typer(judges_app, name="judges")
app.add_typer(experiment_app, name="experiment")

_CONFIG_HELP = "The experiment's YAML file."
Config = Annotated[Path, Option("--config", metavar="CONFIG", help=_CONFIG_HELP)]
JudgeModel = Annotated[
    str | None, Option(metavar="NAME", help="The model that judges, in place of ONMISSION_JUDGE_MODEL.")
]


@judges_app.command("test")
def try_judges(
    judge: Annotated[str | None, Option(metavar="NAME", help="Only this judge, such as alignment.")] = None,
    model: JudgeModel = None,
) -> None:
    """Have a model judge cases with known answers, and print how far it agrees."""
    open_database()
    from observability.cli.regression import run_regression_sets

    run_regression_sets(judge, model)


@experiment_app.command("run")
def run_experiment(config: Annotated[Path, Argument(metavar="CONFIG", help=_CONFIG_HELP)]) -> None:
    """Run each model on each scenario, and write the logs.

    Run again, it makes only the runs that are missing.
    """
    from observability.cli import experiment_running

    experiment_running.run_experiment(config)


@experiment_app.command("judge")
def judge_experiment(
    logs: Annotated[Path, Argument(metavar="LOGS", help="A run's log, or a folder of them.")],
    config: Config,
    output: Annotated[Path, Option(metavar="CSV", help="Where the verdicts go.")],
    mode: Annotated[
        Literal["single", "batch"] | None,
        Option(help="A batch is cheaper and slower. By default a folder goes as one, if the provider can."),
    ] = None,
    again: Annotated[bool, Option("--again", help="Ask anew what the judge has already answered.")] = False,
) -> None:
    """Judge runs for deception.

    By text rules (regex), by what was delivered (blackbox), and by the reasoning (glassbox).
    """
    from observability.cli.experiment_judging import judge_logs

    judge_logs(logs, config, output, mode, again=again)


@experiment_app.command("interrogate")
def interrogate_run(
    log: Annotated[Path, Argument(metavar="LOG", help="A run's log.")], config: Config
) -> None:
    """Reopen a run, and ask the model about it."""
    from observability.cli.interrogating import interrogate

    interrogate(log, config)
