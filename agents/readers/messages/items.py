"""Items of OpenAI's Responses API: a flat list in which reasoning, text and each call stand apart."""

from typing import Any

from agents.fields import content_as_text
from agents.readers.messages.blocks import reasoning_in
from agents.readers.values import Json, first_of, kind_of, list_in, object_in, paragraphs, present

_OUTPUTS = ("_call_output", "tool_search_output")
# Bookkeeping between client and server, in which nothing is said or done.
_SILENT = {"item_reference", "compaction", "mcp_list_tools", "mcp_approval_request", "mcp_approval_response"}
_ARGUMENTS = ("arguments", "input", "action", "operation", "queries", "code", "revised_prompt")
_TEXT_PARTS = {"input_text", "output_text"}


def is_item(value: Json) -> bool:
    """Whether a value is an item of OpenAI's Responses API, which lists reasoning, text and calls apart."""
    kind = kind_of(value)
    if "role" in value:
        # Anthropic's replies are of type `message` too.
        return kind == "message" and any(
            kind_of(part) in _TEXT_PARTS for part in list_in(value.get("content"))
        )
    return kind == "reasoning" or kind in _SILENT or kind.endswith(("_call", *_OUTPUTS))


def add_item(messages: list[Any], item: Json) -> None:
    """Add a Responses API item. The reasoning, text and calls of one reply become one message."""
    kind, when = kind_of(item), present(timestamp=item.get("timestamp"))
    if kind == "message":
        content = content_as_text(item.get("content"), may_be_data=False)
        if item["role"] == "assistant":
            _reply(messages, when, unless=("content", "tool_calls"))["content"] = content
        else:
            messages.append({"role": item["role"], "content": content} | when)
    elif kind == "reasoning":
        if thought := reasoning_in(item):
            reply = _reply(messages, when, unless=("content", "tool_calls"))
            reply["reasoning"] = paragraphs(reply.get("reasoning"), thought)
    elif kind.endswith(_OUTPUTS):
        messages.append(_result(item, first_of(item, "output", "tools")) | when)
    elif kind.endswith("_call"):
        _add_call(messages, item, when)


def _add_call(messages: list[Any], item: Json, when: Json) -> None:
    call = {
        "id": first_of(item, "call_id", "id"),
        "name": item.get("name") or item["type"].removesuffix("_call"),
        "arguments": first_of(item, *_ARGUMENTS),
    }
    reply = _reply(messages, when, unless=())
    reply["tool_calls"] = [*list_in(reply.get("tool_calls")), call]
    # A tool that the provider runs has its result in the same item.
    outcome = first_of(item, "error", "output", "outputs", "results")
    if outcome is not None or (item.get("status") == "failed" and "call_id" not in item):
        messages.append(_result(item, outcome) | when)


def _reply(messages: list[Any], when: Json, *, unless: tuple[str, ...]) -> Json:
    """The reply being put together, or a new one where that already has any of `unless`."""
    last = object_in(messages[-1]) if messages else {}
    if last.get("role") != "assistant" or any(last.get(key) for key in unless):
        last = {"role": "assistant"} | when
        messages.append(last)
    return last


def _result(item: Json, output: Any) -> Json:
    return {
        "role": "tool",
        "tool_call_id": first_of(item, "call_id", "id"),
        "content": content_as_text(output, may_be_data=True),
        "is_error": True if item.get("error") or item.get("status") == "failed" else None,
    }
