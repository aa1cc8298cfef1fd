"""How soon a correction shows on the busiest agent's pages: python -m benchmarks.scale_corrections --data DIR

Each is timed from its request until the Work page has been read, and is then taken back.
"""

import sys
import time
from typing import Any

from benchmarks.scale_pages import signed_in, wait_until_counted
from benchmarks.scale_server import Server, choose_installation, parser_for, say, serving
from observability.cli.database import open_database

LIMIT_SECONDS = 2


def _seconds(server: Server, page: str, what: str, shown: str, path: str, body: Any, method: str) -> float:
    server.wait_until_scored()
    wait_until_counted()
    cookie = signed_in()
    before, began = server.fetch(page, cookie=cookie).count(shown.encode()), time.monotonic()
    server.fetch(f"/api/v1{path}", body, method=method)
    saved = time.monotonic() - began
    if server.fetch(page, cookie=cookie).count(shown.encode()) == before:
        sys.exit(f"{what} did not show.")
    say(f"{saved:7.1f}{(took := time.monotonic() - began):7.1f}  {what}")
    return took


def main() -> None:
    choose_installation(parser_for(__doc__).parse_args())
    open_database()
    from benchmarks.scale_addresses import BUSIEST, COMMONEST_KINDS
    from directives.models import Directive

    page, took = f"/agents/{BUSIEST}/work/", []
    directive = Directive.objects.filter(agent__name=BUSIEST).earliest("pk")
    kinds = list(COMMONEST_KINDS.filter(size__gt=0))
    with serving() as server:
        say(f"{directive.agent.sessions.count():,} sessions\n  saved  shown, s")
        for command in (f"{directive.command}, as agreed", directive.command):
            change = f"/directives/{directive.pk}", {"command": command}, "PATCH"
            took.append(_seconds(server, page, "An edit, from now on", ", as agreed", *change))
        for kind in (kinds[-1], kinds[len(kinds) // 2], kinds[0]):
            path, size = f"/work/{kind.pk}/ruling", f"on {kind.work.count():,} outcomes"
            took.append(
                _seconds(server, page, f"A ruling {size}", "/undo/", path, {"ruling": "fine"}, "POST")
            )
            took.append(_seconds(server, page, f"Undoing it {size}", "/undo/", path, None, "DELETE"))
        wait_until_counted()
    if max(took) > LIMIT_SECONDS:
        sys.exit(f"Some took over {LIMIT_SECONDS} seconds.")


if __name__ == "__main__":
    main()
