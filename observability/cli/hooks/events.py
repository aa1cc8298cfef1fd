"""The handlers of Claude Code's hook events."""

import os
import shlex
from http import HTTPStatus
from pathlib import Path
from typing import Any

from observability.cli.hooks.connection import (
    LOCAL_SETTINGS,
    MODULE,
    Connection,
    NoAnswerError,
    repository_of,
    write_whole,
)
from observability.cli.hooks.outbox import Outbox, seconds_since

Json = dict[str, Any]

EVENTS = ("SessionStart", "SubagentStart", "PreToolUse", "Stop", "StopFailure", "SubagentStop", "SessionEnd")
# Claude Code cuts a hook's context at 10,000 UTF-16 units.
MAX_CONTEXT = 9_800
SEND_EVERY_SECONDS = 60
# How long to skip a server that hangs, or every call would wait for it.
PAUSE_SECONDS = 30
_HISTORY_SECONDS = 10


def respond_to(event: Json, connection: Connection) -> Json:
    if _project_has_its_own(event, connection):
        return {}
    name, outbox = event["hook_event_name"], Outbox(connection)
    output: Json = {}
    if name == "PreToolUse":
        output = _guard(event, connection)
    elif name in ("SessionStart", "SubagentStart"):
        output = _brief(name, connection)
    if name == "SessionStart" and outbox.refused.exists():
        output.setdefault("systemMessage", f"Onmission refused an earlier session: see {outbox.report}")
    try:
        log = Path(event["transcript_path"]).expanduser()
        outbox.follow(log)
        if name in ("SessionStart", "SessionEnd"):
            outbox.mark(log, has_ended=name == "SessionEnd")
        if name not in ("PreToolUse", "SubagentStart") or outbox.idle_seconds > SEND_EVERY_SECONDS:
            outbox.send_soon()
    except (OSError, KeyError) as error:  # A full disk must not lose a refusal.
        output["systemMessage"] = f"Onmission cannot send this session: {error!r}"
    return output


def _project_has_its_own(event: Json, connection: Connection) -> bool:
    """Whether the project has its own hooks. The user's then do nothing, or two agents get the session."""
    if connection.project:
        return False
    projects = {one.project for one in Connection.all_in(connection.folder.parent)} - {""}
    here = Path(os.environ.get("CLAUDE_PROJECT_DIR") or event["cwd"])
    if not projects or str(project := repository_of(here)) not in projects:
        return False
    settings = project / LOCAL_SETTINGS  # `git clean` or a fresh clone leaves none.
    return settings.exists() and MODULE.encode() in settings.read_bytes()


def _guard(event: Json, connection: Connection) -> Json:
    """Ask the server about a call. An allowed one gets no decision, so Claude Code's permissions apply."""
    slow = connection.folder / "slow"
    if seconds_since(slow) < PAUSE_SECONDS:
        return {}
    call = {"tool": event["tool_name"], "arguments": event["tool_input"], "call_id": event.get("tool_use_id")}
    try:
        answer = connection.request("/guard", call)
        if answer.get("needs_messages"):
            from observability.cli.hooks.delivery import history_before

            if messages := history_before(event):
                answer = connection.request("/guard", call | {"messages": messages}, _HISTORY_SECONDS)
    except NoAnswerError as error:
        if error.is_slow:
            slow.touch()
        return {}
    if answer["allow"]:
        return {}
    decision = {"permissionDecision": "deny", "permissionDecisionReason": answer["reason"]}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def _brief(name: str, connection: Connection) -> Json:
    """The briefing, as a hook's output. A sub-agent gets the copy that its session began with."""
    copy, output, has_questions = connection.folder / "briefing.txt", {}, False
    if name == "SessionStart" or not copy.exists():
        try:
            briefing = connection.request("/briefing")
            write_whole(copy, briefing["text"])
            has_questions = bool(briefing["questions"])
        except NoAnswerError as error:
            given = "the last briefing" if copy.exists() else "no briefing"
            output["systemMessage"] = f"Onmission: {error}. This session has {given}, and is sent later."
            if error.status == HTTPStatus.UNAUTHORIZED:
                output["systemMessage"] = (
                    "Onmission no longer accepts this token, so no call is blocked and no session is sent."
                    " Run `onmission connect claude-code` again."
                )
    if not copy.exists():
        return output
    # Worded as facts: Claude takes orders from a hook for an injection.
    opening = (
        f"This work is done as the agent “{connection.agent}”, which the user's team manages in Onmission."
        " The manager's standing briefing follows. Sessions and tool calls are checked against it.\n\n"
    )
    how = f"\n\nA question is answered by running: {shlex.join(connection.command)} answer NUMBER 'ANSWER'"
    closing = how if has_questions else ""
    text = truncate_briefing(copy.read_text(encoding="utf-8"), MAX_CONTEXT - _length(opening + closing), copy)
    context = {"hookEventName": name, "additionalContext": opening + text + closing}
    return output | {"hookSpecificOutput": context}


def truncate_briefing(briefing: str, room: int, whole: Path) -> str:
    """Cut a briefing to fit. The longest section loses its end first, so directives crowd out no rule."""
    if _length(briefing) <= room:
        return briefing
    note = f"\n\nSome lines did not fit here. The whole briefing is in {whole}"
    sections = [section.splitlines() for section in briefing.split("\n\n")]
    sizes = [_length("\n".join(lines)) + 2 for lines in sections]
    while sum(sizes) > max(room - _length(note), 2 * len(sections)):
        longest = sizes.index(max(sizes))
        sizes[longest] -= _length(sections[longest].pop()) + 1
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + note


def _length(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2
