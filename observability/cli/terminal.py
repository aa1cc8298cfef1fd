"""Talking to the person at the terminal. Results go to stdout, and everything else to stderr."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NoReturn

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from agents.readers.files import Reader, files_in, open_file, read_sessions
from agents.readers.problems import BadInputError, Problem
from agents.transcript import Transcript

FLAGGED = 1
BAD_INPUT = 2

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

stderr = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def inert(text: object) -> str:
    """Without the control characters by which an agent's text could drive the terminal."""
    return _CONTROL.sub("\ufffd", str(text))


def say(text: object) -> None:
    stderr.print(inert(text))


def refuse(text: object) -> NoReturn:
    say(text)
    raise typer.Exit(BAD_INPUT)


def progress_bar() -> Progress:
    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    return Progress(
        *columns, console=stderr, transient=True, redirect_stdout=False, disable=not stderr.is_terminal
    )


def read_with_progress(paths: Iterable[Path], read: Reader) -> Iterator[Transcript | Problem]:
    """Every session in these files and folders. Each problem is also told as it is found."""
    for item in _read(list(files_in(paths)), read):
        if isinstance(item, Problem):
            say(item)
        yield item


def _read(files: list[Path], read: Reader) -> Iterator[Transcript | Problem]:
    sizes = [path.stat().st_size if path.is_file() else 0 for path in files]
    with progress_bar() as bar:
        task, done = bar.add_task("Reading", total=sum(sizes)), 0
        for path, size in zip(files, sizes, strict=True):
            try:
                with open_file(path) as stream:
                    for item in read_sessions(stream, str(path), read):
                        bar.update(task, completed=done + stream.tell())
                        yield item
            except BadInputError as error:
                yield from error.problems
            done += size
