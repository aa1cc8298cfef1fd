"""Whether a tool's result says that the call failed, where no flag does."""

import re
from typing import Any

from agents.english import words
from agents.text import value_in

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


def says_it_failed(result: str) -> bool:
    text = result.lstrip()
    if text.startswith("{") and len(text) <= MAX_JSON_LENGTH and isinstance(record := value_in(text), dict):
        return _record_failed(record)
    if exit_code := _EXIT_CODE.search(text[:200]) or _last_line_exit_code(text):
        return int(exit_code[1]) != 0
    if _OPENING.match(text[:MAX_NOTICE_LENGTH].rstrip()):
        return True
    # Only a short notice speaks of the call itself. Anything longer is what the call found.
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
