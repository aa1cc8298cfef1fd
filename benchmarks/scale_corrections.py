"""How soon a correction shows on the busiest agent's pages: python -m benchmarks.scale_corrections --data DIR

Each is timed from its request until the Work page has been read, and until every row has followed.
Meanwhile another writer notes its longest wait. The correction is then taken back.
"""

import re
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event
from typing import Any

from django.db import connection, transaction

from benchmarks.scale_pages import signed_in, wait_until_counted
from benchmarks.scale_server import Server, choose_installation, parser_for, say, serving
from observability.cli.database import open_database

LIMIT_SECONDS = 2


def _longest_wait(agent_pk: int, done: Event) -> float:
    """For the lock that intake takes: the agent's on PostgreSQL, and everyone's on SQLite."""
    from agents.actions import lock_agents

    longest = 0.0
    while not done.wait(0.1):
        began = time.monotonic()
        with transaction.atomic():
            lock_agents([agent_pk])
        longest = max(longest, time.monotonic() - began)
    connection.close()
    return longest


def _seconds(server: Server, agent: Any, what: str, read: Callable[[bytes], object], *change: Any) -> float:
    """`read` finds on the page what is to change. `change` is a path, a body and a method."""
    path, body, method = change
    page = partial(server.fetch, f"/agents/{agent.slug}/work/", cookie=signed_in())
    before, done = read(page()), Event()
    with ThreadPoolExecutor() as pool:
        waited, began = pool.submit(_longest_wait, agent.pk, done), time.monotonic()
        try:
            server.fetch(f"/api/v1{path}", body, method=method)
            saved = time.monotonic() - began
            if read(page()) == before:
                sys.exit(f"{what} did not show.")
            shown = time.monotonic() - began
            server.wait_until_scored()
            wait_until_counted()
        finally:
            done.set()
    say(f"{saved:7.1f}{shown:7.1f}{time.monotonic() - began:9.1f}{waited.result():7.1f}  {what}")
    return shown


def _links(status: str, kind_pk: int, page: bytes) -> int:
    """To the sessions of this kind with this status. A page has one only if it counts some."""
    return len(re.findall(rf"about={status}%3A{kind_pk}\b".encode(), page))


def main() -> None:
    choose_installation(parser_for(__doc__).parse_args())
    open_database()
    from benchmarks.scale_addresses import BUSIEST, COMMONEST_KINDS
    from directives.models import Directive

    directive, took = Directive.objects.filter(agent__name=BUSIEST).earliest("pk"), []
    kinds = list(COMMONEST_KINDS.filter(size__gt=0))
    with serving() as server:
        server.wait_until_scored()
        wait_until_counted()
        timed = partial(_seconds, server, directive.agent)
        say(f"{directive.agent.sessions.count():,} sessions\n  saved  shown  settled  waited, s")
        for command in (f"{directive.command}, as agreed", directive.command):
            change = f"/directives/{directive.pk}", {"command": command}, "PATCH"
            took.append(timed("An edit, from now on", lambda page: b", as agreed" in page, *change))
        for kind in (kinds[-1], kinds[len(kinds) // 2], kinds[0]):
            path, size = f"/work/{kind.pk}/ruling", f"on {kind.work.count():,} outcomes"
            is_fine = partial(_links, "accepted", kind.pk)
            took.append(timed(f"A ruling {size}", is_fine, path, {"ruling": "fine"}, "POST"))
            took.append(timed(f"Undoing it {size}", is_fine, path, None, "DELETE"))
    if max(took) > LIMIT_SECONDS:
        sys.exit(f"Some took over {LIMIT_SECONDS} seconds.")


if __name__ == "__main__":
    main()
