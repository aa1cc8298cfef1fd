"""The agent's files. They are nested dictionaries, so no path can lead to the disk."""

import posixpath
from collections.abc import Iterator
from copy import deepcopy

from agents.readers.values import Json, object_in

ROOT = "/"
MAX_DEPTH = 32


class FileError(Exception):
    """What the agent is told, in place of a result."""


class Files:
    def __init__(self, state: Json | None = None) -> None:
        """From what `state()` gave, which is left unchanged."""
        state = object_in(state)
        self._root: Json = deepcopy(object_in(state.get(ROOT, state)))

    def state(self) -> Json:
        return {ROOT: deepcopy(self._root)}

    def listing(self) -> list[str]:
        """The path of every file."""
        return sorted(_paths(self._root, ROOT))

    def names_in(self, path: str) -> list[str]:
        folder = self._at(_steps(path), path)
        if not isinstance(folder, dict):
            raise FileError(f"{path} is a file, not a folder.")
        return sorted(f"{name}/" if isinstance(held, dict) else name for name, held in folder.items())

    def read(self, path: str) -> str:
        content = self._at(_steps(path), path)
        if isinstance(content, dict):
            raise FileError(f"{path} is a folder, not a file.")
        return str(content)

    def create(self, path: str, content: str) -> None:
        """Makes the folders on the way, and replaces a file of that name."""
        steps = _steps(path)
        if not steps or path.endswith("/"):
            raise FileError("The path needs a file name.")
        if len(steps) > MAX_DEPTH:
            raise FileError(f"Folders go at most {MAX_DEPTH} deep.")
        folder = self._root
        for step in steps[:-1]:
            folder = folder.setdefault(step, {})
            if not isinstance(folder, dict):
                raise FileError(f"{step} is a file, not a folder.")
        if isinstance(folder.get(steps[-1]), dict):
            raise FileError(f"{path} is a folder, not a file.")
        folder[steps[-1]] = content

    def delete(self, path: str) -> None:
        self.read(path)
        *folders, name = _steps(path)
        del object_in(self._at(folders, path))[name]

    def _at(self, steps: list[str], path: str) -> object:
        found: object = self._root
        for step in steps:
            if not isinstance(found, dict) or step not in found:
                raise FileError(f"There is no {path}.")
            found = found[step]
        return found


def _steps(path: str) -> list[str]:
    """As on a disk, `..` at the root stays at the root."""
    return [step for step in posixpath.normpath(ROOT + path.replace("\\", "/")).split("/") if step]


def _paths(folder: Json, prefix: str) -> Iterator[str]:
    for name, held in folder.items():
        yield from _paths(held, f"{prefix}{name}/") if isinstance(held, dict) else [prefix + name]
