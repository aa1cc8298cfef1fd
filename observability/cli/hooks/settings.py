"""Claude Code's settings file, to which our hooks are added and from which they are taken."""

import json
import os
import shlex
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

from observability.cli.hooks.connection import LOCAL_SETTINGS, MODULE, Connection, write_whole
from observability.cli.hooks.events import EVENTS

_TIMEOUT_SECONDS = 20


class Settings:
    """Claude Code's settings file: a project's local one, or else the user's. Raises ValueError."""

    def __init__(self, project: Path | None) -> None:
        self._project, self.path = project, self.path_of(project)
        text = self.path.read_bytes() if self.path.exists() else b""
        self._values = json.loads(text) if text.strip() else {}
        if not _has_hooks_in_shape(self._values):
            raise ValueError("it must be an object, whose `hooks` has a list of objects for each event")

    @staticmethod
    def path_of(project: Path | None) -> Path:
        """The file's real path, so that a symbolic link, as from a folder of dotfiles, stays one."""
        home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()
        return (project / LOCAL_SETTINGS if project else home / "settings.json").resolve()

    @property
    def has_hooks_off(self) -> bool:
        return bool(self._values.get("disableAllHooks"))

    def add(self, connection: Connection) -> None:
        self._drop_ours()
        hook = {"type": "command", "command": shlex.join(connection.command), "timeout": _TIMEOUT_SECONDS}
        for event in EVENTS:
            self._values.setdefault("hooks", {}).setdefault(event, []).append({"hooks": [hook]})
        self._save()
        if self._project:
            _keep_out_of_git(self._project)

    def remove(self) -> bool:
        """Take our hooks out, and return whether there were any."""
        if had_ours := self._drop_ours():
            self._save()
        return had_ours

    def _drop_ours(self) -> bool:
        hooks, had_ours = self._values.get("hooks", {}), False
        for event, groups in list(hooks.items()):
            for group in [group for group in groups if any(map(_is_ours, group.get("hooks", [])))]:
                had_ours = True
                group["hooks"] = [hook for hook in group["hooks"] if not _is_ours(hook)]
                if not group["hooks"]:
                    groups.remove(group)
                if not groups:
                    del hooks[event]
        if had_ours and not hooks:
            del self._values["hooks"]
        return had_ours

    def _save(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        mode = self.path.stat().st_mode & 0o777 if self.path.exists() else 0o600
        write_whole(self.path, json.dumps(self._values, indent=2, ensure_ascii=False) + "\n", mode)


def _has_hooks_in_shape(values: Any) -> bool:
    hooks = values.get("hooks", {}) if isinstance(values, dict) else None
    return isinstance(hooks, dict) and all(
        isinstance(groups, list)
        and all(isinstance(group, dict) and isinstance(group.get("hooks", []), list) for group in groups)
        for groups in hooks.values()
    )


def _is_ours(hook: Any) -> bool:
    return isinstance(hook, dict) and f" -m {MODULE} " in str(hook.get("command"))


def _keep_out_of_git(project: Path) -> None:
    """Have git ignore the settings file. It holds no token, but its paths would fail for a colleague."""
    with suppress(OSError):
        ignored = subprocess.run(
            ["git", "check-ignore", "-q", LOCAL_SETTINGS], cwd=project, capture_output=True
        )
        if ignored.returncode == 1 and (project / ".git").is_dir():
            (project / ".git/info").mkdir(exist_ok=True)
            with (project / ".git/info/exclude").open("a", encoding="utf-8") as patterns:
                patterns.write(f"\n/{LOCAL_SETTINGS}\n")
