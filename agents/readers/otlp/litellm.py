"""LiteLLM, whose spans mix the GenAI conventions with OpenLLMetry's numbered messages."""

from agents.readers.otlp import genai, openllmetry
from agents.readers.otlp.span import Span
from agents.readers.otlp.steps import Step

# LiteLLM names an operation after the function called, which may have an `a` in front for async.
_MODEL_CALLS = {
    f"{prefix}{name}"
    for name in (
        *("chat", "completion", "text_completion", "responses", "anthropic_messages"),
        *("generate_content", "generate_content_stream"),
    )
    for prefix in ("", "a")
}


def is_sender(span: Span) -> bool:
    is_own = span.scope == "litellm" or span.name == "litellm_request"
    return is_own and "openinference.span.kind" not in span.attributes


def read(span: Span, step: Step) -> None:
    if span.label("gen_ai.operation.name", "llm.request.type") not in _MODEL_CALLS:
        genai.read(span, step)
        return
    genai.read_messages(span, step)
    inputs, outputs = openllmetry.numbered_messages(span)
    step.kind, step.inputs = "model", inputs or step.inputs
    if not step.outputs:
        step.outputs = outputs
    elif not any(said.calls for said in step.outputs):  # Tool calls appear only in the numbered messages.
        step.outputs += [said._replace(content="") for said in outputs if said.calls]
