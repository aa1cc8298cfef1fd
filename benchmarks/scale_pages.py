"""How long every page, list and search takes: python -m benchmarks.scale_pages --data DIR

Run it on an installation that `scale_load` has filled. It exits with 1 if any is over its limit.
"""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from math import ceil
from random import Random
from statistics import median
from threading import Event, Thread
from urllib.error import HTTPError

from benchmarks import scale_fleet
from benchmarks.scale_server import Server, choose_installation, parser_for, say, serving
from observability.cli.database import open_database

PAGE_MS, SEARCH_MS, UNDER_LOAD_MS = 200, 500, 1000
# Under load, the pages that were slowest at rest.
SLOWEST = 12
_KEPT_WAITING = 500


class Stopwatch:
    def __init__(self, server: Server, cookie: str, shown: int) -> None:
        self.server, self.cookie, self.shown = server, cookie, shown
        self.over: list[str] = []

    def opens(self, address: str) -> bool:
        try:
            self.server.fetch(address, cookie=self.cookie)
        except HTTPError as refusal:
            if refusal.code not in (400, 404, 405):
                sys.exit(f"{address} answered {refusal.code}")
            if refusal.code != 405:
                say(f"Not timed: {address} answered {refusal.code}")
            return False
        return True

    def measure(self, title: str, addresses: Sequence[str], times: int, limit: int) -> list[str]:
        """Prints and returns them, the slowest first."""
        rows = sorted(((*self._time(address, times), address) for address in addresses), reverse=True)
        say(f"\n{title}: {len(rows)} addresses, {times} times each, limit {limit} ms")
        say("   p95  median     CPU")
        for p95, middle, cpu, address in rows[: self.shown]:
            say(f"{p95:6.0f}{middle:8.0f}{cpu:8.0f}  {address}")
        self.over += [address for p95, *_, address in rows if p95 > limit]
        return [address for *_, address in rows]

    def _time(self, address: str, times: int) -> tuple[float, float, float]:
        """The CPU time is the server's, without PostgreSQL's."""
        took, spent = [], self.server.cpu_seconds()
        for _ in range(times):
            began = time.perf_counter()
            self.server.fetch(address, cookie=self.cookie)
            took.append((time.perf_counter() - began) * 1000)
        cpu = (self.server.cpu_seconds() - spent) * 1000 / times
        return sorted(took)[ceil(0.95 * times) - 1], median(took), cpu


def signed_in() -> str:
    from django.test import Client

    from observability.accounts.models import User

    client = Client()
    client.force_login(User.objects.get_or_create(username="benchmark", role=User.Role.ADMIN)[0])
    client.cookies["time_zone"] = "America%2FNew_York"  # So that no day of a page is a stored day.
    return "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items())


def wait_until_counted() -> None:
    from observability.results.models import DailyTotal

    while DailyTotal.objects.exclude(stale_since=None).exists():
        time.sleep(0.5)


@contextmanager
def _taking_in(server: Server) -> Iterator[None]:
    """Sessions arrive as fast as they are scored, so that the scorer never rests."""
    random, done = Random(server.api("/status")["sessions"]), Event()

    def send() -> None:
        while not done.wait(0.5):
            if server.api("/status")["pending"] < _KEPT_WAITING:
                now = datetime.now(UTC)
                since = now - timedelta(seconds=0.5)
                server.api("/sessions", scale_fleet.sessions(random, 100, since, now, now))

    sender = Thread(target=send)
    sender.start()
    try:
        time.sleep(3)
        yield
        if not sender.is_alive():
            sys.exit("The load stopped early.")
    finally:
        done.set()
        sender.join()


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--times", type=int, default=20, help="how often to open each page")
    parser.add_argument("--shown", type=int, default=15, help="how many of the slowest to print")
    parser.add_argument("--at-rest", action="store_true", help="leave out the load, which adds sessions")
    options = parser.parse_args()
    choose_installation(options)
    open_database()
    from benchmarks import scale_addresses as addresses

    with serving() as server:
        addresses.add_long_sessions()
        server.wait_until_scored()
        addresses.add_managers_work()
        wait_until_counted()
        watch = Stopwatch(server, signed_in(), options.shown)
        before = server.api("/status")["sessions"]
        say(f"{before:,} sessions.")
        pages, searches = list(filter(watch.opens, addresses.pages())), addresses.searches()
        pages = watch.measure("Pages and lists", pages, options.times, PAGE_MS)
        searches = watch.measure("Searches", searches, options.times, SEARCH_MS)
        watch.measure("100 and 6,000 steps", addresses.long_and_short(), options.times, PAGE_MS)
        if not options.at_rest:
            with _taking_in(server):
                watch.measure("Under load", pages[:SLOWEST] + searches[:2], options.times, UNDER_LOAD_MS)
            say(f"{server.api('/status')['sessions'] - before:,} sessions were taken in meanwhile.")
    if watch.over:
        sys.exit(f"Over the limit: {', '.join(watch.over)}")


if __name__ == "__main__":
    main()
