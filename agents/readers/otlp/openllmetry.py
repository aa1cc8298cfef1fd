"""OpenLLMetry's own spans: those of its decorators, and the numbered messages of its older releases."""

from typing import Any

from agents.readers.otlp.messages import message_of, messages_in, result_text
from agents.readers.otlp.span import Span, first, text
from agents.readers.otlp.steps import SpanMessage, SpanToolCall, Step
from agents.text.values import Json, label_in, object_in, parsed


def read(span: Span, step: Step) -> None:
    kind, name = span.label("traceloop.span.kind"), span.label("traceloop.entity.name")
    given, returned = span.first("traceloop.entity.input"), span.first("traceloop.entity.output")
    if kind == "tool" and (given or not span.first("gen_ai.tool.call.arguments")):
        result = parsed(returned)
        if isinstance(result, dict) and result.keys() == {"output", "kwargs"}:
            returned = result["output"]
        call_id = span.first("gen_ai.tool.call.id") or _options(given).get("tool_call_id")
        name = span.label("gen_ai.tool.name") or name or span.name
        step.set_call(SpanToolCall(label_in(call_id), name, text(_arguments(given))), result_text(returned))
    elif kind == "agent":
        step.kind, step.agent = "agent", step.agent or name
        step.inputs = messages_in(_arguments(given), "user")
        step.outputs = messages_in(returned, "assistant")[-1:]
    elif span.label("llm.request.type", "gen_ai.operation.name") not in ("embedding", "embeddings", "rerank"):
        inputs, outputs = numbered_messages(span)
        if inputs or outputs or span.first("llm.request.type"):
            step.kind, step.inputs, step.outputs = "model", inputs, outputs


def numbered_messages(span: Span) -> tuple[list[SpanMessage], list[SpanMessage]]:
    """The prompt and the reply, from numbered attributes."""
    return (
        _messages(span, "gen_ai.prompt", "user") or _messages(span, "llm.prompts", "user"),
        _messages(span, "gen_ai.completion", "assistant") or _messages(span, "llm.completions", "assistant"),
    )


def _messages(span: Span, prefix: str, role: str) -> list[SpanMessage]:
    return [said for item in span.listed(prefix) for said in message_of(object_in(item), role)]


def _options(given: Any) -> Json:
    return object_in(object_in(parsed(given)).get("kwargs"))


def _arguments(given: Any) -> Any:
    """Unwrap the `{args, kwargs}` of a decorated function, or the `{inputs, …}` of a LangChain tool."""
    sent = object_in(parsed(given))
    if "input_str" in sent:
        return first(sent, "inputs", "input_str")
    if sent.keys() != {"args", "kwargs"} or not isinstance(positional := sent["args"], list):
        return given
    if len(positional) == 1 and not sent["kwargs"]:
        return positional[0]
    return ({"args": positional} if positional else {}) | _options(given) or None
