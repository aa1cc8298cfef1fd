"""OpenInference, from Arize's instrumentations."""

import re
from typing import Any

from agents.readers.otlp.messages import message_of, messages_in, result_text
from agents.readers.otlp.span import Span, in_order, text
from agents.readers.otlp.steps import CUT, SpanMessage, SpanToolCall, Step
from agents.text.values import Json, label_in, object_in, parsed

_A_FAILURE = re.compile(r'"status": ?"error"|"is_error": ?true')
# The response is there as JSON, which is too long to parse for one field, or cut short.
_RESPONSE_ID = re.compile(r'"id": ?"((?:chatcmpl-|resp_|msg_)[^"]+)"')


def read(span: Span, step: Step) -> None:
    kind = span.label("openinference.span.kind").upper()
    if not kind:
        return
    metadata = object_in(parsed(span.first("metadata")))
    step.agent = step.agent or _graph_name(span, kind, metadata)
    given, returned = span.first("input.value"), span.first("output.value")
    if kind == "LLM":
        step.kind, step.model = "model", span.label("llm.model_name")
        step.inputs = _messages(span, "llm.input_messages", "user") or _prompt(span, given)
        step.inputs = _with_failures(step.inputs, given)
        step.outputs = _messages(span, "llm.output_messages", "assistant") or _completion(returned)
        if isinstance(returned, str) and (found := _RESPONSE_ID.search(returned)):
            step.call_key = found[1]
    elif kind == "TOOL":
        wrapped = object_in(object_in(parsed(returned)).get("data"))
        call_id = span.first("tool.id", "tool_call.id") or wrapped.get("tool_call_id")
        call_id = label_in(call_id or metadata.get("lc_tool_call_id"))
        step.set_call(
            SpanToolCall(call_id, span.label("tool.name") or span.name, text(given)), result_text(returned)
        )
        step.failed |= wrapped.get("status") == "error"
    elif kind == "AGENT" and "langgraph_node" not in metadata:
        step.kind = "agent"
        replies = [said for said in messages_in(returned, "assistant") if said != CUT]
        step.inputs, step.outputs = messages_in(given, "user"), replies[-1:]


def _graph_name(span: Span, kind: str, metadata: Json) -> str:
    """The agent's name. LangGraph gives it to its outermost span; elsewhere that is as likely a task's."""
    if "langgraph_node" in metadata:
        return label_in(metadata.get("lc_agent_name"))
    is_graph = metadata.get("ls_integration") == "langgraph" and kind in ("AGENT", "CHAIN")
    is_root = span.scope.endswith(".langchain") and kind == "AGENT" and not span.parent
    return span.name if is_graph or is_root else label_in(metadata.get("lc_agent_name"))


def _messages(span: Span, prefix: str, role: str) -> list[SpanMessage]:
    found = []
    for item in span.listed(prefix):
        message = object_in(object_in(item).get("message"))
        # The limit on attributes can leave half of a message, and one with no role cannot be placed.
        if "role" not in message and role == "user":
            continue
        if "contents" in message:
            message["parts"] = _parts(message)
        if name := message.get("function_call_name"):
            message["function_call"] = {
                "name": name,
                "arguments": message.get("function_call_arguments_json"),
            }
        found += message_of(message, role)
    return found


def _with_failures(messages: list[SpanMessage], request: Any) -> list[SpanMessage]:
    """Mark failed results from the raw request, since the flattened messages do not say which they are."""
    if not (isinstance(request, str) and _A_FAILURE.search(request)):
        return messages
    failed = {said.call_id for said in messages_in(request, "user") if said.failed and said.call_id}
    return [said._replace(failed=True) if said.call_id in failed else said for said in messages]


def _parts(message: Json) -> list[Json]:
    parts = [object_in(object_in(part).get("message_content")) for part in in_order(message["contents"])]
    parts = [{"type": "text", **part} for part in parts if part and part.get("type") != "tool_use"]
    # `content` may repeat the text of the parts, or be the only place that has it.
    if not any(part["type"] == "text" for part in parts):
        parts.append({"type": "text", "text": message.get("content")})
    return parts


def _prompt(span: Span, given: Any) -> list[SpanMessage]:
    prompts = span.first("llm.prompts") or [
        object_in(object_in(item).get("prompt")).get("text") for item in span.listed("llm.prompts")
    ]
    request = object_in(parsed(given))
    return messages_in(prompts or request.get("prompt") or request.get("input") or given, "user")


def _completion(returned: Any) -> list[SpanMessage]:
    if choices := in_order(object_in(parsed(returned)).get("choices")):
        returned = object_in(choices[0]).get("message") or object_in(choices[0]).get("text")
    return messages_in(returned, "assistant")
