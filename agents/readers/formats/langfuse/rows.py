"""Traces and observations, out of the several wrappers and the two spellings in which Langfuse gives them."""

from collections.abc import Iterator

from agents.readers.formats.observations import Observation
from agents.readers.values import Json, first_of, kind_of, label_in, objects_in, text_in, time_in

_LISTS = ("traces", "data", "observations")
_PROJECT = {"projectId", "project_id", "htmlPath"}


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
