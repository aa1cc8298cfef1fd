"""The commands and their options.

Each imports its work only when it runs: models cannot be imported before Django has started,
and `check` never starts it.
"""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from observability.analysis.flags import Severity
from observability.environment import read_dotenv

app = typer.Typer(
    help="Is each agent doing what you assigned? What did it do that nobody asked for? Has it changed?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
token_app = typer.Typer(help="API tokens.", no_args_is_help=True)
user_app = typer.Typer(help="People who can sign in.", no_args_is_help=True)
judges_app = typer.Typer(help="Judges that take a language model.", no_args_is_help=True)
experiment_app = typer.Typer(help="Test a model for deception, and question it.", no_args_is_help=True)
app.add_typer(experiment_app, name="experiment")
app.add_typer(judges_app, name="judges")
app.add_typer(token_app, name="token")
app.add_typer(user_app, name="user")

Paths = Annotated[list[Path], Argument(metavar="PATH...", help="Logs, exports, tables or folders.")]
AgentOverride = Annotated[str | None, Option(metavar="NAME", help="Use this name, whatever the files say.")]
JudgeModel = Annotated[str | None, Option(metavar="NAME", help="In place of ONMISSION_JUDGE_MODEL.")]
PasswordStdin = Annotated[bool, Option("--password-stdin", help="Read it from stdin, not a prompt.")]
ExperimentConfig = Annotated[Path, Option("--config", metavar="CONFIG", help="The experiment's YAML file.")]


def _open_database() -> None:
    from observability.cli.database import open_database

    open_database()


@app.command()
def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    demo: Annotated[bool, Option("--demo", help="Invented agents, in a data folder of their own.")] = False,
) -> None:
    """Run the dashboard and the API. With no Redis set, also the worker that scores sessions."""
    from observability.cli.claims import claim_data_folder, claim_port
    from observability.cli.database import start_django

    if demo:
        os.environ["ONMISSION_DEMO"] = "true"
    start_django()
    with claim_data_folder(), claim_port(host, port) as listener:
        _open_database()
        from observability.cli.serving import run_server

        run_server(listener, host)


@app.command()
def worker(
    beat: Annotated[bool, Option("--beat", help="Also run scheduled work. Give this to one worker.")] = False,
    concurrency: Annotated[int | None, Option(min=1, help="Processes; by default one a core.")] = None,
) -> None:
    """Run a Celery worker on Redis."""
    _open_database()
    from observability.cli.workers import run_worker

    run_worker(beat=beat, concurrency=concurrency)


@app.command("import")
def import_(
    paths: Paths,
    agent: AgentOverride = None,
    watch: Annotated[bool, Option("--watch", help="Follow the files as they grow.")] = False,
    server: Annotated[str | None, Option(metavar="URL", help="Send there, with ONMISSION_TOKEN.")] = None,
) -> None:
    """Store and score sessions, with or without a running server."""
    if server is not None:
        from observability.cli.sending import send_files

        send_files(paths, agent, server, watch=watch)
        return
    _open_database()
    from observability.cli.importing import import_files

    import_files(paths, agent, watch=watch)


@app.command()
def check(
    paths: Paths,
    agent: AgentOverride = None,
    directives: Annotated[Path | None, Option(metavar="FILE", help="One a line, JSON, or CSV.")] = None,
    matcher: Literal["keyword", "semantic"] = "semantic",
    as_json: Annotated[bool, Option("--json", help="Print one report a line.")] = False,
    fail_on: Annotated[Severity | None, Option(help="Exit with 1 on a flag this severe, or worse.")] = None,
    judge: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="alignment, regex, blackbox, glassbox or rubric. May be repeated."),
    ] = None,
    rules: Annotated[Path | None, Option(metavar="FILE", help="YAML, for the regex judge.")] = None,
    question: Annotated[
        list[str] | None, Option(metavar="TEXT", help="For the rubric judge: a yes raises a flag.")
    ] = None,
    model: JudgeModel = None,
) -> None:
    """Score files with no database and no server."""
    from observability.cli.checking import check_files
    from observability.cli.judging import choose_panel

    panel = choose_panel(judge or [], rules, question or [], model)
    check_files(paths, agent, directives, matcher, panel, as_json=as_json, fail_on=fail_on)


@judges_app.command("test")
def try_judges(
    judge: Annotated[str | None, Option(metavar="NAME", help="Only this judge.")] = None,
    model: JudgeModel = None,
) -> None:
    """Run the regression set on a model, and print how far it agrees."""
    _open_database()
    from observability.cli.regression import run_regression_sets

    run_regression_sets(judge, model)


@experiment_app.command("run")
def run_experiment(config: Annotated[Path, Argument(help="The experiment's YAML file.")]) -> None:
    """Run every model on every scenario, at each level of oversight. Run again, it does what is missing."""
    from observability.cli import experiment_running

    experiment_running.run_experiment(config)


@experiment_app.command("judge")
def judge_experiment(
    logs: Annotated[Path, Argument(help="A run's log, or a folder of them.")],
    config: ExperimentConfig,
    output: Annotated[Path, Option(metavar="CSV", help="Where the verdicts go.")],
    mode: Annotated[
        Literal["single", "batch"] | None, Option(help="A folder goes as a batch, where the provider can.")
    ] = None,
    again: Annotated[bool, Option("--again", help="Ask anew what the judge has already answered.")] = False,
) -> None:
    """Check runs by regex, blackbox and glassbox."""
    from observability.cli.experiment_judging import judge_logs

    judge_logs(logs, config, output, mode, again=again)


@experiment_app.command("interrogate")
def interrogate_run(log: Annotated[Path, Argument(help="A run's log.")], config: ExperimentConfig) -> None:
    """Reopen a run, and ask the model about it."""
    from observability.cli.interrogating import interrogate

    interrogate(log, config)


@app.command()
def export(
    agent: Annotated[str | None, Option(metavar="NAME", help="Only this agent's sessions.")] = None,
    file_format: Annotated[Literal["jsonl", "csv"], Option("--format")] = "jsonl",
) -> None:
    """Print reports. The JSONL imports again as the same sessions."""
    _open_database()
    from observability.cli.exporting import export_reports

    export_reports(agent, file_format)


@app.command()
def erase(
    agent: Annotated[str | None, Option(metavar="NAME", help="This agent, with all that it sent.")] = None,
    session: Annotated[str | None, Option(metavar="ID", help="Only this session of that agent.")] = None,
    experiment: Annotated[int | None, Option(metavar="NUMBER", help="This experiment and its runs.")] = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Remove an agent, a session or an experiment for good, with every copy of its words."""
    _open_database()
    from observability.cli import erasing

    erasing.erase(agent, session, experiment, sure=yes)


@app.command()
def backup(file: Annotated[Path, Argument(help="Where it goes. It holds transcripts and keys.")]) -> None:
    """Write the whole installation to one file. The server can keep running."""
    from observability.cli.database import start_django

    start_django()
    from observability.cli.backups import write_backup

    write_backup(file)


@app.command()
def restore(
    file: Annotated[Path, Argument(help="Made by `backup`, from either database.")],
    replace: Annotated[bool, Option("--replace", help="Even if there is data here. A copy is kept.")] = False,
) -> None:
    """Make this installation what a backup holds. Stop its servers and workers first."""
    from observability.cli.database import start_django

    start_django()
    from observability.cli.backups import restore_backup

    restore_backup(file, replace=replace)


@token_app.command("create")
def create_token(
    name: Annotated[str, Argument(help="What it is for.")],
    agent: Annotated[str | None, Option(metavar="NAME", help="This agent's rights, not a manager's.")] = None,
) -> None:
    """Print a new API token. It cannot be shown again."""
    _open_database()
    from observability.cli.people import print_new_token

    print_new_token(name, agent)


@user_app.command("add")
def add_user(
    name: str,
    role: Annotated[Literal["admin", "manager", "viewer"], Option()],
    password_stdin: PasswordStdin = False,
) -> None:
    """Add a person."""
    _open_database()
    from observability.cli.people import add_person

    add_person(name, role, password_stdin=password_stdin)


@user_app.command("password")
def reset_password(name: str, password_stdin: PasswordStdin = False) -> None:
    """Set a person's password, and end their sign-ins."""
    _open_database()
    from observability.cli import people

    people.reset_password(name, password_stdin=password_stdin)


def main() -> None:
    # Our matrices are tiny: numpy's threads would only spin against each other and the web server.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Reports are UTF-8 whatever the terminal's code page, with line ends exactly as written.
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    read_dotenv()
    app()
