"""The tool definitions in a span's attributes, in every convention."""

from agents.readers.otlp.span import Attributes, first, in_order, nested, parsed
from agents.readers.values import object_in, objects_in
from agents.tool_definitions import Definition, definitions_in


def tools_offered(attributes: Attributes) -> list[Definition]:
    """The definitions of the tools that a model or an agent could call, in any convention."""
    listed = first(attributes, "gen_ai.tool.definitions", "ai.prompt.tools")
    openinference = [
        object_in(parsed(object_in(item.get("tool")).get("json_schema")))
        for item in objects_in(in_order(nested(attributes, "llm.tools")))
    ]
    openllmetry = objects_in(in_order(nested(attributes, "llm.request.functions")))
    return definitions_in([listed, openinference, openllmetry])


def tool_described(attributes: Attributes, name: str = "") -> list[Definition]:
    """The definition on a tool's own span, if that gives more than its name."""
    description = first(attributes, "gen_ai.tool.description", "tool.description")
    schema = first(attributes, "tool.parameters")
    name = name or first(attributes, "gen_ai.tool.name", "tool.name")
    found = definitions_in({"name": name, "description": description, "parameters": schema})
    return found if description or schema else []
