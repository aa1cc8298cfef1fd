"""Gemini CLI's saved chats: one JSON object, or a header and then a line for each change."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from agents.fields import content_as_text, figure_in
from agents.readers.blocks import parts_as_blocks
from agents.readers.format import Format
from agents.readers.messages import PARENT, answers, by_agent, by_harness, by_user, interruption, rewind
from agents.readers.repositories import Checkout
from agents.text.values import (
    Json,
    decoded,
    kind_of,
    object_in,
    objects_in,
    paragraphs,
    present,
    text_in,
    time_in,
)
from agents.usage import Spending, count_in

_REPLIES = ("gemini", "model")
_ENDED = ("success", "error", "cancelled")
_INJECTED = re.compile(r"\s*(<(session_context|state_snapshot|hook_context)>|System: Please continue)")
# Text that Gemini CLI appends to a prompt.
_APPENDED = re.compile(r"--- Content from referenced files ---|<hook_context>")
_EXIT_CODE = re.compile(r"Exit Code: (-?\d{1,10})")
_STOPPED = re.compile(r"\[Operation Cancelled\] Reason: User")


def _is_header(line: Json) -> bool:
    return {"sessionId", "projectHash"} <= line.keys()


def _is_any_line(line: Json) -> bool:
    return any(key.startswith("$") for key in line) or {"id", "type"} <= line.keys() or _is_header(line)


def _read(lines: Iterable[Json]) -> Iterator[Json]:
    chats: list[_Chat] = []
    for line in lines:
        if _is_header(line) and (not chats or chats[-1].header["sessionId"] != line["sessionId"]):
            chats.append(_Chat(line))
        chats[-1].add(line)
    for session in map(_Chat.as_session, chats):
        # Signing in leaves a chat too, of notices alone.
        if any(message["role"] != "system" for message in session["messages"]):
            yield session


class _Chat:
    def __init__(self, header: Json) -> None:
        self.header = header
        self._records: dict[str | int, Json] = {}

    def add(self, line: Json) -> None:
        if "$rewindTo" in line:
            self._records[len(self._records)] = line
        elif kind_of(line):  # A message is written again whenever it changes.
            self._records[text_in(line.get("id")) or len(self._records)] = line
        for listed in objects_in(line.get("messages")):
            self._records[text_in(listed.get("id")) or len(self._records)] = listed
        # After compressing its history the program saves what is left of it, with results cut short.
        if kept := objects_in(object_in(line.get("$set")).get("messages")):
            known = {(kind_of(one), _text(one)) for one in self._records.values()}
            for one in (one for one in kept if (kind_of(one), _text(one)) not in known):
                self._records.setdefault(text_in(one.get("id")) or len(self._records), one)

    def as_session(self) -> Json:
        messages: list[Json] = []
        starts: dict[str | int, int] = {}
        spending, model = Spending(), ""
        for key, record in self._records.items():
            starts[key] = len(messages)
            if "$rewindTo" in record:
                undone = messages[starts.get(text_in(record["$rewindTo"]), 0) :]
                messages += [rewind(undone)] if undone else []
                continue
            when = present(timestamp=time_in(record.get("timestamp")))
            messages += [when | one for one in self._messages(record)]
            model = text_in(record.get("model")) or model
            spending.add(model, _usage(object_in(record.get("tokens"))))
        times = [one["timestamp"] for one in messages if "timestamp" in one]
        # The chat knows its project only by a hash of its folder.
        project = text_in(self.header["projectHash"])
        return {
            **spending.as_fields(model),
            **Checkout(root=project[:8]).as_fields("gemini-cli", project=project),
            "id": self.header["sessionId"],
            "started_at": time_in(self.header.get("startTime")) or min(times, default=None),
            "ended_at": max(times, default=None),
            "messages": messages,
        }

    def _messages(self, record: Json) -> Iterator[Json]:
        kind, text = kind_of(record), _text(record)
        if kind in _REPLIES:
            yield from _reply(record, text)
        elif text == "Request cancelled." and kind == "info":
            yield interruption(text)
        elif kind != "user" or _INJECTED.match(text):
            yield from [by_harness(text)] if text else []
        elif text:
            end = found.start() if (found := _APPENDED.search(text)) else len(text)
            if typed := text[:end].rstrip():
                is_relayed = self.header.get("kind") == "subagent"
                yield by_agent(PARENT, typed, is_in_charge=True) if is_relayed else by_user(typed)
            yield from [by_harness(text[end:])] if found else []


def _text(record: Json) -> str:
    """A record's text, without the calls, results and thoughts in its parts, which have their own fields."""
    content = record.get("content") or record.get("parts") or ""
    blocks = parts_as_blocks(content if isinstance(content, list) else [content])
    said = [one for one in blocks if kind_of(one) not in ("tool_call", "tool_result", "reasoning")]
    return content_as_text(said, may_be_data=False) or ""


def _reply(record: Json, text: str) -> Iterator[Json]:
    calls = objects_in(record.get("toolCalls"))
    thoughts = (
        one.get(key) for one in objects_in(record.get("thoughts")) for key in ("subject", "description")
    )
    made = [{"id": call.get("id"), "name": call.get("name"), "arguments": call.get("args")} for call in calls]
    if said := present(content=text, reasoning=paragraphs(*thoughts), tool_calls=made):
        yield {"role": "assistant"} | said
    results = [(call, _result(call)) for call in calls if call.get("result") or call.get("status") in _ENDED]
    yield from (result for _, result in results)
    for call, result in results:
        if call.get("name") == "ask_user":
            asked = objects_in(object_in(call.get("args")).get("questions"))
            given = object_in(object_in(decoded(result["content"])).get("answers"))
            yield from answers((one.get("question"), given.get(str(at))) for at, one in enumerate(asked))


def _result(call: Json) -> Json:
    responses = [object_in(part.get("functionResponse")) for part in objects_in(call.get("result"))]
    response = next((object_in(one.get("response")) for one in responses if one), {})
    returned: Any = response.get("error") or response.get("output", response or call.get("result"))
    text = content_as_text(returned, may_be_data=True) or ""
    # A command that ran is a success, whatever its exit code.
    codes = _EXIT_CODE.findall(text[-200:]) if call.get("name") == "run_shell_command" else []
    failed = (
        call.get("status") in ("error", "cancelled") or response.get("error") or any(map(int, codes[-1:]))
    )
    is_stopped = failed and (call.get("status") == "cancelled" or _STOPPED.match(text))
    return {
        "role": "tool",
        "tool_call_id": call.get("id"),
        "content": text,
        "is_error": bool(failed),
    } | present(timestamp=time_in(call.get("timestamp")), stopped_by_user=True if is_stopped else None)


def _usage(tokens: Json) -> Json:
    def total(main: str, extra: str) -> int | None:
        is_known = figure_in(tokens.get(main)) is not None
        return count_in(tokens[main]) + count_in(tokens.get(extra)) if is_known else None

    return {
        "input_tokens": total("input", "tool"),
        "cached_input_tokens": tokens.get("cached"),
        "output_tokens": total("output", "thoughts"),
    }


FORMAT = Format(_is_header, _read, goes_on_with=_is_any_line)
