"""Which library made a span, and what makes that library record messages."""

from agents.readers.otlp import adk, claude_code, gemini_cli, litellm
from agents.readers.otlp.span import Span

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

_SENDERS = {claude_code: "Claude Code", gemini_cli: "Gemini CLI", litellm: "LiteLLM", adk: "Google ADK"}
_SCOPES = {
    "pydantic-ai": "Pydantic AI",
    "ai": "Vercel AI SDK 6",
    "gen_ai": "Vercel AI SDK 7",
    "agent_framework": "Microsoft Agent Framework",
}
# OpenLLMetry names its scopes as OpenTelemetry's own instrumentations do, so its attributes must tell.
_OPENLLMETRY_KEYS = ("traceloop.", "llm.request.type", "gen_ai.is_streaming", "gen_ai.usage.total_tokens")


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
