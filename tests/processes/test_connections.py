"""Exporters keep their connections open between posts."""

import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.support.processes import ONMISSION, PATIENCE_SECONDS

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow a test too few files")


def serve_with(onmission, ulimit):
    onmission.program = onmission.write(
        "limited", "#!/bin/sh", f"ulimit {ulimit}", f'exec "{ONMISSION}" "$@"'
    )
    onmission.program.chmod(0o755)
    onmission.serve()


def health(connection):
    connection.request("GET", "/healthz")
    response = connection.getresponse()
    response.read()
    return response.status


@pytest.fixture
def connect(onmission):
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (before[1], before[1]))

    def connected():
        # Well before the server would drop idle connections for their age.
        connection = HTTPConnection(urlsplit(onmission.url).netloc, timeout=PATIENCE_SECONDS / 4)
        assert health(stack.enter_context(closing(connection))) == 200
        return connection

    with ExitStack() as stack:
        yield connected
    resource.setrlimit(resource.RLIMIT_NOFILE, before)


def test_over_a_thousand_idle_connections_stay_open_and_hold_up_nobody(onmission, connect):
    serve_with(onmission, "-S -n 1024")
    idle = [connect() for _ in range(1100)]
    assert health(idle[0]) == health(connect()) == 200


def test_where_files_are_few_the_longest_idle_gives_way_and_a_request_under_way_does_not(onmission, connect):
    serve_with(onmission, "-n 256")
    slow = connect()
    slow.send(b"GET /healthz HTTP/1.1\r\n")
    idle = [connect() for _ in range(300)]
    assert health(idle[-1]) == 200
    assert idle[0].sock.recv(1) == b""
    slow.send(b"Host: localhost\r\n\r\n")
    assert slow.sock.recv(100).startswith(b"HTTP/1.1 200")
