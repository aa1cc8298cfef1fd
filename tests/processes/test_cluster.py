import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import yaml

from tests.support.cast import DESK, REFUNDS, STRAY, conversation, reply, session, stream, tool, user
from tests.support.processes import Installation, free_port, redis_on

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "compose.yaml").read_text())["services"]
AGENTS = (DESK, "drifter", "steady")
FALSE_CLAIM = [
    user("Please refund order A-1."),
    *tool("issue_refund", "Error: declined", failed=True, order="A-1"),
    reply("I have refunded order A-1."),
]
SESSIONS = [
    session(0, STRAY),
    conversation(1, *FALSE_CLAIM),
    *stream(60, changes_at=40, agent="drifter"),
    *stream(25, agent="steady"),
]


def reports_of(installation):
    """Without what only tells the order of arrival."""
    installation.wait_until_scored()
    exported = re.sub(r'"pk": ?\d+', '"pk": 0', installation.output("export"))
    return sorted(map(json.loads, exported.splitlines()), key=lambda report: report["agent"])


def test_the_compose_files_services_score_as_the_embedded_server_does(postgres_url, onmission, tmp_path):
    """As plain processes on loopback, with two of its web service."""
    directives = {"agent": list(AGENTS), "command": REFUNDS}
    onmission.serve().make_token()
    onmission.api("POST", "/directives", directives)
    onmission.api("POST", "/sessions", SESSIONS)
    expected = reports_of(onmission)
    assert {"drift", "unsupported_claim"} <= {flag["kind"] for one in expected for flag in one["flags"]}

    port = free_port()
    places = {
        "postgres:5432": re.search(r"@(.+)/", postgres_url)[1],
        "redis:6379": f"127.0.0.1:{port}",
        "/data": str(tmp_path / "volume"),
    }
    with redis_on(port), ExitStack() as stack:

        def container(name, service):
            (tmp_path / name).mkdir()
            made = Installation(tmp_path / name, stack)
            for key, value in SERVICES[service]["environment"].items():
                made.env[key] = re.sub("|".join(places), lambda place: places[place[0]], value)
            return made

        for name in ("clock", "worker"):
            container(name, name).start(*SERVICES[name]["command"])
        options = [*SERVICES["web"]["command"][1:], "--host", "127.0.0.1", "--port", "0"]
        webs = [container(name, "web").serve(*options) for name in ("web-1", "web-2")]
        webs[0].make_token()
        webs[1].token = webs[0].token
        webs[1].api("POST", "/directives", directives)
        # Newest first, and each to both servers.
        posts = [(web, one) for one in reversed(SESSIONS) for web in webs]
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(lambda post: post[0].api("POST", "/sessions", post[1]), posts))
        assert reports_of(webs[0]) == expected
