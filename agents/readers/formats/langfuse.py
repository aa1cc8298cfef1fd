"""Langfuse's downloads, API answers and exports. Traces with one session id make one session."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from agents.fields import figure_in
from agents.readers.format import Format
from agents.readers.formats.conversations import tools_of_request
from agents.readers.formats.observations import (
    Observation,
    by_session,
    defines_a_tool,
    messages_of,
    sessions_of,
)
from agents.readers.native import readable_scores, score_in, score_name_in
from agents.readers.otlp.messages import tool_described, tools_offered
from agents.readers.responses import with_thinking_counted
from agents.text.values import (
    Json,
    decoded,
    first_of,
    kind_of,
    label_in,
    object_in,
    objects_in,
    present,
    text_in,
    time_in,
)
from agents.tool_definitions import Definition, definitions_in
from agents.usage import Spending, count_in

_LISTS = ("traces", "data", "observations")
_PROJECT = {"projectId", "project_id", "htmlPath"}


_NO_NAME = re.compile(r"agent workflow|agent|unknown_service.*|[0-9a-f-]{32,36}|", re.IGNORECASE)
_ADVICE = "export it with them, from Langfuse's API or a table's export button"


def is_export(value: Json) -> bool:
    has_scores = any(map(is_score, [value, *objects_in(value.get("data"))]))
    return has_scores or next(rows_in(value), None) is not None


def rows_in(value: Json) -> Iterator[Observation]:
    """Traces and observations, out of the several wrappers and two spellings that Langfuse uses."""
    if _is_observation(value):
        yield _row(value, kind_of(value).upper())
    elif isinstance(value.get("trace"), dict) and "observations" in value:
        # The trace has a second copy of its observations, with less in it.
        yield from _trace_rows(value["trace"], objects_in(value["observations"]))
    elif _is_trace(value):
        yield from _trace_rows(value, [])
    else:
        for key in _LISTS:
            for inner in objects_in(value.get(key)):
                yield from rows_in(inner)


def _is_observation(value: Json) -> bool:
    keys = value.keys()
    return bool(kind_of(value) and keys & {"traceId", "trace_id"} and keys & {"startTime", "start_time"})


def is_score(value: Json) -> bool:
    keys = value.keys()
    is_of_a_session = keys & {"sessionId", "session_id"} and {"name", "source"} <= keys
    is_tied = keys & {"traceId", "trace_id"} or is_of_a_session
    return bool(keys & {"dataType", "data_type"} and is_tied and "messages" not in keys)


def _is_trace(value: Json) -> bool:
    marked = "observations" in value or bool(value.keys() & _PROJECT) or {"tags", "sessionId"} <= value.keys()
    return marked and {"id", "timestamp"} <= value.keys() and "messages" not in value and not is_score(value)


def _trace_rows(trace: Json, observations: list[Json]) -> Iterator[Observation]:
    yield _row(trace | {"traceId": trace.get("id")}, "TRACE")
    for one in observations or objects_in(trace.get("observations")):
        yield _row({"traceId": trace.get("id")} | one, kind_of(one).upper())


def _row(fields: Json, kind: str) -> Observation:
    started_at = time_in(first_of(fields, "startTime", "start_time", "timestamp"))
    name = text_in(fields.get("name"))
    failed = fields.get("level") == "ERROR"
    return Observation(
        kind=kind,
        id=label_in(fields.get("id")) or f"{name} {started_at}",
        trace_id=label_in(first_of(fields, "traceId", "trace_id")),
        session_id=label_in(first_of(fields, "sessionId", "session_id")),
        parent_id=label_in(first_of(fields, "parentObservationId", "parent_observation_id")),
        name=name,
        started_at=started_at,
        ended_at=time_in(first_of(fields, "endTime", "end_time")),
        input=fields.get("input"),
        output=fields.get("output"),
        error=text_in(first_of(fields, "statusMessage", "status_message")) if failed else None,
        fields=fields,
    )


@dataclass(frozen=True)
class LangfuseScore:
    """A score that Langfuse holds for a trace, an observation or a session."""

    name: str
    value: float
    trace_id: str
    session_id: str
    observation_id: str
    given_at: str


def scores_in(value: Json) -> Iterator[LangfuseScore]:
    """The scores in a row of an export, a page of the API, or a trace."""
    if not is_score(value):
        listed = (one for key in ("traces", "data", "scores") for one in objects_in(value.get(key)))
        for inner in (*objects_in([value.get("trace")]), *listed):
            yield from scores_in(inner)
    elif (name := score_name_in(value.get("name"))) and (figure := _figure(value)) is not None:
        yield LangfuseScore(
            name,
            figure,
            trace_id=label_in(first_of(value, "traceId", "trace_id")),
            session_id=label_in(first_of(value, "sessionId", "session_id")),
            observation_id=label_in(first_of(value, "observationId", "observation_id")),
            given_at=time_in(first_of(value, "updatedAt", "updated_at", "timestamp")) or "",
        )


def _figure(score: Json) -> float | None:
    figure = score_in(score.get("value"))
    label = score_in(first_of(score, "stringValue", "string_value"))
    match text_in(first_of(score, "dataType", "data_type")).upper():
        case "NUMERIC":
            return figure
        case "BOOLEAN":
            return label if figure is None else bool(figure)
        case "CATEGORICAL":
            # Only a config gives categories their numbers. Without one, `value` is a placeholder.
            return figure if first_of(score, "configId", "config_id") and figure is not None else label
    return None


def combined(scores: Iterable[LangfuseScore]) -> dict[str, float]:
    """Combine scores by name: the mean of the latest score of each trace or observation."""
    latest: dict[str, dict[tuple[str, str], float]] = defaultdict(dict)
    for one in sorted(scores, key=lambda one: (one.given_at, one.value)):
        latest[one.name][one.trace_id, one.observation_id] = one.value
    figures = ((name, list(by_part.values())) for name, by_part in latest.items())
    return readable_scores((name, own[0] if len(set(own)) == 1 else fmean(own)) for name, own in figures)


def _ties(value: Json) -> list[str]:
    parts: list[Observation | LangfuseScore] = [*rows_in(value), *scores_in(value)]
    return [tie for part in parts for tie in (part.trace_id, part.session_id) if tie]


def _read(values: Iterable[Json]) -> Iterator[Json]:
    once: dict[tuple[bool, str], Observation] = {}
    scores: list[LangfuseScore] = []
    for value in values:
        once |= {(row.kind == "TRACE", row.id): row for row in rows_in(value)}
        scores += scores_in(value)
    sessions = by_session(once.values())
    session_of = {row.trace_id: session_id for session_id, rows in sessions.items() for row in rows}
    scored = defaultdict(list)
    for score in scores:
        scored[session_of.get(score.trace_id) or score.trace_id or score.session_id].append(score)
    return sessions_of(
        sessions, lambda rows: _fields(rows, scored[session_of[rows[0].trace_id]]), "langfuse", _ADVICE
    )


def _fields(rows: list[Observation], scores: list[LangfuseScore]) -> Json:
    calls = [row for row in rows if row.kind == "GENERATION"]
    spending, model = Spending(), ""
    # Some frameworks wrap a call in a second generation, which repeats its figures.
    repeats = {call.parent_id for call in calls if _usage(call.fields)}
    for call in calls:
        model = text_in(first_of(call.fields, "model", "provided_model_name", "providedModelName")) or model
        spending.add(model, None if call.id in repeats else _usage(call.fields))
    extras = present(tools=_tools(rows), scores=combined(scores))
    return spending.as_fields(model) | {"agent": _agent(rows), "messages": messages_of(rows)} | extras


def _tools(rows: list[Observation]) -> list[Definition]:
    """Tool definitions from generations' requests and replies, and from the spans behind observations."""
    offered: list[Any] = []
    described = []
    for row in rows:
        if row.kind == "GENERATION":
            sent, reply = decoded(row.input), object_in(decoded(row.output))
            listed = objects_in(object_in(sent).get("messages", sent))
            offered += [one["content"] for one in listed if defines_a_tool(one)]
            offered += [tools_of_request(object_in(sent)), objects_in(reply.get("tools"))]
        attributes = object_in(object_in(decoded(row.fields.get("metadata"))).get("attributes"))
        offered += tools_offered(attributes)
        described += tool_described(attributes)
    return definitions_in([offered, described])


def _agent(rows: list[Observation]) -> str:
    """The agent's name: the first that is neither a framework's default nor an id."""
    described = [object_in(decoded(row.fields.get("metadata"))) for row in rows]
    names = [
        *(object_in(one.get("attributes")).get("gen_ai.agent.name") for one in described),
        *(row.name for row in rows if row.kind == "TRACE"),
        *(first_of(row.fields, "traceName", "trace_name") for row in rows),
        *(row.name for row in rows if row.kind == "AGENT"),
        *(object_in(one.get("resourceAttributes")).get("service.name") for one in described),
    ]
    plain = (text_in(name).removeprefix("invoke_agent").strip()[:200] for name in names)
    return next((name for name in plain if not _NO_NAME.fullmatch(name)), "langfuse")


def _usage(fields: Json) -> Json:
    details = object_in(decoded(first_of(fields, "usageDetails", "usage_details"))) or object_in(
        fields.get("usage")
    )
    counts = {key: count_in(value) for key, value in details.items()}
    if not any(counts.values()):
        return {}
    # The kinds of input add up, unless the total shows that `input` already holds the others.
    is_inclusive = counts.get("total") == counts.get("input", 0) + counts.get("output", 0)
    sides = {
        f"{side}_tokens": sum(
            n for key, n in counts.items() if (key == side if is_inclusive else side in key)
        )
        for side in ("input", "output")
        if any(side in key for key in counts)
    }
    cached = {key: n for key, n in counts.items() if "cache" in key}
    written = [n for key, n in cached.items() if "creation" in key or "write" in key]
    costs = object_in(decoded(first_of(fields, "costDetails", "cost_details")))
    cost = costs.get("total") or first_of(fields, "totalCost", "total_cost", "calculatedTotalCost")
    # Cached tokens counted as neither input nor output may explain a larger total.
    unplaced = sum(n for key, n in cached.items() if "input" not in key)
    counted = with_thinking_counted(sides, counts.get("total", 0) - unplaced)
    if counted != sides and "output" in costs:
        cost = None  # Langfuse priced only the tokens that it knew of.
    return counted | {
        "cached_input_tokens": sum(cached.values()) - sum(written) if cached else None,
        "cache_write_tokens": sum(written) if written else None,
        "cost_usd": figure_in(cost) or None,  # Langfuse writes 0 where it knows no price.
    }


FORMAT = Format(is_export, _read, ties=_ties)
