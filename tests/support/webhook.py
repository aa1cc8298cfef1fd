import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Event, Thread


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.received.append(body)
        self.server.may_answer.wait()
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def webhook():
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.status, server.received = 200, []
        server.may_answer = Event()
        server.may_answer.set()
        server.url = f"json://user:hunter2@127.0.0.1:{server.server_port}/hook"
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.may_answer.set()
        server.shutdown()
