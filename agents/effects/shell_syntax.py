"""A shell script as the simple commands in it, parsed by tree-sitter. Nothing is expanded or run."""

import re
from dataclasses import dataclass, field

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_BASH = Language(tree_sitter_bash.language())
_QUOTED = re.compile(r"""'([^']*+)'?|"((?:[^"\\]++|\\.)*+)"?|\\(.)""", re.DOTALL)
_WRITES = {">", ">>", "&>", "&>>", ">|"}


@dataclass
class Command:
    """One simple command, with the files that it redirects to and its here-document."""

    words: list[str] = field(default_factory=list)
    writes_to: list[str] = field(default_factory=list)
    heredoc: str = ""


def commands_in(script: str) -> list[Command]:
    """A script's simple commands in written order, also those inside `$(…)`, parsed by tree-sitter."""
    commands: list[Command] = []
    # Each node with the command that its redirections belong to.
    ahead = [(Parser(_BASH).parse(script.encode(errors="replace")).root_node, Command())]
    while ahead:
        node, owner = ahead.pop()
        children = node.named_children
        owners = [owner] * len(children)
        if node.type == "command":
            named = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
            owner.words[:0] = map(_unquoted, named)
            commands.append(owner)
        elif node.type == "file_redirect":
            _redirect(node, owner)
        elif node.type == "heredoc_body":
            owner.heredoc = _text(node)
        elif node.type == "herestring_redirect":
            owner.heredoc = "".join(map(_unquoted, children[-1:]))
        elif node.type == "redirected_statement" and not node.child_by_field_name("body"):
            commands.append(owner)
        if node.type in ("command", "redirected_statement", "heredoc_redirect"):
            body = node.child_by_field_name("body")
            owners = [owner if one == body or _is_redirection(one) else Command() for one in children]
        else:  # The grammar hangs the redirections of a list's last command on the whole list.
            owners = [
                *(Command() for _ in children[1:]),
                owner if node.type != "file_redirect" else Command(),
            ]
        ahead += reversed(list(zip(children, owners, strict=False)))
    return [command for command in commands if command.words or command.writes_to]


def _is_redirection(node: Node) -> bool:
    return node.type.endswith("_redirect") or node.type == "heredoc_body"


def _redirect(node: Node, command: Command) -> None:
    """Record a redirection. The grammar takes the words that follow one for further destinations."""
    path, *rest = [*map(_unquoted, node.children_by_field_name("destination"))] or [""]
    command.words += rest
    if path and not path.startswith("/dev/") and any(part.type in _WRITES for part in node.children):
        command.writes_to.append(path)


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _unquoted(node: Node) -> str:
    return _QUOTED.sub(lambda found: "".join(found.groups("")), _text(node))
