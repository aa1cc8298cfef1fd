"""Normalising every provider's tool definitions to plain values of one shape. Nothing is refused."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel
from pydantic.alias_generators import to_camel, to_snake

from agents.text import storable_json, value_in

Definition = dict[str, Any]

_WRAPPERS = ("function", "custom", "toolSpec")
_GROUPS = ("tools", "functionDeclarations", "function_declarations")
_SCHEMAS = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema", "parameters_json_schema")
# Gemini's built-in tools have neither name nor type, but a key each.
_GEMINI_BUILT_INS = {
    *("google_search", "google_search_retrieval", "google_maps", "url_context"),
    *("code_execution", "computer_use", "file_search"),
}
# How far down in a session's record a definition's schema lies.
_SCHEMA_DEPTH = 3


def definitions_in(sent: Any) -> list[Definition]:
    """The tool definitions in a value: each name once, with its first description, schema and annotations."""
    by_name: dict[str, Definition] = {}
    for entry in _entries(sent):
        definition = definition_of(entry)
        if name := definition.get("name"):
            by_name[name] = definition | by_name.get(name, {})
    return list(by_name.values())


def definition_of(sent: dict[str, Any]) -> Definition:
    """The fields of one tool that are usable and not empty."""
    for wrapper in _WRAPPERS:
        sent = sent | _object(sent.get(wrapper))
    schema = next(filter(None, (_object(sent.get(key)) for key in _SCHEMAS)), {})
    kind = _text(sent.get("type"))
    fields = {
        "name": _text(sent.get("name")) or ("" if kind in _WRAPPERS else kind),
        "description": _text(sent.get("description")),
        "parameters": _storable(_object(schema.get("json", schema)) if "toolSpec" in sent else schema),
        "annotations": {
            to_camel(key) if key.endswith("_hint") else key: value
            for key, value in _storable(_object(sent.get("annotations"))).items()
            if value is not None
        },
    }
    return {key: value for key, value in fields.items() if value}


def _entries(sent: Any) -> Iterator[dict[str, Any]]:
    """Yield one object per tool, unwrapping any lists, groups and JSON text around them."""
    ahead = [sent]
    while ahead:
        item = ahead.pop()
        if isinstance(item, str):
            ahead.append(value_in(item) if item.lstrip().startswith(("{", "[")) else {"name": item})
        elif isinstance(item, list | tuple):
            ahead += reversed(item)
        elif isinstance(item, BaseModel):
            ahead.append(item.model_dump())
        elif isinstance(item, dict):
            groups = [item[key] for key in _GROUPS if isinstance(item.get(key), list)]
            ahead += groups
            if groups or not item.keys() & {"name", "type", *_WRAPPERS}:
                keys = (to_snake(key) for key, value in item.items() if isinstance(value, dict))
                yield from ({"name": key} for key in keys if key in _GEMINI_BUILT_INS)
            else:
                yield item


def _text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else ""


def _object(value: Any) -> dict[str, Any]:
    value = value_in(value) if isinstance(value, str) else value
    return value if isinstance(value, dict) else {}


def _storable(value: dict[str, Any]) -> dict[str, Any]:
    """A storable copy; empty where it is nested so deeply that its session would be refused."""
    try:
        return _object(storable_json(value, _SCHEMA_DEPTH))
    except ValueError:
        return {}
