"""Spans and log records to steps. A new convention is one module with a `read`, and one entry in the list."""

import hashlib
import re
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
from agents.readers.otlp.events import Placer, is_about_a_model
from agents.readers.otlp.libraries import library_of
from agents.readers.otlp.limits import MAX_SPANS, TooLargeError
from agents.readers.otlp.span import LogRecord, Span, digest, first, label
from agents.readers.otlp.steps import Said, Step
from agents.readers.otlp.tools import tool_described, tools_offered
from agents.text import as_text, shorten, storable

# A span can follow several at once. The first that finds messages in it has the last word.
CONVENTIONS = (openinference.read, vercel.read, openllmetry.read, genai.read)
# These go their own way, and nothing else reads what they send.
_SENDERS = (claude_code, gemini_cli, litellm, adk)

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


class RefusalError(Exception):
    """One span or log record cannot be stored. The message says why."""


def steps_in(spans: Iterable[Span]) -> tuple[list[Step], list[str]]:
    """The steps, and for each span or log record that was refused, why."""
    steps, refusals, placer = [], [], Placer()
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


def _event_of(record: LogRecord, placer: Placer) -> Step | None:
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
    step.service = _fitted(label(first(span.resource, "gen_ai.agent.name", "service.name")), MAX_NAME_LENGTH)
    step.session = _fitted(_session_id(span), MAX_ID_LENGTH)
    if step.kind in ("model", "agent"):
        step.model, step.library = step.model or span.label(*_MODELS), library_of(span)
        step.call_key = step.call_key or span.label("gen_ai.response.id", "ai.response.id")
        if not step.has_usage:
            _read_usage(span, step)
        step.error = shorten(step.error or _error(span), _MAX_ERROR_LENGTH) if step.failed else ""
    elif step.kind == "tool":
        step.call_key = step.call_key or step.inputs[0].calls[0].id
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
    if steering := next(filter(None, map(_STEERING.match, map(label, causes))), None):
        step.failed, step.outputs, step.mark = False, [], "" if steering[1] else "paused"
    elif step.failed and not step.outputs:
        step.outputs = [Said("tool", _error(span))]


def _tools(span: Span, step: Step) -> str:
    if step.kind == "other":
        return ""
    if step.kind == "tool":
        found = tool_described(span.attributes, step.inputs[0].calls[0].name)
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
    return label(first(chosen, *_APP_SESSION_KEYS) or first(span.resource, *_SESSION_KEYS))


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
    cause = next(filter(None, map(label, raised)), "") or span.status or span.label("error.type")
    return cause.partition("Traceback (most recent call last)")[0].strip()


def _fitted(name: str, length: int) -> str:
    """Make a name storable and short enough, keeping different names different."""
    name = storable(name).strip()
    if len(name) <= length:
        return name
    return f"{name[: length - 13]}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"
