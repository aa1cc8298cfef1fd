"""Validating records in Onmission's own session format."""

from collections.abc import Iterable
from itertools import islice
from typing import Any
from uuid import uuid4

from pydantic import TypeAdapter, ValidationError

from agents.fields import ScoreName, ScoreValue, SentEnding
from agents.readers.messages import as_chat
from agents.readers.omissions import refuse_omissions, refuse_unknown_messages
from agents.readers.problems import BadInputError, Problem, validated
from agents.text import storable_json
from agents.text.limits import MAX_MESSAGES, TOO_MANY_MESSAGES, excess_in
from agents.text.values import fingerprint
from agents.tool_definitions import definitions_in
from agents.transcript import Transcript
from agents.usage import with_cost

MAX_SCORES = 100

_NAME: TypeAdapter[str] = TypeAdapter(ScoreName)
_VALUE: TypeAdapter[float] = TypeAdapter(ScoreValue)
_ENDING: TypeAdapter[str | None] = TypeAdapter(SentEnding)
# Spreadsheets save TRUE and FALSE in their own language.
_VERDICTS = {
    **dict.fromkeys(("true", "yes", "y", "pass", "passed", "wahr", "vrai", "verdadero", "verdadeiro"), True),
    **dict.fromkeys(("false", "no", "n", "fail", "failed", "falsch", "faux", "falso"), False),
}


# Fields that a report adds to a session. They are recomputed, never taken from input.
_REPORT_KEYS = {
    "pk",
    "alignment",
    "drift",
    "flags",
    "verdicts",
    "scoring_error",
    "earlier_versions",
    "partly_checked",
}


def _read_as(shape: TypeAdapter[Any], value: Any) -> Any:
    try:
        return shape.validate_python(value)
    except (ValidationError, RecursionError):
        return None


def ending_in(value: Any) -> str | None:
    ending: str | None = _read_as(_ENDING, value)
    return ending


def verdict_in(value: Any) -> bool | None:
    return _VERDICTS.get(value.strip().lower()) if isinstance(value, str) else None


def score_in(value: Any) -> float | None:
    """Parse a score: a number or a boolean, also from text."""
    verdict = verdict_in(value)
    score: float | None = _read_as(_VALUE, value) if verdict is None else verdict
    return score


def score_name_in(value: Any) -> str | None:
    name: str | None = _read_as(_NAME, value)
    return name


def readable_scores(named: Iterable[tuple[Any, Any]]) -> dict[str, float]:
    """The valid scores among these. One that cannot be read must not cost a file its session."""
    found = ((score_name_in(name), score_in(value)) for name, value in named)
    return dict(islice(((name, value) for name, value in found if name and value is not None), MAX_SCORES))


def read_session(
    record: Any, *, agent: str | None = None, default_agent: str | None = None, live: bool = False
) -> Transcript:
    """Validate a native record. Every session comes through here, whatever its format and its way in.

    `agent` overrides the record's own. A `live` record with neither id nor time is always new.
    """
    if not isinstance(record, dict):
        raise BadInputError(Problem("a session must be a JSON object"))
    if excess := excess_in(record):
        raise BadInputError(Problem(excess))
    try:
        sent = storable_json(record)
    except ValueError as error:
        raise BadInputError(Problem(f"is {error}")) from None

    fields = _own_fields(sent)
    # A live sender can be told of a bad ending or score. A file may use these keys for something else.
    odd = {} if live else _set_aside_odd_results(fields)
    # Outside a report, a sender means something else by these.
    ours = _REPORT_KEYS | {"rules", "result", "score_comments"} if "partly_checked" in sent else _REPORT_KEYS
    unknown = {key: value for key, value in sent.items() if key not in fields and key not in ours} | odd
    if unknown:
        fields["metadata"] = _with_unknown_keys(fields.get("metadata"), unknown)
    if isinstance(summary := fields.get("summary"), dict) and summary.get("derived") is True:
        del fields["summary"]
    if fields.get("id") in (None, ""):
        said = {key: value for key, value in sent.items() if key != "reader_notes"}
        fields["id"] = uuid4().hex if live and not sent.get("started_at") else fingerprint(said)[:32]
    named = fields.get("agent")
    fields["agent"] = agent or (default_agent if named is None else named)
    if isinstance(fields.get("messages"), list):
        fields["messages"] = _within_limit(as_chat(_within_limit(fields["messages"])))
        if not live:
            refuse_unknown_messages(fields["messages"])
    session = with_cost(validated(Transcript, fields))
    if not live and "partly_checked" not in sent:  # What was stored once can be imported again.
        refuse_omissions(session, unknown)
    return session.filed_apart(named) if agent else session


def _own_fields(sent: dict[str, Any]) -> dict[str, Any]:
    fields = {key: value for key, value in sent.items() if key in Transcript.model_fields}
    if not definitions_in(fields.get("tools")):
        fields.pop("tools", None)  # The sender means something else by it, so it is an unknown key.
    for key, shape in (("ending", str), ("scores", dict)):
        if not isinstance(fields.get(key), shape | None):
            del fields[key]  # Likewise.
    return fields


def _set_aside_odd_results(fields: dict[str, Any]) -> dict[str, Any]:
    """Keep the readable ending and scores in `fields`. If any is not, return the originals for metadata."""
    odd = {}
    if (fields.get("ending") or "").strip() and not ending_in(fields["ending"]):
        odd["ending"] = fields.pop("ending")
    if sent := fields.get("scores"):
        fields["scores"] = readable_scores(sent.items())
        if len(fields["scores"]) < sum(value not in (None, "") for value in sent.values()):
            odd["scores"] = sent
    return odd


def _within_limit(messages: list[Any]) -> list[Any]:
    if len(messages) > MAX_MESSAGES:
        raise BadInputError(Problem(TOO_MANY_MESSAGES, "messages"))
    return messages


def _with_unknown_keys(metadata: Any, unknown: dict[str, Any]) -> Any:
    if not isinstance(metadata, dict | None):
        return metadata  # Left for validation to refuse.
    kept = dict(metadata or {})
    for key, value in unknown.items():
        name = key
        while kept.get(name, value) != value:
            name = f"_{name}"
        kept[name] = value
    return kept
