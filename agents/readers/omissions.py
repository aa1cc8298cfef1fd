"""Refusing a record whose text or calls would be lost, as they are in a shape that no reader knows."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from pydantic.alias_generators import to_snake

from agents.readers.blocks import is_call, sort_of
from agents.readers.messages import ROLE_NAMES
from agents.readers.problems import BadInputError, Problem, names_of
from agents.text.values import Json, kind_of, object_in, objects_in, text_in
from agents.transcript import Message, Transcript

_NOT_READ = "is in a shape that Onmission does not read"
# Where logs and APIs keep a model's answer, and any message's text.
_REPLY_KEYS = {"response", "responses", "output", "outputs", "completion", "choices", "reply", "answer"}
_TEXT_KEYS = {"text", "content", "contents", "parts", "message", "body", "value", "result", *_REPLY_KEYS}
_BESIDE_THE_TEXT = {"name", "error", "model"}
_PROSE = re.compile(r"[^\W\d]\s[^\W\d]")
_NOT_SPEECH = re.compile(r"image|audio|video|file|document|invalid_tool_call")
_CLOSING_TAG = re.compile(r"</(\w{1,60})>\s*$|<function=(\w{1,60})>")


def refuse_unknown_messages(messages: list[Any]) -> None:
    """Refuse messages of an unknown shape with one error, where validation would give one for each.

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
    """Whether a block with text or a call would be reduced to `[its type]`, as only media should."""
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
    """Walk a JSON value, yielding it and everything nested in it, each with its nearest key."""
    found = [(key, value)]
    for name, inner in found:
        if isinstance(inner, dict):
            found += inner.items()
        elif isinstance(inner, list):
            found += [(name, item) for item in inner]
    return found
