"""Claude Code's spans and log events. Either will do alone, but only the events have its replies."""

from agents.readers.formats.claude_code import MessageBuilder
from agents.readers.otlp.span import Span, first, text
from agents.readers.otlp.steps import SpanMessage, SpanToolCall, Step
from agents.text.values import object_in, parsed, present

PREFIX = "claude_code."

_REQUESTS = ("llm_request", "api_request", "api_error", "assistant_response")
# Query sources that are the conversation. Others are background calls, such as naming the session.
_CONVERSATION = ("repl_main_thread", "sdk", "agent")
_REJECTED = "Not run: permission was refused."


def is_sender(span: Span) -> bool:
    return span.name.startswith(PREFIX)


def read(span: Span, step: Step) -> None:
    name = span.name.removeprefix(PREFIX)
    step.failed |= name == "api_error" or span.first("success") in (False, "false")
    if name in ("interaction", "user_prompt"):
        step.kind, step.inputs = "agent", _prompt(span)
    elif name in _REQUESTS:
        _read_request(span, step)
    elif name in ("tool", "tool_result"):
        _read_tool(span, step)
    elif name in ("tool_decision", "tool.blocked_on_user") and span.first("decision") == "reject":
        _read_tool(span, step)
        step.failed, step.event, step.outputs = True, span.name, [SpanMessage("tool", _REJECTED)]
        step.mark = "rejected" if span.label("source").startswith("user") else ""
    elif name == "tool.execution" and step.failed:  # The tool's own span never fails.
        _read_tool(span, step)
        step.event = span.name
    step.agent = ""  # Any agent that the span names is a sub-agent.
    if span.first("agent_id"):
        step.mark = step.mark or "delegated"


def _prompt(span: Span) -> list[SpanMessage]:
    """The messages in a prompt, which as in log files may be from the harness or another agent."""
    conversation = MessageBuilder(is_sub_agent=False)
    if prompt := text(span.first("user_prompt", "prompt")):
        conversation.add({"type": "user", "message": {"content": prompt}})
    return [
        SpanMessage("developer" if "from_agent" in one else one["role"], one["content"])
        for one in conversation.entries
    ]


def _read_request(span: Span, step: Step) -> None:
    step.kind, step.model = "model", span.label("gen_ai.response.model", "model")
    # Some providers give no id, and then the time alone tells which request an event is of.
    step.call_key = span.label("request_id") or "request"
    step.error = span.label("error")
    is_spoken = span.first("agent_id") or (span.label("query_source") or "sdk").startswith(_CONVERSATION)
    if is_spoken and (reply := text(span.first("response", "response.model_output"))):
        step.outputs = [SpanMessage("assistant", reply)]
    if (fresh := span.count("input_tokens")) is not None:
        step.cached_tokens = span.count("cache_read_tokens")
        step.cache_write_tokens = span.count("cache_creation_tokens")
        step.input_tokens = fresh + (step.cached_tokens or 0) + (step.cache_write_tokens or 0)
        step.output_tokens, step.cost_usd = span.count("output_tokens"), span.amount("cost_usd")


def _read_tool(span: Span, step: Step) -> None:
    name = span.label("tool_name") or "tool"
    details = span.attributes | object_in(parsed(span.first("tool_parameters")))
    # Long values are cut short in `tool_input`, but a command is whole beside it.
    arguments = object_in(parsed(span.first("tool_input"))) | present(
        command=first(details, "full_command"), file_path=first(details, "file_path")
    )
    output = next((event.attributes for event in span.events if event.name == "tool.output"), {})
    # For a file that was written, `content` is what went in.
    result = first(output, "output", "diff") or (None if name == "Write" else first(output, "content"))
    call = SpanToolCall(span.label("tool_use_id"), name, text(arguments or None))
    step.set_call(call, text(result) or span.label("error"))
    step.call_key = call.id or name
