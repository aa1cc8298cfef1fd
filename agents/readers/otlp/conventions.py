"""Spans to steps. A new convention is one module with a `read`, and one entry in the list."""

import hashlib
import re
from collections.abc import Iterable

from agents.fields import MAX_ID_LENGTH, MAX_NAME_LENGTH
from agents.readers.otlp import genai, openinference, openllmetry, vercel
from agents.readers.otlp.libraries import library_of
from agents.readers.otlp.limits import MAX_SPANS, TooLargeError
from agents.readers.otlp.span import Span, first, label
from agents.readers.otlp.steps import Said, Step
from agents.readers.otlp.tools import tool_described, tools_offered
from agents.text import as_text, shorten, storable

# A span can follow several at once. The first that finds messages in it has the last word.
CONVENTIONS = (openinference.read, vercel.read, openllmetry.read, genai.read)

_AGENT_KEYS = ("gen_ai.agent.name", "agent.name", "ai.telemetry.functionId")
_SESSION_KEYS = ("session.id", "gen_ai.conversation.id", "langfuse.session.id", "session_id")
# Under these prefixes the key is the app's own choice.
_APP_PREFIXES = ("ai.telemetry.metadata.", "ai.settings.context.", "traceloop.association.properties.")
_APP_SESSION_KEYS = ("sessionid", "conversationid", "threadid", "chatid")
_DEFAULT_NAMES = {"agent", "LangGraph", "Agent workflow", "Strands Agents"}

_MAX_ERROR_LENGTH = 500

_INPUT_TOKENS = (
    *("llm.token_count.prompt", "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
    *("ai.usage.inputTokens", "ai.usage.promptTokens", "gen_ai.aggregated_usage.input_tokens"),
)
_OUTPUT_TOKENS = (
    *("llm.token_count.completion", "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
    *("ai.usage.outputTokens", "ai.usage.completionTokens", "gen_ai.aggregated_usage.output_tokens"),
)
_CACHE_READS = (
    *("llm.token_count.prompt_details.cache_read", "gen_ai.usage.cache_read.input_tokens"),
    *("gen_ai.usage.cache_read_input_tokens", "gen_ai.usage.details.cache_read_tokens"),
    *("ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens"),
)
_CACHE_WRITES = (
    *("llm.token_count.prompt_details.cache_write", "gen_ai.usage.cache_creation.input_tokens"),
    *("gen_ai.usage.cache_creation_input_tokens", "gen_ai.usage.details.cache_write_tokens"),
    "ai.usage.inputTokenDetails.cacheWriteTokens",
)
_MODELS = ("gen_ai.response.model", "ai.response.model", "gen_ai.request.model", "ai.model.id")


def steps_in(spans: Iterable[Span]) -> tuple[list[Step], list[str]]:
    """The steps, and for each span that was refused, why."""
    steps, refusals = [], []
    for number, span in enumerate(spans):
        if number == MAX_SPANS:
            raise TooLargeError(f"holds more than {MAX_SPANS:,} spans")
        if not span.trace:
            refusals.append("a span's traceId is missing, all zeros or not 16 bytes")
        elif not span.id:
            refusals.append("a span's spanId is missing, all zeros or not 8 bytes")
        elif span.attributes.get("logfire.span_type") != "pending_span":  # The finished span follows.
            try:
                steps.append(_step_of(span))
            except RecursionError:
                refusals.append(f"span {span.id} holds JSON that is nested too deeply")
    return steps, refusals


def _step_of(span: Span) -> Step:
    step = Step(span.trace, span.id, span.parent, start=span.start or span.end, end=max(span.start, span.end))
    step.failed = span.failed or "error.type" in span.attributes
    step.agent = span.label(*_AGENT_KEYS)
    for read in CONVENTIONS:
        read(span, step)
        if step.has_messages:
            break
    step.agent = "" if step.agent in _DEFAULT_NAMES else _fitted(step.agent, MAX_NAME_LENGTH)
    step.service = _fitted(label(first(span.resource, "gen_ai.agent.name", "service.name")), MAX_NAME_LENGTH)
    step.session = _fitted(_session_id(span), MAX_ID_LENGTH)
    if step.kind in ("model", "agent"):
        step.model, step.library = step.model or span.label(*_MODELS), library_of(span)
        _read_usage(span, step)
        step.error = shorten(_error(span), _MAX_ERROR_LENGTH) if step.failed else ""
    elif step.kind == "tool" and step.failed and not step.outputs:
        step.outputs = [Said("tool", _error(span))]
    step.tools = _tools(span, step)
    return step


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
    cache = (step.cached_tokens or 0) + (step.cache_write_tokens or 0)
    # The conventions count the cache within the input. A figure too small for that is Anthropic's own.
    if step.input_tokens is not None and step.input_tokens < cache:
        step.input_tokens += cache


def _error(span: Span) -> str:
    raised = (event.attributes.get("exception.message") for event in span.events)
    cause = next(filter(None, map(label, raised)), "") or span.status or span.label("error.type")
    return cause.partition("Traceback (most recent call last)")[0].strip()


def _fitted(name: str, length: int) -> str:
    """Storable and short enough, with different names still different."""
    name = storable(name).strip()
    if len(name) <= length:
        return name
    return f"{name[: length - 13]}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"
