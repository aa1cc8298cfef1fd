"""The `Onmission` client, which is the SDK's entry point."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Iterable
from typing import Any

from onmission._briefing import Briefing
from onmission._guard import Permission, ask_guard
from onmission._link import Link
from onmission._log import logged, warn
from onmission._session import Session


class Onmission:
    """A client of one Onmission server. It never raises: troubles go to the logger `onmission`.

    `url`, `token` and `queue_dir` default to ONMISSION_URL, ONMISSION_TOKEN and ONMISSION_QUEUE_DIR.
    `agent` is needed only with a manager's token. `timeout` is the most seconds that `briefing`,
    `answer` and `guard` take.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        agent: str | None = None,
        timeout: float = 2.0,
        queue_dir: str | os.PathLike[str] | None = None,
    ) -> None:
        self._agent, self._timeout = agent, timeout
        self._link: Link | None = None
        with logged("nothing will be recorded"):
            self._link = Link.open(url, token, queue_dir)

    def session(
        self,
        *,
        agent: str | None = None,
        id: str | None = None,
        model: str | None = None,
        purpose: str | None = None,
    ) -> Session:
        """For `with` or `async with`. A session with the `id` of an earlier one joins it."""
        return Session(self._send, id, agent=agent or self._agent, model=model, purpose=purpose)

    def briefing(self, *, agent: str | None = None) -> Briefing:
        """Directives, feedback and open questions; the last ones fetched if the server gives none."""
        with logged("there is no briefing"):
            if self._link:
                briefing, cause = self._link.briefing(agent or self._agent, float(self._timeout))
                if cause:
                    warn(f"{'using the last' if briefing.text else 'there is no'} briefing: {cause}")
                return briefing
        return Briefing(stale=True)

    def answer(self, pk: int, text: str) -> bool:
        """Answer a question of the briefing. False if the server did not acknowledge it."""
        with logged("an answer was not sent"):
            if self._link:
                if cause := self._link.answer(pk, text, float(self._timeout)):
                    warn(f"the answer to question {pk} was not acknowledged: {cause}")
                return not cause
        return False

    def guard(
        self,
        tool: str,
        arguments: object = None,
        *,
        messages: Iterable[object] | None = None,
        agent: str | None = None,
    ) -> Permission:
        """Whether a call is allowed by the rules that block. It is, if the server gives no answer.

        `messages` are the whole conversation so far, for rules that depend on what came before.
        """
        with logged("a call was allowed unchecked"):
            if self._link:
                permission, cause = ask_guard(
                    self._link.server, agent or self._agent, tool, arguments, messages, float(self._timeout)
                )
                if cause:
                    warn(f"a call was allowed unchecked: {cause}")
                return permission
        return Permission()

    def flush(self, timeout: float = 5.0) -> bool:
        """Wait for the sessions that have ended to be sent. True once none of them is left waiting."""
        with logged("sessions were not sent"):
            if self._link:
                return self._link.sender.flush(timeout)
        return False

    async def abriefing(self, *, agent: str | None = None) -> Briefing:
        """`briefing`, without blocking the event loop."""
        return await asyncio.to_thread(self.briefing, agent=agent)

    async def aanswer(self, pk: int, text: str) -> bool:
        """`answer`, without blocking the event loop."""
        return await asyncio.to_thread(self.answer, pk, text)

    async def aguard(
        self,
        tool: str,
        arguments: object = None,
        *,
        messages: Iterable[object] | None = None,
        agent: str | None = None,
    ) -> Permission:
        """`guard`, without blocking the event loop."""
        return await asyncio.to_thread(self.guard, tool, arguments, messages=messages, agent=agent)

    async def aflush(self, timeout: float = 5.0) -> bool:
        """`flush`, without blocking the event loop."""
        return await asyncio.to_thread(self.flush, timeout)

    def _send(self, record: dict[str, Any]) -> None:
        if self._link:
            self._link.sender.send(record)
