"""A turn's edits, commands and test runs, as the one piece of work that they are."""

from collections.abc import Sequence

from agents.calls import Call
from agents.effects import CODE, FILES, Action, Effect
from agents.effects.files import file_name, is_source
from agents.english import capitalised, gerund, listed, past, plural
from agents.text import shorten

_SCRATCH_FOLDERS = ("/tmp/", "/var/tmp/")


def is_on_files(action: Action) -> bool:
    return action.area in (CODE, FILES)


def describe_coding(calls: Sequence[Call]) -> tuple[str, str, list[Call]] | None:
    """The text, the topic and the calls that show it; None where nothing was done to files."""
    steps = [(call, action) for call in calls for action in call.actions if is_on_files(action)]
    done = [(call, action) for call, action in steps if action.changes_something and not call.failed]
    tests = [call for call, action in steps if action.object == "tests"]
    deeds = _file_deeds(*_lasting_paths(steps), [action for _, action in done])
    if deeds and tests:
        deeds["ran tests"] = "Running tests"
    for _, action in done:
        if not action.paths and action.object not in ("code", "working copy"):
            thing = "code changes" if action.object == "changes" else plural(action.object)
            deeds[f"{past(action.verb)} {thing}"] = capitalised(f"{gerund(action.verb)} {thing}")
    if not deeds:
        return None
    first, *rest = deeds
    text = capitalised(f"{first}, then {listed(rest, 4)}" if rest else first)
    return text, deeds[first], [call for call, _ in done] + tests


def _file_deeds(edited: list[str], deleted: list[str], done: list[Action]) -> dict[str, str]:
    """Each deed with its topic, the main one first."""
    deeds: dict[str, str] = {}
    if sources := [path for path in edited if is_source(path)]:
        deeds[f"changed code in {_names(sources)}"] = "Changing code"
    elif any(action.object == "code" and not action.paths for action in done):
        deeds["changed code"] = "Changing code"
    elif edited:
        verbs = {action.verb for action in done if action.paths and action.effect is not Effect.DELETES}
        verb = verbs.pop() if len(verbs) == 1 else "change"
        deeds[f"{past(verb)} {_files(edited)}"] = capitalised(f"{gerund(verb)} files")
    elif any(action.object == "code" and action.verb == "write" for action in done):
        # The scripts that it wrote, ran and cleared away may have made the real edit.
        deeds["worked on code"] = "Changing code"
    if deleted:
        deeds[f"deleted {_files(deleted)}"] = "Deleting files"
    return deeds


def _lasting_paths(steps: Sequence[tuple[Call, Action]]) -> tuple[list[str], list[str]]:
    """Files edited or written, and files deleted. One that was made and deleted again is neither."""
    verbs: dict[str, str] = {}
    made: set[str] = set()
    deleted: dict[str, None] = {}
    for call, action in steps:
        for path in (path.removeprefix("./").rstrip("/") or path for path in action.paths):
            if action.effect is Effect.CREATES and path not in verbs:
                # Even in a script that failed, since a later command may have been at fault.
                made.update((path, _top(path)) if action.verb == "create" else (path,))
            if call.failed:
                continue
            if action.effect is Effect.DELETES:
                verbs.pop(path, None)
                deleted[path] = None
            else:
                verbs.setdefault(path, action.verb)
                deleted.pop(path, None)
    lasting = [path for path in verbs if _top(path) not in deleted]
    # An edit in place is the work itself; a new file beside it is more often a trial.
    lasting.sort(key=lambda path: (verbs[path] != "edit", "/" not in path))
    kept = [path for path in lasting if not path.startswith(_SCRATCH_FOLDERS)]
    return kept or lasting, [path for path in deleted if path not in made]


def _top(path: str) -> str:
    return path.partition("/")[0]


def _names(paths: list[str]) -> str:
    names = [shorten(name, 40) for name in dict.fromkeys(file_name(path) or path for path in paths)]
    # A third name is hardly longer than "1 more".
    return listed(names, 3 if len(names) == 3 else 2)


def _files(paths: list[str]) -> str:
    if not all("." in file_name(path) for path in paths):
        return f"files in {listed([shorten(path, 40) for path in paths], 2)}"
    return f"the file {_names(paths)}" if len(paths) == 1 else f"the files {_names(paths)}"
