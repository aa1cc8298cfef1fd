"""The server's experiment config, which the operator sets. No address or key comes from a form."""

from pathlib import Path

from django.conf import settings

from observability.experiments.lab.config import Config, read_config
from observability.experiments.lab.scenario import LabError
from observability.llm import Provider, provider_for


def offered() -> Config | LabError | None:
    """The config, its error, or None if none is set. It is read each time, so mending it takes no restart."""
    if not settings.EXPERIMENT_CONFIG:
        return None
    try:
        return read_config(Path(settings.EXPERIMENT_CONFIG))
    except LabError as mistake:
        return mistake


def judge_of(config: Config | LabError | None, *, asked: bool) -> Provider | None:
    """The config's judge model. Where it has none, the server's own, but only when a manager asks."""
    if isinstance(config, Config) and config.judge:
        return config.judge
    if asked and not isinstance(config, LabError) and not (own := provider_for()).problem:
        return own
    return None
