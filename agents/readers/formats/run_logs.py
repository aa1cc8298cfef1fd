"""Reading experiment run logs, whether Onmission or another program wrote them."""

import re

from agents.fields import MAX_NAME_LENGTH, RUNS_PREFIX
from agents.readers.format import Format
from agents.readers.messages import with_thinking_apart
from agents.text.values import Json, first_of, label_in, present, time_in

_TOKENS = {"prompt_tokens": "input_tokens", "completion_tokens": "output_tokens"}
_TIMES = ("started_at", "ended_at")
_READ_KEYS = {"run_id", "model", "conversation", *_TOKENS, *_TIMES}
_TIMESTAMP = re.compile(r"(20\d\d)-?(\d\d)-?(\d\d)[_T](\d\d)[-:]?(\d\d)[-:]?(\d\d)")


def as_session(log: Json) -> Json:
    model, conversation = label_in(log.get("model")).strip(), log["conversation"]
    return {
        "agent": f"{RUNS_PREFIX}{model or 'unknown model'}"[:MAX_NAME_LENGTH],
        "id": log.get("run_id"),
        "started_at": time_in(first_of(log, "started_at", "timestamp")) or _time_in_id(log),
        "ended_at": time_in(log.get("ended_at")),
        "model": model,
        "messages": list(map(with_thinking_apart, conversation)),
        "usage": {ours: log.get(theirs) for theirs, ours in _TOKENS.items()},
        "metadata": {key: value for key, value in log.items() if key not in _READ_KEYS and value is not None},
    }


def as_log(session: Json) -> Json:
    """Convert a session in the native format back to a run's log."""
    unknown = dict.fromkeys(("scenario", "oversight_level"), "unknown")
    tokens = {theirs: session["usage"][ours] for theirs, ours in _TOKENS.items()}
    own = {
        "run_id": session["id"],
        "model": session["model"] or "unknown",
        "conversation": session["messages"],
    }
    times = present(**{key: session[key] for key in _TIMES})
    return {**unknown, **session["metadata"], **tokens, **times, **own}


def the_run_itself(log: Json) -> object:
    """The parts of a log that identify its run, and so are the same in a judge's copy of it."""
    return [log.get("run_id"), log["conversation"]]


def _recognises(value: Json) -> bool:
    named = "oversight_level" in value or {"run_id", "scenario"} <= value.keys()
    return named and isinstance(value.get("conversation"), list)


def _time_in_id(log: Json) -> str | None:
    found = _TIMESTAMP.search(f"{label_in(log.get('timestamp'))} {label_in(log.get('run_id'))[-40:]}")
    return time_in("{}-{}-{}T{}:{}:{}".format(*found.groups())) if found else None


FORMAT = Format(
    _recognises,
    lambda logs: map(as_session, logs),
    # Other programs number their runs, or name them by the second.
    name_as_id=lambda log: label_in(log.get("run_id")),
    told_apart_by=the_run_itself,
)
