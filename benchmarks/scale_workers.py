"""One worker against two: python -m benchmarks.scale_workers --data DIR --database URL --redis URL

Each round works off the same backlog, under agents' names of its own. Give it an empty database.
"""

import os
import subprocess
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from random import Random

from benchmarks import scale_fleet
from benchmarks.scale_fleet import Record
from benchmarks.scale_server import ONMISSION, Server, choose_installation, parser_for, say, serving

SESSIONS_A_REQUEST = 100


def _renamed(records: list[Record], suffix: str) -> list[Record]:
    return [record | {"agent": f"{record['agent']}-{suffix}"} for record in records]


def _sessions_a_second(server: Server, workers: int) -> float:
    """From the first session scored, which leaves out the workers' start."""
    backlog = server.api("/status")["pending"]
    with ExitStack() as stack:
        for number in range(workers):
            command = [ONMISSION, "worker", "--concurrency", "1", *([] if number else ["--beat"])]
            worker = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
            stack.callback(worker.terminate)
        while (left := server.api("/status")["pending"]) == backlog:
            time.sleep(0.2)
        began = time.monotonic()
        server.wait_until_scored()
        return float(left / (time.monotonic() - began))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--redis", required=True, metavar="URL")
    parser.add_argument("--sessions", type=int, default=4000)
    options = parser.parse_args()
    choose_installation(options)
    os.environ["ONMISSION_REDIS_URL"] = options.redis
    end = datetime.now(UTC)
    sessions = scale_fleet.sessions(Random(0), options.sessions, end - timedelta(days=7), end, end)
    with serving() as server:
        for workers in (1, 2):
            server.api("/directives", _renamed(scale_fleet.directives(), str(workers)))
            for start in range(0, len(sessions), SESSIONS_A_REQUEST):
                server.api("/sessions", _renamed(sessions[start : start + SESSIONS_A_REQUEST], str(workers)))
            say(f"{workers} at work: {_sessions_a_second(server, workers):.0f} sessions a second")


if __name__ == "__main__":
    main()
