"""The repository in which a coding agent worked, from its log alone, which may be from another machine."""

import re
from dataclasses import dataclass
from pathlib import PureWindowsPath

from agents.text.limits import MAX_FOLDER_AGENTS
from agents.text.values import Json, present

_MAX_FOLDER_LENGTH = 1000
# Where each tool keeps worktrees. The group ends with the name of their repository.
_WORKTREES = tuple(
    map(
        re.compile,
        (
            r"(.*/\.codex/worktrees/[^/]+/[^/]+)",
            r"(.*/(?:\.cursor/worktrees|\.claude-worktrees|conductor/workspaces)/[^/]+)/",
            r"(.*?[^/])(?:/\.(?:claude|gemini|git)/|/\.|\.)worktrees/",
        ),
    )
)
_HOME = re.compile(r"(?:[A-Za-z]:|/mnt/[a-z]|/var)?/(?:home|Users)/([^/]+)")


@dataclass(frozen=True)
class Checkout:
    """The working copy of one session. Whatever the log does not say is empty."""

    folder: str = ""
    """The folder in which the session began."""
    root: str = ""
    """The top of the repository."""
    remote: str = ""
    """The repository's address, or its `owner/name`."""
    branch: str = ""

    @property
    def repository(self) -> str:
        """The repository's `owner/name`, without the host and any password in its address."""
        path = re.sub(r"^\w+://[^/]*|^[^/]*:", "", _slashed(self.remote)).strip("/").removesuffix(".git")
        return "/".join(path.split("/")[-2:])

    def agent_name(self, tool: str) -> str:
        return _agent(tool, self.repository or main_folder(self.root or self.folder))

    def looks_like(self, other: "Checkout") -> bool:
        """Whether two checkouts seem to be of the same repository."""
        if self.repository and other.repository:
            return self.repository == other.repository
        outer, inner = sorted((self, other), key=lambda one: len(main_folder(one.folder)))
        top, below = main_folder(outer.folder), main_folder(inner.folder)
        if any(main_folder(one.folder) != _slashed(one.folder) for one in (self, other)):
            return PureWindowsPath(top).name == PureWindowsPath(below).name
        # A folder of projects has no branch, and a home folder may have one of its own.
        is_a_repository = outer.branch not in ("", "HEAD") and not _HOME.fullmatch(top)
        return is_inside(below, top) and (top == below or is_a_repository)

    def as_fields(self, tool: str, notes: Json | None = None, **metadata: object) -> Json:
        """A session's `agent`, `metadata` and `reader_notes`."""
        agent = self.agent_name(tool)
        above = (str(one) for one in PureWindowsPath(_slashed(self.folder)).parents)
        folders = [self.folder, *(one for one in above if is_inside(one, self.root))] if self.folder else []
        others = [name for one in folders[:MAX_FOLDER_AGENTS] if (name := _agent(tool, one)) != agent]
        home = _HOME.match(_slashed(self.folder))
        own = present(
            format=tool,
            folder=self.folder,
            repository=self.repository,
            branch=self.branch,
            person=home and home[1],
        )
        return {
            "agent": agent,
            "metadata": own | present(**metadata),
            "reader_notes": (notes or {}) | ({"folder_agents": others} if others else {}),
        }


def main_folder(folder: str) -> str:
    """Map a folder in a worktree to one that is named for its repository. Any other is unchanged."""
    path = _slashed(folder)
    return next((found[1] for layout in _WORKTREES if (found := layout.match(path))), path)


def is_inside(folder: str, other: str) -> bool:
    """Whether `folder` is `other`, or lies somewhere under it."""
    return bool(other) and f"{_slashed(folder)}/".startswith(f"{_slashed(other)}/")


def _slashed(folder: str) -> str:
    return folder[:_MAX_FOLDER_LENGTH].replace("\\", "/").rstrip("/")


def _agent(tool: str, folder: str) -> str:
    project = PureWindowsPath(folder).name[:100]  # It takes either kind of slash.
    return f"{tool}-{project}" if project else tool
