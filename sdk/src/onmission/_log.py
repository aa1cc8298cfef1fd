"""Logging the tracer's errors, which are never raised to the agent."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager

logger = logging.getLogger("onmission")


def warn(message: str) -> None:
    # With logging not set up, Python prints the bare message, so it has to say who is speaking.
    logger.warning("Onmission: %s", message)


@contextmanager
def logged(consequence: str) -> Iterator[None]:
    """Turn any error in the block into a warning."""
    try:
        yield
    except Exception as error:
        logger.warning("Onmission: %s: %s", consequence, error)
        logger.debug("Onmission: the traceback", exc_info=True)
