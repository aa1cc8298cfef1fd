"""`import --server`, against a scripted server on loopback."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import SimpleNamespace

import httpx2
import pytest
from typer.testing import CliRunner

from agents.readers.native import read_session
from agents.readers.problems import Problem
from observability.api.errors import refusal
from observability.cli import client
from observability.cli.client import Sender
from observability.cli.main import app
from observability.cli.watcher import Watcher
from tests.support.cast import session

DROP = None


def test_a_session_on_which_the_server_failed_is_sent_later_and_holds_up_no_other(tmp_path):
    failing, stored = {"b"}, []

    def answer(request):
        ids = [one["id"] for one in json.loads(request.content)]
        if failing.intersection(ids):
            return httpx2.Response(500)
        stored.extend(ids)
        return httpx2.Response(202)

    records = [{"agent": "desk", "id": one, "summary": {"outcomes": ["Done"]}} for one in "abc"]
    (tmp_path / "log.json").write_text(json.dumps(records))
    client = httpx2.Client(transport=httpx2.MockTransport(answer))
    watch = Watcher([tmp_path], read_session, Sender(client, httpx2.URL("http://127.0.0.1/")).send)
    for _ in range(5):
        watch.poll()
    assert stored == ["a", "c"]
    failing.clear()
    for _ in range(20):
        watch.poll()
    assert stored == ["a", "c", "b"]


def test_a_proxy_that_refuses_a_long_session_is_named_as_the_cause(capsys):
    proxy = httpx2.MockTransport(lambda _: httpx2.Response(413, html="<h1>Request Entity Too Large</h1>"))
    long = read_session({"agent": "desk", "messages": [{"role": "user", "content": "a" * 2**21}]})
    Sender(httpx2.Client(transport=proxy), httpx2.URL("http://127.0.0.1/")).send([long])
    assert "2.0 MiB are too much for the web server or a proxy" in capsys.readouterr().err


def test_a_refusal_names_each_field_without_its_place_in_the_post(capsys):
    body = refusal(400, [Problem("is required", f"[0].{field}", line=1) for field in ("agent", "id")]).content
    server = httpx2.MockTransport(lambda _: httpx2.Response(400, content=body))
    Sender(httpx2.Client(transport=server), httpx2.URL("http://127.0.0.1/")).send([read_session(session(0))])
    assert "support-desk: agent: is required; id: is required" in capsys.readouterr().err


@pytest.fixture
def server(tmp_path, monkeypatch):
    state = SimpleNamespace(script=[], stored=[], paths=[], waits=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            ids = [one["id"] for one in json.loads(self.rfile.read(int(self.headers["Content-Length"])))]
            state.paths.append(self.path)
            status = state.script.pop(0) if state.script else 403 if "s13" in ids else 202
            if status is DROP:
                return
            state.stored += ids if status == 202 and self.headers["Authorization"] == "Bearer secret" else []
            self.send_response(status)
            self.send_header("Retry-After", "7")
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(b'{"detail": "Not this one."}')

        def log_message(self, *_):
            pass

    def send(*numbers, token="secret"):
        (path := tmp_path / "in.jsonl").write_text("\n".join(json.dumps(session(one)) for one in numbers))
        command = ["import", str(path), "--server", f"http://127.0.0.1:{http.server_port}/"]
        return CliRunner().invoke(app, command, env={"ONMISSION_TOKEN": token, "no_proxy": "*"})

    monkeypatch.setattr(client.Sender._post.retry, "sleep", state.waits.append)
    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        state.send = send
        yield state
        http.shutdown()


def test_a_busy_server_and_a_dropped_connection_are_tried_again(server):
    server.script = [429, DROP, 503]
    assert (server.send(0, 1).exit_code, server.stored, server.waits) == (0, ["s0", "s1"], [7, 1, 7])


def test_a_server_that_stays_away_is_given_up_on(server):
    server.script = [503] * 50
    result = server.send(0)
    assert (result.exit_code, "is unavailable" in result.stderr) == (2, True)


def test_a_refused_session_is_named_and_the_others_are_sent(server):
    result = server.send(*range(150))
    assert (result.exit_code, len(server.stored)) == (2, 149)
    assert "refused session s13 of support-desk: Not this one." in result.stderr


@pytest.mark.parametrize(
    ("status", "advice"),
    [
        (307, "redirects to /elsewhere"),
        (401, "does not accept ONMISSION_TOKEN"),
        (200, "Is that the address"),
    ],
)
def test_any_other_answer_stops_the_import_and_no_redirect_is_followed(server, status, advice):
    server.script = [status]
    result = server.send(0, 1)
    assert (result.exit_code, advice in result.stderr, server.paths) == (2, True, ["/api/v1/sessions"])


def test_nothing_is_sent_without_a_token(server):
    result = server.send(0, token="")
    assert (result.exit_code, "Set ONMISSION_TOKEN" in result.stderr, server.paths) == (2, True, [])
