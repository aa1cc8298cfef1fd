"""A turn's edits, commands and test runs, as the one piece of work that they are."""

from collections.abc import Sequence

from agents.effects import CODE, FILES, Action, Effect
from agents.effects.files import file_name, is_source
from agents.english import capitalised, gerund, listed, past, plural
from agents.text import shorten

_SCRATCH_FOLDERS = ("/tmp/", "/var/tmp/")


def is_on_files(action: Action) -> bool:
    return action.area in (CODE, FILES)


def describe_coding(done: Sequence[Action], *, ran_tests: bool) -> tuple[str, str] | None:
    """The text and topic for what was `done`, or None where nothing of it lasts."""
    edited, deleted = _lasting_paths(done)
    others = [action for action in done if not action.paths and action.object != "working copy"]
    deeds: list[tuple[str, str]] = []
    if any(map(is_source, edited)) or any(action.object == "code" for action in others):
        deeds.append((f"changed code in {_names(edited)}" if edited else "changed code", "Changing code"))
    elif edited:
        deeds.append((f"wrote {_files(edited)}", "Writing files"))
    if deleted:
        deeds.append((f"deleted {_files(deleted)}", "Deleting files"))
    if not deeds and not others and any(action.area == CODE and action.paths for action in done):
        # The scripts that it wrote, ran and cleared away may have made the real edit.
        deeds.append(("worked on code with temporary scripts", "Changing code"))
    if deeds and ran_tests:
        deeds.append(("ran tests", "Running tests"))
    for action in others:
        if action.object != "code":
            thing = "code changes" if action.object == "changes" else plural(action.object)
            deeds.append((f"{past(action.verb)} {thing}", capitalised(f"{gerund(action.verb)} {thing}")))
    if not deeds:
        return None
    text, *rest = dict.fromkeys(deed for deed, _ in deeds)
    return capitalised(text + (f", then {listed(rest, 4)}" if rest else "")), deeds[0][1]


def _lasting_paths(done: Sequence[Action]) -> tuple[list[str], list[str]]:
    """Files edited or written, and files deleted. One that was made and deleted again is neither."""
    verbs: dict[str, str] = {}
    deleted: dict[str, None] = {}
    for action in done:
        for path in (path.removeprefix("./") for path in action.paths):
            if action.effect is not Effect.DELETES:
                verbs.setdefault(path, action.verb)
            elif verbs.pop(path, "edit") == "edit":
                deleted[path] = None
    # An edit in place is the work itself; a new file beside it is more often a trial.
    edited = sorted(verbs, key=lambda path: (verbs[path] != "edit", "/" not in path))
    kept = [path for path in edited if not path.startswith(_SCRATCH_FOLDERS)]
    return kept or edited, list(deleted)


def _names(paths: list[str]) -> str:
    return listed(list(dict.fromkeys(shorten(file_name(path) or path, 40) for path in paths)), 2)


def _files(paths: list[str]) -> str:
    return f"the file {_names(paths)}" if len(paths) == 1 else f"the files {_names(paths)}"
