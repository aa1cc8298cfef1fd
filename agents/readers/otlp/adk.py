"""Google ADK's own attributes: the request, the response and a tool's data, each as JSON."""

from typing import Any

from agents.readers.otlp import genai
from agents.readers.otlp.messages import message_of, messages_in
from agents.readers.otlp.span import Span, text
from agents.readers.otlp.steps import Step
from agents.text.values import object_in, parsed

SCOPE = "gcp.vertex.agent"


def is_sender(span: Span) -> bool:
    return span.scope == SCOPE and "openinference.span.kind" not in span.attributes


def read(span: Span, step: Step) -> None:
    if span.first("gen_ai.tool.name") == "(merged tools)":  # Each of the merged calls has a span of its own.
        return
    genai.read(span, step)
    if step.kind == "tool":
        call, result = step.call, "".join(said.content for said in step.outputs)
        # The model never sees the ids that ADK makes up.
        call_id = "" if call.id.startswith("adk-") else call.id
        arguments = call.arguments or text(_own(span, "tool_call_args"))
        step.set_call(
            call._replace(id=call_id, arguments=arguments), result or text(_own(span, "tool_response"))
        )
    elif step.kind == "model":
        step.call_key = span.label(f"{SCOPE}.event_id")  # Version 1 makes two spans of a call.
        request, response = object_in(_own(span, "llm_request")), object_in(_own(span, "llm_response"))
        system = object_in(request.get("config")).get("system_instruction")
        prompt = messages_in(system, "system") + messages_in(request.get("contents"), "user")
        step.inputs = step.inputs or prompt
        step.outputs = step.outputs or message_of(object_in(response.get("content")), "assistant")


def _own(span: Span, name: str) -> Any:
    """One of ADK's attributes, parsed; None for the empty object that means content is switched off."""
    return parsed(span.first(f"{SCOPE}.{name}")) or None
