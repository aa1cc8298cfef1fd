"""OpenAI's Responses API, translated from and to the chat messages that logs hold.

Nothing is stored at OpenAI, so a turn's reasoning travels encrypted, under `extra_content` as Google's does.
"""

from collections.abc import Iterator, Sequence, Set

from agents.text.values import Json, kind_of, object_in, objects_in, paragraphs, present, text_in


def as_request(chat: Json, tools: Sequence[Json], refused: Set[str]) -> Json:
    body, encrypted = dict(chat), "encrypted_content" not in refused
    summary = None if "reasoning_summary" in refused else "auto"
    reasoning = present(effort=body.pop("reasoning_effort", None), summary=summary)
    translated = present(
        input=[item for message in body.pop("messages") for item in _items(message, encrypted)],
        tools=[{"type": "function", "strict": False} | tool["function"] for tool in tools],
        max_output_tokens=body.pop("max_completion_tokens", None) or body.pop("max_tokens", None),
        reasoning=reasoning | object_in(body.pop("reasoning", None)),
        include=["reasoning.encrypted_content"] if encrypted else None,
    )
    return translated | {"store": False} | body


def _items(message: Json, encrypted: bool) -> Iterator[Json]:
    if message["role"] == "tool":
        yield {
            "type": "function_call_output",
            "call_id": message["tool_call_id"],
            "output": message["content"],
        }
        return
    kept = object_in(object_in(message.get("extra_content")).get("openai"))
    yield from objects_in(kept.get("reasoning")) if encrypted else []
    if message["content"] is not None:
        yield {"role": message["role"], "content": message["content"]} | present(phase=kept.get("phase"))
    for call in message.get("tool_calls", []):
        yield {"type": "function_call", "call_id": call["id"]} | call["function"]


def as_completion(response: Json) -> Json:
    if not isinstance(response.get("output"), list):
        return response
    thoughts, said, calls = (
        [item for item in response["output"] if kind_of(item) == kind]
        for kind in ("reasoning", "message", "function_call")
    )
    parts = [part for item in said for part in objects_in(item.get("content"))]
    summaries = [part for item in thoughts for part in objects_in(item.get("summary"))]
    encrypted = [
        {key: item.get(key) for key in ("type", "id", "summary", "encrypted_content")}
        for item in thoughts
        if item.get("encrypted_content")
    ]
    kept = present(reasoning=encrypted, phase=said[-1].get("phase") if said else None)
    message = present(
        content=paragraphs(*(part.get("text") for part in parts)),
        refusal=paragraphs(*(part.get("refusal") for part in parts)),
        reasoning=paragraphs(*(part.get("text") for part in summaries)),
        tool_calls=[{"id": call.get("call_id"), "function": call} for call in calls],
        extra_content=present(openai=kept),
    )
    cut = text_in(object_in(response.get("incomplete_details")).get("reason"))
    finish_reason = "length" if cut == "max_output_tokens" else cut or ("tool_calls" if calls else "stop")
    return response | {"choices": [{"message": message, "finish_reason": finish_reason}]}
