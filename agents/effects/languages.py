"""What a call does when it carries SQL, an HTTP request or a short program."""

import re

from agents.effects.action import CODE, FILES, Action, Effect
from agents.effects.files import file_action
from agents.effects.verbs import EFFECTS

MAX_SOURCE_LENGTH = 50_000

_SQL_NOISE = re.compile(r"'[^']*+'|--[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?")
_SQL_CHANGE = re.compile(
    r"""(?:^|[;()])\s*+(?:
        (insert|merge|replace)(?:\s++\w++){0,2}?\s++into
      | (delete)(?:\s++\w++)??\s++from
      | (update)(?=(?:\s++\S++){1,3}?\s++set\b)
      | (truncate)(?!\s*+\()
      | (drop|create|alter)(?:\s++(?:or|replace|unique|temp|temporary|materialized)\b){0,3}
        \s++(table|database|schema|index|view|user|role|function|trigger)
      | (grant|revoke)(?=(?:\s++\S++){1,10}?\s++(?:to|from)\b)
    )\s""",
    re.IGNORECASE | re.VERBOSE,
)
_HOST = re.compile(r"://(?:[^/@\s]*+@)?([\w.-]+)")
_WRITES_A_FILE = re.compile(r"""\bopen\([^\n]{0,200}?,\s*+(?:mode=)?\\?['"][wa]|\.write_text\(|writeFile""")
_SOURCE_PATH = re.compile(r"""['"]([\w./-]{1,200}\.\w{1,5})\\?['"]""")


def sql_action(sql: str) -> Action:
    bare = _SQL_NOISE.sub(" ", sql[:MAX_SOURCE_LENGTH])
    if change := _SQL_CHANGE.search(bare):
        verb, thing, *_ = [*(word.lower() for word in change.groups() if word), "rows"]
        verb = "change" if verb == "alter" else verb
        thing = "access" if verb in ("grant", "revoke") else thing
        return Action(EFFECTS[verb], verb, thing, "database")
    if re.search(r"(?:^|;)\s*+(?:select|with|show|explain|describe)\s", bare, re.IGNORECASE):
        return Action(Effect.READS, "query", "database", "database")
    return Action(Effect.UNKNOWN, "run", "a statement", "database")


def request_action(method: str, url: str) -> Action:
    host = _HOST.search(url[:500])
    area = host[1] if host else "web"
    verb = {"POST": "send", "PUT": "update", "PATCH": "update", "DELETE": "delete"}.get(
        method.upper(), "fetch"
    )
    return Action(EFFECTS[verb], verb, "data", area)


def program_action(source: str) -> Action:
    """A program can do anything; only a plain write to a file is recognised."""
    source = source[:MAX_SOURCE_LENGTH]
    if not _WRITES_A_FILE.search(source):
        return Action(Effect.UNKNOWN, "run", "a script", FILES)
    path = _SOURCE_PATH.search(source)
    return file_action("edit", [path[1]]) if path else Action(Effect.CHANGES, "edit", "code", CODE)
