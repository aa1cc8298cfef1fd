"""LangSmith's runs: one a record, nested, or a page of its API. The traces of one thread make one session."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import fmean
from typing import Any

from agents.fields import figure_in
from agents.readers.format import Format
from agents.readers.formats.conversations import TURN_KEYS, tools_of_request
from agents.readers.formats.observations import Observation, by_session, messages_of, sessions_of
from agents.readers.messages import ROLE_NAMES
from agents.readers.native import readable_scores
from agents.readers.responses import usage_of_response, with_thinking_counted
from agents.text.values import (
    Json,
    decoded,
    first_of,
    label_in,
    list_in,
    object_in,
    objects_in,
    present,
    text_in,
    time_in,
)
from agents.tool_definitions import definitions_in
from agents.usage import Spending

_KINDS = {"llm": "GENERATION", "tool": "TOOL"}
# Keys of a thread's id in a run's metadata. The run's own `session_id` names the project.
_THREAD_KEYS = ("session_id", "thread_id", "conversation_id")
_DEFAULT_NAMES = {"", "default", "LangGraph", "AgentExecutor", "RunnableSequence", "Agent workflow"}


def _runs_in(value: Json, parent: Observation | None = None) -> Iterator[Observation]:
    if "run_type" not in value or not value.keys() & {"start_time", "dotted_order", "trace_id"}:
        for inner in objects_in(value.get("runs")):
            yield from _runs_in(inner)
        return
    yield (run := _observation(value, parent))
    for child in objects_in(value.get("child_runs")):
        yield from _runs_in(child, run)


def _observation(run: Json, parent: Observation | None) -> Observation:
    run_id = label_in(first_of(run, "id", "run_id")) or f"{run.get('name')} {run.get('start_time')}"
    parent_id = parent.id if parent else label_in(run.get("parent_run_id"))
    kind = _KINDS.get(text_in(run["run_type"]).lower(), "SPAN" if parent_id else "TRACE")
    inputs, outputs = _unwrapped(run.get("inputs"), kind), _unwrapped(run.get("outputs"), kind)
    failed = run.get("error") or run.get("status") == "error"
    return Observation(
        kind=kind,
        id=run_id,
        trace_id=label_in(run.get("trace_id")) or (parent.trace_id if parent else parent_id or run_id),
        session_id=label_in(first_of(_metadata(run), *_THREAD_KEYS)),
        parent_id=parent_id,
        name=text_in(run.get("name")),
        started_at=time_in(run.get("start_time")),
        ended_at=time_in(run.get("end_time")),
        input=decoded(run.get("inputs")) if kind == "TOOL" else inputs,
        output=outputs,
        error=text_in(run.get("error")).partition("\n\nTraceback")[0] if failed else None,
        call_id=label_in(_extra(run).get("tool_call_id")),
        fields=run,
    )


def _extra(run: Json) -> Json:
    return object_in(decoded(run.get("extra")))


def _metadata(run: Json) -> Json:
    return object_in(_extra(run).get("metadata")) or object_in(run.get("metadata"))


def _unwrapped(sent: Any, kind: str) -> Any:
    """Unwrap a run's input or output. These are always objects, so a plain value stands under a key."""
    holder = object_in(value := None if sent == "null" else decoded(sent))
    if holder.keys() in ({"output"}, {"outputs"}):
        return next(iter(holder.values()))
    if kind == "TOOL":
        return value
    if isinstance(listed := holder.get("messages"), list):
        return holder | {"messages": _flat(listed)}
    if "generations" in holder:
        return [_generated(one) for one in objects_in(_flat(list_in(holder["generations"])))[:1]]
    texts = [one for one in holder.values() if isinstance(one, str)]
    if len(holder) == len(texts) == 1 and not holder.keys() & TURN_KEYS:
        return texts[0]
    return (text_in(holder.get("output")) or value) if kind == "TRACE" else value


def _flat(listed: list[Any]) -> list[Any]:
    """Flatten LangChain's messages: a list for each prompt of a batch, or pairs of a role and a text."""
    flat: list[Any] = []
    for one in listed:
        if len(list_in(one)) == 2 and text_in(one[0]) in ROLE_NAMES:
            flat.append({"role": one[0], "content": one[1]})
        else:
            flat += one if isinstance(one, list) else [one]
    return flat


def _generated(generation: Json) -> Any:
    return generation.get("message") or {"role": "assistant", "content": generation.get("text")}


def _ties(value: Json) -> list[str]:
    return [tie for run in _runs_in(value) for tie in (run.trace_id, run.id, run.session_id) if tie]


def _read(values: Iterable[Json]) -> Iterator[Json]:
    once = {run.id: run for value in values for run in _runs_in(value)}
    runs = [replace(run, trace_id=[run, *_ancestors(run, once)][-1].trace_id) for run in once.values()]
    advice = "export LangSmith's runs with both"
    return sessions_of(by_session(runs), lambda own: _fields(own, once), "langsmith", advice)


def _ancestors(run: Observation, runs: dict[str, Observation]) -> list[Observation]:
    found: dict[str, Observation] = {}
    while run.parent_id in runs and run.parent_id not in found:
        run = found[run.parent_id] = runs[run.parent_id]
    return list(found.values())


def _fields(runs: list[Observation], by_id: dict[str, Observation]) -> Json:
    calls = [run for run in runs if run.kind == "GENERATION"]
    spending, model = Spending(), ""
    # A run's figures include those of the runs within it.
    counted = [call for call in calls if _usage(call.fields)]
    wrappers, traces = {call.parent_id for call in counted}, {call.trace_id for call in counted}
    for run in runs:
        if run.kind == "GENERATION":
            model = _model(run.fields) or model
            spending.add(model, None if run.id in wrappers else _usage(run.fields))
        elif run.kind == "TRACE" and run.trace_id not in traces:
            spending.add(_model(run.fields), _usage(run.fields))
    # A tool's own prompts to a model are not the user's, and the answer is in the tool's result.
    inner = {call.id for call in calls if any(one.kind == "TOOL" for one in _ancestors(call, by_id))}
    requests = [one for call in calls for one in (_parameters(call.fields), object_in(call.input))]
    return spending.as_fields(model) | {
        "agent": _agent(runs),
        "messages": messages_of([run for run in runs if run.id not in inner]),
        **present(tools=definitions_in(list(map(tools_of_request, requests))), scores=_scores(runs)),
    }


def _parameters(run: Json) -> Json:
    return object_in(_extra(run).get("invocation_params"))


def _model(run: Json) -> str:
    asked = _parameters(run) | object_in(decoded(run.get("inputs")))
    return text_in(_metadata(run).get("ls_model_name") or first_of(asked, "model", "model_name"))


def _agent(runs: list[Observation]) -> str:
    """The agent's name: a root run's, or else the project's, skipping frameworks' defaults."""
    names = [
        *(run.name for run in runs if run.kind == "TRACE"),
        *(run.fields.get("session_name") for run in runs),
    ]
    plain = (text_in(name).strip()[:200] for name in names)
    return next((name for name in plain if name not in _DEFAULT_NAMES), "langsmith")


def _usage(run: Json) -> Json:
    """A run's usage as the server counted it, or else as the SDK sent it."""
    outputs = object_in(decoded(run.get("outputs")))
    sent = object_in(_metadata(run).get("usage_metadata") or outputs.get("usage_metadata"))
    details = object_in(decoded(run.get("prompt_token_details")) or sent.get("input_token_details"))
    counts = present(
        input_tokens=figure_in(run.get("prompt_tokens") or sent.get("input_tokens")),
        output_tokens=figure_in(run.get("completion_tokens") or sent.get("output_tokens")),
        cached_input_tokens=details.get("cache_read"),
        cache_write_tokens=details.get("cache_creation"),
    )
    usage = with_thinking_counted(counts, run.get("total_tokens") or sent.get("total_tokens"))
    usage = usage or usage_of_response(outputs)
    usage = usage or object_in(object_in(outputs.get("llm_output")).get("token_usage"))
    return usage | present(cost_usd=figure_in(run.get("total_cost") or sent.get("total_cost")) or None)


def _scores(runs: list[Observation]) -> dict[str, float]:
    """The mean of the feedback on each trace."""
    given = defaultdict(list)
    for root in (run for run in runs if not run.parent_id):
        for name, stats in object_in(decoded(root.fields.get("feedback_stats"))).items():
            if isinstance(mean := object_in(stats).get("avg"), int | float) and abs(mean) < 1e15:
                given[name].append(mean)
    return readable_scores((name, fmean(means)) for name, means in given.items())


FORMAT = Format(lambda value: next(_runs_in(value), None) is not None, _read, ties=_ties)
