"""A transcript's tool calls, each joined to its result, and whether that result reports a failure."""

import json
import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from agents.effects import Action, Effect, actions_of, weightiest
from agents.effects.code_mode import calls_in_script
from agents.effects.names import VAGUE, words_in
from agents.text import storable_json, value_in
from agents.text.english import words
from agents.transcript import Message, ToolCall

MAX_JSON_LENGTH = 20_000
MAX_NOTICE_LENGTH = 300

_EXIT_CODE = re.compile(
    r"(?:<(?:return|exit)_?code>|^\W?(?:(?:process|command) (?:exited|finished|failed) with )?"
    r"(?:exit[ _]?(?:code|status)|return ?code|(?<=with )code)[:= ]{1,3})(-?\d{1,4})",
    re.IGNORECASE | re.MULTILINE,
)
_OPENING = re.compile(
    r"\W{0,3}(?:(?:tool[ _](?:use_|call )?)?error"
    r"(?:\s*+[:>\]!(-]|\.?$| (?:\d{3}|(?!handling|tracking|reporting)\w+ing|in|while|occurred|code)\b)"
    r"|(?-i:[\w.]{0,60}(?:Error|Exception))[:(]|exception:|fatal:|traceback \(most|failed(?:[:.]|$| to\b)"
    r"|failure:|an? (?:\w+ )?error (?:has )?occurred|(?:unknown|no such) (?:tool|function)"
    r"|(?:tool )?\S{1,100} (?:is not a valid|is not an available) tool"
    r"|the user (?:doesn't want|rejected|denied)"
    r"|http(?:/[\d.]+)? [45]\d\d\b|错误|錯誤|エラー[:：]|ошибка|fehler:|erreur ?:|erro:)",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"^(?:invalid|missing|unable to|cannot|can't|could not|couldn't|unauthori[sz]ed|forbidden|insufficient"
    r"|no such|too many requests|[45]\d\d (?:bad|unauth|forb|internal|service))\b"
    r"|\bnot (?:been )?(?:found|provided|valid|allowed|permitted|authori[sz]ed|supported|specified|sent)\b"
    r"|^no \w+(?: \w+){0,3} (?:provided|specified|given)\b|\b(?:is|are) (?:invalid|required|missing)\W*$"
    r"|\b(?:permission|access) denied|\bdoes(?: not|n't) exist|\balready exists|\btimed out\b|\brate limit"
    r"|\bservice unavailable|\bconnection refused|^\w+(?: \w+){0,2} (?:failed|declined by)\b|失败|失敗",
    re.IGNORECASE,
)
_SUCCESS = re.compile(r"(?<!not )\bsuccess|^\w+ed\b(?<!failed)|^(?:ok|sent|found)\b|[\"“]|\s'", re.IGNORECASE)
_BAD_STATES = words("denied error failed failure forbidden not_found timeout unauthorized")
_EXIT_KEYS = ("exit_code", "exitCode", "returncode", "return_code")
_NOTICE_KEYS = words("code detail details message msg reason request_id status")


_DISPATCHING = VAGUE | {"action", "dispatch", "function", "mcp", "route", "router", "tool"}
_NAMING_KEYS = ("tool", "tool_name", "toolName", "tool_slug", "function", "function_name", "name", "action")
BLOCKED = "Onmission blocked this call"
"""The start of the guard's refusal message. A result that has it marks a blocked call in a transcript."""
# A harness may put a few words of its own in front.
_REFUSAL = re.compile(rf".{{0,200}}?{BLOCKED} \(ref\. (\w+)\)")
_TOOL_NAME = re.compile(r"[A-Za-z][\w.:/-]{0,99}")


def says_it_failed(result: str) -> bool:
    text = result.lstrip()
    if text.startswith("{") and len(text) <= MAX_JSON_LENGTH and isinstance(record := value_in(text), dict):
        return _record_failed(record)
    if exit_code := _EXIT_CODE.search(text[:200]) or _last_line_exit_code(text):
        return int(exit_code[1]) != 0
    if _OPENING.match(text[:MAX_NOTICE_LENGTH].rstrip()):
        return True
    # Only a short result can be an error message about the call. A longer one is the data that it returned.
    if len(text) > MAX_NOTICE_LENGTH or text.startswith(("[", "{")) or "\n" in text.rstrip():
        return False
    opening = text.partition(". ")[0]
    notice = _NOTICE.search(opening) if len(opening) <= 100 else None
    return notice is not None and not _SUCCESS.search(opening[: notice.start()])


def _last_line_exit_code(text: str) -> re.Match[str] | None:
    return _EXIT_CODE.match(text[-100:].rstrip().rpartition("\n")[2])


def _record_failed(record: dict[str, Any]) -> bool:
    for holder in (record, record.get("metadata")):
        for key in _EXIT_KEYS:
            if isinstance(holder, dict) and isinstance(holder.get(key), int):
                return bool(holder[key])
    for key in ("success", "ok"):
        if isinstance(record.get(key), bool):
            return not record[key]
    if any(record.get(key) for key in ("error", "is_error", "isError", "exception", "error_message")):
        return True
    if record.get("errors") and isinstance(record["errors"], list) and not record.get("data"):
        return True
    status = record.get("status_code", record.get("statusCode", record.get("status")))
    if status is None and "message" in record and record.keys() <= _NOTICE_KEYS:
        status = record.get("code")
    if isinstance(status, int):
        return 400 <= status < 600
    # A payment that was looked up may well have the status "failed".
    state = str(status).lower()
    return state in _BAD_STATES and (state == "error" or record.keys() <= _NOTICE_KEYS)


@dataclass(frozen=True)
class Call:
    """A tool call with its result, if one was recorded."""

    made: ToolCall
    number: int
    """The number of the message that made the call."""
    result: Message | None = None
    result_number: int | None = None

    @property
    def name(self) -> str:
        return self.made.name

    @cached_property
    def arguments(self) -> dict[str, Any]:
        """The arguments by name; empty where they are not a JSON object."""
        try:
            parsed = storable_json(json.loads(self.made.arguments))
        except (ValueError, RecursionError):
            return {}
        return parsed if isinstance(parsed, dict) else {}

    @property
    def messages(self) -> tuple[int, ...]:
        return (self.number,) if self.result_number is None else (self.number, self.result_number)

    @property
    def answer(self) -> str:
        """The text of the call's result; empty where none was recorded."""
        return (self.result.content or "") if self.result else ""

    @cached_property
    def parts(self) -> list["Call"]:
        """The calls inside a script of Codex's code mode, each with its result; otherwise this call alone."""
        script = self.made.arguments
        if self.name != "exec" or self.arguments or "tools" not in script:
            return [self]
        made = (
            ToolCall.model_validate(storable_json({"id": self.made.id, "name": name, "arguments": given}))
            for name, given in calls_in_script(script)
        )
        return [replace(self, made=one) for one in made] or [self]

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        """The actions that the call attempts: one, or one for each command of a shell script."""
        raw = "" if self.made.arguments.startswith("{") else self.made.arguments
        return actions_of(self.name, self.arguments, raw)

    @cached_property
    def action(self) -> Action:
        """The call's most significant action."""
        return weightiest(self.actions)

    @property
    def effect(self) -> Effect:
        return self.action.effect

    @cached_property
    def refusal(self) -> str:
        """The reference of the guard's refusal, if the call was blocked and so never ran."""
        found = _REFUSAL.match(self.answer)
        return found[1] if found and BLOCKED not in self.made.arguments else ""

    @cached_property
    def failed(self) -> bool:
        """Whether the call is known to have failed. False where no result was recorded."""
        if self.result is None:
            return False
        if self.refusal:
            return True
        if self.result.is_error is not None:
            return self.result.is_error
        return says_it_failed(self.answer)


def calls_in(messages: Sequence[Message]) -> list[Call]:
    """Every tool call in order, each matched to its result by id, or else to the first unanswered call."""
    calls: list[Call] = []
    by_id: dict[str | None, deque[int]] = {}
    latest: deque[int] = deque()
    for number, message in enumerate(messages):
        if message.tool_calls:
            latest = deque(range(len(calls), len(calls) + len(message.tool_calls)))
            calls += [Call(_dispatched(made), number) for made in message.tool_calls]
            # Some agents use an id again in a later turn, so the newest calls take it over.
            by_id |= {made.id: deque() for made in message.tool_calls}
            for index in latest:
                by_id[calls[index].made.id].append(index)
        elif message.role == "tool":
            waiting = by_id.get(message.tool_call_id, by_id.get(None)) if message.tool_call_id else latest
            while waiting:
                index = waiting.popleft()
                if calls[index].result is None:
                    calls[index] = Call(calls[index].made, calls[index].number, message, number)
                    break
    return calls


def _dispatched(made: ToolCall) -> ToolCall:
    """Unwrap the call that a dispatcher, such as `execute-tool`, passes on. Other calls are unchanged."""
    own_name = words_in(re.split(r"__|\.", made.name)[-1])
    if not (_DISPATCHING.issuperset(own_name) and isinstance(given := value_in(made.arguments), dict)):
        return made
    key = next((key for key in _NAMING_KEYS if isinstance(given.get(key), str)), None)
    if key is None or not _TOOL_NAME.fullmatch(given[key]):
        return made
    rest = {name: value for name, value in given.items() if name != key}
    values = (value_in(value) if isinstance(value, str) else value for value in rest.values())
    arguments = next((value for value in values if isinstance(value, dict)), rest)
    return ToolCall.model_validate({"id": made.id, "name": given[key], "arguments": arguments})
