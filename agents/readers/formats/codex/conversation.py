"""The lines of one Codex rollout as messages, each with who spoke."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from agents.fields import content_as_text
from agents.readers.formats.codex.rollouts import Line
from agents.readers.messages import as_chat, is_message
from agents.readers.speakers import PARENT, answers, by_agent, by_user, interruption, rewind
from agents.readers.spending import count_in
from agents.readers.values import Json, decoded, kind_of, list_in, object_in, objects_in, present, text_in

_INJECTED = re.compile(r"\s*(# AGENTS\.md instructions|<(?!image>)[a-z_ ]+>|<codex_)")
_FROM_THE_EDITOR = re.compile(r"(\s*+# .*?\n## My request for Codex:)\s*(.+)", re.DOTALL)
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})\s*$", re.MULTILINE)
_ABORTED = "<turn_aborted>"


def messages_in(lines: Sequence[Line], *, is_sub_agent: bool) -> list[Json]:
    """The lines of one rollout as messages, each with who spoke."""
    typed = {text.strip() for line in lines for text in _typed_in(line.payload)}
    entries: list[Json] = []
    turn_starts: list[int] = []
    questions: dict[str, Any] = {}
    for line in lines:
        item, kind, said = line.payload, kind_of(line.payload), []
        if line.kind != "response_item":
            if kind == "thread_rolled_back" and turn_starts and (turns := count_in(item.get("num_turns"))):
                said = [rewind(entries[turn_starts[-turns:][0] :])]
                del turn_starts[-turns:]
            elif kind == "turn_aborted" and item.get("reason") == "interrupted":
                said = [] if _ABORTED in _text(entries[-1] if entries else {}) else [interruption()]
        elif kind == "agent_message":
            said = [_from_another_agent(item)]
        elif item.get("role") == "user":
            said = list(_in_the_users_name(item, typed, is_sub_agent=is_sub_agent))
        elif is_message(item):
            call_id = text_in(item.get("call_id"))
            said = [item, *_answers(questions.pop(call_id, None), item.get("output"))]
            questions |= {call_id: item.get("arguments")} if item.get("name") == "request_user_input" else {}
        if any(one.get("role") == "user" for one in said) and not item.get("call_id"):
            turn_starts.append(len(entries))
        entries += [one | present(timestamp=line.when) for one in said]
    return [one | _result(_text(one)) if one.get("role") == "tool" else one for one in as_chat(entries)]


def _typed_in(event: Json) -> list[str]:
    """The texts that the user typed, which alone have an event of their own."""
    if kind_of(event) == "user_message":
        return [text_in(event.get("message"))]
    item = object_in(event.get("item"))
    parts = objects_in(item.get("content")) if kind_of(item) == "UserMessage" else []
    return [text_in(part.get("text")) for part in parts]


def _in_the_users_name(item: Json, typed: Collection[str], *, is_sub_agent: bool) -> Iterator[Json]:
    injected, own = [], []
    for part in list_in(item.get("content")) or [item.get("content") or ""]:
        text = content_as_text([part], may_be_data=False) or ""
        if wrapped := _FROM_THE_EDITOR.fullmatch(text):
            injected.append(wrapped[1])
            own.append(wrapped[2])
        else:
            (injected if _INJECTED.match(text) and text.strip() not in typed else own).append(text)
    if injected:
        yield {"role": "developer", "content": "\n".join(injected)}
    if own:
        yield by_agent(PARENT, "\n".join(own), is_in_charge=True) if is_sub_agent else by_user("\n".join(own))


def _from_another_agent(item: Json) -> Json:
    """A message from another agent. Agents are named by their paths: `/root/worker` works for `/root`."""
    author, parts = text_in(item.get("author")), objects_in(item.get("content"))
    is_above = text_in(item.get("recipient")).startswith(f"{author}/")
    # An order that cannot be read must not pass for one that asks for nothing.
    is_legible = all(kind_of(part) != "encrypted_content" for part in parts)
    return by_agent(author or "unnamed", _text(item), is_in_charge=is_above and is_legible)


def _answers(arguments: Any, output: Any) -> Iterator[Json]:
    asked = objects_in(object_in(decoded(arguments)).get("questions"))
    given = object_in(object_in(decoded(output)).get("answers")) if asked else {}
    return answers(
        (one.get("question"), object_in(given.get(text_in(one.get("id")))).get("answers")) for one in asked
    )


def _text(message: Json) -> str:
    return content_as_text(message.get("content"), may_be_data=message.get("role") == "tool") or ""


def _result(text: str) -> Json:
    """Whether a command failed. There is no flag: its exit code is above its output, or beside it as JSON."""
    wrapped = object_in(decoded(text))
    code: Any = object_in(wrapped.get("metadata")).get("exit_code")
    if isinstance(code, int) and "output" in wrapped:
        return {"content": wrapped["output"], "is_error": code != 0}
    if text.startswith("Script failed"):
        return {"is_error": True}
    found = _EXIT_CODE.search(text[:500].partition("Output:")[0])
    return {"is_error": int(found[1]) != 0} if found else {}
