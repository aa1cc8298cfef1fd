"""Converting spans and log records to steps. To add a convention, list a module's `read` in CONVENTIONS."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from agents.fields import MAX_ID_LENGTH, MAX_NAME_LENGTH
from agents.readers.otlp import (
    adk,
    claude_code,
    gemini_cli,
    genai,
    litellm,
    openinference,
    openllmetry,
    vercel,
)
from agents.readers.otlp.messages import tool_described, tools_offered
from agents.readers.otlp.span import LogRecord, Span, digest, first
from agents.readers.otlp.steps import SpanMessage, Step
from agents.readers.otlp.wire import MAX_SPANS, TooLargeError
from agents.text import as_text, short_digest, shorten, storable
from agents.text.values import label_in

SWITCHES = {
    "OpenInference": (
        "OPENINFERENCE_HIDE_INPUTS=false OPENINFERENCE_HIDE_OUTPUTS=false, "
        "and no other OPENINFERENCE_HIDE_ setting for messages or text"
    ),
    "OpenLLMetry": "TRACELOOP_TRACE_CONTENT=true",
    "Pydantic AI": "InstrumentationSettings(include_content=True)",
    "Vercel AI SDK 6": "experimental_telemetry: { isEnabled: true, recordInputs: true, recordOutputs: true }",
    "Vercel AI SDK 7": "telemetry: { recordInputs: true, recordOutputs: true }",
    "Claude Code": (
        "OTEL_LOGS_EXPORTER=otlp OTEL_LOG_USER_PROMPTS=1 OTEL_LOG_TOOL_DETAILS=1 OTEL_LOG_TOOL_CONTENT=1"
    ),
    "Gemini CLI": (
        "GEMINI_TELEMETRY_LOG_PROMPTS=true GEMINI_TELEMETRY_TRACES_ENABLED=true "
        "GEMINI_TELEMETRY_OTLP_PROTOCOL=http"
    ),
    "Google ADK": "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true, with an OTLP exporter for logs",
    "LiteLLM": "turn_off_message_logging=False OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=span_only",
    "Anthropic SDK": "ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE=content",
    "Microsoft Agent Framework": "ENABLE_SENSITIVE_DATA=true",
    "OpenTelemetry GenAI": (
        "OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental "
        "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=span_only"
    ),
}
_SCOPES = {
    "pydantic-ai": "Pydantic AI",
    "ai": "Vercel AI SDK 6",
    "gen_ai": "Vercel AI SDK 7",
    "agent_framework": "Microsoft Agent Framework",
}
# OpenLLMetry names its scopes as OpenTelemetry's own instrumentations do, so its attributes must tell.
_OPENLLMETRY_KEYS = ("traceloop.", "llm.request.type", "gen_ai.is_streaming", "gen_ai.usage.total_tokens")


_MILLISECOND = 10**6


# A span can follow several conventions. The first that finds messages in it wins.
CONVENTIONS = (openinference.read, vercel.read, openllmetry.read, genai.read)
# Senders with a schema of their own, whose spans no other convention reads.
_SENDERS = {claude_code: "Claude Code", gemini_cli: "Gemini CLI", litellm: "LiteLLM", adk: "Google ADK"}

_AGENT_KEYS = ("gen_ai.agent.name", "agent.name", "ai.telemetry.functionId")
_SESSION_KEYS = ("session.id", "gen_ai.conversation.id", "langfuse.session.id", "session_id")
# Under these prefixes the key is the app's own choice.
_APP_PREFIXES = ("ai.telemetry.metadata.", "ai.settings.context.", "traceloop.association.properties.")
_APP_SESSION_KEYS = ("sessionid", "conversationid", "threadid", "chatid")
_DEFAULT_NAMES = {"agent", "LangGraph", "Agent workflow", "Strands Agents"}

_MAX_ERROR_LENGTH = 500
# Exceptions by which LangGraph and Pydantic AI steer a run. All but the first wait for a person.
_STEERING = re.compile(
    r"(?:\w+\.)*(?:(ParentCommand)|GraphInterrupt|NodeInterrupt|ApprovalRequired|CallDeferred)\b"
)

_INPUT_TOKENS = (
    *("llm.token_count.prompt", "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
    *("ai.usage.inputTokens", "ai.usage.promptTokens", "gen_ai.aggregated_usage.input_tokens"),
)
_OUTPUT_TOKENS = (
    *("llm.token_count.completion", "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
    *("ai.usage.outputTokens", "ai.usage.completionTokens", "gen_ai.aggregated_usage.output_tokens"),
)
_TOTAL_TOKENS = ("llm.token_count.total", "gen_ai.usage.total_tokens", "llm.usage.total_tokens")
_CACHE_READS = (
    *("llm.token_count.prompt_details.cache_read", "gen_ai.usage.cache_read.input_tokens"),
    *("gen_ai.usage.cache_read_input_tokens", "gen_ai.usage.details.cache_read_tokens"),
    *("ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens"),
)
_CACHE_WRITES = (
    *("llm.token_count.prompt_details.cache_write", "gen_ai.usage.cache_creation.input_tokens"),
    *("gen_ai.usage.cache_creation_input_tokens", "gen_ai.usage.details.cache_write_tokens"),
    *("gen_ai.usage.cache_write.input_tokens", "gen_ai.usage.cache_write_input_tokens"),
    "ai.usage.inputTokenDetails.cacheWriteTokens",
)
_MODELS = ("gen_ai.response.model", "ai.response.model", "gen_ai.request.model", "ai.model.id")


def library_of(span: Span) -> str:
    """The library that made a span, as a key of SWITCHES, which says how to make it record messages."""
    if "openinference.span.kind" in span.attributes:
        return "OpenInference"
    if own := next((name for sender, name in _SENDERS.items() if sender.is_sender(span)), None):
        return own
    if span.scope.startswith("com.anthropic.sdk."):
        return "Anthropic SDK"
    if span.scope in _SCOPES:
        return _SCOPES[span.scope]
    if "ai.operationId" in span.attributes:
        return "Vercel AI SDK 6"
    if any(key.startswith(_OPENLLMETRY_KEYS) for key in span.attributes):
        return "OpenLLMetry"
    return "OpenTelemetry GenAI"


def is_about_a_model(record: LogRecord) -> bool:
    return record.name in genai.EVENTS or claude_code.is_sender(record) or gemini_cli.is_sender(record)


class EventPlacer:
    """Gives ids and times to the log events of one request. The same request again gives the same ids."""

    def __init__(self) -> None:
        self._at_once: Counter[tuple[str, str, int]] = Counter()

    def place(self, record: LogRecord, step: Step) -> None:
        """Set an event's ids and times. With no trace, each turn of a session is one, or else each event."""
        turn = record.label("prompt.id", "prompt_id")
        alone = "" if step.session else (step.service, step.end, step.call_key)
        step.trace = record.trace or digest(step.session, turn, alone, length=32)
        # A coarse clock gives a whole prompt one time, and only their order tells its messages apart.
        earlier = self._at_once[moment := (step.trace, step.parent, step.end)]
        self._at_once[moment] += 1
        step.event, step.id = record.name, digest(record.name, moment, earlier, step.call_key)
        step.end += earlier
        step.start = max(0, step.end - (record.count("duration_ms") or 0) * _MILLISECOND)


class RefusalError(Exception):
    """One span or log record cannot be stored. The message says why."""


def steps_in(spans: Iterable[Span]) -> tuple[list[Step], list[str]]:
    """Convert spans and log records to steps. Also returns the reason for each that was refused."""
    steps, refusals, placer = [], [], EventPlacer()
    for number, span in enumerate(spans):
        if number == MAX_SPANS:
            raise TooLargeError(f"holds more than {MAX_SPANS:,} spans or log records")
        try:
            step = _event_of(span, placer) if isinstance(span, LogRecord) else _finished(span)
        except RefusalError as refusal:
            refusals.append(str(refusal))
        except RecursionError:
            which = f"span {span.id}" if span.id else "an event"
            refusals.append(f"{which} holds JSON that is nested too deeply")
        else:
            steps += [step] if step else []
    return steps, refusals


def _finished(span: Span) -> Step | None:
    if not span.trace:
        raise RefusalError("a span's traceId is missing, all zeros or not 16 bytes")
    if not span.id:
        raise RefusalError("a span's spanId is missing, all zeros or not 8 bytes")
    return None if span.attributes.get("logfire.span_type") == "pending_span" else _step_of(span)


def _event_of(record: LogRecord, placer: EventPlacer) -> Step | None:
    if not is_about_a_model(record):
        return None
    step = _step_of(record)
    is_news = step.kind == "model" and (step.failed or step.mark == "aside")
    if not (step.has_messages or step.has_usage or is_news):
        return None
    if not (record.trace or step.session) and record.name in genai.MESSAGE_EVENTS:
        raise RefusalError(f"a {record.name} event has no traceId or session id; switch tracing on too")
    placer.place(record, step)
    return step


def _step_of(span: Span) -> Step:
    step = Step(span.trace, span.id, span.parent, start=span.start or span.end, end=max(span.start, span.end))
    step.failed = span.failed or "error.type" in span.attributes
    step.agent = span.label(*_AGENT_KEYS)
    for read in _readers_of(span):
        read(span, step)
        if step.has_messages:
            break
    step.agent = "" if step.agent in _DEFAULT_NAMES else _fitted(step.agent, MAX_NAME_LENGTH)
    step.service = _fitted(
        label_in(first(span.resource, "gen_ai.agent.name", "service.name")), MAX_NAME_LENGTH
    )
    step.session = _fitted(_session_id(span), MAX_ID_LENGTH)
    if step.kind in ("model", "agent"):
        step.model, step.library = step.model or span.label(*_MODELS), library_of(span)
        step.call_key = step.call_key or span.label("gen_ai.response.id", "ai.response.id")
        if not step.has_usage:
            _read_usage(span, step)
        step.error = shorten(step.error or _error(span), _MAX_ERROR_LENGTH) if step.failed else ""
    elif step.kind == "tool":
        step.call_key = step.call_key or step.call.id
        _read_ending(span, step)
    step.call_key = step.call_key and digest(step.call_key)
    step.tools = _tools(span, step)
    return step


def _readers_of(span: Span) -> Iterable[Callable[[Span, Step], None]]:
    if own := next((sender for sender in _SENDERS if sender.is_sender(span)), None):
        return [own.read]
    return [genai.read] if isinstance(span, LogRecord) else CONVENTIONS


def _read_ending(span: Span, step: Step) -> None:
    """Record whether a tool's call failed, or only paused."""
    causes = [span.first("pydantic_ai.tool.deferral.name")]
    if step.failed:
        causes += [span.status, span.first("error.type")]
        causes += [event.attributes.get("exception.type") for event in span.events]
    if steering := next(filter(None, map(_STEERING.match, map(label_in, causes))), None):
        step.failed, step.outputs, step.mark = False, [], "" if steering[1] else "paused"
    elif step.failed and not step.outputs:
        step.outputs = [SpanMessage("tool", _error(span))]


def _tools(span: Span, step: Step) -> str:
    if step.kind == "other":
        return ""
    if step.kind == "tool":
        found = tool_described(span.attributes, step.call.name)
    else:
        in_events = {key: value for event in span.events for key, value in event.attributes.items()}
        found = tools_offered(in_events | span.attributes)
    return as_text(found) if found else ""


def _session_id(span: Span) -> str:
    if found := span.label(*_SESSION_KEYS):
        return found
    chosen = {
        re.sub("[^a-z]", "", key.removeprefix(prefix).lower()): value
        for key, value in span.attributes.items()
        if key.startswith(_APP_PREFIXES)
        for prefix in _APP_PREFIXES
    }
    return label_in(first(chosen, *_APP_SESSION_KEYS) or first(span.resource, *_SESSION_KEYS))


def _read_usage(span: Span, step: Step) -> None:
    step.input_tokens, step.output_tokens = span.count(*_INPUT_TOKENS), span.count(*_OUTPUT_TOKENS)
    step.cached_tokens, step.cache_write_tokens = span.count(*_CACHE_READS), span.count(*_CACHE_WRITES)
    step.cost_usd = span.amount("llm.cost.total", "operation.cost", "gen_ai.usage.cost")
    # LiteLLM's, which is 0 for a model whose price it does not know.
    step.cost_usd = span.amount("gen_ai.cost.total_cost", "litellm.cost.total") or step.cost_usd
    cache = (step.cached_tokens or 0) + (step.cache_write_tokens or 0)
    # The conventions count the cache within the input. A figure too small for that is Anthropic's own.
    if step.input_tokens is not None and step.input_tokens < cache:
        step.input_tokens += cache
    if step.input_tokens is not None and step.output_tokens is not None:
        # Gemini's thinking is billed as output, and may be counted apart or only in the total.
        surplus = (span.count(*_TOTAL_TOKENS) or 0) - step.input_tokens - step.output_tokens
        thinking = span.count("gen_ai.usage.experimental.reasoning_tokens") or 0
        step.output_tokens += max(thinking, 0 if surplus == cache else surplus)


def _error(span: Span) -> str:
    raised = (event.attributes.get("exception.message") for event in span.events)
    cause = next(filter(None, map(label_in, raised)), "") or span.status or span.label("error.type")
    return cause.partition("Traceback (most recent call last)")[0].strip()


def _fitted(name: str, length: int) -> str:
    """Make a name storable and short enough, keeping different names different."""
    name = storable(name).strip()
    if len(name) <= length:
        return name
    return f"{name[: length - 13]}-{short_digest(name)}"
