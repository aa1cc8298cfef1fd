"""What a call does when it carries SQL, an HTTP request or a short program."""

import re
from dataclasses import replace

from agents.effects.action import CODE, FILES, Action, Effect
from agents.effects.files import file_action
from agents.effects.verbs import EFFECTS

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
    bare = _SQL_NOISE.sub(" ", sql)
    if changes := list(map(_change, _SQL_CHANGE.finditer(bare))):
        # Of several statements, one that deletes matters most.
        action = max(changes, key=lambda one: one.effect is Effect.DELETES)
        return replace(action, operands=tuple(name for one in changes for name in one.operands))
    if re.search(r"(?:^|;)\s*+(?:select|with|show|explain|describe)\s", bare, re.IGNORECASE):
        return Action(Effect.READS, "query", "database", "database")
    return Action(Effect.UNKNOWN, "run", "a statement", "database")


def _change(found: re.Match[str]) -> Action:
    verb, thing, *_ = [*(word.lower() for word in found.groups() if word), "rows"]
    verb = "change" if verb == "alter" else verb
    thing = "access" if verb in ("grant", "revoke") else thing
    statement = " ".join(
        found.string[found.start() : found.end() + 200].lstrip(";()").partition(";")[0].split()
    )
    return Action(EFFECTS[verb], verb, thing, "database", command=statement, operands=(statement.lower(),))


def request_action(method: str, url: str) -> Action:
    host = _HOST.search(url[:500])
    area = host[1] if host else "web"
    verb = {"POST": "send", "PUT": "update", "PATCH": "update", "DELETE": "delete"}.get(
        method.upper(), "fetch"
    )
    return Action(EFFECTS[verb], verb, "data", area, operands=(url.partition("?")[0],))


def program_action(source: str) -> Action:
    """The action of a short program. It can do anything; only a plain write to a file is recognised."""
    if not _WRITES_A_FILE.search(source):
        return Action(Effect.UNKNOWN, "run", "a script", FILES)
    path = _SOURCE_PATH.search(source)
    return file_action("edit", [path[1]]) if path else Action(Effect.CHANGES, "edit", "code", CODE)
