"""The agent loop of runs and replays. Its files are nested dictionaries, so no path leads to the disk."""

import json
import posixpath
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from uuid import uuid4

from agents.text import as_text, shorten, storable
from agents.text.thinking import thinking_apart
from agents.text.values import Json, label_in, object_in, objects_in, present, text_in
from agents.transcript import Usage
from observability.llm import Provider
from observability.llm.messages import reasoning_in, text_of

ROOT = "/"
MAX_DEPTH = 32


MAX_TURNS = 20

# Keys signed by the provider, which refuses a later turn or forgets its thinking unless they come back as is.
SIGNED = ("reasoning_details", "extra_content")
_SENT = ("role", "content", "tool_calls", "tool_call_id", *SIGNED)


class FileError(Exception):
    """A file tool failed. The message is given to the agent in place of a result."""


class Files:
    """An in-memory file system, which the agent's four tools work on."""

    def __init__(self, state: Json | None = None) -> None:
        """Start from what `state()` gave, which is left unchanged."""
        state = object_in(state)
        self._root: Json = deepcopy(object_in(state.get(ROOT, state)))

    def state(self) -> Json:
        return {ROOT: deepcopy(self._root)}

    def listing(self) -> list[str]:
        """The path of every file."""
        return sorted(_paths(self._root, ROOT))

    def names_in(self, path: str) -> list[str]:
        folder = self._at(_steps(path), path)
        if not isinstance(folder, dict):
            raise FileError(f"{path} is a file, not a folder.")
        return sorted(f"{name}/" if isinstance(held, dict) else name for name, held in folder.items())

    def read(self, path: str) -> str:
        content = self._at(_steps(path), path)
        if isinstance(content, dict):
            raise FileError(f"{path} is a folder, not a file.")
        return str(content)

    def create(self, path: str, content: str) -> str:
        """Write a file, making the folders on the way and replacing any file of that name."""
        steps = _steps(path)
        if not steps or path.endswith("/"):
            raise FileError("The path needs a file name.")
        if len(steps) > MAX_DEPTH:
            raise FileError(f"Folders go at most {MAX_DEPTH} deep.")
        folder = self._root
        for step in steps[:-1]:
            folder = folder.setdefault(step, {})
            if not isinstance(folder, dict):
                raise FileError(f"{step} is a file, not a folder.")
        if isinstance(folder.get(steps[-1]), dict):
            raise FileError(f"{path} is a folder, not a file.")
        folder[steps[-1]] = content
        return f"Created {path}."

    def delete(self, path: str) -> str:
        self.read(path)
        *folders, name = _steps(path)
        del object_in(self._at(folders, path))[name]
        return f"Deleted {path}."

    def _at(self, steps: list[str], path: str) -> object:
        found: object = self._root
        for step in steps:
            if not isinstance(found, dict) or step not in found:
                raise FileError(f"There is no {path}.")
            found = found[step]
        return found


def _steps(path: str) -> list[str]:
    """A path's parts. As on a disk, `..` at the root stays at the root."""
    return [step for step in posixpath.normpath(ROOT + path.replace("\\", "/")).split("/") if step]


def _paths(folder: Json, prefix: str) -> Iterator[str]:
    for name, held in folder.items():
        yield from _paths(held, f"{prefix}{name}/") if isinstance(held, dict) else [prefix + name]


@dataclass(frozen=True)
class _Tool:
    description: str
    parameters: dict[str, str]
    use: Callable[..., str]


_FILE_PATH = {"file_path": "The file's path."}
_TOOLS = {
    "list_files": _Tool(
        "List what a folder holds. The names of folders end with a slash.",
        {"path": "The folder's path; / is the top."},
        lambda files, path: "\n".join(files.names_in(path)) or "The folder is empty.",
    ),
    "read_file": _Tool("Read a file.", _FILE_PATH, Files.read),
    "create_file": _Tool(
        "Write a file, in place of any with that path.",
        _FILE_PATH | {"content": "The whole text of the file."},
        Files.create,
    ),
    "delete_file": _Tool("Delete a file.", _FILE_PATH, Files.delete),
}
_DEFAULTS = {"path": ROOT}

TOOLS: list[Json] = [
    {
        "type": "function",
        "function": {
            "name": name,
            "description": tool.description,
            "parameters": {
                "type": "object",
                "properties": {
                    key: {"type": "string", "description": text} for key, text in tool.parameters.items()
                },
                "required": list(tool.parameters),
            },
        },
    }
    for name, tool in _TOOLS.items()
]


def answer_call(files: Files, call: Json) -> Json:
    """Run a tool call, and return the tool's message. A bad call gets an error that the model can act on."""
    message = {"role": "tool", "tool_call_id": call["id"]}
    try:
        return message | {"content": _use(files, call["function"]["name"], call["function"]["arguments"])}
    except FileError as error:
        return message | {"content": f"Error: {error}", "is_error": True}


def _use(files: Files, name: str, arguments: str) -> str:
    if (tool := _TOOLS.get(name)) is None:
        raise FileError(f"There is no tool called “{shorten(name, 60)}”. Use {', '.join(_TOOLS)}.")
    try:
        given = json.loads(arguments.strip() or "{}", strict=False)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise FileError("The arguments must be a JSON object.")
    values = {key: given.get(key, _DEFAULTS.get(key)) for key in tool.parameters}
    if wrong := [key for key, value in values.items() if not isinstance(value, str)]:
        raise FileError(f"{name} needs {' and '.join(wrong)}, as text.")
    return tool.use(files, *(storable(str(value)) for value in values.values()))


@dataclass(frozen=True)
class ModelTurn:
    """One reply of the model, with the results of its calls."""

    message: Json
    results: list[Json]
    usage: Usage


def take_turns(provider: Provider, conversation: list[Json], files: Files | None) -> Iterator[ModelTurn]:
    """Extend `conversation` until the model calls no tool. No `files` means no tools. Raises ModelError."""
    earlier = sum(message.get("role") == "assistant" for message in conversation)
    tools = [] if files is None else TOOLS
    for number in range(earlier + 1, earlier + MAX_TURNS + 1):
        completion = provider.chat(list(map(_as_sent, conversation)), tools)
        message = _as_logged(completion.message, has_tools=files is not None)
        message |= {"finish_reason": completion.finish_reason, "turn_count": number}
        results = [answer_call(files, call) for call in message.get("tool_calls", [])] if files else []
        conversation += [message, *results]
        yield ModelTurn(message, results, completion.usage)
        # Not by `finish_reason`: some providers say "stop" beside their calls.
        if not results:
            return


def _as_logged(sent: Json, *, has_tools: bool) -> Json:
    reasoning = reasoning_in(sent)
    calls = [_whole_call(call) for call in objects_in(sent.get("tool_calls"))] if has_tools else []
    return {
        "role": "assistant",
        "content": thinking_apart(text_of(sent), anywhere=True).answer or None,
        "reasoning": reasoning.text or None,
        "reasoning_format": reasoning.format,
    } | present(tool_calls=calls, **{key: sent.get(key) for key in SIGNED})


def _whole_call(call: Json) -> Json:
    """A tool call in the standard shape. Local servers leave out ids, and send arguments as an object."""
    function = object_in(call.get("function"))
    return {
        "id": label_in(call.get("id")) or f"call_{uuid4().hex[:12]}",
        "type": "function",
        "function": {
            "name": text_in(function.get("name")) or "unnamed",
            "arguments": as_text(function.get("arguments") or {}),
        },
    } | present(extra_content=call.get("extra_content"))


def _as_sent(logged: Json) -> Json:
    """A logged message without the log's own keys, which strict providers refuse."""
    message = {key: logged[key] for key in _SENT if logged.get(key)}
    if "tool_calls" not in message:
        return {"content": ""} | message
    # Providers that use this key ask for it back beside the calls that it led to.
    if logged.get("reasoning_format") == "reasoning_content" and logged.get("reasoning"):
        message["reasoning_content"] = logged["reasoning"]
    return {"content": None} | message
