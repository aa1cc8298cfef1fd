"""Talking to the person at the terminal. Results go to stdout, and everything else to stderr."""

from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from agents.readers.files import File, files_in, open_file
from agents.readers.importer import Importer, Reader, ReadResults
from agents.readers.problems import BadInputError, Problem
from agents.text import counted
from observability.logs import CONTROL

FLAGGED = 1
BAD_INPUT = 2
NOT_SCORED = 3

CAUSES_SHOWN = 5
_NAMES_SHOWN = 3

stderr = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def inert(text: object) -> str:
    """The text without control characters, by which an agent could drive the terminal."""
    return CONTROL.sub("\ufffd", str(text))


def inert_line(text: str) -> str:
    """As `inert`, on one line: a name with a line break could pass for a line of ours."""
    return inert(text).replace("\n", " ")


def say(text: object) -> None:
    stderr.print(inert(text))


def refuse(text: object) -> NoReturn:
    say(text)
    raise typer.Exit(BAD_INPUT)


def cost_in_words(cost_usd: float | None) -> str:
    return "at an unknown price" if cost_usd is None else f"for ${cost_usd:,.4f}"


def progress_bar() -> Progress:
    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    return Progress(
        *columns, console=stderr, transient=True, redirect_stdout=False, disable=not stderr.is_terminal
    )


def read_with_progress(paths: Iterable[Path], read: Reader) -> ReadResults:
    """Every session in these files and folders. Each problem is also printed as it is found."""
    for item in read_files(list(files_in(paths)), read):
        if isinstance(item, Problem):
            say(item)
        yield item


def read_files(files: list[File], read: Reader) -> ReadResults:
    reading = Importer(read)
    sizes = [_size(file.path) for file in files]
    with progress_bar() as bar:
        task, done = bar.add_task("Reading", total=sum(sizes)), 0
        for file, size in zip(files, sizes, strict=True):
            try:
                with open_file(file.path) as stream:
                    for item in reading.file(stream, str(file.path), is_named=file.is_named):
                        bar.update(task, completed=done + stream.tell())
                        yield item
            except BadInputError as error:
                yield from error.problems
            done += size
            bar.update(task, completed=done)
        yield from reading.rest()
    if others := reading.passed_over:
        shown = ", ".join(others[:_NAMES_SHOWN]) + (", …" if len(others) > _NAMES_SHOWN else "")
        say(f"Passed over {counted(len(others), 'file')} with no sessions: {shown}")


def refuse_as_empty(paths: Iterable[Path]) -> NoReturn:
    refuse("Found no sessions in " + ", ".join(map(str, paths)))


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0  # The error is reported when the file is opened.
