"""Which library made a span, and what makes that library record messages."""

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
    "OpenTelemetry GenAI": (
        "OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental "
        "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=span_only"
    ),
}

_SCOPES = {"pydantic-ai": "Pydantic AI", "ai": "Vercel AI SDK 6", "gen_ai": "Vercel AI SDK 7"}
# OpenLLMetry names its scopes as OpenTelemetry's own instrumentations do, so its attributes must tell.
_OPENLLMETRY_KEYS = ("traceloop.", "llm.request.type", "gen_ai.is_streaming", "gen_ai.usage.total_tokens")


def library_of(span: Span) -> str:
    if "openinference.span.kind" in span.attributes:
        return "OpenInference"
    if span.scope in _SCOPES:
        return _SCOPES[span.scope]
    if "ai.operationId" in span.attributes:
        return "Vercel AI SDK 6"
    if any(key.startswith(_OPENLLMETRY_KEYS) for key in span.attributes):
        return "OpenLLMetry"
    return "OpenTelemetry GenAI"
