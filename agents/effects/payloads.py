"""What a call does when it carries a file edit, a patch, SQL, an HTTP request or a program."""

import re
from collections.abc import Iterable
from dataclasses import replace

from agents.effects.action import CODE, FILES, Action, Effect
from agents.effects.names import EFFECTS
from agents.text.english import words
from agents.text.values import objects_in

_SOURCE_ENDINGS = words("""
    c cc cfg cpp cs css dart ex go gradle h hpp html ini ipynb java js jsx kt lua m php pl py pyi pyx r rb rs
    scala scss sh sql svelte swift tf toml ts tsx vue yaml yml zig dockerfile makefile
""")
_PATCHED_FILE = re.compile(r"^(?:\*\*\* (Add|Update|Delete) File: |\+\+\+ b/)([^\n]{1,300})", re.MULTILINE)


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


def file_name(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def is_source(path: str) -> bool:
    return file_name(path).rpartition(".")[2].lower() in _SOURCE_ENDINGS


def file_action(verb: str, paths: Iterable[str], content: str | None = None) -> Action:
    named = tuple(paths)
    thing, area = ("code", CODE) if any(map(is_source, named)) else ("files", FILES)
    return Action(EFFECTS[verb], verb, thing, area, named, content=content)


def listed_changes(changes: object) -> list[Action]:
    """The actions of a patch as `codex exec --json` lists it: each file's `path` and `kind` of change."""
    verbs = {"add": "write", "delete": "delete"}
    return [
        file_action(verbs.get(str(one.get("kind")), "edit"), [one["path"]])
        for one in objects_in(changes)
        if isinstance(one.get("path"), str)
    ]


def patch_actions(patch: str) -> list[Action]:
    verbs, parts = {"Add": "write", "Delete": "delete"}, _PATCHED_FILE.split(patch)
    actions = [
        file_action(verbs.get(how, "edit"), [path.strip()], None if how == "Delete" else _added(lines))
        for how, path, lines in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    ]
    return actions or [Action(EFFECTS["edit"], "edit", "code", CODE)]


def _added(patch: str) -> str:
    return "\n".join(line[1:] for line in patch.splitlines() if line.startswith("+"))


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
