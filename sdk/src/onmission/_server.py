"""An HTTP client for one server and one token."""

from __future__ import annotations

import codecs
import hashlib
import json
import queue
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from typing import Any
from urllib.error import URLError
from urllib.parse import urlsplit
from urllib.request import (
    HTTPHandler,
    HTTPSHandler,
    OpenerDirector,
    ProxyHandler,
    Request,
    UnknownHandler,
    getproxies,
)

MAX_REPLY_BYTES = 16 * 2**20
MAX_RETRY_AFTER_SECONDS = 600

# Sockets import this on first use. A fork in the midst of that would leave the child waiting for ever.
codecs.lookup("idna")


@dataclass(frozen=True)
class Reply:
    status: int | None
    """None where no answer came."""
    cause: str
    """The error message, if this is not the expected reply."""
    body: Any = None
    retry_after: float = 0
    unreachable: bool = False

    @property
    def is_onmissions_refusal(self) -> bool:
        """Whether the error came from Onmission, and not from a proxy on the way."""
        return isinstance(self.body, dict) and "errors" in self.body and "detail" in self.body


@dataclass(frozen=True)
class Server:
    url: str
    token: str = field(repr=False)

    def __post_init__(self) -> None:
        # Neither value is quoted in a message: one may be the other, passed in the wrong place.
        if not self.url:
            raise ValueError("no address was given, and ONMISSION_URL is not set")
        parts = urlsplit(self.url)
        if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"[@?#\s]", self.url):
            raise ValueError("the address must look like http://127.0.0.1:8000")
        if not self.token:
            raise ValueError("no token was given, and ONMISSION_TOKEN is not set")
        if not re.fullmatch(r"[!-~]+", self.token):
            raise ValueError("the token has characters that no token has; copy it again")

    @property
    def key(self) -> str:
        """A hash that identifies this address and token, and reveals neither."""
        return hashlib.sha256(json.dumps([self.url, self.token]).encode()).hexdigest()[:32]

    def request(self, path: str, body: bytes | None, timeout: float) -> Reply:
        """Make a request: a POST if there is a body. The timeout is per socket operation, not overall."""
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/json",
            "User-Agent": "onmission-sdk",
        }
        try:
            request = Request(f"{self.url}/api/v1{path}", body, headers)
            with self._opener().open(request, timeout=timeout) as response:
                return self._reply(response.status, response.headers, response.read(MAX_REPLY_BYTES))
        except (OSError, HTTPException, ValueError) as error:
            reason = error.reason if isinstance(error, URLError) else error
            cut_off = isinstance(reason, (BrokenPipeError, ConnectionResetError))
            unreachable = isinstance(error, URLError) and not cut_off
            return Reply(None, f"no answer from {self.url} ({reason})", unreachable=unreachable)

    def request_within(self, seconds: float, path: str, body: bytes | None = None) -> Reply:
        """Make a request with a deadline. On a thread: no socket timeout covers DNS or a trickling reply."""
        replies: queue.SimpleQueue[Reply] = queue.SimpleQueue()
        try:
            threading.Thread(
                target=lambda: replies.put(self.request(path, body, seconds)), name="onmission", daemon=True
            ).start()
            return replies.get(timeout=seconds)
        except (queue.Empty, RuntimeError):
            return Reply(None, f"no answer from {self.url} within {seconds:g} s")

    def _opener(self) -> OpenerDirector:
        """A urllib opener with no redirect handler, which would take the token wherever it is told."""
        address = urlsplit(self.url)
        proxies = {} if address.hostname in ("localhost", "127.0.0.1", "::1") else getproxies()
        opener = OpenerDirector()
        for handler in (ProxyHandler(proxies), HTTPHandler(), UnknownHandler()):
            opener.add_handler(handler)
        if address.scheme == "https" or proxies:  # It is slow to make: it loads the certificates.
            opener.add_handler(HTTPSHandler())
        return opener

    def _reply(self, status: int, headers: Any, content: bytes) -> Reply:
        body = None
        with suppress(ValueError, RecursionError):
            body = json.loads(content)
        if 300 <= status < 400:
            target = headers.get("Location", "").partition("?")[0]
            detail = f"a redirect to {target}, which is never followed; correct the address"
        elif isinstance(body, dict) and body.get("detail"):
            detail = str(body["detail"])
        else:
            detail = "not an answer of Onmission's"
        cause = f"{self.url} answered {status}: {detail}".replace(self.token, "[token]")[:2000]
        return Reply(status, cause, body, _seconds_until(headers.get("Retry-After", "")))


def _seconds_until(retry_after: str) -> float:
    try:
        is_date = not retry_after.strip().isdigit()
        seconds = (
            parsedate_to_datetime(retry_after).timestamp() - time.time() if is_date else int(retry_after)
        )
    except (TypeError, ValueError, OverflowError):
        return 0
    return min(max(seconds, 0), MAX_RETRY_AFTER_SECONDS)
