"""Langfuse's scores, of traces, observations and sessions, as one figure a name for each session."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean

from agents.readers.formats.langfuse.rows import is_score
from agents.readers.scores import readable_scores, score_in, score_name_in
from agents.readers.values import Json, first_of, label_in, objects_in, text_in, time_in


@dataclass(frozen=True)
class Score:
    """A score that Langfuse holds for a trace, an observation or a session."""

    name: str
    value: float
    trace_id: str
    session_id: str
    observation_id: str
    given_at: str


def scores_in(value: Json) -> Iterator[Score]:
    """The scores in a row of an export, a page of the API, or a trace."""
    if not is_score(value):
        listed = (one for key in ("traces", "data", "scores") for one in objects_in(value.get(key)))
        for inner in (*objects_in([value.get("trace")]), *listed):
            yield from scores_in(inner)
    elif (name := score_name_in(value.get("name"))) and (figure := _figure(value)) is not None:
        yield Score(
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


def combined(scores: Iterable[Score]) -> dict[str, float]:
    """One figure for each name: the mean of the latest score of each trace or observation."""
    latest: dict[str, dict[tuple[str, str], float]] = defaultdict(dict)
    for one in sorted(scores, key=lambda one: (one.given_at, one.value)):
        latest[one.name][one.trace_id, one.observation_id] = one.value
    figures = ((name, list(by_part.values())) for name, by_part in latest.items())
    return readable_scores((name, own[0] if len(set(own)) == 1 else fmean(own)) for name, own in figures)
