"""Claude Code's logs, and what `claude --output-format stream-json` prints."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from agents.fields import content_as_text
from agents.readers.format import Format
from agents.readers.messages import PARENT, answers, as_chat, by_agent, by_harness, by_user, rewind
from agents.readers.repositories import Checkout, is_inside
from agents.text.values import Json, first_of, kind_of, list_in, object_in, present, text_in, time_in
from agents.usage import Spending, count_in

_MODEL_USAGE = {
    "input_tokens": "inputTokens",
    "output_tokens": "outputTokens",
    "cache_read_input_tokens": "cacheReadInputTokens",
    "cache_creation_input_tokens": "cacheCreationInputTokens",
    "cost_usd": "costUSD",
}


# Blocks that Claude Code puts in front of a prompt, in the same text.
_PREAMBLE = re.compile(r"\s*+<(system-reminder|ide_\w{1,40})>.*?</\1>", re.DOTALL)
_INJECTED = re.compile(
    r"\s*+(<(local-command-|system-reminder>|task-notification>|bash-std|ide_|user-prompt-submit-hook>)"
    r"|\[Request interrupted by user)"
)
_RELAYED = re.compile(
    r"\s*+(?:Another Claude session sent a message[^<]{0,100})?"
    r"<(?:teammate|agent|cross-session)-message\b([^>]{0,1000})"
)
_SENDER = re.compile(r'\b(teammate_id|from-name|from)="([^"]{1,100})"')
_COMMAND = re.compile(r"<(command-name|command-args)>([^<]*)<")
_FEEDBACK = re.compile(
    r"The user doesn't want to proceed.{0,300}?the user said:\s*+(?!The user wants to clarify)"
    r"(.+?)(?:\n\nNote: The user's next message.*)?$",
    re.DOTALL,
)
_AGENT_ORIGINS = ("peer", "coordinator")
_HARNESS_ORIGINS = ("task-notification", "auto-continuation")
_START = -1


_MARKS = {"sessionId", "parentUuid", "leafUuid", "isSnapshotUpdate", "agentId"}
_SPOKEN = ("user", "assistant")
_NEEDED = (*_SPOKEN, "attachment", "queue-operation", "system", "result", "worktree-state", "pr-link")


def spending_in(calls: Sequence[Json], lines: Sequence[Json]) -> Spending:
    """A session's usage. A stream prints a reply before counting it, so `result` lines have the totals."""
    places = [at for at, line in enumerate(lines) if kind_of(line) == "result" and line.get("usage")]
    results = [lines[at] for at in places]
    spending = Spending()
    for result, following in zip(results, [*results[1:], {}], strict=False):
        if not (shares := object_in(result.get("modelUsage"))):
            cost = present(cost_usd=result.get("total_cost_usd")) if len(results) == 1 else {}
            spending.add(calls[-1]["model"] if calls else "", object_in(result["usage"]) | cost)
        elif not _takes_in(following, result):
            for model, share in shares.items():
                spending.add(model, {ours: object_in(share).get(key) for ours, key in _MODEL_USAGE.items()})
    for call in calls:
        if call["line"] > max(places, default=-1):
            spending.add(call["model"], call["usage"])
    return spending


def _takes_in(later: Json, earlier: Json) -> bool:
    """Whether the later totals include the earlier. `usage` is per turn, and `modelUsage` per process."""
    own = count_in(object_in(later.get("usage")).get("output_tokens"))
    return bool(later) and _output(later) >= _output(earlier) + own


def _output(result: Json) -> int:
    shares = object_in(result.get("modelUsage")).values()
    return sum(count_in(object_in(share).get("outputTokens")) for share in shares)


def is_queued(line: Json) -> bool:
    """Whether a line is a prompt that was queued while the agent was at work."""
    return kind_of(line.get("attachment")) == "queued_command"


class MessageBuilder:
    """Builds messages from a log's lines. It only appends, so a grown log begins with the messages it had."""

    def __init__(self, *, is_sub_agent: bool) -> None:
        self.entries: list[Json] = []
        """Messages, with each reply still in its blocks."""
        self.times: list[str] = []
        self._is_sub_agent = is_sub_agent
        self._lines = 0
        self._replies: dict[str | int, tuple[Json, Json]] = {}
        """Each reply with its model call."""
        self._tools: dict[str, str] = {}
        self._in_charge: str | None = None
        """The agent that opened the conversation, or empty if the user did."""
        self._queue: deque[str] = deque()
        self._unanswered: dict[str, tuple[str, slice]] = {}
        """Queued prompts read since the last reply, each with the kind of line that first had it."""
        self._turn_starts: list[int] = []
        self._turns: dict[str, int] = {}
        """For each line, the turn that it follows from."""

    def messages(self) -> list[Json]:
        return as_chat(self.entries)

    def model_calls(self) -> list[Json]:
        return [call for _, call in self._replies.values()]

    def add(self, line: Json) -> None:
        kind, message = kind_of(line), object_in(line.get("message"))
        attached, when = object_in(line.get("attachment")), present(timestamp=time_in(line.get("timestamp")))
        turn = self._turns.get(text_in(line.get("parentUuid")), len(self._turn_starts) - 1)
        before = len(self.entries)
        if kind == "assistant" and (message.get("model") == "<synthetic>" or line.get("isApiErrorMessage")):
            self.entries += [by_harness(text) | when for text in _texts(message.get("content"))]
        elif kind == "assistant":
            self._add_reply(message, when)
        elif kind == "user":
            turn = self._add_turn(line, message, turn, when)
        elif kind == "queue-operation":
            self._add_queued(kind, self._taken_from_queue(line), {}, when)
        elif is_queued(line):
            self._add_queued(kind, attached.get("prompt"), line | attached, when)
        if len(self.entries) > before:
            self.times += when.values()
        # A hook may run hours before the first prompt, so it does not date the session.
        if kind_of(attached) == "hook_additional_context" and (given := _texts(attached.get("content"))):
            self.entries.append(by_harness("\n".join(given)) | when)
        if uuid := text_in(line.get("uuid")):
            self._turns[uuid] = turn
        self._lines += 1

    def _add_reply(self, message: Json, when: Json) -> None:
        """Add a line of a reply. Its blocks add up over several lines, while its usage is a running total."""
        if (key := text_in(message.get("id")) or self._lines) not in self._replies:
            model = next((call["model"] for _, call in reversed(self._replies.values())), "")
            call: Json = {"at": when.get("timestamp"), "model": model, "usage": {}, "line": self._lines}
            self._replies[key] = {"role": "assistant", "content": []} | when, call
            self.entries.append(self._replies[key][0])
            self._unanswered.clear()
        reply, call = self._replies[key]
        blocks = _blocks(message.get("content"))
        reply["content"] += [block for block in blocks if block not in reply["content"]]
        call |= present(model=text_in(message.get("model")), usage=object_in(message.get("usage")))
        self._tools |= {text_in(one.get("id")): text_in(one.get("name")) for one in map(object_in, blocks)}

    def _add_turn(self, line: Json, message: Json, turn: int, when: Json) -> int:
        """Add tool results and prompts. Returns the turn that the line is part of."""
        blocks = _blocks(message.get("content"))
        if results := [block for block in blocks if kind_of(block) == "tool_result"]:
            self.entries += as_chat([{"role": "user", "content": results} | when])
            self.entries += [one | when for result in results for one in self._said_in(result, line)]
        others = [block for block in blocks if kind_of(block) != "tool_result"]
        if self._unanswered.pop("\n".join(_texts(others)), None):
            return turn
        said = [one | when for one in self._spoken(others, line)]
        if not results and any(one["role"] == "user" and "from_agent" not in one for one in said):
            turn = _START if line.get("parentUuid", "") is None else turn
            self._turn_starts.append(len(self.entries))
            # A prompt that does not follow from the latest turn takes the place of those in between.
            if undone := self.entries[self._turn_starts[turn + 1] :]:
                self.entries.append(rewind(undone) | when)
            turn = len(self._turn_starts) - 1
        self.entries += said
        return turn

    def _said_in(self, result: Json, line: Json) -> Iterator[Json]:
        """What the user said in answering a question, approving a plan or rejecting a call."""
        tool = self._tools.get(text_in(result.get("tool_use_id")))
        details = object_in(first_of(line, "toolUseResult", "tool_use_result"))
        text = "\n".join(_texts(result.get("content")))
        if result.get("is_error"):
            yield from [by_user(found[1])] if (found := _FEEDBACK.match(text)) else []
        elif tool == "AskUserQuestion":
            yield from answers(object_in(details.get("answers")).items())
        elif tool == "ExitPlanMode" and text.startswith("User has approved"):
            yield from answers([(details.get("plan"), "Yes.")])

    def _taken_from_queue(self, line: Json) -> str:
        """The queued text that the running turn read. Dequeued text gets its own line; `popAll` withdraws."""
        operation, text = line.get("operation"), text_in(line.get("content"))
        if operation == "enqueue":
            self._queue.append(text)
        elif operation == "popAll":
            self._queue.clear()
        elif self._queue and (not text or text in self._queue):
            self._queue.remove(text := text or self._queue[0])
        return text if operation == "remove" and line.get("reason") in (None, "absorbed_mid_turn") else ""

    def _add_queued(self, kind: str, prompt: Any, marks: Json, when: Json) -> None:
        """Add a queued prompt once, from the queue, an attachment or both. Attachments give its origin."""
        text = "\n".join(_texts([one for one in _blocks(prompt) if kind_of(one) == "text"]))
        first_kind, place = self._unanswered.pop(text, (kind, slice(0)))
        said = [one | when for one in self._spoken(_blocks(prompt), marks)]
        if first_kind == kind and said:
            self._unanswered[text] = kind, slice(len(self.entries), len(self.entries) + len(said))
            self.entries += said
        elif kind == "attachment" and place.stop:
            when = present(timestamp=self.entries[place.start].get("timestamp"))
            self.entries[place] = [one | when for one in said]

    def _spoken(self, blocks: list[Any], marks: Json) -> list[Json]:
        """Split blocks into one message for each speaker."""
        said: dict[tuple[str, str], Json] = {}
        for text in _texts(blocks):
            for one in self._attributed(text, marks):
                if (first := said.setdefault((one["role"], one.get("from_agent", "")), one)) is not one:
                    first["content"] += "\n" + one["content"]
        return list(said.values())

    def _attributed(self, text: str, marks: Json) -> Iterator[Json]:
        origin = object_in(marks.get("origin"))
        is_relayed = origin.get("kind") in _AGENT_ORIGINS
        is_notice = origin.get("kind") in _HARNESS_ORIGINS or marks.get("commandMode") in _HARNESS_ORIGINS
        is_meta = (
            is_notice or marks.get("isMeta") or marks.get("isCompactSummary") or marks.get("isSynthetic")
        )
        end = 0
        while not is_meta and (preamble := _PREAMBLE.match(text, end)):
            end = preamble.end()
        if end and text[end:].strip():
            yield by_harness(text[:end])
            text = text[end:].lstrip()
        relayed = None if origin.get("kind") == "human" else _RELAYED.match(text)
        if relayed or is_relayed:
            names = dict(_SENDER.findall(relayed[1] if relayed else ""))
            name = first_of(names, "teammate_id", "from-name", "from") or text_in(origin.get("from"))
            name = name or (PARENT if origin.get("kind") == "coordinator" else "unnamed")
            self._in_charge = name if self._in_charge is None else self._in_charge
            yield by_agent(name, text, is_in_charge=name == self._in_charge)
        elif is_meta or _INJECTED.match(text):
            yield by_harness(text)
        elif self._is_sub_agent and origin.get("kind") != "human":
            self._in_charge = self._in_charge or PARENT
            yield by_agent(PARENT, text, is_in_charge=True)
        else:
            self._in_charge = self._in_charge or ""
            yield by_user(_as_typed(text))


def _blocks(content: Any) -> list[Any]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else list_in(content)


def _texts(content: Any) -> list[str]:
    return [text for block in _blocks(content) if (text := content_as_text([block], may_be_data=False))]


def _as_typed(text: str) -> str:
    parts = dict(_COMMAND.findall(text)) if text.lstrip().startswith("<command-") else {}
    return (
        f"{parts['command-name']} {parts.get('command-args', '')}".strip()
        if "command-name" in parts
        else text
    )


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
    # Lines that two sessions share belong to the session that ended first.
    taken: set[str] = set()
    for log in sorted(logs.values(), key=lambda log: (log.ended_at(), len(log.lines))):
        own = [line for line in log.lines if not taken & _identities(line)]
        taken.update(*map(_identities, own))
        log.lines = _in_order(own)
    for log in sorted(logs.values(), key=_Log.ended_at):
        parent_id = log.id.rpartition("/")[0]
        conversation = MessageBuilder(is_sub_agent=bool(parent_id))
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
    """Deduplicate lines and sort them by time, since the files of one session come in any order."""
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


def _session(log: _Log, conversation: MessageBuilder, parent: _Log | None) -> Json:
    calls = conversation.model_calls()
    # A stream's totals include its sub-agents.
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
