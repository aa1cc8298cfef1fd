"""The `ai.*` spans of the Vercel AI SDK up to version 6. Version 7 follows the GenAI conventions."""

from agents.readers.otlp.messages import message_of, messages_in, result_text
from agents.readers.otlp.span import Span, first, text
from agents.readers.otlp.steps import SpanMessage, SpanToolCall, Step
from agents.text.values import object_in, parsed

_CALLS = {"ai.generateText", "ai.streamText", "ai.generateObject", "ai.streamObject"}


def read(span: Span, step: Step) -> None:
    operation = span.label("ai.operationId") or span.name
    call, _, stage = operation.rpartition(".")
    if operation == "ai.toolCall":
        arguments = text(span.first("ai.toolCall.args", "ai.toolCall.input"))
        made = SpanToolCall(span.label("ai.toolCall.id"), span.label("ai.toolCall.name"), arguments)
        step.set_call(made, result_text(span.first("ai.toolCall.result", "ai.toolCall.output")))
    elif call in _CALLS and stage in ("doGenerate", "doStream"):
        step.kind, step.outputs = "model", _response(span)
        step.inputs = messages_in(span.first("ai.prompt.messages"), "user")
    elif operation in _CALLS:
        prompt = object_in(parsed(span.first("ai.prompt")))
        step.kind, step.outputs = "agent", _response(span)
        step.inputs = messages_in(prompt.get("system"), "system")
        step.inputs += messages_in(first(prompt, "messages", "prompt"), "user")


def _response(span: Span) -> list[SpanMessage]:
    message = {
        "content": span.first("ai.response.text", "ai.response.object", "ai.result.text"),
        "reasoning": span.first("ai.response.reasoning"),
        "tool_calls": span.first("ai.response.toolCalls", "ai.result.toolCalls"),
    }
    return message_of(message, "assistant")
