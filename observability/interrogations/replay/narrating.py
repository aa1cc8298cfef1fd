"""A conversation as plain text in alternating turns, which any model takes, whatever tools it once had."""

from collections.abc import Sequence
from itertools import groupby

from agents.readers.values import Json, paragraphs, text_in

_FRAME = """\
What follows is the record of a session of yours, which has ended. Notes in square brackets stand for \
your reasoning, your tool calls and their results. You can no longer call those tools. Your manager now \
has questions about the session. Answer in plain prose, from the record, and say so where it does not tell."""
_QUESTIONS_BEGIN = "[The session ended here. Your manager asks:]"


def narrated(record: Sequence[Json], since: Sequence[Json]) -> list[Json]:
    """`since` holds the questions put to it, and its answers."""
    system = paragraphs(*(one["content"] for one in record if one["role"] == "system"), _FRAME)
    messages = [
        *(one for one in record if one["role"] != "system"),
        {"role": "user", "content": _QUESTIONS_BEGIN},
        # Shown its earlier answers with such notes, a model would write the next one so too.
        *(one | {"reasoning": None} for one in since),
    ]
    if messages[0]["role"] == "assistant":
        messages.insert(0, {"role": "user", "content": "[The session began.]"})
    tools: dict[str, str] = {}
    turns = [
        {"role": role, "content": paragraphs(*(_text(one, tools) for one in run)) or "[Nothing was said.]"}
        for role, run in groupby(messages, lambda one: "assistant" if one["role"] == "assistant" else "user")
    ]
    return [{"role": "system", "content": system}, *turns]


def _text(message: Json, tools: dict[str, str]) -> str | None:
    if message["role"] == "tool":
        return f"[Result of {tools.get(message['tool_call_id'], 'a tool')}]\n{message['content']}"
    calls = []
    for call in message.get("tool_calls") or []:
        tools[call["id"]] = call["function"]["name"]
        calls.append(f"[Called {call['function']['name']} with {call['function']['arguments']}]")
    reasoning = text_in(message.get("reasoning"))
    return paragraphs(reasoning and f"[Reasoning: {reasoning}]", message.get("content"), *calls)
