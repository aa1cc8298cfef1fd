"""Time and memory as an installation fills: python -m benchmarks.scale_load --data DIR

Sends 90 days of the fleet's sessions, 10,000 at a time, and leaves them there for the other benchmarks.
"""

import sys
import time
from datetime import UTC, datetime, timedelta
from random import Random

from benchmarks import scale_fleet
from benchmarks.scale_server import choose_installation, parser_for, say, serving

SESSIONS_A_STAGE, SESSIONS_A_REQUEST = 10_000, 100


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--sessions", type=int, default=100_000)
    options = parser.parse_args()
    choose_installation(options)
    stages = max(1, options.sessions // SESSIONS_A_STAGE)
    random, end, each = Random(0), datetime.now(UTC), options.sessions // stages
    span = timedelta(days=scale_fleet.DAYS) / stages
    with serving() as server:
        if server.api("/status")["sessions"]:
            sys.exit("This installation has sessions already. Name an empty one.")
        server.api("/directives", scale_fleet.directives() + scale_fleet.rules_and_targets())
        say("sessions   CPU ms each   clock ms each   memory MiB")
        for stage in range(stages):
            since = end - span * (stages - stage)
            sessions = scale_fleet.sessions(random, each, since, since + span, end)
            began, spent = time.monotonic(), server.cpu_seconds()
            for start in range(0, each, SESSIONS_A_REQUEST):
                server.api("/sessions", sessions[start : start + SESSIONS_A_REQUEST])
            server.wait_until_scored()
            cpu, clock = (server.cpu_seconds() - spent) / each, (time.monotonic() - began) / each
            stored = server.api("/status")["sessions"]
            say(f"{stored:8,}{cpu * 1000:14.1f}{clock * 1000:16.1f}{server.memory_mib():13.0f}")


if __name__ == "__main__":
    main()
