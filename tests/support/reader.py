"""Someone who pastes the manual's snippets into a terminal, beside a running server."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub.constants import HF_HOME

from tests.support.manual import CHECKOUT
from tests.support.processes import PATIENCE_SECONDS, running, wait_for

_SERVER = re.compile(r"http://127\.0\.0\.1:8000|https://onmission\.example\.com")


class Reader:
    """Works in `own`, an installation whose folder stands for both the clone and the home folder."""

    def __init__(self, own, server, models):
        self.own, self.server, self.models, self.folder = own, server, models, own.folder
        self._before = {one["pk"] for one in self._sessions()}
        own.env |= models.environment | {
            "HOME": str(own.folder),
            "HF_HOME": HF_HOME,
            "ONMISSION_QUEUE_DIR": str(own.folder / "queue"),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), own.env["PATH"]]),
            # The real `./run`, on the environment that these tests are in, which it must not change.
            "UV_PROJECT_ENVIRONMENT": sys.prefix,
            "UV_NO_SYNC": "1",
        }
        own.write("run", "#!/bin/sh", f'exec {shlex.quote(str(CHECKOUT / "run"))} "$@"').chmod(0o755)

    def filled_in(self, snippet):
        return _SERVER.sub(self.server.url, snippet).replace("om_...", self.server.agents_token)

    def shell(self, snippet, *, exits=0, **typed):
        """What it printed. Any line that fails ends it."""
        return self._run(["sh", "-ec", self.filled_in(snippet)], exits, typed or {"input": ""})

    def python(self, snippet):
        return self._run([sys.executable, "-c", self.filled_in(snippet)], 0, {"input": ""})

    @contextmanager
    def leaving_running(self, snippet):
        with running(["sh", "-ec", self.filled_in(snippet)], env=self.own.env, cwd=self.folder) as process:
            yield lambda condition: wait_for(lambda: process.poll() is not None or condition(), snippet)
            assert process.poll() is None

    def arrived(self):
        """The sessions that have reached the server since this reader began."""
        return [one for one in self._sessions() if one["pk"] not in self._before]

    def _sessions(self):
        return self.server.api("GET", "/sessions")["items"]

    def _run(self, command, exits, typed):
        # In a session of its own, so that no prompt reaches the terminal of whoever runs the tests.
        options = {"env": self.own.env, "cwd": self.folder, "start_new_session": True, **typed}
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS, **options
        )
        assert done.returncode == exits, done.stdout + done.stderr
        return done.stdout + done.stderr
