"""Codex CLI's rollout logs."""

from collections.abc import Iterable, Iterator

from agents.readers.format import Format
from agents.readers.formats.codex.conversation import messages_in
from agents.readers.formats.codex.rollouts import (
    Line,
    Rollout,
    is_bare_header,
    line_of,
    parent_of,
    rollouts_in,
)
from agents.readers.formats.codex.totals import RunningTotal
from agents.readers.messages import is_message
from agents.readers.repositories import Checkout
from agents.readers.speakers import by_harness
from agents.readers.values import Json, kind_of, object_in, text_in, time_in

_KINDS = {"session_meta", "turn_context", "response_item", "event_msg", "compacted"}


def _recognises(line: Json) -> bool:
    return (kind_of(line) in _KINDS and isinstance(line.get("payload"), dict)) or is_bare_header(line)


def _is_any_line(line: Json) -> bool:
    return bool(line.keys() & {"payload", "record_type"}) or is_message(line) or is_bare_header(line)


def _ties(sent: Json) -> list[str]:
    """Keys that link a fork to its parent, whose copy it begins with and may not show the end of."""
    if kind_of(sent) != "session_meta":
        return [""]
    header = object_in(sent.get("payload"))
    return ["", text_in(header.get("id")), parent_of(header)]


def _read(lines: Iterable[Json]) -> Iterator[Json]:
    rollouts = rollouts_in(map(line_of, lines))
    by_id = {one.id: one for one in sorted(rollouts, key=lambda one: len(one.lines))}
    for rollout in rollouts:
        start = rollout.own_start(by_id.get(parent_of(rollout.header)))
        if messages := messages_in(rollout.lines[start:], is_sub_agent=rollout.is_sub_agent):
            yield _session(rollout, start, messages)


def _session(rollout: Rollout, start: int, messages: list[Json]) -> Json:
    header, git = rollout.header, object_in(rollout.header.get("git"))
    instructions = header.get("base_instructions") or header.get("instructions")
    prompt = text_in(object_in(instructions).get("text", instructions))
    folder = next(filter(None, (text_in(line.payload.get("cwd")) for line in rollout.lines)), "")
    checkout = Checkout(folder, remote=text_in(git.get("repository_url")), branch=text_in(git.get("branch")))
    times = [line.when for line in rollout.lines if line.when]
    return {
        **_spent(rollout.lines, start, is_a_fork=bool(parent_of(header))),
        **checkout.as_fields(
            "codex",
            version=header.get("cli_version"),
            parent_session=header.get("parent_thread_id") or parent_of(header),
        ),
        "id": header.get("id"),
        "started_at": time_in(header.get("timestamp")) or min(times, default=None),
        "ended_at": max(times, default=None),
        "messages": [by_harness(prompt), *messages] if prompt else messages,
    }


def _spent(lines: list[Line], start: int, *, is_a_fork: bool) -> Json:
    """The model and usage of a rollout. A fork's totals start at its parent's."""
    total, model = RunningTotal(), ""
    for number, line in enumerate(lines):
        info = object_in(line.payload.get("info"))
        if line.kind == "turn_context":
            model = text_in(line.payload.get("model")) or model
        elif line.totals and number < start:
            total.start_at(line.totals)
        elif line.totals:
            if is_a_fork and not total.has_started and (last := object_in(info.get("last_token_usage"))):
                total.start_at(line.totals, less=last)
            total.reach(line.totals, model)
    return total.spending.as_fields(model)


FORMAT = Format(_recognises, _read, goes_on_with=_is_any_line, ties=_ties)
