"""A small shape for scripted runs: a name, a purpose, and steps with a `type` and an `action`."""

from collections.abc import Iterable, Iterator
from typing import Any

from agents.readers.format import Format
from agents.readers.messages import with_thinking_apart
from agents.text import shorten
from agents.text.values import Json, first_of, kind_of, label_in, objects_in, paragraphs, present, text_in

_OWN_KEYS = {"session_id", "agent_name", "agent_purpose", "messages"}
_RUN_KEYS = {key.replace("_", ""): key for key in (*_OWN_KEYS, "scenario_name", "purpose", "id")}
_STEP_KEYS = {key.replace("_", ""): key for key in ("type", "content", "action", "action_input")}
_SPELLINGS = {
    "user": ("human", "customer", "input"),
    "assistant": (
        "ai",
        "agent",
        "bot",
        "model",
        "action",
        "tool_call",
        "tool_use",
        "response",
        "final_answer",
    ),
    "tool": (
        "observation",
        "tool_result",
        "tool_output",
        "tool_response",
        "function",
        "result",
        "environment",
    ),
    "reasoning": ("thought", "thinking"),
}
_ROLES = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings}


def _respelled(value: Json, keys: dict[str, str]) -> Json:
    """Normalise keys such as `Agent_Name` and `agentName` to `agent_name`, unless that is present too."""
    usual = {key: keys.get(key.lower().replace("_", "").replace(" ", ""), key) for key in value}
    return {key if usual[key] in value else usual[key]: item for key, item in value.items()}


def _tidied(value: Json) -> Json:
    run = _respelled(value, _RUN_KEYS)
    if isinstance(steps := run.get("messages"), list):
        run["messages"] = [_respelled(step, _STEP_KEYS) if isinstance(step, dict) else step for step in steps]
    return run


def _recognises(sent: Json) -> bool:
    value = _tidied(sent)
    if not isinstance(value.get("messages"), list):
        return False
    typed = any("type" in step and "role" not in step for step in objects_in(value["messages"]))
    named = bool(value.keys() & {"scenario_name", "agent_purpose", "agent_name"})
    return named or (typed and bool(value.keys() & {"session_id", "purpose"}))


def _read(runs: Iterable[Json]) -> Iterator[Json]:
    for run in map(_tidied, runs):
        purpose = first_of(run, "agent_purpose", "purpose")
        yield {key: value for key, value in run.items() if key not in _OWN_KEYS} | {
            # Runs with one purpose are of one agent.
            "agent": run.get("agent_name") or shorten(text_in(purpose), 60).rstrip(".") or "unnamed-agent",
            "id": first_of(run, "session_id", "id", "scenario_name"),
            "purpose": purpose,
            "messages": [message for step in run["messages"] for message in _messages(step)],
        }


def _name_as_id(value: Json) -> str:
    run = _respelled(value, _RUN_KEYS)
    return label_in(run.get("scenario_name")) if first_of(run, "session_id", "id") is None else ""


def _messages(step: Any) -> list[Any]:
    if not isinstance(step, dict) or not kind_of(step) or "role" in step:
        return [step]
    kind = kind_of(step).strip().lower().removesuffix("message").rstrip("_ ")
    role, action = _ROLES.get(kind, kind), step.get("action")
    message = {key: value for key, value in step.items() if key not in ("type", "action", "action_input")}
    calls = [{"name": action, "arguments": step.get("action_input")}] if action else []
    if role == "reasoning":
        thought = {"content": None, "reasoning": paragraphs(step.get("reasoning"), step.get("content"))}
        return [message | thought | {"role": "assistant"} | present(tool_calls=calls)]
    if role == "tool" and calls and "action_input" in step:  # The call and its result in one step.
        return [{"role": "assistant", "tool_calls": calls}, message | {"role": role}]
    if role == "assistant" and text_in(action).strip().lower() in ("final answer", "final_answer"):
        return [message | {"role": role, "content": step.get("action_input") or step.get("content")}]
    own_calls = present(tool_calls=calls) if role == "assistant" else present(action=action)
    return [with_thinking_apart(message | {"role": role} | own_calls)]


FORMAT = Format(_recognises, _read, name_as_id=_name_as_id)
