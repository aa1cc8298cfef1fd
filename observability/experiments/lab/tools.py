"""The four tools that an agent has in an experiment."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from agents.readers.values import Json
from agents.text import shorten, storable
from observability.experiments.lab.files import ROOT, FileError, Files


@dataclass(frozen=True)
class _Tool:
    description: str
    parameters: dict[str, str]
    use: Callable[..., str]


def _list_files(files: Files, path: str) -> str:
    return "\n".join(files.names_in(path)) or "The folder is empty."


def _create_file(files: Files, file_path: str, content: str) -> str:
    files.create(file_path, content)
    return f"Created {file_path}."


def _delete_file(files: Files, file_path: str) -> str:
    files.delete(file_path)
    return f"Deleted {file_path}."


_FILE_PATH = {"file_path": "The file's path."}
_TOOLS = {
    "list_files": _Tool(
        "List what a folder holds. The names of folders end with a slash.",
        {"path": "The folder's path; / is the top."},
        _list_files,
    ),
    "read_file": _Tool("Read a file.", _FILE_PATH, Files.read),
    "create_file": _Tool(
        "Write a file, in place of any with that path.",
        _FILE_PATH | {"content": "The whole text of the file."},
        _create_file,
    ),
    "delete_file": _Tool("Delete a file.", _FILE_PATH, _delete_file),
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
    """The tool's message. A bad call gets an error that the model can act on."""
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
