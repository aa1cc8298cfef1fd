"""What `codex exec --json` prints. It has no prompt, folder, model or time."""

from collections.abc import Iterable, Iterator
from typing import Any

from agents.readers.blocks import returned_text
from agents.readers.format import Format
from agents.readers.formats.codex import RunningTotal
from agents.readers.messages import by_harness
from agents.readers.repositories import Checkout
from agents.text.values import Json, kind_of, object_in, text_in
from agents.usage import count_in


def _recognises(event: Json) -> bool:
    if kind_of(event) == "thread.started":
        return "thread_id" in event
    return kind_of(event).startswith("item.") and bool(kind_of(event.get("item")))


def _is_any_event(event: Json) -> bool:
    return kind_of(event).partition(".")[0] in ("thread", "turn", "item", "error", "request_user_input")


def _ties(event: Json) -> list[str]:
    """Keys that link a thread's files, since each `codex exec resume` prints only its own turn."""
    return ["", text_in(event.get("thread_id"))]


def _read(events: Iterable[Json]) -> Iterator[Json]:
    runs: list[list[Json]] = []
    for event in events:
        runs += [[]] if not runs or kind_of(event) == "thread.started" else []
        runs[-1].append(event)
    threads: dict[str, list[list[Json]]] = {}
    for run in runs:
        own = threads.setdefault(text_in(run[0].get("thread_id")), [])
        own += [] if run in own else [run]
    for thread_id, own in threads.items():
        total = RunningTotal()
        # The files come in any order, while the totals only rise.
        own.sort(key=lambda run: max(map(_input_so_far, run)) or float("inf"))
        for event in (event for run in own for event in run):
            total.reach(object_in(event.get("usage")))
        if messages := [message for run in own for message in _messages(run)]:
            fields = total.spending.as_fields() | Checkout().as_fields("codex")
            yield fields | {"id": thread_id, "messages": messages}


def _input_so_far(event: Json) -> int:
    return count_in(object_in(event.get("usage")).get("input_tokens"))


def _messages(run: list[Json]) -> Iterator[Json]:
    """A run's messages, from each item's last state. An item is printed again whenever it changes."""
    items: dict[str | int, Json] = {}
    for number, event in enumerate(run):
        if item := object_in(event.get("item")):
            items[text_in(item.get("id")) or number] = item
        elif kind_of(event) == "turn.failed":
            items[number] = {"type": "error", "message": object_in(event.get("error")).get("message")}
    thoughts: list[str] = []
    for item in items.values():
        kind = kind_of(item)
        if kind == "reasoning":
            thoughts.append(text_in(item.get("text")))
        elif kind == "error":
            yield by_harness(text_in(item.get("message")) or "The turn failed.")
        else:
            reply = {"role": "assistant", "reasoning": "\n\n".join(thoughts) or None}
            yield from [reply | {"content": item["text"]}] if "text" in item else _call(item, reply)
            thoughts = []


def _call(item: Json, reply: Json) -> Iterator[Json]:
    name, arguments, output = _as_in_a_rollout(item)
    yield reply | {"tool_calls": [{"id": item.get("id"), "name": name, "arguments": arguments}]}
    if item.get("status") not in (None, "in_progress"):
        failed = item["status"] != "completed" or bool(item.get("exit_code"))
        yield {"role": "tool", "tool_call_id": item.get("id"), "content": output, "is_error": failed}


def _as_in_a_rollout(item: Json) -> tuple[str, Any, str | None]:
    """An item's tool, arguments and output, named as in a rollout so that one rule serves both formats."""
    status = text_in(item.get("status"))
    match kind := kind_of(item):
        case "command_execution":
            return "exec_command", {"cmd": item.get("command")}, text_in(item.get("aggregated_output"))
        case "file_change":
            return "apply_patch", {"changes": item.get("changes")}, status
        case "mcp_tool_call":
            output = object_in(item.get("error")).get("message") or object_in(item.get("result")).get(
                "content"
            )
            return (
                f"mcp__{item.get('server')}__{item.get('tool')}",
                item.get("arguments"),
                returned_text(output),
            )
        case "todo_list":
            return "update_plan", {"plan": item.get("items")}, status
    given = {key: value for key, value in item.items() if key not in ("id", "type", "tool", "status")}
    return text_in(item.get("tool")) or kind or "unknown", given, status


FORMAT = Format(_recognises, _read, goes_on_with=_is_any_event, ties=_ties)
