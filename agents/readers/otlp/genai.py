"""OpenTelemetry's GenAI conventions: messages in attributes, in events on the span, or in log events."""

from typing import Any

from agents.readers.otlp.messages import message_of, messages_in, result_text
from agents.readers.otlp.span import Event, LogRecord, Span, first, nested, text
from agents.readers.otlp.steps import CUT, SpanMessage, SpanToolCall, Step, StepKind
from agents.text.values import Json, label_in, object_in, objects_in, parsed

_KINDS: dict[str, StepKind] = {
    **dict.fromkeys(("chat", "text_completion", "generate_content", "completion", "responses"), "model"),
    **dict.fromkeys(("invoke_agent", "invoke_workflow"), "agent"),
    "execute_tool": "tool",
}
_ROLE_EVENTS = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}
MESSAGE_EVENTS = {*_ROLE_EVENTS, "gen_ai.choice"}
DETAILS = "gen_ai.client.inference.operation.details"
EVENTS = {*MESSAGE_EVENTS, DETAILS}
_MODEL_SIGNS = (
    *("gen_ai.request.model", "gen_ai.response.model", "gen_ai.input.messages", "gen_ai.output.messages"),
    *("gen_ai.usage.input_tokens", "gen_ai.usage.output_tokens", "gen_ai.usage.prompt_tokens"),
)


def read(span: Span, step: Step) -> None:
    kind = _kind(span)
    if kind == "tool":
        _read_tool(span, step)
    elif kind != "other":
        step.kind = kind
        read_messages(span, step)


def read_messages(span: Span, step: Step) -> None:
    events = _events(span)
    sent = _with_events(span, events)
    inputs, outputs = _messages(sent)
    inputs = inputs or [said for event in events for said in _event_message(event)]
    if not any(said.role == "system" and said != CUT for said in inputs):
        inputs = messages_in(first(sent, "gen_ai.system_instructions"), "system") + inputs
    step.inputs = inputs
    step.outputs = outputs or [said for event in events for said in _choice(event)]


def _with_events(span: Span, events: list[Event]) -> Json:
    """The span's attributes, merged with those in its details event and older content events."""
    return {key: value for event in events for key, value in event.attributes.items()} | span.attributes


def _messages(sent: Json) -> tuple[list[SpanMessage], list[SpanMessage]]:
    return (
        messages_in(first(sent, "gen_ai.input.messages", "gen_ai.prompt"), "user"),
        messages_in(first(sent, "gen_ai.output.messages", "gen_ai.completion"), "assistant"),
    )


def _kind(span: Span) -> StepKind:
    if operation := span.label("gen_ai.operation.name"):
        # Senders make up names of their own. A model that answers with messages was called all the same.
        answers = span.first("gen_ai.request.model") and span.first("gen_ai.output.messages")
        return _KINDS.get(operation, "model" if answers else "other")
    if isinstance(span, LogRecord):
        return "model"
    if span.first("openinference.span.kind", "traceloop.span.kind", "llm.request.type", "ai.operationId"):
        return "other"  # Its own convention has said that it is none of these.
    if span.first("gen_ai.tool.name"):
        return "tool"
    talks = any(event.name in MESSAGE_EVENTS for event in span.events)
    return "model" if talks or span.first(*_MODEL_SIGNS) is not None else "other"


def _events(span: Span) -> list[Event]:
    """The span's events, with those that early pydantic-ai lists in an attribute."""
    if isinstance(span, LogRecord):
        return [Event(span.name, object_in(span.attributes["body"]) or span.attributes)]
    inline = objects_in(parsed(span.first("events")))
    return span.events + [Event(label_in(one.get("event.name")), one) for one in inline]


def _body(event: Event) -> Json:
    sent = parsed(first(event.attributes, "gen_ai.event.content", "body"))
    body = object_in(sent) or ({"content": sent} if isinstance(sent, str) else {}) | event.attributes
    # Google's libraries put a whole message there, whose own role counts.
    inner = object_in(body.get("content"))
    return inner if "parts" in inner else body


def _event_message(event: Event) -> list[SpanMessage]:
    role = _ROLE_EVENTS.get(event.name)
    return message_of(_body(event), role) if role else []


def _choice(event: Event) -> list[SpanMessage]:
    if event.name != "gen_ai.choice":
        return []
    body = _body(event)
    message = body.get("message") or nested(body, "message") or body
    fields = object_in(parsed(message))
    if not fields.keys() & {"role", "content", "parts", "tool_calls"}:
        fields = {} if isinstance(message, dict) else {"content": message}
    return message_of({"tool_calls": body.get("tool_calls"), **fields}, "assistant")


def _read_tool(span: Span, step: Step) -> None:
    sent = _with_events(span, _events(span))
    messages = [said for way in _messages(sent) for said in way]
    arguments: Any = first(sent, "gen_ai.tool.call.arguments", "tool_arguments", "gen_ai.tool.arguments")
    result: Any = first(sent, "gen_ai.tool.call.result", "tool_response", "gen_ai.tool.output")
    for event in span.events:
        if event.name == "gen_ai.tool.message" and arguments is None:
            arguments = event.attributes.get("content")
        elif event.name == "gen_ai.choice" and result is None:
            result = parsed(event.attributes.get("message"))
    if arguments is None:
        arguments = next((call.arguments for said in messages for call in said.calls), None)
    if result is None:
        result = next((said.content for said in messages if said.role == "tool"), None)
    name = span.label("gen_ai.tool.name") or span.name.removeprefix("execute_tool ")
    step.set_call(SpanToolCall(span.label("gen_ai.tool.call.id"), name, text(arguments)), result_text(result))
    step.failed |= span.first("gen_ai.tool.status") == "error"
