"""The `onmission` command."""

import gc
import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from observability.cli import commands
from observability.config import read_env_file

app = typer.Typer(
    help="Is each agent doing what you assigned? What did it do that nobody asked for? Has it changed?",
    epilog="New here? Try `onmission serve --demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(commands.app)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"Onmission {version('onmission')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the release.")] = False,
) -> None:
    pass


def main() -> None:
    # Our matrices are tiny: numpy's threads would only spin against each other and the web server.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collect less often: most objects live until their batch ends, so the default of 700 is wasted work.
    gc.set_threshold(20_000)
    # Reports are UTF-8 whatever the terminal's code page, with line ends exactly as written.
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    try:
        read_env_file()
    except ValueError as error:
        typer.echo(error, err=True)
        sys.exit(2)
    app()
