"""A loopback server that fails as a test tells it to."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

BRIEFING = {
    "text": "Your directives:\n- Refund orders",
    "directives": [{"pk": 1, "command": "Refund orders", "added_later": True}],
    "questions": [],
    "feedback": [],
}
HANG, HANG_UP, TRICKLE = "hang", "hang up", "trickle"


class Says(NamedTuple):
    status: int
    body: object = "<html>"
    headers: dict = {}


def refusal(status, detail):
    return Says(status, {"detail": detail, "errors": []})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        server.tokens.append(self.headers["Authorization"].removeprefix("Bearer "))
        fault = server.next_faults.popleft() if server.next_faults else server.fault
        fault = fault(sent) if callable(fault) else fault
        if fault == HANG:
            server.released.wait()
        elif fault == TRICKLE:
            while not server.released.wait(0.01):
                self.wfile.write(b"H")
        elif isinstance(fault, Says):
            self.say(fault)
        elif fault is None and self.path.endswith("/sessions"):
            server.sessions.append(sent)
            self.say(Says(202, [{"id": sent["id"]}]))
        elif fault is None:
            self.say(Says(200, BRIEFING if sent is None else {"answer": sent["text"]}))

    def do_GET(self):
        self.do_POST()

    def say(self, reply):
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode())

    def log_message(self, *arguments):
        pass


class StandIn(ThreadingHTTPServer):
    """Until `start`, it holds its port and refuses connections, like a server that is down."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.fault, self.next_faults = None, deque()
        self.sessions, self.tokens = [], []
        self.released, self.is_up = threading.Event(), False

    def start(self):
        self.server_activate()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        self.is_up = True
        return self

    def stop(self):
        self.released.set()
        if self.is_up:
            self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """Clients that give up are what these tests are about."""

    @property
    def outcomes(self):
        return [outcome for session in self.sessions for outcome in session["summary"]["outcomes"]]
