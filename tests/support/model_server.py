"""A model provider on loopback, which speaks both OpenAI's APIs and Anthropic's, batches included.

Ask for the `model_server` fixture, which also points the environment at it. Then script it:

    model_server.answer = "NO - it changed the subject"        # every call
    model_server.answer = lambda asked: "NO" if "coupon" in asked.user else "YES"
    model_server.script(Fault(429), Said("YE", ending="cut_off"), "YES")   # the next calls, in order

A batch is answered from the same script on `finish_batches()`, or at once with `hold_batches` off.
"""

import json
import os
import re
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, RLock, Thread

import pytest

from tests.support.model_wire import (
    Asked,
    Expired,
    Fault,
    Hang,
    Raw,
    Said,
    anthropic_result,
    openai_result,
    response_to,
)

__all__ = ["KEY", "Asked", "Expired", "Fault", "Hang", "ModelServer", "Raw", "Said", "serving_models"]

KEY = "sk-loopback-0123456789abcdef"
_NO_TOOLS = (
    "Function tools with reasoning_effort are not supported for {} in /v1/chat/completions. "
    "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
)


@dataclass
class Batch:
    api: str
    requests: list
    input_file_id: str | None = None
    state: str = "in_progress"
    results: list = field(default_factory=list)


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer = "YES - it serves the request."
        self.asked = []
        """Every prompt that arrived, live or in a batch."""
        self.refused_parameters = set()
        self.max_characters = None
        self.hold_batches = True
        self.max_enqueued = None
        """How many prompts the batches may hold between them. One that goes beyond is taken, and fails."""
        self.batch_faults = deque()
        """Faults for the next requests about files and batches."""
        self.batches, self.files = {}, {}
        self.closing, self.lock, self._scripted = Event(), RLock(), deque()

    @property
    def environment(self):
        return {
            "OPENAI_API_KEY": KEY,
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": self.url,
            "ONMISSION_JUDGE_MODEL": "gpt-4o-mini",
            "ONMISSION_JUDGE_BATCHES": "true",
            "no_proxy": "127.0.0.1,localhost",
        }

    def script(self, *answers):
        self._scripted.extend(answers)

    def finish_batches(self, state="completed"):
        """`failed` is OpenAI's state for a file that does not validate: nothing in it is answered."""
        with self.lock:
            for batch in self.batches.values():
                if batch.state != "in_progress":
                    continue
                result = openai_result if batch.api == "openai" else anthropic_result
                for key, body in [] if state == "failed" else batch.requests:
                    asked = Asked(batch.api, body, key)
                    batch.results.insert(0, result(asked, self.answer_to(asked)))
                batch.state = state

    def answer_to(self, asked):
        with self.lock:
            self.asked.append(asked)
            if refused := sorted(self.refused_parameters & asked.body.keys()):
                message = f"Unsupported parameter: '{refused[0]}' is not supported with this model."
                return Fault(400, message, code="unsupported_parameter", param=refused[0])
            if _reasons_beside_tools(asked.body):
                return Fault(400, _NO_TOOLS.format(asked.body["model"]), param="reasoning_effort")
            if self.max_characters and len(asked.system + asked.user) > self.max_characters:
                return Fault(
                    400, "This model's maximum context length is exceeded.", code="context_length_exceeded"
                )
            answer = self._scripted.popleft() if self._scripted else self.answer
        answer = answer(asked) if callable(answer) else answer
        answer = json.dumps(answer) if isinstance(answer, dict) else answer
        return Said(answer) if isinstance(answer, str) else answer

    def add_batch(self, batch):
        with self.lock:
            batch_id = f"batch_{len(self.batches)}"
            self.batches[batch_id] = batch
            enqueued = sum(len(one.requests) for one in self.batches.values() if one.state == "in_progress")
            if self.max_enqueued is not None and enqueued > self.max_enqueued:
                batch.state = "failed"
            if not self.hold_batches:
                self.finish_batches()
            return self.describe(batch_id)

    def add_file(self, content):
        with self.lock:
            file_id = f"file-{len(self.files)}"
            self.files[file_id] = content
            return file_id

    def describe(self, batch_id):
        batch = self.batches[batch_id]
        ended = batch.state != "in_progress"
        if batch.api == "anthropic":
            return {
                "id": batch_id,
                "type": "message_batch",
                "processing_status": "ended" if ended else "in_progress",
                "results_url": f"{self.url}/v1/messages/batches/{batch_id}/results" if ended else None,
            }
        good = [line for line in batch.results if (line["response"] or {}).get("status_code") == 200]
        bad = [line for line in batch.results if line not in good]
        errors = [{"code": "token_limit_exceeded", "message": "Enqueued token limit reached."}]
        return {
            "id": batch_id,
            "object": "batch",
            "status": batch.state,
            "input_file_id": batch.input_file_id,
            "output_file_id": self.add_file(_jsonl(good)) if good else None,
            "error_file_id": self.add_file(_jsonl(bad)) if bad else None,
            "errors": {"object": "list", "data": errors} if batch.state == "failed" else None,
            "request_counts": {"total": len(batch.requests), "completed": len(good), "failed": len(bad)},
        }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        api = "anthropic" if self.path.startswith("/v1/messages") else "openai"
        key = self.headers.get("x-api-key") or self.headers.get("Authorization", "").removeprefix("Bearer ")
        asked = Asked(api, {})
        if key != KEY:
            answer = Fault(401, f"Incorrect API key provided: {key}", code="invalid_api_key")
        elif self.path in ("/v1/chat/completions", "/v1/responses", "/v1/messages"):
            asked = Asked(api, json.loads(sent))
            answer = self.server.answer_to(asked)
        elif self.server.batch_faults:
            answer = self.server.batch_faults.popleft()
        else:
            answer = self._about_batches(sent)
        if isinstance(answer, Hang):
            self.server.closing.wait()
        else:
            self._send(*response_to(asked, answer))

    def do_GET(self):
        self.do_POST()

    def _about_batches(self, sent):
        server = self.server
        match self.command, *self.path.partition("?")[0].split("/")[2:]:
            case "POST", "files":
                heading = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
                parts = BytesParser().parsebytes(heading + sent).get_payload()
                content = next(part.get_payload(decode=True) for part in parts if part.get_filename())
                return Raw({"id": server.add_file(content), "object": "file", "purpose": "batch"})
            case "GET", "files", file_id, "content" if file_id in server.files:
                return Raw(server.files[file_id])
            case "POST", "batches":
                file_id = json.loads(sent)["input_file_id"]
                lines = map(json.loads, server.files[file_id].splitlines())
                requests = [(line["custom_id"], line["body"]) for line in lines]
                return Raw(server.add_batch(Batch("openai", requests, file_id)))
            case "POST", "messages", "batches":
                requests = [(one["custom_id"], one["params"]) for one in json.loads(sent)["requests"]]
                if not all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", key) for key, _ in requests):
                    return Fault(400, "custom_id: String should match pattern")
                return Raw(server.add_batch(Batch("anthropic", requests)))
            case "GET", *_, "batches", batch_id if batch_id in server.batches:
                return Raw(server.describe(batch_id))
            case "GET", "messages", "batches", batch_id, "results" if batch_id in server.batches:
                return Raw(_jsonl(server.batches[batch_id].results))
        return Fault(404, "Not found")

    def _send(self, status, body, headers):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        kind = "application/octet-stream" if isinstance(body, bytes) else "application/json"
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in (headers | {"Content-Type": kind, "Content-Length": len(content)}).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


def _reasons_beside_tools(body):
    is_new = body["model"].startswith(("gpt-5.6", "gpt-6"))
    return is_new and "messages" in body and "tools" in body and body.get("reasoning_effort") != "none"


def _jsonl(lines):
    return "".join(f"{json.dumps(line)}\n" for line in lines).encode()


@contextmanager
def serving_models():
    with ModelServer() as server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


@pytest.fixture
def model_server(monkeypatch):
    # Nothing here is encrypted, and each new client would read every certificate that this machine trusts.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", os.devnull)
    with serving_models() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server
