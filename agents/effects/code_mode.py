"""The calls in a script of Codex's code mode, which is JavaScript. It is parsed by tree-sitter, never run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

_JAVASCRIPT = Language(tree_sitter_javascript.language())
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "\n": ""}
_CONSTANTS = {"true": True, "false": False, "null": None}
# A name may stand for many values, and for other names.
_MAX_VALUES = 100
_MAX_DEPTH = 12
_MAX_AS_WRITTEN = 500
_MAX_LENGTH = 2_000_000


def calls_in_script(source: str) -> list[tuple[str, Any]]:
    """The name and argument of each `tools.NAME(…)` call. Values known only at run time stay as source."""
    script = source.encode(errors="replace")
    nodes = list(_walk(Parser(_JAVASCRIPT).parse(script).root_node))
    values = _Values(script, nodes)
    return [
        (name, value)
        for node in nodes
        if node.type == "call_expression" and (name := _tool_called(node))
        for value in values.of(next(iter(_inside(_field(node, "arguments"))), None))
    ]


def _tool_called(call: Node) -> str:
    called = _field(call, "function")
    if _text(_field(called, "object")) != "tools":
        return ""
    return _text(_field(called, "property") or _field(called, "index")).strip("'\"")


class _Values:
    """Evaluates expressions to their possible values, from the script's constants and its loops over them."""

    def __init__(self, script: bytes, nodes: list[Node]) -> None:
        self._script = script
        self._bindings: dict[str, list[tuple[Node, Node | None, bool]]] = defaultdict(list)
        """For each variable: where it is bound, to what, and whether it loops over that value's items."""
        self._room = _MAX_LENGTH
        for node in nodes:
            if node.type == "variable_declarator":
                self._bindings[_text(_field(node, "name"))].append((node, _field(node, "value"), False))
            elif node.type == "for_in_statement":
                self._bindings[_text(_field(node, "left"))].append((node, _field(node, "right"), True))
            elif node.type == "call_expression":
                called, given = _field(node, "function"), _inside(_field(node, "arguments"))
                if given and _text(_field(called, "property")) in ("map", "flatMap", "forEach"):
                    item = next(iter(_inside(_field(given[0], "parameters"))), _field(given[0], "parameter"))
                    self._bindings[_text(item)].append((node, _field(called, "object"), True))

    def of(self, node: Node | None, depth: int = 0) -> list[Any]:
        if node is None:
            return [None]
        self._room -= node.end_byte - node.start_byte + 1
        found = self._evaluated(node, depth + 1) if depth < _MAX_DEPTH and self._room > 0 else []
        as_written = self._script[node.start_byte : min(node.end_byte, node.start_byte + _MAX_AS_WRITTEN)]
        return found[:_MAX_VALUES] or [as_written.decode(errors="replace")]

    def _evaluated(self, node: Node, depth: int) -> list[Any]:
        parts = _inside(node)
        match node.type:
            case "string" | "template_string" | "binary_expression":
                is_text = node.type != "binary_expression" or _text(_field(node, "operator")) == "+"
                return ["".join(map(str, one)) for one in self._all(parts, depth)] if is_text else []
            case "string_fragment" | "escape_sequence":
                return [_ESCAPE.sub(_unescaped, _text(node))]
            case "template_substitution" | "parenthesized_expression" | "await_expression":
                return self.of(parts[0], depth) if parts else []
            case "call_expression" if _text(_field(node, "function")) == "String.raw":
                return [_text(_field(node, "arguments"))[1:-1]]
            case "array":
                return [list(one) for one in self._all(parts, depth)]
            case "object":
                keys = [_text(_field(one, "key") or one).strip("'\"") for one in parts]
                given = [_field(one, "value") or one for one in parts]
                return [dict(zip(keys, one, strict=True)) for one in self._all(given, depth)]
            case "member_expression":
                key, holders = _text(_field(node, "property")), self.of(_field(node, "object"), depth)
                return [one[key] for one in holders if isinstance(one, dict) and key in one]
            case "identifier" | "shorthand_property_identifier":
                return self._named(node, depth)
            case "number" if re.fullmatch(r"\d{1,15}", _text(node)):
                return [int(_text(node))]
        return [_CONSTANTS[node.type]] if node.type in _CONSTANTS else []

    def _all(self, parts: list[Node], depth: int) -> Iterator[tuple[Any, ...]]:
        return islice(product(*(self.of(part, depth) for part in parts)), _MAX_VALUES)

    def _named(self, name: Node, depth: int) -> list[Any]:
        """The values of a variable, from the nearest binding above it."""
        above = [one for one in self._bindings[_text(name)] if one[0].start_byte < name.start_byte]
        if not above:
            return []
        _, source, is_a_loop = above[-1]
        values = self.of(source, depth)
        return [item for one in values if isinstance(one, list) for item in one] if is_a_loop else values


def _unescaped(found: re.Match[str]) -> str:
    code = found[1] or found[2] or found[3]
    return chr(int(code, 16)) if code else _CONTROLS.get(found[4], found[4])


def _walk(root: Node) -> Iterator[Node]:
    ahead = [root]
    while ahead:
        yield (node := ahead.pop())
        ahead += reversed(node.named_children)


def _field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def _inside(node: Node | None) -> list[Node]:
    return [one for one in node.named_children if one.type != "comment"] if node else []


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
