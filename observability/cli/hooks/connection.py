"""One installation of the hooks: its server, its token, and the private folder that holds them."""

import json
import os
import sys
from http.client import HTTPException
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

MODULE = "observability.cli.hooks"
LOCAL_SETTINGS = ".claude/settings.local.json"
LOOPBACK = ("localhost", "127.0.0.1", "::1")
ANSWER_SECONDS = 2
_FILE = "connection.json"


class NoAnswerError(Exception):
    """The server is unreachable, or refused the request."""

    def __init__(self, cause: str, status: int | None = None, *, is_slow: bool = False) -> None:
        super().__init__(cause)
        self.status, self.is_slow = status, is_slow


class Connection(NamedTuple):
    """The server, token and agent that one installation of the hooks uses."""

    folder: Path
    url: str
    token: str
    agent: str
    project: str
    """The project's folder, or blank where the hooks serve all of a user's projects."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(folder, **json.loads((folder / _FILE).read_bytes()))

    @classmethod
    def all_in(cls, parent: Path) -> list[Self]:
        return [cls.load(file.parent) for file in parent.glob(f"*/{_FILE}")]

    def save(self) -> None:
        fields = {name: value for name, value in self._asdict().items() if name != "folder"}
        write_whole(self.folder / _FILE, json.dumps(fields))

    @property
    def command(self) -> list[str]:
        # -E and -P, or a project's own `agents` folder or PYTHONPATH would be imported in place of ours.
        return [Path(sys.executable).as_posix(), "-EP", "-m", MODULE, self.folder.as_posix()]

    @property
    def is_local(self) -> bool:
        return urlsplit(self.url).hostname in LOOPBACK

    def request(self, path: str, body: object = None, seconds: float = ANSWER_SECONDS) -> dict[str, Any]:
        """Call the API: a POST if there is a body. It follows no redirect, which would take the token."""
        opener = OpenerDirector()
        opener.add_handler(ProxyHandler({} if self.is_local else None))
        opener.add_handler(HTTPHandler())
        if self.url.startswith("https:") or not self.is_local:
            opener.add_handler(HTTPSHandler())
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        content = None if body is None else json.dumps(body).encode()
        try:
            with opener.open(Request(f"{self.url}/api/v1{path}", content, headers), timeout=seconds) as reply:
                status, text = reply.status, reply.read()
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            is_slow = isinstance(cause, TimeoutError)
            raise NoAnswerError(f"no answer from {self.url} ({cause})", is_slow=is_slow) from None
        try:
            answer = dict(json.loads(text))
        except (ValueError, TypeError):
            raise NoAnswerError(f"{self.url} answered {status}, but not as Onmission does", status) from None
        if status != 200:
            raise NoAnswerError(f"{self.url} answered {status}: {answer.get('detail')}", status)
        return answer


def write_whole(path: Path, text: str, mode: int = 0o600) -> None:
    """Write a file atomically, so that a reader or a crash never meets half of it."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.touch(mode)
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def repository_of(folder: Path) -> Path:
    """The main checkout, whose local settings Claude Code reads from any subfolder or worktree."""
    import subprocess

    asked = ["git", "-C", str(folder), "rev-parse", "--path-format=absolute"]
    try:
        found = subprocess.check_output(
            [*asked, "--git-common-dir", "--show-toplevel"], stderr=subprocess.DEVNULL
        )
    except (OSError, subprocess.CalledProcessError):
        return folder.resolve()
    shared, top = map(Path, os.fsdecode(found).splitlines())
    root = (shared.parent if shared.name == ".git" else top).resolve()
    return folder.resolve() if root == Path.home().resolve() else root
