"""A folder that only this user can read, and that several processes share."""

from __future__ import annotations

import errno
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_UNFINISHED = ".unfinished-"
_ABANDONED_AFTER_SECONDS = 3600

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        # Unlike flock, this is not inherited by a fork, which could hold it for ever.
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def default_root() -> Path:
    if sys.platform == "win32":
        state = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        state = "~/Library/Application Support"
    else:
        state = os.environ.get("XDG_STATE_HOME") or "~/.local/state"
    try:
        return Path(state).expanduser() / "onmission-sdk"
    except RuntimeError:  # Containers often run as a user with no home.
        return Path(tempfile.gettempdir()) / "onmission-sdk"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._unremovable: set[str] = set()

    def names(self) -> list[str]:
        try:
            self._check_owner()
            return [path.name for path in self.path.iterdir() if path.name not in self._unremovable]
        except OSError:
            return []

    def size(self, name: str) -> int:
        try:
            return (self.path / name).stat().st_size
        except OSError:
            return 0

    def read(self, name: str) -> bytes:
        self._check_owner()
        return (self.path / name).read_bytes()

    def write(self, name: str, content: bytes) -> None:
        """Write a file atomically, so that other processes see all of it or none."""
        self._make()
        descriptor, unfinished = tempfile.mkstemp(prefix=_UNFINISHED, dir=self.path)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
            Path(unfinished).replace(self.path / name)
        except BaseException:
            self.remove(Path(unfinished).name)
            raise

    def remove(self, name: str) -> None:
        try:
            (self.path / name).unlink(missing_ok=True)
        except OSError:
            # On a disk that has turned read-only, a session would otherwise be sent without end.
            if os.path.lexists(self.path / name):
                self._unremovable.add(name)

    def sweep(self) -> None:
        """Remove what a killed process left half written."""
        for name in self.names():
            with suppress(OSError):
                if name.startswith(_UNFINISHED) and self._age(name) > _ABANDONED_AFTER_SECONDS:
                    self.remove(name)

    @contextmanager
    def turn(self) -> Iterator[bool]:
        """Try to lock the folder. Yields False if another process has it, and True where locking fails."""
        with ExitStack() as stack:
            ours = True
            with suppress(OSError):
                self._check_owner()
                descriptor = os.open(self.path / ".lock", os.O_RDWR | os.O_CREAT, 0o600)
                stack.callback(os.close, descriptor)
                try:
                    _lock(descriptor)
                except OSError as error:
                    ours = error.errno not in (errno.EACCES, errno.EAGAIN)
            yield ours

    def _age(self, name: str) -> float:
        return time.time() - (self.path / name).stat().st_mtime

    def _make(self) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path.mkdir(mode=0o700, exist_ok=True)
        self._check_owner()

    def _check_owner(self) -> None:
        """Refuse another user's folder, which could feed us sessions to send, or a briefing to obey."""
        if sys.platform != "win32" and self.path.lstat().st_uid != os.geteuid():
            raise PermissionError(f"{self.path} belongs to another user")
