"""What is done to files, whether by an editing tool, a patch or a shell command."""

import re
from collections.abc import Iterable

from agents.effects.action import CODE, FILES, Action
from agents.effects.verbs import EFFECTS
from agents.english import words

_SOURCE_ENDINGS = words("""
    c cc cfg cpp cs css dart ex go gradle h hpp html ini ipynb java js jsx kt lua m php pl py pyi pyx r rb rs
    scala scss sh sql svelte swift tf toml ts tsx vue yaml yml zig dockerfile makefile
""")
_PATCHED_FILE = re.compile(r"^(?:\*\*\* (Add|Update|Delete) File: |\+\+\+ b/)([^\n]{1,300})", re.MULTILINE)


def file_name(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def is_source(path: str) -> bool:
    return file_name(path).rpartition(".")[2].lower() in _SOURCE_ENDINGS


def file_action(verb: str, paths: Iterable[str]) -> Action:
    named = tuple(paths)
    if any(map(is_source, named)):
        return Action(EFFECTS[verb], verb, "code", CODE, named)
    return Action(EFFECTS[verb], verb, "files", FILES, named)


def listed_changes(changes: object) -> list[Action]:
    """The actions of a patch as `codex exec --json` lists it: each file's `path` and `kind` of change."""
    verbs = {"add": "write", "delete": "delete"}
    return [
        file_action(verbs.get(str(one.get("kind")), "edit"), [one["path"]])
        for one in (changes if isinstance(changes, list) else [])
        if isinstance(one, dict) and isinstance(one.get("path"), str)
    ]


def patch_actions(patch: str) -> list[Action]:
    verbs = {"Add": "write", "Delete": "delete"}
    actions = [
        file_action(verbs.get(how, "edit"), [path.strip()]) for how, path in _PATCHED_FILE.findall(patch)
    ]
    return actions or [Action(EFFECTS["edit"], "edit", "code", CODE)]
