"""Sessions into Onmission, through it and out of it."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option, Typer

from observability.analysis.flags import Severity
from observability.cli.commands import open_database
from observability.cli.commands.judging import JudgeModel

app = Typer()

Paths = Annotated[
    list[Path], Argument(metavar="PATH", help="Agents' logs, exports or tables, or folders of them.")
]
AgentName = Annotated[str | None, Option(metavar="NAME", help="The agent's name, whatever the files say.")]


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
        from observability.cli.sending import send_files

        send_files(paths, agent, server, watch=watch)
        return
    open_database()
    from observability.cli.importing import import_files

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
    from observability.cli.checking import check_files
    from observability.cli.judging import choose_panel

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
    from observability.cli.exporting import export_reports

    export_reports(agent, file_format)
