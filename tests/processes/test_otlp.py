"""OpenTelemetry against a real server, on loopback."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.agents.readers.otlp.building import agent, chat, request, script, user
from tests.agents.readers.otlp.captured import assert_as_expected, requests_of

# Nothing in it names Onmission or an address.
INSTRUMENTED_AGENT = """
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import set_tracer_provider
from pydantic_ai import Agent
from pydantic_ai.messages import ModelResponse, TextPart, ThinkingPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(), max_export_batch_size=2))
set_tracer_provider(provider)
Agent.instrument_all()

def scripted(*replies):
    left = iter(replies)
    return FunctionModel(lambda messages, info: ModelResponse(next(left)))

async def streamed(messages, info):
    yield "Four "
    yield "left"

stock = Agent(FunctionModel(stream_function=streamed), name="stock")
first = [ThinkingPart("Two things."), ToolCallPart("lookup", {"order": "A-1"}), ToolCallPart("ask_stock", {})]
model = scripted(first, [TextPart("It is sent.")], [TextPart("Bye.")])
desk = Agent(model, name="desk", instructions="Help.")

@desk.tool_plain
def lookup(order: str) -> str:
    return "Sent"

@desk.tool_plain
async def ask_stock() -> str:
    async with stock.run_stream("How many?") as run:
        return await run.get_output()

run = desk.run_sync("Where is A-1?", conversation_id="chat-1")
desk.run_sync("Thanks", message_history=run.all_messages(), conversation_id="chat-1")
provider.shutdown()
"""

# It warns on stderr of any export that is refused, in whole or in part.
LOGGING_AGENT = """
from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import SimpleLogRecordProcessor
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

traces, logs = TracerProvider(), LoggerProvider()
traces.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
logs.add_log_record_processor(SimpleLogRecordProcessor(OTLPLogExporter()))
metrics = MeterProvider([PeriodicExportingMetricReader(OTLPMetricExporter())])
metrics.get_meter("app").create_counter("calls").add(1)
span, emit = traces.get_tracer("app").start_as_current_span, logs.get_logger("app").emit

def says(role, text):
    return [{"role": role, "parts": [{"type": "text", "content": text}]}]

chat = {"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 10}
with span("run", attributes={"gen_ai.agent.name": "desk", "session.id": "chat-1"}):
    emit(body="Connected to the database")
    with span("chat", attributes=chat):
        emit(event_name="gen_ai.user.message", body={"content": "Where is A-1?"})
        emit(event_name="gen_ai.choice", body={"index": 0, "message": {"content": "It is sent."}})
    with span("chat", attributes=chat):
        said = {"gen_ai.input.messages": says("user", "Thanks")}
        said["gen_ai.output.messages"] = says("assistant", "Bye.")
        emit(event_name="gen_ai.client.inference.operation.details", attributes=chat | said)
for provider in (logs, metrics, traces):
    provider.shutdown()
"""


def serve(onmission, quiet_seconds):
    onmission.env["ONMISSION_QUIET_SECONDS"] = str(quiet_seconds)
    onmission.serve().make_token()


def post(onmission, body):
    """A body in pieces is sent chunked."""
    headers = {"Authorization": f"Bearer {onmission.token}", "Content-Type": "application/json"}
    with closing(HTTPConnection(onmission.url.removeprefix("http://"))) as connection:
        connection.request("POST", "/v1/traces", body, headers)
        return connection.getresponse().status


def only_report(onmission):
    assert onmission.wait_until_scored() == {"sessions": 1, "pending": 0, "failed": 0}
    [listed] = onmission.api("GET", "/sessions")["items"]
    return onmission.api("GET", f"/sessions/{listed['pk']}")


def run_against(onmission, program, **more):
    serve(onmission, quiet_seconds=0.5)
    variables = more | {
        "OTEL_EXPORTER_OTLP_ENDPOINT": onmission.url,
        "OTEL_EXPORTER_OTLP_HEADERS": f"Authorization=Bearer%20{onmission.token}",
    }
    command = [sys.executable, "-c", program]
    return subprocess.run(command, env=variables, cwd=onmission.folder, check=True, capture_output=True)


def test_the_sdks_log_events_join_its_spans_and_no_exporter_complains(onmission):
    assert run_against(onmission, LOGGING_AGENT, OTEL_EXPORTER_OTLP_COMPRESSION="gzip").stderr == b""
    report = only_report(onmission)
    assert (report["agent"], report["id"], report["usage"]["input_tokens"]) == ("desk", "chat-1", 20)
    assert script(report) == [
        "user: Where is A-1?",
        "assistant: It is sent.",
        "user: Thanks",
        "assistant: Bye.",
    ]


def test_an_instrumented_agent_needs_only_the_exporters_variables(onmission):
    run_against(onmission, INSTRUMENTED_AGENT)
    report = only_report(onmission)
    assert (report["agent"], report["id"]) == ("desk", "chat-1")
    assert script(report) == [
        *("system: Help.", "user: Where is A-1?", "assistant: lookup() ask_stock()", "tool: Sent"),
        *("developer: How many?", "assistant: Four left", "tool: Four left"),
        *("assistant: It is sent.", "user: Thanks", "assistant: Bye."),
    ]
    assert report["messages"][2]["reasoning"] == "Two things."
    assert report["alignment"] is not None
    assert [one["name"] for one in onmission.api("GET", "/agents")["items"]] == ["desk"]


def test_chunked_bodies_are_read(onmission):
    serve(onmission, quiet_seconds=0.5)
    for body, _ in requests_of("vercel-ai-6"):
        assert post(onmission, iter([body[:100], body[100:]])) == 200
    assert_as_expected("vercel-ai-6", [only_report(onmission)])


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_eight_clients_at_once_lose_nothing_and_count_nothing_twice(onmission, database, request):
    if database == "postgres":
        onmission.env["ONMISSION_DATABASE_URL"] = request.getfixturevalue("postgres_url")
    serve(onmission, quiet_seconds=0)
    with ThreadPoolExecutor(8) as clients:
        assert set(clients.map(lambda body: post(onmission, body), children())) == {200}
        onmission.wait_until_scored()
        assert set(clients.map(lambda body: post(onmission, body), [*children(), *roots()][::-1])) == {200}
    report = only_report(onmission)
    assert (report["agent"], report["id"], report["usage"]["input_tokens"]) == ("desk", "s", 192)
    assert "Traceback" not in onmission.log.read_text()


def children():
    return [request(chat(n, [user(f"m{n}")], tokens=2, trace=n % 8 + 1, parent=999)) for n in range(1, 97)]


def roots():
    return [request(agent(999, "desk", session="s", trace=trace)) for trace in range(1, 9)]
