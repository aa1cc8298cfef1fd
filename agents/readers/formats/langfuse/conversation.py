"""One conversation from Langfuse's observations, in which every generation may repeat the history."""

from collections import Counter
from typing import Any

from agents.readers.formats.conversations import messages_of_request, tools_of_request
from agents.readers.formats.exchanges import messages_of_response
from agents.readers.formats.langfuse.rows import Row
from agents.readers.messages import as_chat, is_message, likeness, with_thinking_apart
from agents.readers.otlp.tools import tool_described, tools_offered
from agents.readers.values import Json, decoded, kind_of, list_in, object_in, objects_in, paragraphs, present
from agents.text import as_text
from agents.tool_definitions import Definition, definitions_in


def messages_of(rows: list[Row]) -> list[Json]:
    """`rows` are of one session, in order of time."""
    conversation = _Conversation()
    with_content = {row.trace_id for row in rows if row.kind == "GENERATION" and row.fields.get("input")}
    wrappers = {row.parent_id for row in rows if row.kind == "GENERATION" and row.fields.get("output")}
    for row in rows:
        if row.kind == "GENERATION" and row.id not in wrappers:
            conversation.add_input(row)
            conversation.add_output(row)
        elif row.kind == "TRACE":
            if row.trace_id not in with_content:
                conversation.add_input(row)
                conversation.closing.append(row)
        elif row.kind != "GENERATION":
            conversation.add_tool(row)
    conversation.close()
    # Frameworks often leave the system prompt out of the generations, and give it to the agent's span.
    opening = (
        one for row in rows if row.kind == "AGENT" for one in _messages(row.fields.get("input"), "user")
    )
    replies = (object_in(decoded(row.fields.get("output"))) for row in rows if row.kind == "GENERATION")
    prompts = [one for one in opening if one.get("role") == "system"]
    prompts += [
        {"role": "system", "content": one["instructions"]} for one in replies if one.get("instructions")
    ]
    roles = [one.get("role") for one in conversation.messages]
    return (prompts[:1] if roles and "system" not in roles else []) + conversation.messages


def tools_of(rows: list[Row]) -> list[Definition]:
    """From generations' requests and replies, and from the spans that observations were made of."""
    offered: list[Any] = []
    described = []
    for row in rows:
        if row.kind == "GENERATION":
            sent, reply = decoded(row.fields.get("input")), object_in(decoded(row.fields.get("output")))
            listed = objects_in(object_in(sent).get("messages", sent))
            offered += [one["content"] for one in listed if _defines_a_tool(one)]
            offered += [tools_of_request(object_in(sent)), objects_in(reply.get("tools"))]
        attributes = object_in(object_in(decoded(row.fields.get("metadata"))).get("attributes"))
        offered += tools_offered(attributes)
        described += tool_described(attributes)
    return definitions_in([offered, described])


class _Conversation:
    def __init__(self) -> None:
        self.messages: list[Json] = []
        self.closing: list[Row] = []
        """Traces known only by their own input and output. The output comes after their tools."""
        self._seen: Counter[str] = Counter()
        self._unanswered: list[Json] = []
        self._traces: set[str] = set()

    def add_input(self, row: Row) -> None:
        is_new_turn = row.trace_id not in self._traces
        if is_new_turn:
            self.close()
        self._traces.add(row.trace_id)
        sent = _messages(row.fields.get("input"), "user")
        met: Counter[str] = Counter()
        for message in sent:
            met[key := likeness(message)] += 1
            # A user may well say "yes" twice, to an agent that is sent no history.
            is_prompt = is_new_turn and message is sent[-1] and message.get("role") == "user"
            if is_prompt or met[key] > self._seen[key]:
                self._add(message, row.started_at)

    def add_output(self, row: Row) -> None:
        for message in _messages(row.fields.get("output"), "assistant"):
            self._add(message, row.ended_at)

    def close(self) -> None:
        while self.closing:
            row = self.closing.pop()
            for message in _messages(row.fields.get("output"), "assistant"):
                if message.get("role") == "assistant" or not self._seen[likeness(message)]:
                    self._add(message, row.ended_at)

    def add_tool(self, row: Row) -> None:
        """Tools carry no call id, and some frameworks record them as plain spans: the name tells."""
        name = row.name.removeprefix("execute_tool ").removeprefix("running tool: ")
        waiting = [call for call in self._unanswered if _function(call).get("name") == name]
        arguments, output = decoded(row.fields.get("input")), decoded(row.fields.get("output"))
        failed = row.fields.get("level") == "ERROR"
        if not waiting and row.kind == "TOOL" and (arguments or output):
            waiting = [{"id": row.id, "name": name or "tool", "arguments": arguments}]
            self._add({"role": "assistant", "tool_calls": waiting}, row.started_at)
        if not waiting or (output is None and not failed):
            return
        call = next(
            (one for one in waiting if decoded(_function(one).get("arguments")) == arguments), waiting[0]
        )
        if kind_of(output) == "tool":  # LangChain's message around the result.
            failed, output = failed or output.get("status") == "error", output.get("content")
        if failed:
            why = row.fields.get("statusMessage") or row.fields.get("status_message")
            output = paragraphs(as_text(output) if output else None, why)
        result = {
            "role": "tool",
            "tool_call_id": call.get("id"),
            "content": output,
            "is_error": failed or None,
        }
        self._unanswered = [one for one in self._unanswered if one is not call]
        self._add(result, row.ended_at)

    def _add(self, message: Json, when: str | None) -> None:
        self._seen[likeness(message)] += 1
        self.messages.append(message | present(timestamp=when))
        if calls := objects_in(message.get("tool_calls")):
            self._unanswered += calls
        elif answered := message.get("tool_call_id"):
            self._unanswered = [call for call in self._unanswered if call.get("id") != answered]


def _function(call: Json) -> Json:
    return object_in(call.get("function")) or call


def _messages(value: Any, role: str) -> list[Json]:
    """An input or an output is whatever the framework had in hand: messages, a request, a reply, or text."""
    value = decoded(value)
    if value in (None, "", [], {}):
        return []
    holder = object_in(value)
    found = [value] if is_message(value) else list_in(value)
    if holder and not found:
        found = messages_of_response(holder) if role == "assistant" else []
        found = found or (messages_of_request(holder) if role == "user" or "messages" in holder else [])
    if not any(map(is_message, found)):
        has_blocks = bool(found) and all(map(kind_of, found))
        found = [{"role": role, "content": found if has_blocks else as_text(value)}]
    messages = as_chat(one for one in found if is_message(one) and not _defines_a_tool(one))
    return [with_thinking_apart(one) for one in messages]


def _defines_a_tool(message: Json) -> bool:
    """Langfuse's LangChain handler lists the tools on offer among the messages."""
    offered = object_in(message.get("content")).keys() & {"function", "input_schema", "parameters"}
    return message.get("role") == "tool" and not message.get("tool_call_id") and bool(offered)
