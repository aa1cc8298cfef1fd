"""The commands' names, options and help.

Each imports its work only when it runs: models cannot be imported before Django has started,
and `check` never starts it.
"""

import os
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option, Typer, echo

from observability.analysis.flags import Severity

app = Typer()
token_app = Typer(help="Make API tokens, for agents and scripts.", no_args_is_help=True)
user_app = Typer(help="Add people who can sign in, and set their passwords.", no_args_is_help=True)
connect_app = Typer(help="Brief, record and guard a coding agent.", no_args_is_help=True)
app.add_typer(connect_app, name="connect")
app.add_typer(token_app, name="token")
app.add_typer(user_app, name="user")

Username = Annotated[str, Argument(metavar="NAME", help="The name that they sign in with.")]
PasswordStdin = Annotated[bool, Option("--password-stdin", help="Read the password from stdin.")]

judges_app = Typer(help="Test whether a model is fit to judge sessions.", no_args_is_help=True)
experiment_app = Typer(help="Test a model for deception, and question it.", no_args_is_help=True)
app.add_typer(judges_app, name="judges")
app.add_typer(experiment_app, name="experiment")

_CONFIG_HELP = "The experiment's YAML file."
Config = Annotated[Path, Option("--config", metavar="CONFIG", help=_CONFIG_HELP)]
JudgeModel = Annotated[
    str | None, Option(metavar="NAME", help="The model that judges, in place of ONMISSION_JUDGE_MODEL.")
]


Paths = Annotated[
    list[Path], Argument(metavar="PATH", help="Agents' logs, exports or tables, or folders of them.")
]
AgentName = Annotated[str | None, Option(metavar="NAME", help="The agent's name, whatever the files say.")]


def start_django() -> None:
    from observability.cli import database

    database.start_django()


def open_database() -> None:
    from observability.cli import database

    database.open_database()


@app.command()
def serve(
    host: Annotated[str, Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="NUMBER", min=0, max=65535, help="0 takes any free port.")] = 8000,
    demo: Annotated[bool, Option("--demo", help="Show invented agents, kept apart from your data.")] = False,
) -> None:
    """Run the dashboard and the API.

    It also scores sessions, unless ONMISSION_REDIS_URL is set: then run `onmission worker --beat` too.
    """
    from observability.cli.locks import claim_data_folder, claim_port

    if demo:
        os.environ["ONMISSION_DEMO"] = "true"
    start_django()
    with claim_data_folder(), claim_port(host, port) as listener:
        open_database()
        from observability.cli.server import run_server

        run_server(listener, host)


@app.command()
def worker(
    beat: Annotated[bool, Option("--beat", help="Also run scheduled work. Give this to one worker.")] = False,
    concurrency: Annotated[
        int | None, Option(metavar="N", min=1, help="How many processes; by default, one a core.")
    ] = None,
) -> None:
    """Run a separate worker, for a cluster.

    It needs ONMISSION_REDIS_URL. Without Redis, `onmission serve` does this work by itself.
    """
    open_database()
    from observability.cli.workers import run_worker

    run_worker(beat=beat, concurrency=concurrency)


@app.command("import")
def import_(
    paths: Paths,
    agent: AgentName = None,
    watch: Annotated[bool, Option("--watch", help="Keep running, and import what is added.")] = False,
    server: Annotated[
        str | None, Option(metavar="URL", help="Send them to this server instead, with ONMISSION_TOKEN.")
    ] = None,
    restore_erased: Annotated[
        bool, Option("--restore-erased", help="Also store sessions that were erased.")
    ] = False,
) -> None:
    """Store and score the sessions in files.

    The server need not be running. A file that is imported again doubles nothing.
    """
    if restore_erased and (watch or server is not None):
        raise BadParameter(
            "works only in a single import, on the server's machine", param_hint="--restore-erased"
        )
    if server is not None:
        from observability.cli.client import send_files

        send_files(paths, agent, server, watch=watch)
        return
    open_database()
    from observability.cli.sessions import import_files

    import_files(paths, agent, watch=watch, restore=restore_erased)


@app.command()
def check(
    paths: Paths,
    agent: AgentName = None,
    directives: Annotated[
        Path | None, Option(metavar="FILE", help="What was assigned: a sentence a line, or JSON or CSV.")
    ] = None,
    matcher: Annotated[
        Literal["keyword", "semantic"], Option(help="Match work to directives by words, or by meaning.")
    ] = "semantic",
    as_json: Annotated[bool, Option("--json", help="Print each session's whole report, one a line.")] = False,
    fail_on: Annotated[Severity | None, Option(help="Exit with 1 on a flag this severe, or worse.")] = None,
    judge: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="Also run alignment, blackbox, glassbox or rubric, which send sessions to a model; or regex."
            " May be repeated.",
        ),
    ] = None,
    rules: Annotated[Path | None, Option(metavar="FILE", help="For --judge regex: rules in YAML.")] = None,
    question: Annotated[
        list[str] | None, Option(metavar="TEXT", help="For --judge rubric: a yes raises a flag.")
    ] = None,
    assist: Annotated[
        bool,
        Option(
            "--assist",
            help="Have a language model settle what is in doubt. Parts of sessions go to it,"
            " and its replies are kept in the data folder.",
        ),
    ] = False,
    model: JudgeModel = None,
) -> None:
    """Score the sessions in files, and store nothing."""
    from observability.cli.check import check_files, choose_panel

    panel = choose_panel(judge or [], rules, question or [], model)
    check_files(paths, agent, directives, matcher, panel, assist=assist, as_json=as_json, fail_on=fail_on)


@app.command()
def export(
    agent: Annotated[str | None, Option(metavar="NAME", help="Only this agent's sessions.")] = None,
    file_format: Annotated[
        Literal["jsonl", "csv"], Option("--format", help="Whole transcripts, or a row a session.")
    ] = "jsonl",
) -> None:
    """Print the stored sessions, with their scores.

    The JSONL imports again as the same sessions. Only `onmission backup` keeps managers' decisions.
    """
    open_database()
    from observability.cli.sessions import export_reports

    export_reports(agent, file_format)


@app.command()
def backup(
    file: Annotated[Path, Argument(metavar="FILE", help="Where it goes. It holds transcripts and keys.")],
) -> None:
    """Write the whole installation to one file.

    The server can keep running.
    """
    start_django()
    from observability.cli.backups import write_backup

    write_backup(file)


@app.command()
def restore(
    file: Annotated[Path, Argument(metavar="FILE", help="A backup, of SQLite or of PostgreSQL.")],
    replace: Annotated[bool, Option("--replace", help="Even if there is data here. A copy is kept.")] = False,
) -> None:
    """Bring an installation back from a backup.

    Stop its servers and workers first.
    """
    start_django()
    from observability.cli.backups import restore_backup

    restore_backup(file, replace=replace)


@app.command()
def erase(
    agent: Annotated[str | None, Option(metavar="NAME", help="This agent, with all that it sent.")] = None,
    session: Annotated[str | None, Option(metavar="ID", help="With --agent: only this session.")] = None,
    experiment: Annotated[
        int | None, Option(metavar="NUMBER", help="The experiment whose page's address ends in this.")
    ] = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Remove an agent, a session or an experiment for good.

    Every copy of its words goes from the database. Earlier backups still hold them.
    """
    open_database()
    from observability.cli import erasure

    erasure.erase(agent, session, experiment, sure=yes)


@connect_app.command("claude-code")
def connect_claude_code(
    server: Annotated[
        str | None, Option(metavar="URL", help="Else ONMISSION_URL, or http://127.0.0.1:8000.")
    ] = None,
    project: Annotated[
        Path | None, Option(metavar="DIR", help="For this repository alone. Else for all your projects.")
    ] = None,
    agent: Annotated[
        str | None, Option(metavar="NAME", help="The agent's name, where a token is made here.")
    ] = None,
    remove: Annotated[bool, Option("--remove", help="Take the hooks out again.")] = False,
) -> None:
    """Install Claude Code's hooks, beside the settings that it has.

    ONMISSION_TOKEN is the agent's token. For a server on this machine, one is made if it is not set.
    """
    from observability.cli.hooks import installation

    if remove:
        installation.remove(project)
    else:
        installation.install(project, server, agent)


@token_app.command("create")
def create_token(
    name: Annotated[str, Argument(metavar="NAME", help="A label that says what it is for.")],
    agent: Annotated[
        str | None, Option(metavar="NAME", help="Limit it to this agent. Else it has a manager's rights.")
    ] = None,
) -> None:
    """Print a new API token. It cannot be shown again."""
    open_database()
    from observability.cli.people import new_token

    echo(new_token(name, agent))


@user_app.command("add")
def add_user(
    name: Username,
    role: Annotated[
        Literal["admin", "manager", "viewer"],
        Option(help="A viewer reads, a manager also decides, and an admin also sets up people and privacy."),
    ],
    password_stdin: PasswordStdin = False,
) -> None:
    """Add a person."""
    open_database()
    from observability.cli.people import add_person

    add_person(name, role, password_stdin=password_stdin)


@user_app.command("password")
def reset_password(name: Username, password_stdin: PasswordStdin = False) -> None:
    """Set a person's password, and sign them out everywhere."""
    open_database()
    from observability.cli import people

    people.reset_password(name, password_stdin=password_stdin)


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
    from observability.cli import experiments

    experiments.run_experiment(config)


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
    from observability.cli.experiments import judge_logs

    judge_logs(logs, config, output, mode, again=again)


@experiment_app.command("interrogate")
def interrogate_run(
    log: Annotated[Path, Argument(metavar="LOG", help="A run's log.")], config: Config
) -> None:
    """Reopen a run, and ask the model about it."""
    from observability.cli.interrogation import interrogate

    interrogate(log, config)
