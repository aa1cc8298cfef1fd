"""`import --server`: reading files here and storing their sessions elsewhere. It needs no database."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx2
import typer
from tenacity import RetryCallState, retry, retry_if_exception_type, stop_after_attempt, wait_exponential

from agents.readers.native import read_session
from agents.readers.problems import Problem
from agents.text import counted, shorten
from agents.text.limits import MIB
from agents.text.values import decoded, list_in, object_in, objects_in, text_in
from agents.transcript import Transcript
from observability.cli.terminal import BAD_INPUT, read_with_progress, refuse, refuse_as_empty, say
from observability.cli.watcher import UnavailableError, watch_files

_ROUTE = "/api/v1/sessions"
_BATCH_SESSIONS = 100
_BATCH_BYTES = 2**22
_PASSING = {408, 429, 502, 503, 504}
_ABOUT_A_SESSION = {400, 403, 413, 422, 500}
_BACKOFF = wait_exponential(multiplier=0.5, max=15)
_LONGEST_WAIT_SECONDS = 120
_ANSWER_SECONDS, _SECONDS_A_MIB = 120, 2

Payload = tuple[Transcript, bytes]
"""A session and its JSON."""


def send_files(paths: list[Path], agent: str | None, url: str, *, watch: bool = False) -> None:
    read = partial(read_session, agent=agent)
    with sender_to(server_address(url), token_given()) as sender:
        if watch:
            watch_files(paths, read, sender.send)
        problems = 0

        def sessions() -> Iterator[Transcript]:
            nonlocal problems
            for item in read_with_progress(paths, read):
                problems += not isinstance(item, Transcript)
                yield from [item] if isinstance(item, Transcript) else []

        try:
            failed = sender.send(sessions())
        except UnavailableError as error:
            refuse(f"{error} Run this again later: what was sent will not be doubled.")
    if problems := problems + sender.refused + len(failed):
        say(f"{counted(problems, 'problem')}; the other sessions were sent.")
        raise typer.Exit(BAD_INPUT)
    if not sender.sent:
        refuse_as_empty(paths)


@contextmanager
def sender_to(url: str, token: str) -> Iterator["Sender"]:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    direct = dict.fromkeys(("all://localhost", "all://127.0.0.1", "all://[::1]"))
    # A redirect would take the sessions, and perhaps the token, to a host that nobody named.
    with httpx2.Client(headers=headers, follow_redirects=False, mounts=direct) as client:
        yield Sender(client, httpx2.URL(url + _ROUTE))


def server_address(url: str) -> str:
    """The server's base URL, without the API's own path."""
    try:
        given = httpx2.URL(url.strip())
    except httpx2.InvalidURL:
        given = httpx2.URL()
    if given.scheme not in ("http", "https") or not given.host or given.userinfo:
        refuse("--server must be an address such as https://onmission.example.com")
    bare = str(given.copy_with(query=None, fragment=None))
    return bare.rstrip("/").removesuffix(_ROUTE).removesuffix("/api/v1")


def token_given() -> str:
    token = os.environ.get("ONMISSION_TOKEN", "").strip()
    if not token or not token.isascii() or not token.isprintable():
        refuse("Set ONMISSION_TOKEN to a token from the server's Connect page.")
    return token


def _wait(state: RetryCallState) -> float:
    """Seconds before a retry: the server's Retry-After, or else exponential backoff."""
    asked = state.args[0].retry_after
    return min(float(asked), _LONGEST_WAIT_SECONDS) if asked.isdecimal() else _BACKOFF(state)


class Sender:
    """Posts sessions to a server in batches, with retries."""

    def __init__(self, client: httpx2.Client, address: httpx2.URL) -> None:
        self._client, self._address = client, address
        self._host = address.netloc.decode()
        self.sent = self.refused = 0

    def send(self, sessions: Iterable[Transcript]) -> list[Transcript]:
        """Send sessions. Returns those that met a server error, and are worth retrying."""
        before = self.sent
        try:
            return [failed for batch in _batches(sessions) for failed in self._send(batch)]
        finally:
            if self.sent > before:
                typer.echo(f"Sent {counted(self.sent - before, 'session')} to {self._host}.")

    def _send(self, batch: list[Payload]) -> list[Transcript]:
        answer = self._post(b"[" + b",".join(body for _, body in batch) + b"]")
        if answer.status_code == httpx2.codes.ACCEPTED:
            self.sent += len(batch)
            if erased := sum(object_in(one).get("pk", 0) is None for one in list_in(decoded(answer.text))):
                say(f"{self._host} left out {counted(erased, 'session')} as erased.")
        elif answer.status_code not in _ABOUT_A_SESSION:
            refuse(self._why_nothing_can_be_sent(answer))
        elif len(batch) > 1:  # A post is all or nothing, so halving it finds those at fault.
            return self._send(batch[: len(batch) // 2]) + self._send(batch[len(batch) // 2 :])
        else:
            [(session, _)] = batch
            name = f"session {session.id} of {session.agent}"
            if answer.is_server_error:
                say(f"{self._host} failed on {name}, and may take it later: {_cause(answer)}")
                return [session]
            self.refused += 1
            say(f"{self._host} refused {name}: {_cause(answer)}")
        return []

    @retry(
        retry=retry_if_exception_type(UnavailableError), stop=stop_after_attempt(7), wait=_wait, reraise=True
    )
    def _post(self, body: bytes) -> httpx2.Response:
        """Post with retries, which are safe: every session has an id, and none is stored twice."""
        timeout = httpx2.Timeout(_ANSWER_SECONDS + _SECONDS_A_MIB * len(body) / MIB, connect=10)
        self.retry_after = ""
        try:
            answer = self._client.post(self._address, content=body, timeout=timeout)
        except httpx2.RequestError as error:
            cause = str(error) or type(error).__name__
            if "CERTIFICATE_VERIFY_FAILED" in cause:
                refuse(f"The certificate of {self._host} cannot be trusted: {cause}")
        else:
            if answer.status_code not in _PASSING:
                return answer
            cause, self.retry_after = _cause(answer), answer.headers.get("Retry-After", "")
        raise UnavailableError(f"{self._host} is unavailable ({cause.rstrip('.')}).")

    def _why_nothing_can_be_sent(self, answer: httpx2.Response) -> str:
        if answer.is_redirect:
            target = shorten(answer.headers.get("Location", "another address"), 200)
            return f"{self._host} redirects to {target}. If you trust that address, give it as --server."
        if answer.status_code == httpx2.codes.UNAUTHORIZED:
            return f"{self._host} does not accept ONMISSION_TOKEN. Make a new one on its Connect page."
        return f"{self._address} answered {answer.status_code}. Is that the address of Onmission?"


def _batches(sessions: Iterable[Transcript]) -> Iterator[list[Payload]]:
    batch: list[Payload] = []
    size = 0
    for session in sessions:
        body = json.dumps(session.as_sent_on(), ensure_ascii=False).encode()
        if batch and (len(batch) == _BATCH_SESSIONS or size + len(body) > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append((session, body))
        size += len(body)
    if batch:
        yield batch


def _cause(answer: httpx2.Response) -> str:
    """Why a post failed. The line and the place in its array are left out, as they are not the file's."""
    body = object_in(decoded(answer.text))
    problems = (
        Problem(text_in(one.get("cause")), text_in(one.get("field")).removeprefix("[0]."))
        for one in objects_in(body.get("errors"))
    )
    detail = "; ".join(map(str, problems)) or text_in(body.get("detail"))
    if not detail and answer.status_code == httpx2.codes.CONTENT_TOO_LARGE:
        size = f"{len(answer.request.content) / MIB:,.1f} MiB"
        return f"its {size} are too much for the web server or a proxy. Raise that limit, or import it there."
    return shorten(detail, 500) or f"{answer.status_code} {answer.reason_phrase}"
