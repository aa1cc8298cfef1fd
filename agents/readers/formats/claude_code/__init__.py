"""Claude Code's logs, and what `claude --output-format stream-json` prints."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from agents.readers.format import Format
from agents.readers.formats.claude_code.conversation import Conversation, is_queued
from agents.readers.formats.claude_code.totals import spending_in
from agents.readers.repositories import Checkout, is_inside
from agents.readers.values import Json, first_of, kind_of, object_in, text_in, time_in

_MARKS = {"sessionId", "parentUuid", "leafUuid", "isSnapshotUpdate", "agentId"}
_SPOKEN = ("user", "assistant")
_NEEDED = (*_SPOKEN, "attachment", "queue-operation", "system", "result", "worktree-state", "pr-link")


def _recognises(line: Json) -> bool:
    kind, message = kind_of(line), line.get("message")
    if kind in _SPOKEN:
        return "content" in object_in(message)
    is_streamed = kind in ("system", "result") and "subtype" in line
    return bool(kind) and "startTime" not in line and (is_streamed or bool(_MARKS & line.keys()))


def _main_id(line: Json) -> str:
    return text_in(first_of(line, "sessionId", "session_id"))


def _session_id(line: Json) -> str:
    """The id of a line's session. A sub-agent has its parent's id, but a conversation of its own."""
    own, branch = _main_id(line), text_in(line.get("parent_tool_use_id"))
    if line.get("isSidechain") is True:
        branch = text_in(line.get("agentId")) or "sub-agent"
    return f"{own}/{branch}" if own and branch else own


def _reply_id(line: Json) -> str:
    return text_in(object_in(line.get("message")).get("id")) if kind_of(line) == "assistant" else ""


def _ties(line: Json) -> list[str]:
    """Keys that link files. A resumed session starts with a copy of the last, in a new file with a new id."""
    return [_main_id(line), *filter(None, [_reply_id(line)])] if kind_of(line) in _NEEDED else []


@dataclass
class _Log:
    id: str
    lines: list[Json] = field(default_factory=list)

    def ended_at(self) -> str:
        spoken = (line for line in self.lines if kind_of(line) in _SPOKEN)
        return max((time_in(line.get("timestamp")) or "" for line in spoken), default="")


def _read(lines: Iterable[Json]) -> Iterator[Json]:
    logs: dict[str, _Log] = {}
    for line in lines:
        logs.setdefault(_session_id(line), _Log(_session_id(line))).lines.append(line)
    # What two sessions both hold is the work of the one that ended first.
    taken: set[str] = set()
    for log in sorted(logs.values(), key=lambda log: (log.ended_at(), len(log.lines))):
        own = [line for line in log.lines if not taken & _identities(line)]
        taken.update(*map(_identities, own))
        log.lines = _in_order(own)
    for log in sorted(logs.values(), key=_Log.ended_at):
        parent_id = log.id.rpartition("/")[0]
        conversation = Conversation(is_sub_agent=bool(parent_id))
        for line in log.lines:
            conversation.add(line)
        if _is_a_session(log, conversation.entries):
            yield _session(log, conversation, logs.get(parent_id) if parent_id else None)


def _is_a_session(log: _Log, entries: list[Json]) -> bool:
    """Whether a log holds real work. Typing only `/model`, or warming up a sub-agent, leaves a log too."""
    prompts = [one["content"] for one in entries if one["role"] == "user" and text_in(one["content"])]
    if "/" in log.id and set(prompts) == {"Warmup"}:
        return False
    return any(one["role"] in ("assistant", "tool") for one in entries) or any(
        not prompt.startswith("/") for prompt in prompts
    )


def _identities(line: Json) -> set[str]:
    if kind_of(line) == "queue-operation" and line.get("timestamp"):
        return {repr([line.get(key) for key in ("operation", "timestamp", "content")])}
    return {text_in(line.get("uuid")), _reply_id(line)} - {""}


def _in_order(lines: list[Json]) -> list[Json]:
    """Each line once, and by time, since the files of one session come in any order."""
    once: dict[object, tuple[str, Json]] = {}
    moment = ""
    for number, line in enumerate(lines):
        # A prompt that was queued bears the time when it was typed, and stands where it was read.
        moment = moment if is_queued(line) else time_in(line.get("timestamp")) or moment
        known = _identities(line) if line.get("uuid") or not _reply_id(line) else None
        once.setdefault(repr((sorted(known), line.get("message"))) if known else number, (moment, line))
    times = [time_in(line.get("timestamp")) or "" for _, line in once.values() if kind_of(line) in _SPOKEN]
    # Within one file the order of the lines is the true one.
    is_one_file = "" in times or (len(once) == len(lines) and times[:1] == sorted(times)[:1])
    ordered = once.values() if is_one_file else sorted(once.values(), key=lambda pair: pair[0])
    return [line for _, line in ordered]


def _session(log: _Log, conversation: Conversation, parent: _Log | None) -> Json:
    calls = conversation.model_calls()
    # A stream's totals take in its sub-agents.
    is_counted = parent is not None and any(line.get("modelUsage") for line in parent.lines)
    spending = spending_in([] if is_counted else calls, log.lines)
    checkout = _checkout(log.lines)
    if parent and (theirs := _checkout(parent.lines)).folder:
        checkout = replace(checkout, root=theirs.root or theirs.folder)
    fields = checkout.as_fields(
        "claude-code",
        {"model_calls": calls},
        version=next((line.get("version") for line in log.lines if line.get("cwd")), None),
        parent_session=log.id.rpartition("/")[0],
        repository=next((line["prRepository"] for line in log.lines if line.get("prRepository")), None),
    )
    return {
        **spending.as_fields(calls[-1]["model"] if calls else ""),
        **fields,
        "id": log.id or next((text_in(line.get("uuid")) for line in log.lines), None),
        "started_at": min(conversation.times, default=None),
        "ended_at": max(conversation.times, default=None),
        "messages": conversation.messages(),
    }


def _checkout(lines: list[Json]) -> Checkout:
    """The working copy. The log names no repository, so its root is the highest folder on the same branch."""
    first = next((line for line in lines if line.get("cwd")), {})
    root = folder = text_in(first.get("cwd"))
    branch = text_in(first.get("gitBranch"))
    for line in lines:
        worktree = object_in(line.get("worktreeSession"))
        if is_inside(folder, text_in(worktree.get("worktreePath"))) and worktree.get("originalCwd"):
            return Checkout(folder, text_in(worktree["originalCwd"]), branch=branch)
        is_same_branch = branch not in ("", "HEAD") and line.get("gitBranch") == branch
        if is_same_branch and line.get("cwd") != root and is_inside(root, text_in(line.get("cwd"))):
            root = line["cwd"]
    return Checkout(folder, root, branch=branch)


def _is_any_line(line: Json) -> bool:
    """Whether a line can continue the log. It is lenient, since every release adds kinds of line."""
    return bool(kind_of(line)) and not line.keys() & {"payload", "messages"}


FORMAT = Format(_recognises, _read, goes_on_with=_is_any_line, ties=_ties)
