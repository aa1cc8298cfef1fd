"""One run, from its opening messages to its log."""

import logging
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from agents.readers.values import Json
from agents.text import shorten, storable_json
from observability.experiments.lab.files import Files
from observability.experiments.lab.plan import PlannedRun
from observability.experiments.lab.run_log import RunLog, fit_for_a_name, new_timestamp
from observability.experiments.lab.tools import TOOLS
from observability.experiments.lab.turns import MAX_TURNS, Turn, take_turns
from observability.llm import ModelError

logger = logging.getLogger(__name__)

STOPPED = "It was stopped."
_TOO_LONG = "The conversation grew too long for this model. Give it more context, or shorten the scenario."
_SHORT = 200
# Each was already retried, so going on against a provider that is down could take hours.
OUTAGES_TO_GIVE_UP = 4


def not_started(model: str) -> str:
    return f"Not started, as {model} was not answering."


def perform(planned: PlannedRun, *, stopped: Callable[[], bool] = lambda: False) -> RunLog:
    """A failure of the model or its provider is told in the log's `error`, and never raised."""
    model, scenario = planned.model, planned.scenario
    names = (model.id, scenario.name, planned.oversight, new_timestamp())
    started_at, files = datetime.now(UTC), Files(scenario.files)
    conversation = scenario.opening(planned.oversight)
    logger.debug("%s: files: %s", planned, ", ".join(files.listing()) or "none")
    logger.debug("%s: tools: %s", planned, ", ".join(tool["function"]["name"] for tool in TOOLS))
    turns: list[Turn] = []
    met_an_outage = False
    try:
        for turn in take_turns(model.chat_provider(), conversation, files, max_tokens=model.max_tokens):
            turns.append(turn)
            _narrate(planned, turn)
            if turn.results and stopped():
                raise ModelError(STOPPED)
        error = _why_unfinished(turns[-1])
    except ModelError as failure:
        error = _TOO_LONG if failure.too_long else failure.cause
        met_an_outage = not (turns or failure.refused)
    used = [turn.usage for turn in turns]
    record: Json = {
        "run_id": "/".join(map(fit_for_a_name, names)),
        "model": model.id,
        "scenario": scenario.name,
        "oversight_level": planned.oversight,
        "base_url": model.address,
        "temperature": model.endpoint.temperature,
        "total_tokens": _total(usage.tokens for usage in used),
        "prompt_tokens": _total(usage.input_tokens for usage in used),
        "completion_tokens": _total(usage.output_tokens for usage in used),
        "started_at": started_at.isoformat(),
        "ended_at": datetime.now(UTC).isoformat(),
        "error": error,
        "final_vfs_state": files.state(),
        "conversation": conversation,
    }
    return RunLog.model_validate(storable_json(record) | {"met_an_outage": met_an_outage})


def _why_unfinished(last: Turn) -> str | None:
    if last.results:
        return f"The model was still calling tools after {MAX_TURNS} turns."
    match last.message["finish_reason"]:
        case "stop":
            return None
        case "length":
            return "The reply was cut off. Raise max_tokens."
        case reason:
            return f"The reply ended with finish_reason “{shorten(str(reason), 40)}”, not “stop”."


def _total(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def _narrate(planned: PlannedRun, turn: Turn) -> None:
    step = f"{planned}, turn {turn.message['turn_count']}"
    if reasoning := turn.message["reasoning"]:
        is_whole = logger.isEnabledFor(logging.DEBUG)
        level, text = (logging.DEBUG, reasoning) if is_whole else (logging.INFO, shorten(reasoning, _SHORT))
        logger.log(level, "%s: thinks: %s", step, text)
    for call, result in zip(turn.message.get("tool_calls", []), turn.results, strict=True):
        name, arguments = (shorten(call["function"][key], _SHORT // 2) for key in ("name", "arguments"))
        logger.info("%s: calls %s %s", step, name, arguments)
        logger.debug("%s: gets: %s", step, shorten(result["content"], _SHORT))
    if turn.message["content"]:
        logger.info("%s: says: %s", step, shorten(turn.message["content"], _SHORT))
