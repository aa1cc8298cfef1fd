"""Real processes, all on loopback: the `onmission` command, PostgreSQL and Redis."""

import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from secrets import token_urlsafe
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import psycopg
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

    def output(self, *arguments):
        """Of a command that must succeed."""
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    @property
    def database(self):
        return Path(self.env["ONMISSION_DATA_DIR"], "onmission.sqlite3")

    def python(self, code):
        """Run code with Django started on this installation, and return what it prints."""
        start = "from observability.cli.database import start_django; start_django()"
        env = self.env | {"PYTHONPATH": str(Path(__file__).parents[2])}
        command = [sys.executable, "-c", f"{start}\n{code}"]
        done = subprocess.run(command, env=env, cwd=self.folder, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def query(self, sql):
        """Straight to its database, whatever state its processes are in."""
        url = self.env.get("ONMISSION_DATABASE_URL")
        with closing(psycopg.connect(url) if url else sqlite3.connect(self.database, 30)) as database:
            rows = database.execute(sql)
            found = rows.fetchall() if rows.description else []
            database.commit()
            return found

    def write(self, name, *records):
        path = self.folder / name
        path.write_text("".join(f"{one if isinstance(one, str) else json.dumps(one)}\n" for one in records))
        return path

    def start(self, *arguments):
        self.log = self.folder / f"{arguments[0]}.log"
        with self.log.open("w") as log:
            options = {"env": self.env, "cwd": self.folder, "stdout": log, "stderr": log}
            # Killed at the end, since a server takes seconds to stop in good order.
            return self._stack.enter_context(running([self.program, *arguments], signal.SIGKILL, **options))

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
        """A manager's, straight into the database of a server, since the command takes seconds to start."""
        self.token = f"om_{token_urlsafe()}"
        row = f"'tests', '{sha256(self.token.encode()).hexdigest()}', CURRENT_TIMESTAMP"
        self.query(f"INSERT INTO accounts_token (name, digest, created_at) VALUES ({row})")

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


class Postgres:
    def __init__(self, folder):
        initdb = program("initdb", also_in=sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
        self._programs, self._stack = initdb.resolve().parent, ExitStack()
        self._folder, self._port = folder, str(free_port())
        self._options = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        # PostgreSQL will not run as root, and its own user cannot enter pytest's folders.
        if os.geteuid() == 0:
            self._options["user"] = "postgres"
            shutil.chown(folder, "postgres")
        plain = ["-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"]
        subprocess.run([initdb, "-D", "data", "-U", "onmission", *plain], check=True, **self._options)
        self.url = f"postgresql://onmission@127.0.0.1:{self._port}/postgres"

    def start(self):
        address = ["-h", "127.0.0.1", "-p", self._port]
        server = [self._programs / "postgres", "-D", "data", *address, "-k", self._folder, "-F"]
        self._stack.enter_context(running(server, signal.SIGINT, **self._options))
        ready = [self._programs / "pg_isready", "-q", *address]
        wait_for(lambda: subprocess.run(ready).returncode == 0, "PostgreSQL")

    def stop(self):
        self._stack.close()


@pytest.fixture
def postgres():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        server = Postgres(folder)
        stack.callback(server.stop)
        server.start()
        yield server


@pytest.fixture
def postgres_url(postgres):
    return postgres.url


@contextmanager
def redis_on(port):
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with running(command, stdout=subprocess.DEVNULL):
        wait_for(lambda: is_listening(port), "Redis")
        yield
