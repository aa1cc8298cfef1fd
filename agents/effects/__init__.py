"""What a tool call does to the world, from its name and arguments."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal

from agents.effects.action import CODE, FILES, Action, Effect
from agents.effects.names import EFFECTS, VAGUE, action_named, words_in
from agents.effects.payloads import (
    file_action,
    listed_changes,
    patch_actions,
    program_action,
    request_action,
    sql_action,
)
from agents.effects.shell import shell_actions
from agents.text.english import words

__all__ = ["CODE", "FILES", "Action", "Effect"]

_Kind = Literal["shell", "patch", "file", "program", "sql", "other"]

_KINDS: dict[_Kind, re.Pattern[str]] = {
    "shell": re.compile(
        r"\b(bash|shell|terminal|zsh|sh|cmd|powershell|(run|exec|execute) commands?|exec$)\b"
    ),
    "patch": re.compile(r"\bapply (patch|diff)$"),
    "file": re.compile(r"^(multi |notebook )?(edit|write|replace|create)$|\bstr replace|\beditor$|\bfiles?$"),
    "program": re.compile(r"\b(i?python|repl|interpreter|(run|execute) code)\b"),
    "sql": re.compile(r"\b(sql|query|database|db)\b"),
}
_GENERAL = re.compile(
    r"^(read|view|write|create|edit|replace|multi edit|notebook edit|computer|fetch)$"
    r"|^(grep|rg|glob|ls|grep search|search file content)$"
    r"|^(task|agent|(spawn|invoke|delegate to) agent|codebase investigator)$"
    r"|\b(str replace|editor|browser|playwright|puppeteer|sql|web (search|fetch)|http request)\b"
    r"|\b(read|write|edit|create|view|save)( to| many)? files?$|\blist dir"
)
_SCRIPT_KEYS = ("command", "cmd", "commands")
_FILE_VERBS = words("append create delete edit insert move remove replace save update write")
_REQUEST_WORDS = re.compile(r"\b(api|call|data|https?|request|url)\b|^\w+$")
_WEIGHTS = (Effect.READS, Effect.UNKNOWN, Effect.CREATES, Effect.CHANGES, Effect.SENDS, Effect.DELETES)


def actions_of(name: str, arguments: Mapping[str, Any], raw: str = "") -> tuple[Action, ...]:
    """A call's actions: usually one, or one for each command of a script. `raw` is arguments sent as text."""
    named = action_named(name)
    if named.housekeeping:
        return (named,)
    # Gemini CLI's planning tool. In another agent, this name may mean a forum's topic.
    if name == "update_topic" and "strategic_intent" in arguments:
        return (action_named("update_plan"),)
    return tuple(_from_arguments(_kind(name), named, arguments, raw)) or (_with_operation(named, arguments),)


def is_general(name: str) -> bool:
    """Whether a tool's effect depends on its arguments: a shell, an editor, a browser or a sub-agent."""
    return _kind(name) in ("shell", "patch", "program") or bool(_GENERAL.search(" ".join(words_in(name))))


def is_shell(name: str) -> bool:
    return _kind(name) == "shell"


def commands_given(arguments: Mapping[str, Any]) -> list[Action]:
    """What a call would do if its tool were a shell, whatever its name."""
    return shell_actions(_text(arguments, *_SCRIPT_KEYS, "chars"))


def weightiest(actions: Sequence[Action]) -> Action:
    """The most significant action: a script that reads and then deletes counts as deleting."""
    return max(actions, key=lambda action: _WEIGHTS.index(action.effect))


@lru_cache(maxsize=4096)
def _kind(name: str) -> _Kind:
    phrase = " ".join(words_in(name))
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(phrase)), "other")


def _from_arguments(kind: _Kind, named: Action, arguments: Mapping[str, Any], raw: str) -> list[Action]:
    match kind:
        case "shell":
            return shell_actions(
                _text(arguments, *_SCRIPT_KEYS, "script", "keystrokes", "input", "code") or raw
            )
        case "patch":
            return listed_changes(arguments.get("changes")) or patch_actions(
                _text(arguments, "input", "patch", "diff") or raw
            )
        case "file":
            return _file_tool(named, arguments)
        case "program":
            source = _text(arguments, "code", "source", "input") or raw
            return [program_action(source)] if source or not named.verb else []
        case "sql":
            action = sql_action(_text(arguments, "sql", "query", "statement") or raw)
            return [] if action.effect is Effect.UNKNOWN else [action]
    method, url = _text(arguments, "method"), _text(arguments, "url")
    # In `create_webhook`, the method and URL describe the webhook, and no request is made.
    makes_requests = not named.changes_something or _REQUEST_WORDS.search(named.in_words)
    return [request_action(method, url)] if method and url and makes_requests else []


def _file_tool(named: Action, arguments: Mapping[str, Any]) -> list[Action]:
    path = _text(
        arguments, "file_path", "path", "filePath", "filename", "file", "target_file", "notebook_path"
    )
    asked = _text(arguments, "command").replace("str_replace", "edit").replace("undo_edit", "edit")
    verb = asked if asked in EFFECTS else named.verb
    if EFFECTS.get(verb) is Effect.READS:
        return [Action(Effect.READS, verb, "files", named.area if named.area not in ("", "str") else FILES)]
    if verb not in _FILE_VERBS or not path:
        return []
    verb = {"create": "write", "save": "write", "remove": "delete"}.get(verb, verb)
    return [file_action(verb if verb in ("write", "delete", "move") else "edit", [path])]


def _with_operation(named: Action, arguments: Mapping[str, Any]) -> Action:
    """Read the verb from the arguments, for a tool such as `calendar` or `manage_ticket`."""
    if named.effect is not Effect.UNKNOWN:
        return named
    asked = action_named(_text(arguments, "action", "operation", "op", "method", "command")[:60])
    if asked.effect is Effect.UNKNOWN or asked.housekeeping:
        return named
    subject = " ".join(word for word in named.object.split() if word not in VAGUE)
    area = named.area or (subject if asked.object else "")
    return replace(named, effect=asked.effect, verb=asked.verb, object=asked.object or subject, area=area)


def _text(arguments: Mapping[str, Any], *keys: str) -> str:
    for key in keys:
        value = arguments.get(key)
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            return "\n".join(value) if key == "commands" else shlex.join(value)
        if isinstance(value, str):
            return value
    return ""
