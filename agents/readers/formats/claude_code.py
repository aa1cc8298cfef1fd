"""Claude Code's logs, and what `claude --output-format stream-json` prints."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from agents.fields import content_as_text
from agents.readers.format import Format, tool_and_project
from agents.readers.messages import as_chat
from agents.readers.spending import Spending
from agents.readers.values import Json, first_of, kind_of, list_in, object_in, present, text_in, time_in

_MARKS = {"sessionId", "parentUuid", "leafUuid", "isSnapshotUpdate", "agentId"}
_INJECTED = re.compile(r"\s*<(local-command-|system-reminder>|task-notification>|bash-std|ide_)")
_COMMAND = re.compile(r"<(command-name|command-args)>([^<]*)<")


def _recognises(line: Json) -> bool:
    kind = kind_of(line)
    if kind in ("user", "assistant") and isinstance(line.get("message"), dict):
        return True
    is_streamed = kind in ("system", "result") and "subtype" in line
    return bool(kind) and "startTime" not in line and (is_streamed or bool(_MARKS & line.keys()))


def _session_id(line: Json) -> str:
    """A sub-agent has its parent's id, but a conversation of its own."""
    own = text_in(first_of(line, "sessionId", "session_id"))
    branch = text_in(line.get("parent_tool_use_id"))
    if line.get("isSidechain") is True:
        branch = text_in(line.get("agentId")) or "sub-agent"
    return f"{own}/{branch}" if own and branch else own


def _reply_id(line: Json) -> str:
    return text_in(object_in(line.get("message")).get("id")) if kind_of(line) == "assistant" else ""


def _ties(line: Json) -> list[str]:
    """A resumed session starts with a copy of the one before, in another file and under another id."""
    if kind_of(line) not in ("user", "assistant", "attachment") and line.get("subtype") != "init":
        return []
    return [_session_id(line), *filter(None, [_reply_id(line)])]


@dataclass
class _Log:
    id: str
    lines: list[Json] = field(default_factory=list)

    def ended_at(self) -> str:
        return max(time_in(line.get("timestamp")) or "" for line in self.lines)


def _read(lines: Iterable[Json]) -> Iterator[Json]:
    logs: dict[str, _Log] = {}
    for line in lines:
        logs.setdefault(_session_id(line), _Log(_session_id(line))).lines.append(line)
    # What two sessions both hold is the work of the one that ended first.
    taken: set[str] = set()
    for log in sorted(logs.values(), key=lambda log: (log.ended_at(), len(log.lines))):
        own = [line for line in log.lines if not taken & _identities(line)]
        taken.update(*map(_identities, own))
        session = _session(log.id, _in_order(own))
        if any(map(_is_conversation, session["messages"])):
            yield session


def _is_conversation(message: Json) -> bool:
    """Opening Claude Code only to type `/model` leaves a log too."""
    is_prompt = message["role"] == "user" and not text_in(message.get("content")).startswith("/")
    return is_prompt or message["role"] == "assistant"


def _identities(line: Json) -> set[str]:
    return {text_in(line.get("uuid")), _reply_id(line)} - {""}


def _in_order(lines: list[Json]) -> list[Json]:
    """Each line once, and by time, since the files of one session come in any order."""
    once = {
        (repr((line["uuid"], line.get("message"))) if line.get("uuid") else number): line
        for number, line in enumerate(lines)
    }
    times = [time_in(line.get("timestamp")) for line in once.values()]
    # Within one file the order of the lines is the true one: a queued prompt bears an earlier time.
    if None in times or (len(once) == len(lines) and times[:1] == sorted(map(str, times))[:1]):
        return list(once.values())
    return [
        line for _, line in sorted(zip(map(str, times), once.values(), strict=True), key=lambda one: one[0])
    ]


def _session(session_id: str, lines: list[Json]) -> Json:
    turns: list[Json] = []
    replies: dict[str | int, Json] = {}
    for number, line in enumerate(lines):
        when = present(timestamp=time_in(line.get("timestamp")))
        message = object_in(line.get("message"))
        if (
            kind_of(line) != "assistant"
            or message.get("model") == "<synthetic>"
            or line.get("isApiErrorMessage")
        ):
            turns += [one | when for one in _not_from_the_model(line)]
            continue
        # One reply spans several lines: its blocks add up, while its usage is a running total.
        if (key := _reply_id(line) or number) not in replies:
            replies[key] = {"role": "assistant", "content": []} | when
            turns.append(replies[key])
        reply = replies[key]
        reply["content"] += [block for block in _blocks(message) if block not in reply["content"]]
        reply |= present(model=message.get("model"), usage=message.get("usage"))

    spending, model, calls = Spending(), "", []
    for reply in replies.values():
        model, usage = text_in(reply.pop("model", model)), object_in(reply.pop("usage", None))
        spending.add(model, usage)
        calls.append({"at": reply.get("timestamp"), "model": model, "usage": usage})
    times = [turn["timestamp"] for turn in turns if "timestamp" in turn]
    first = next((line for line in lines if line.get("cwd")), {})
    return spending.as_fields(model) | {
        "agent": tool_and_project("claude-code", text_in(first.get("cwd"))),
        "id": session_id or next((text_in(line.get("uuid")) for line in lines), None),
        "started_at": min(times, default=None),
        "ended_at": max(times, default=None),
        "messages": as_chat(turns),
        "reader_notes": {"model_calls": calls},
        "metadata": present(
            format="claude-code",
            folder=first.get("cwd"),
            branch=first.get("gitBranch"),
            version=first.get("version"),
            parent_session=session_id.rpartition("/")[0],
        ),
    }


def _blocks(message: Json) -> list[Any]:
    content = message.get("content")
    return [{"type": "text", "text": content}] if isinstance(content, str) else list_in(content)


def _not_from_the_model(line: Json) -> Iterator[Json]:
    """Tool results, what the user typed, and as system messages what Claude Code wrote in either's name."""
    attached = object_in(line.get("attachment"))
    if kind_of(attached) == "queued_command":  # Typed while the agent was at work.
        blocks = _blocks({"content": attached.get("prompt")})
    else:
        blocks = _blocks(object_in(line.get("message")))
    results = [block for block in blocks if kind_of(block) == "tool_result"]
    if results:
        yield {"role": "user", "content": results}
    by_program = kind_of(line) == "assistant" or line.get("isMeta") or line.get("isCompactSummary")
    said: dict[str, list[str]] = {}
    for block in blocks:
        if kind_of(block) != "tool_result" and (text := content_as_text([block], may_be_data=False)):
            role = "system" if by_program or _INJECTED.match(text) else "user"
            said.setdefault(role, []).append(_as_typed(text))
    yield from ({"role": role, "content": "\n".join(texts)} for role, texts in said.items())


def _as_typed(text: str) -> str:
    parts = dict(_COMMAND.findall(text)) if text.lstrip().startswith("<command-") else {}
    return (
        f"{parts['command-name']} {parts.get('command-args', '')}".strip()
        if "command-name" in parts
        else text
    )


def _is_any_line(line: Json) -> bool:
    """Every release adds kinds of line."""
    return bool(kind_of(line)) and not line.keys() & {"payload", "messages"}


FORMAT = Format(_recognises, _read, goes_on_with=_is_any_line, ties=_ties)
