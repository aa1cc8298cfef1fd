"""Translating any provider's messages into the OpenAI chat messages that a transcript holds."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, get_args

from agents.fields import content_as_text
from agents.readers.blocks import blocks_of, messages_in_blocks, reasoning_in
from agents.text import counted
from agents.text.thinking import thinking_apart
from agents.text.values import (
    Json,
    first_of,
    kind_of,
    list_in,
    object_in,
    objects_in,
    paragraphs,
    present,
    text_in,
)
from agents.transcript import ROLE_ALIASES, Message, Role

_ROLES = {kind: ROLE_ALIASES.get(kind, kind) for kind in ("human", "ai", "function", "tool", "system")}
_KEPT = (
    *("content", "tool_calls", "function_call", "tool_call_id", "is_error"),
    *("reasoning", "reasoning_content", "additional_kwargs", "timestamp"),
)


_OUTPUTS = ("_call_output", "tool_search_output")
# Bookkeeping between client and server, in which nothing is said or done.
_SILENT = {"item_reference", "compaction", "mcp_list_tools", "mcp_approval_request", "mcp_approval_response"}
_ARGUMENTS = ("arguments", "input", "action", "operation", "queries", "code", "revised_prompt")
_TEXT_PARTS = {"input_text", "output_text"}


ROLE_NAMES = frozenset((*get_args(Role), *ROLE_ALIASES))

_REASONING_KEYS = ("reasoning_content", "thinking")


_OPENING = re.compile(r"(\w+\()?role=['\"]")
_TEXT_OR_GAP = re.compile(r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?)|(?<!,) (?=\w+=)""")
_REPR_KEYS = {"role", "content", "tool_calls", "tool_call_id", "reasoning_content"}


PARENT = "parent"
"""The name of the agent that started a sub-agent, where the log gives none."""


def from_langchain(sent: Any) -> Json | None:
    """A LangChain message as a chat message; None for anything else.

    It reads what `model_dump`, `messages_to_dict`, `dumpd` and JavaScript's `toJSON` write.
    """
    if not isinstance(sent, dict) or "role" in sent:
        return None
    holders = (object_in(first_of(sent, "data", "kwargs")), sent)
    if (fields := next((one for one in holders if one.keys() & {"content", "tool_calls"}), None)) is None:
        return None
    # JavaScript gives only the name of the class.
    names = (kind_of(sent), kind_of(fields), *map(text_in, list_in(sent.get("id"))[-1:]))
    kinds = [name.partition("Message")[0].lower() for name in names]
    role = fields.get("role") if "chat" in kinds else next(filter(None, map(_ROLES.get, kinds)), None)
    if not role:
        return None
    failed = {"is_error": True} if fields.get("status") == "error" else {}
    # A call whose arguments did not parse was still attempted.
    garbled = [call for call in objects_in(fields.get("invalid_tool_calls")) if call.get("name")]
    calls = {"tool_calls": list_in(fields.get("tool_calls")) + garbled} if garbled else {}
    return {"role": role} | {key: fields[key] for key in _KEPT if key in fields} | failed | calls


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


def is_message(value: Any) -> bool:
    return isinstance(value, dict) and ("role" in value or is_item(value) or bool(from_langchain(value)))


def as_chat(sent: Iterable[Any]) -> list[Any]:
    """Translate messages to chat messages. Other values are kept, for validation to report."""
    messages: list[Any] = []
    for one in sent:
        if not isinstance(one, dict):
            messages.append(one)
        elif is_item(one):
            add_item(messages, one)
        else:
            message = _under_own_keys(from_langchain(one) or one)
            if message.get("role") == "model":  # Gemini
                message["role"] = "assistant"
            blocks = blocks_of(message)
            messages += [message] if blocks is None else messages_in_blocks(message, blocks)
    return messages


def with_thinking_apart(message: Any) -> Any:
    """Move reasoning out of a reply, where open models put it between tags at the start."""
    sent = object_in(message)
    content = text_in(sent.get("content")) if sent.get("role") == "assistant" else ""
    reasoning, answer = thinking_apart(content, opening_optional=False)
    if answer == content.strip():
        return message
    as_written = content[content.rindex(answer) :] or None
    return sent | {"content": as_written, "reasoning": paragraphs(sent.get("reasoning"), reasoning)}


def likeness(message: Any) -> str:
    """A key that stays the same when a message is repeated in the history of a later call."""
    sent = Message.reshape(dict(object_in(message)))
    if sent.get("tool_call_id"):
        return repr(("result", sent["tool_call_id"]))
    calls = [call.get("id") or call for call in objects_in(sent.get("tool_calls"))]
    return repr((sent.get("role"), calls or text_in(sent["content"]).strip()))


def _under_own_keys(sent: Json) -> Json:
    """Move reasoning, calls and spoken words to our keys, from wherever the provider put them."""
    message = dict(sent)
    if isinstance(message.get("additional_kwargs"), dict):
        extra = message.pop("additional_kwargs")
        message |= {
            key: extra[key]
            for key in ("tool_calls", "function_call", *_REASONING_KEYS)
            if extra.get(key) and not message.get(key)
        }
    if not message.get("content") and (spoken := text_in(object_in(message.get("audio")).get("transcript"))):
        message["content"] = spoken
    if not message.get("reasoning"):
        texts = [message.pop(key) for key in _REASONING_KEYS if text_in(message.get(key))]
        details = [*list_in(message.get("reasoning_details")), *list_in(message.get("thinking_blocks"))]
        texts = texts or [first_of(one, "text", "summary", "thinking") for one in objects_in(details)]
        if reasoning := paragraphs(*texts):
            message["reasoning"] = reasoning
    return message


def from_repr(sent: Any) -> Json | None:
    """Parse a message logged as a repr, `role='user' content='Hi'`, without running it; otherwise None."""
    if not isinstance(sent, str) or not (opening := _OPENING.match(sent)):
        return None
    source = _TEXT_OR_GAP.sub(lambda found: found[1] or ", ", sent)
    with suppress(SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        call = ast.parse(source if opening[1] else f"Message({source})", mode="eval").body
        if isinstance(call, ast.Call):
            return {one.arg: ast.literal_eval(one.value) for one in call.keywords if one.arg in _REPR_KEYS}
    return None


def by_user(text: str) -> Json:
    return {"role": "user", "content": text}


def by_harness(text: str) -> Json:
    """A message from the agent's harness, which coding agents' logs file under "user"."""
    return {"role": "system", "content": text}


def by_agent(name: str, text: str, *, is_in_charge: bool) -> Json:
    """A message from another agent. Only the one that this agent works for takes the user's role."""
    return {"role": "user" if is_in_charge else "developer", "content": text, "from_agent": name}


def interruption(text: str = "The user interrupted it.") -> Json:
    return by_harness(text) | {"stopped_by_user": True}


def rewind(undone: Sequence[Json]) -> Json:
    """The note that follows the messages which the user took back."""
    count = len(as_chat(undone))
    note = f"The user rewound the conversation, taking back the last {counted(count, 'step')}."
    return by_harness(note) | {"takes_back": count}


def answers(pairs: Iterable[tuple[Any, Any]]) -> Iterator[Json]:
    """Convert questions asked through a tool, and the user's answers, to ordinary chat messages."""
    for question, answer in pairs:
        said = ", ".join(map(text_in, answer)) if isinstance(answer, list) else text_in(answer)
        if text_in(question) and said.strip():
            yield from ({"role": "assistant", "content": question}, by_user(said))
