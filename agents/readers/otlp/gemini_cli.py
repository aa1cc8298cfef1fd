"""Gemini CLI's spans and log events. Spans cut each prompt at 10,000 characters, and the events do not."""

import re
from itertools import groupby
from typing import Any

from agents.readers.otlp.messages import message_of, messages_in
from agents.readers.otlp.span import LogRecord, Span, text
from agents.readers.otlp.steps import CUT, SpanMessage, SpanToolCall, Step
from agents.text.values import Json, list_in, object_in, objects_in, parsed, text_in

_CUT_MARK = re.compile(r"\.\.\.\[TRUNCATED: original length \d+\]\Z")
_CONTEXT = re.compile(r"\s*(<(session_context|state_snapshot)>.*?(?:</\2>|\Z))\s*(.*)", re.DOTALL)


def is_sender(span: Span) -> bool:
    named = "gemini-cli" in (span.scope, span.attributes.get("gen_ai.agent.name"))
    return named or span.name.startswith("gemini_cli.")


def read(span: Span, step: Step) -> None:
    is_event = isinstance(span, LogRecord)
    match span.name if is_event else span.label("gen_ai.operation.name"):
        case "llm_call":
            step.kind, step.call_key = "model", span.label("gen_ai.prompt.name")
            _read_messages(span, step)
        case "gen_ai.client.inference.operation.details" if span.parent:
            _read_messages(span, step)  # The step gets no kind, since it repeats the events below.
        case "gemini_cli.user_prompt":
            step.kind, step.call_key = "agent", span.label("prompt_id")
            step.inputs = message_of({"content": span.first("prompt")}, "user")
        case "gemini_cli.api_request" | "gemini_cli.api_response" | "gemini_cli.api_error":
            _read_request(span, step)
        case "tool_call":
            _read_tool_span(span, step)
        case "gemini_cli.tool_call":
            _set_call(step, "", span.label("function_name"), span.first("function_args"), span.label("error"))
            shell_failed = object_in(parsed(span.first("metadata"))).get("isError") is True
            step.failed = shell_failed or span.first("success") is False
            step.mark = "rejected" if span.first("decision") == "reject" else ""


def _read_messages(span: Span, step: Step) -> None:
    step.inputs = _prompt(_unmarked(span.first("gen_ai.input.messages")))
    step.outputs = _reply(_unmarked(span.first("gen_ai.output.messages")))


def _read_request(span: Span, step: Step) -> None:
    # All the calls of a turn share this id.
    step.kind, step.call_key, step.model = "model", span.label("prompt_id"), span.label("model")
    step.failed, step.error = span.name.endswith("error"), span.label("error")
    if span.label("role").startswith("utility"):
        step.mark = "aside"
    else:
        step.mark = "delegated" if span.label("role") == "subagent" else ""
        step.inputs = _prompt(span.first("request_text"))
        sent = parsed(span.first("response_text"))
        chunks = objects_in(sent if isinstance(sent, list) else [sent])
        contents = [one.get("content") for chunk in chunks for one in objects_in(chunk.get("candidates"))[:1]]
        step.outputs = _reply(contents if chunks else sent)
    if (prompt := span.count("input_token_count")) is not None:
        step.input_tokens = prompt + (span.count("tool_token_count") or 0)
        step.output_tokens = sum(span.count(f"{kind}_token_count") or 0 for kind in ("output", "thoughts"))
        step.cached_tokens = span.count("cached_content_token_count")


def _read_tool_span(span: Span, step: Step) -> None:
    request, done = (object_in(parsed(span.first(f"gen_ai.{way}.messages"))) for way in ("input", "output"))
    response = object_in(done.get("response"))
    results = message_of({"parts": list_in(response.get("responseParts"))}, "user")
    result = next((said.content for said in results if said.role == "tool"), "")
    _set_call(
        step, span.label("gen_ai.tool.call_id"), span.label("gen_ai.tool.name"), request.get("args"), result
    )
    shell_failed = object_in(response.get("data")).get("isError") is True
    step.failed |= shell_failed or done.get("status") in ("error", "cancelled")


def _set_call(step: Step, call_id: str, name: str, arguments: Any, result: str) -> None:
    step.set_call(_with_bare_id(SpanToolCall(call_id, name, text(parsed(arguments)))), result)
    step.call_key = name  # The event has no id.


def _with_bare_id(call: SpanToolCall) -> SpanToolCall:
    """Strip the tool's name from a call's id, as Gemini CLI does before the model sees it."""
    return call._replace(id=call.id.removeprefix(f"{call.name}__"))


def _unmarked(sent: Any) -> Any:
    return _CUT_MARK.sub("", sent) if isinstance(sent, str) else sent


def _prompt(sent: Any) -> list[SpanMessage]:
    found = []
    for said in messages_in(sent, "user"):
        if said.role == "user" and (parts := _CONTEXT.match(said.content)):  # The harness speaks first.
            found += [
                SpanMessage("system", parts[1]),
                *([said._replace(content=parts[3])] if parts[3] else []),
            ]
        elif said.role == "system" and said.content and found and said != CUT:
            found.append(said._replace(role="assistant"))  # So its GenAI events call the model.
        else:
            found.append(said)
    return _with_bare_ids(found)


def _reply(sent: Any) -> list[SpanMessage]:
    """The messages of a reply, which is a list of chunks if it was streamed."""
    chunks = parsed(sent)
    parts = [part for chunk in objects_in(chunks) for part in objects_in(chunk.get("parts"))]
    if not parts:
        return _with_bare_ids(messages_in(sent, "assistant"))
    whole: list[Json] = []
    for key, run in groupby(parts, _text_key):
        alike = list(run)
        whole += (
            [{"text": "".join(text_in(one[key[0]]) for one in alike), "thought": key[1]}] if key else alike
        )
    return _with_bare_ids(message_of({"parts": whole}, "assistant"))


def _text_key(part: Json) -> tuple[str, bool] | None:
    if "text" in part:
        return "text", part.get("thought") is True
    return ("content", False) if part.get("type") == "text" and "content" in part else None


def _with_bare_ids(messages: list[SpanMessage]) -> list[SpanMessage]:
    bare = {call.id: _with_bare_id(call).id for said in messages for call in said.calls}
    return [
        said._replace(
            calls=tuple(map(_with_bare_id, said.calls)), call_id=bare.get(said.call_id, said.call_id)
        )
        for said in messages
    ]
