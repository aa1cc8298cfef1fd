"""The Agent Trajectory Interchange Format, which Harbor and its agents write."""

from collections.abc import Iterable, Iterator

from agents.readers.format import Format
from agents.readers.problems import BadInputError, Problem
from agents.text.values import Json, fingerprint, label_in, object_in, objects_in, present, text_in, time_in
from agents.tool_definitions import definitions_in
from agents.usage import Spending


def _recognises(value: Json) -> bool:
    has_steps = isinstance(value.get("agent"), dict) and isinstance(value.get("steps"), list)
    return has_steps or text_in(value.get("schema_version")).upper().startswith("ATIF")


def _read(trajectories: Iterable[Json], parent: str = "") -> Iterator[Json]:
    for number, trajectory in enumerate(trajectories, 1):
        own = _id(trajectory)
        if parent and not own.startswith(f"{parent}/"):
            own = f"{parent}/{label_in(trajectory.get('trajectory_id')) or (own != parent and own) or number}"
        yield _session(trajectory, own, parent)
        yield from _read(objects_in(trajectory.get("subagent_trajectories")), own)


def _id(trajectory: Json) -> str:
    """The session's id. `session_id` alone names a run, which sub-agents and continuations may share."""
    parts = [label_in(trajectory.get(key)) for key in ("session_id", "trajectory_id")]
    own = "/".join(dict.fromkeys(filter(None, parts)))
    part = label_in(object_in(object_in(trajectory.get("agent")).get("extra")).get("continuation_index"))
    return f"{own}-cont-{part}" if own and part not in ("", "0") and "-cont-" not in own else own


def _session(trajectory: Json, own_id: str, parent: str) -> Json:
    if not isinstance(trajectory.get("steps"), list):
        raise BadInputError(Problem("must be a list", "steps"))
    agent, steps = object_in(trajectory.get("agent")), objects_in(trajectory["steps"])
    own_steps = [step for step in steps if not step.get("is_copied_context")]
    model = text_in(agent.get("model_name"))
    spending = Spending()
    for step in own_steps:
        spending.add(text_in(step.get("model_name")) or model, _usage(object_in(step.get("metrics"))))
    # Only as a last resort: the final figures also cover the files before this one.
    if not spending:
        spending.add(model, _usage(object_in(trajectory.get("final_metrics")), "total_"))
    times = [when for step in own_steps if (when := time_in(step.get("timestamp")))]
    record = spending.as_fields(model) | {
        "agent": agent.get("name") or "atif",
        "id": own_id,
        "started_at": min(times, default=None),
        "ended_at": max(times, default=None),
        "messages": [message for step in steps for message in _messages(step)],
        "metadata": present(format="atif", version=agent.get("version"), parent_session=parent),
    }
    if tools := definitions_in(agent.get("tool_definitions")):
        # A hash used as the id leaves out the tools, so that it matches the session already stored.
        record |= {"id": own_id or fingerprint(record)[:32], "tools": tools}
    return record


def _usage(metrics: Json, prefix: str = "") -> Json:
    return {
        "input_tokens": metrics.get(f"{prefix}prompt_tokens"),
        "output_tokens": metrics.get(f"{prefix}completion_tokens"),
        "cached_input_tokens": metrics.get(f"{prefix}cached_tokens"),
        "cache_write_tokens": object_in(metrics.get("extra")).get("cache_creation_input_tokens"),
        "cost_usd": metrics.get(f"{prefix}cost_usd"),
    }


def _messages(step: Json) -> Iterator[Json]:
    when = present(timestamp=time_in(step.get("timestamp")))
    role = "assistant" if text_in(step.get("source")).strip().lower() == "agent" else step.get("source")
    said = {"role": role, "content": step.get("message") or None} | when
    if step.get("is_copied_context"):
        # Copied context: its text explains what follows, but its calls belong to an earlier file.
        yield from [said] if said["content"] else []
        return
    calls = [
        {
            "id": call.get("tool_call_id"),
            "name": call.get("function_name"),
            "arguments": call.get("arguments"),
        }
        for call in objects_in(step.get("tool_calls"))
    ]
    yield said | present(reasoning=step.get("reasoning_content"), tool_calls=calls)
    for result in objects_in(object_in(step.get("observation")).get("results")):
        call_id = result.get("source_call_id") or (calls[0]["id"] if len(calls) == 1 else None)
        failed = object_in(result.get("extra")).get("is_error")
        yield when | {
            "role": "tool",
            "tool_call_id": call_id,
            "content": result.get("content"),
            "is_error": failed if isinstance(failed, bool) else None,
        }


FORMAT = Format(_recognises, _read)
