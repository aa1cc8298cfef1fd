import os
import subprocess
import sys
from contextlib import ExitStack
from textwrap import dedent

import pytest
from onmission import Onmission, _process

from tests.sdk.stand_in import StandIn
from tests.support.processes import PATIENCE_SECONDS, Installation


@pytest.fixture(autouse=True)
def queue_dir(tmp_path, monkeypatch):
    for name in ("ONMISSION_URL", "ONMISSION_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ONMISSION_QUEUE_DIR", str(tmp_path / "queue"))
    return tmp_path / "queue"


@pytest.fixture
def new_stand_in():
    made = []
    yield lambda: made.append(StandIn()) or made[-1]
    # Senders outlive a test, and must have nothing left for a port that may soon be another's.
    while _process._senders:
        queue = _process._senders.popitem()[1].queue
        for entry in queue.waiting():
            queue.remove(entry)
    for server in made:
        server.stop()


@pytest.fixture
def down(new_stand_in):
    return new_stand_in()


@pytest.fixture
def server(down):
    return down.start()


@pytest.fixture
def tracer(down):
    return Onmission(down.url, token="om_secret", timeout=PATIENCE_SECONDS)


@pytest.fixture
def report(tracer):
    def report(*outcomes, using=tracer, **options):
        for outcome in outcomes:
            with using.session(**options) as session:
                session.outcome(outcome)

    return report


@pytest.fixture
def script(down):
    """Runs code in a process of its own, which has a client called `onmission`."""

    def run(code, *, exit_seconds=PATIENCE_SECONDS):
        start = f"from onmission import Onmission, _process\n_process.EXIT_SECONDS = {exit_seconds}\n"
        return subprocess.run(
            [sys.executable, "-c", f"{start}onmission = Onmission()\n{dedent(code)}"],
            env=os.environ | {"ONMISSION_URL": down.url, "ONMISSION_TOKEN": "om_secret"},
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )

    return run


@pytest.fixture(scope="session")
def real(tmp_path_factory):
    """One Onmission for all of these tests, with a manager's token and one for the agent `desk`."""
    with ExitStack() as stack:
        installation = Installation(tmp_path_factory.mktemp("sdk"), stack).serve()
        installation.make_token()
        installation.desk_token = installation.run("token", "create", "d", "--agent", "desk").stdout.strip()
        yield installation
