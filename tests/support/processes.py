"""Real processes, all on loopback: the `onmission` command, PostgreSQL and Redis."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.support.programs import program

ONMISSION = Path(sys.executable).with_name("onmission")
PATIENCE_SECONDS = 180


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(command, stop_with=signal.SIGTERM, **options):
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)
    try:
        yield process
    finally:
        process.send_signal(stop_with)
        with suppress(subprocess.TimeoutExpired):
            process.wait(20)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Installation:
    """Onmission as a user runs it, with a data folder of its own."""

    def __init__(self, folder, stack):
        self.folder, self._stack, self.program = folder, stack, ONMISSION
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("ONMISSION_", "DJANGO_"))}
        self.env = inherited | {"ONMISSION_DATA_DIR": str(folder / "data")}

    def run(self, *arguments, stdin=""):
        command = [self.program, *map(str, arguments)]
        return subprocess.run(
            command, env=self.env, cwd=self.folder, input=stdin, capture_output=True, encoding="utf-8"
        )

    def write(self, name, *records):
        path = self.folder / name
        path.write_text("".join(f"{one if isinstance(one, str) else json.dumps(one)}\n" for one in records))
        return path

    def start(self, *arguments):
        self.log = self.folder / f"{arguments[0]}.log"
        with self.log.open("w") as log:
            options = {"env": self.env, "cwd": self.folder, "stdout": log, "stderr": log}
            return self._stack.enter_context(running([self.program, *arguments], **options))

    def serve(self, *options):
        self.server = self.start("serve", "--port", "0", *options)

        def address():
            assert self.server.poll() is None, self.log.read_text()
            return re.search(r"running at (http://[\d.:]+)", self.log.read_text())

        self.url = wait_for(address, "the server")[1]
        assert self.request("GET", "/healthz")[0] == 200
        link = re.search(r"http://\S+/accounts/\S+", self.log.read_text())
        self.link = link and link[0]
        return self

    def make_token(self):
        self.token = self.run("token", "create", "tests").stdout.strip()

    def request(self, method, path, body=None):
        headers = {
            "Authorization": f"Bearer {getattr(self, 'token', '')}",
            "Content-Type": "application/json",
        }
        data = None if body is None else json.dumps(body).encode()
        try:
            response = build_opener(ProxyHandler({})).open(
                Request(self.url + path, data, headers, method=method)
            )
        except HTTPError as refusal:
            response = refusal
        with response:
            return response.status, json.load(response)

    def api(self, method, path, body=None):
        status, answer = self.request(method, f"/api/v1{path}", body)
        assert status < 300, answer
        return answer

    def wait_until_scored(self):
        wait_for(lambda: self.api("GET", "/status")["pending"] == 0, "scoring")
        return self.api("GET", "/status")


@pytest.fixture
def onmission(tmp_path):
    with ExitStack() as stack:
        yield Installation(tmp_path, stack)


@pytest.fixture
def postgres_url():
    initdb = program("initdb", also_in=sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    # PostgreSQL will not run as root, and its own user cannot enter pytest's folders.
    options = {"user": "postgres"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if options:
            shutil.chown(folder, "postgres")
        options |= {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        data, port = f"{folder}/data", str(free_port())
        init = [
            initdb,
            "-D",
            data,
            "-U",
            "onmission",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        ]
        subprocess.run(init, check=True, **options)
        server = [initdb.with_name("postgres"), "-D", data, "-h", "127.0.0.1", "-p", port, "-k", folder, "-F"]
        with running(server, signal.SIGINT, **options):
            ready = [initdb.resolve().with_name("pg_isready"), "-q", "-h", "127.0.0.1", "-p", port]
            wait_for(lambda: subprocess.run(ready).returncode == 0, "PostgreSQL")
            yield f"postgresql://onmission@127.0.0.1:{port}/postgres"


@contextmanager
def redis_on(port):
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with running(command, stdout=subprocess.DEVNULL):
        wait_for(lambda: is_listening(port), "Redis")
        yield
