"""`onmission serve` on loopback, as the scale benchmarks drive and watch it. They need Linux."""

import json
import os
import socket
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from rich.console import Console

ONMISSION = str(Path(sys.executable).with_name("onmission"))

say = Console(width=160, markup=False, highlight=False).print


def parser_for(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("--data", required=True, metavar="DIR", help="the installation's data folder")
    parser.add_argument("--database", default="", metavar="URL", help="PostgreSQL; left out, SQLite")
    return parser


def choose_installation(options: Namespace) -> None:
    """For this process and those that it starts. Set even where blank, so that no `.env` has a say."""
    os.environ.update(
        ONMISSION_DATA_DIR=options.data,
        ONMISSION_DATABASE_URL=options.database,
        ONMISSION_REDIS_URL="",
        ONMISSION_NOTIFY_URLS="",
    )


@dataclass(frozen=True)
class Server:
    pid: int
    url: str
    token: str

    def fetch(self, path: str, body: Any = None, cookie: str = "", method: str | None = None) -> bytes:
        """Raises HTTPError for anything but success."""
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        payload = None if body is None else json.dumps(body).encode()
        request = Request(self.url + path, payload, headers | {"Cookie": cookie}, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=120) as response:
            return bytes(response.read())

    def api(self, path: str, body: Any = None) -> Any:
        """Waits and sends again when it is told to."""
        while True:
            try:
                return json.loads(self.fetch(f"/api/v1{path}", body))
            except HTTPError as refusal:
                if "Retry-After" not in refusal.headers:
                    raise
                time.sleep(int(refusal.headers["Retry-After"]))

    def wait_until_scored(self) -> None:
        while (status := self.api("/status"))["pending"]:
            time.sleep(1)
        if status["failed"]:
            sys.exit(f"{status['failed']} sessions could not be scored")

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def memory_mib(self) -> float:
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


@contextmanager
def serving() -> Iterator[Server]:
    token = subprocess.check_output([ONMISSION, "token", "create", "benchmark"], text=True).strip()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([ONMISSION, "serve", "--port", str(port)], stdout=subprocess.DEVNULL) as process:
        try:
            server = Server(process.pid, f"http://127.0.0.1:{port}", token)
            while not _answers(server):
                if process.poll() is not None:
                    sys.exit("The server did not start.")
                time.sleep(0.2)
            yield server
        finally:
            process.terminate()


def _answers(server: Server) -> bool:
    with suppress(OSError):
        return bool(server.fetch("/healthz"))
    return False
