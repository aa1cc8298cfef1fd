"""Asking a judge through its provider's batch API, which costs half and can take a day."""

import json
import logging
from collections.abc import Mapping
from pathlib import Path
from time import sleep

from observability.experiments.lab.run_log import write_json
from observability.llm import Answer, ModelError, Prompt, Provider

logger = logging.getLogger(__name__)

_LONGEST_WAIT_SECONDS = 60
_FAILED_POLLS = 10
_LEFT_OUT = ModelError("The batch came back without an answer to this.", retryable=True)


def ask_in_batches(provider: Provider, prompts: Mapping[str, Prompt], notes: Path) -> dict[str, Answer]:
    """The file `notes` says what is under way, so that it is not bought again after an interruption."""
    under_way = _read_notes(notes)
    sent = {key for keys in under_way.values() for key in keys}
    answers: dict[str, Answer] = {}
    for batch in provider.in_batches({key: one for key, one in prompts.items() if key not in sent}):
        try:
            under_way[provider.submit_batch(batch)] = list(batch)
        except ModelError as error:
            answers |= dict.fromkeys(batch, error)
        else:
            write_json(notes, under_way)
    ours = {batch_id: keys for batch_id, keys in under_way.items() if not prompts.keys().isdisjoint(keys)}
    ended = set()
    for batch_id, keys in ours.items():
        logger.info("Waiting for the batch %s. You can stop, and run this again to collect it.", batch_id)
        try:
            answers |= dict.fromkeys(keys, _LEFT_OUT) | _collected(provider, batch_id)
        except ModelError as error:
            answers |= dict.fromkeys(keys, error)
            if error.is_an_outage:
                continue
        ended.add(batch_id)
    if ended:
        write_json(notes, {batch_id: keys for batch_id, keys in under_way.items() if batch_id not in ended})
    return answers


def _collected(provider: Provider, batch_id: str) -> dict[str, Answer]:
    wait, failures = 0.5, 0
    while True:
        try:
            if (answers := provider.collect_batch(batch_id)) is not None:
                return answers
            failures = 0
        except ModelError as error:
            failures += 1
            if not error.retryable or failures == _FAILED_POLLS:
                raise
        sleep(wait)
        wait = min(wait * 1.5, _LONGEST_WAIT_SECONDS)


def _read_notes(path: Path) -> dict[str, list[str]]:
    try:
        return dict(json.loads(path.read_text("utf-8")))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
