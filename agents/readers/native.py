"""Validating records in Onmission's own session format, and refusing those that would lose content."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import Any
from uuid import uuid4

from pydantic import TypeAdapter, ValidationError
from pydantic.alias_generators import to_snake

from agents.fields import ScoreName, ScoreValue, SentEnding
from agents.readers.blocks import is_call, sort_of
from agents.readers.messages import ROLE_NAMES, as_chat
from agents.readers.problems import BadInputError, Problem, names_of, validated
from agents.text import storable_json
from agents.text.limits import MAX_MESSAGES, TOO_MANY_MESSAGES, excess_in
from agents.text.values import Json, kind_of, object_in, objects_in, text_in
from agents.tool_definitions import definitions_in
from agents.transcript import Message, Transcript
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


_NOT_READ = "is in a shape that Onmission does not read"
# Where logs and APIs keep a model's answer, and any message's text.
_REPLY_KEYS = {"response", "responses", "output", "outputs", "completion", "choices", "reply", "answer"}
_TEXT_KEYS = {"text", "content", "contents", "parts", "message", "body", "value", "result", *_REPLY_KEYS}
_BESIDE_THE_TEXT = {"name", "error", "model"}
_PROSE = re.compile(r"[^\W\d]\s[^\W\d]")
_NOT_SPEECH = re.compile(r"image|audio|video|file|document|invalid_tool_call")
_CLOSING_TAG = re.compile(r"</(\w{1,60})>\s*$|<function=(\w{1,60})>")


# What a report adds to a session is worked out afresh, never taken on trust.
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
    """A number, true or false, also where it is written as text."""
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


def refuse_unknown_messages(messages: list[Any]) -> None:
    """Refuse messages of an unknown shape at once, where validation would give a line for each.

    A single slip in a role is left for validation to name.
    """
    sent = objects_in(messages)
    roles = [object_in(one).get("role") for one in messages]
    if len(odd := [role for role in roles if text_in(role).strip().lower() not in ROLE_NAMES]) > 1:
        if named := [text_in(role) for role in odd if text_in(role)]:
            raise _refusal(f"its messages have roles such as {names_of(named)}")
        keys = names_of(key for one in sent if "role" not in one for key in one)
        raise _refusal(f"{len(odd)} of its messages have no role" + (keys and f", but {keys}"))
    for message in (one for one in sent if one.get("role") in ("user", "assistant")):
        is_alone = not (_text_of(message).strip() or message.get("tool_calls"))
        if unread := [
            one for one in objects_in(message.get("content")) if _is_unread(one, is_alone=is_alone)
        ]:
            raise _refusal(f"its messages have blocks of the type {names_of(map(kind_of, unread))}")


def refuse_omissions(session: Transcript, unknown: Json) -> None:
    """Refuse a session that validates, but whose text or calls were left unread.

    A format that no reader knows can look enough like one that a reader does.
    `unknown` holds the record's keys that are none of a session's.
    """
    if not session.summary and (omission := next(_omissions(session.messages, unknown), None)):
        raise _refusal(omission)


def refuse_calls_in_text(messages: list[Any]) -> None:
    """Refuse calls written as markup in replies, which some harnesses answer in the user's name."""
    sent = objects_in(messages)
    if any(one.get("tool_calls") for one in sent):
        return
    for reply, after in pairwise(sent):
        found = _CLOSING_TAG.search(_text_of(reply)) if reply.get("role") == "assistant" else None
        tag = found and (found[1] or found[2])
        if tag and (tag == "tool_call" or f"[{tag}" in _text_of(after)[:100]):
            raise _refusal(f"its tool calls are markup within the replies, such as {names_of([tag])}")


def _text_of(message: Json) -> str:
    content = message.get("content")
    return text_in(content) or "\n".join(text_in(block.get("text")) for block in objects_in(content))


def _refusal(seen: str) -> BadInputError:
    return BadInputError(Problem(f"{_NOT_READ}: {seen}"))


def _omissions(messages: list[Message], unknown: Json) -> Iterator[str]:
    spoken = [one for one in messages if one.role in ("user", "assistant")]
    heard = {one.role for one in messages if not _is_blank(one)}
    has_calls = any(one.tool_calls for one in messages)
    for number, message in enumerate(messages, 1):
        extra = message.model_extra or {}
        if _is_blank(message) and (keys := _keys_with_text(extra, or_any_prose=message.role not in heard)):
            yield f"message {number} has its text under {names_of(keys)}"
        if message.role == "assistant" and not has_calls and (keys := _keys_with_calls(extra)):
            yield f"message {number} has its tool calls under {names_of(keys)}"
    if spoken and all(map(_is_blank, spoken)):
        yield "no text or tool call could be found in its messages"
    if messages and messages[-1].role != "assistant":
        beside = [key for key, value in unknown.items() if _holds_a_reply(key, value)]
        yield from [f"its last reply stands apart, under {names_of(beside)}"] if beside else []


def _is_blank(message: Message) -> bool:
    return not ((message.content or "").strip() or message.tool_calls or message.reasoning)


def _is_unread(block: Json, *, is_alone: bool) -> bool:
    """Whether a block with text or a call would be shown as `[its type]`, as suits only media."""
    kind = kind_of(block)
    if not kind or sort_of(block) != "other" or block.get("text") or _NOT_SPEECH.search(kind):
        return False
    return is_call(block) or (is_alone and bool(_keys_with_text(block, or_any_prose=True)))


def _keys_with_text(fields: Json, *, or_any_prose: bool) -> list[str]:
    return [
        key
        for key, value in fields.items()
        for name, inner in _within(key, value)
        if key not in _BESIDE_THE_TEXT and text_in(inner).strip()
        if to_snake(key) in _TEXT_KEYS
        or name in ("text", "content")
        or (or_any_prose and _PROSE.search(inner))
    ]


def _keys_with_calls(extra: Json) -> list[str]:
    return [key for key, value in extra.items() if any(is_call(inner) for _, inner in _within(key, value))]


def _holds_a_reply(key: str, value: Any) -> bool:
    inner = [one for _, one in _within(key, value)]
    is_named_so = to_snake(key) in _REPLY_KEYS and any(text_in(one).strip() for one in inner)
    return is_named_so or any(object_in(one).get("role") == "assistant" for one in inner)


def _within(key: str, value: Any) -> Iterable[tuple[str, Any]]:
    """The value and all that is in it, each with the nearest key."""
    found = [(key, value)]
    for name, inner in found:
        if isinstance(inner, dict):
            found += inner.items()
        elif isinstance(inner, list):
            found += [(name, item) for item in inner]
    return found


def fingerprint(record: Any) -> str:
    return hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()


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
    # An agent that posts a wrong one can be told. A file may be anyone's, with its own use for these words.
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
