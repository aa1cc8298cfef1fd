"""The connection that the tracer and the MCP server share. It returns errors for them to log or report."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path

from onmission._briefing import Briefing, fetch_briefing
from onmission._folder import default_root
from onmission._process import sender_for
from onmission._sender import Sender
from onmission._server import Server
from onmission._values import as_text


@dataclass(frozen=True)
class Link:
    """A server and a queue folder. Plain values only, so that a client can be pickled or forked."""

    server: Server
    root: Path

    @classmethod
    def open(
        cls, url: str | None = None, token: str | None = None, queue_dir: str | os.PathLike[str] | None = None
    ) -> Link:
        """Build a link, with defaults from the environment, and start sending what earlier runs left."""
        server = Server(_setting(url, "ONMISSION_URL").rstrip("/"), _setting(token, "ONMISSION_TOKEN"))
        root = queue_dir or os.environ.get("ONMISSION_QUEUE_DIR") or default_root()
        link = cls(server, Path(os.path.realpath(Path(root).expanduser())))
        if not link.sender.is_running and link.sender.queue.waiting():
            link.sender.wake()
        return link

    @property
    def sender(self) -> Sender:
        return sender_for(self.server, self.root)

    def briefing(self, agent: str | None, timeout: float) -> tuple[Briefing, str]:
        return fetch_briefing(self.server, self.root, agent, timeout)

    def answer(self, pk: int, text: str, timeout: float) -> str | None:
        """Send an answer. Returns why it was not acknowledged, or None."""
        body = json.dumps({"text": None if text is None else as_text(text)}).encode()
        reply = self.server.request_within(timeout, f"/questions/{int(pk)}/answer", body)
        is_taken = reply.status == 200 and isinstance(reply.body, dict) and "answer" in reply.body
        return None if is_taken else reply.cause


def _setting(given: str | None, variable: str) -> str:
    return str(os.environ.get(variable, "") if given is None else given).strip()
