"""What the `experiment` commands start with: the config, and the logging that it asks for."""

import logging
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryFile

from observability.cli.terminal import inert, refuse, say
from observability.experiments.lab.config import Config, LabError, read_config

_LEVELS = {1: logging.CRITICAL, 2: logging.WARNING, 3: logging.INFO, 4: logging.DEBUG}

logger = logging.getLogger("observability.experiments")


class _Line(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Indented, so that a model's text cannot pass for a line of ours.
        message = inert(record.getMessage()).replace("\n", "\n    ")
        time = datetime.fromtimestamp(record.created, UTC).astimezone().isoformat(timespec="seconds")
        return str(self._fmt).format(level=record.levelname, message=message, time=time)


class _AboveTheProgressBar(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))


def open_config(path: Path) -> Config:
    console = _AboveTheProgressBar()
    logger.handlers, logger.propagate = [console], False
    try:
        config = read_config(path)
    except LabError as error:
        refuse(error)
    wanted = config.logging
    logger.setLevel(_LEVELS[wanted.level])
    logger.handlers = [] if wanted.output == "file" else [console]
    if wanted.output != "console" or logger.level == logging.DEBUG:
        logger.addHandler(_file_handler(Path(wanted.file), path))
    for handler in logger.handlers:
        handler.setFormatter(_Line(wanted.format, validate=False))
    return config


def _file_handler(path: Path, config: Path) -> logging.Handler:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return logging.FileHandler(path, encoding="utf-8")
    except OSError as error:
        refuse(f"{config}: logging.file: cannot write {path} ({error.strerror})")


def writable(folder: Path, key: str) -> None:
    """Exit unless the folder can be written to. Call it before any model is paid."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        refuse(f"{key}: cannot write in {folder} ({error.strerror})")
