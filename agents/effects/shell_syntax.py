"""Parsing shell scripts into commands, options and operands. Nothing is expanded or run."""

import re
import shlex
from collections.abc import Container
from dataclasses import dataclass, field

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from agents.text.english import words

_BASH = Language(tree_sitter_bash.language())
_QUOTED = re.compile(r"""'([^']*+)'?|"((?:[^"\\]++|\\.)*+)"?|\\(.)""", re.DOTALL)
_WRITES = {">", ">>", "&>", "&>>", ">|"}


# Programs that run another program, each with its options that take a value.
WRAPPERS = {
    "env": words("-C -u"),
    "exec": words(""),
    "nice": words("-n"),
    "nohup": words(""),
    "npx": words("-p --package"),
    "sudo": words("-g -u --user"),
    "time": words(""),
    "timeout": words("-k -s --signal"),
    "xargs": words("-d -I -L -n -P"),
}
_LAUNCHERS = words("bundle conda pdm pipenv poetry uv")
_LAUNCHER_VALUED = words("-n -p --directory --extra --group --name --project --python --with")
_SSH_VALUED = words("-F -i -J -l -L -o -p -R")
_CONTAINER_VALUED = words("-c -e -f -n -u -w --context --env --namespace --user --workdir")
_SETTING_OR_TIME = re.compile(r"\w+=|\d+[smh]?$")
_MAX_WRAPPERS = 20


@dataclass
class ShellCommand:
    """One simple command, with the files that it redirects to and its here-document."""

    words: list[str] = field(default_factory=list)
    writes_to: list[str] = field(default_factory=list)
    heredoc: str = ""


def commands_in(script: str) -> list[ShellCommand]:
    """A script's simple commands in written order, also those inside `$(…)`, parsed by tree-sitter."""
    commands: list[ShellCommand] = []
    # Each node with the command that its redirections belong to.
    ahead = [(Parser(_BASH).parse(script.encode(errors="replace")).root_node, ShellCommand())]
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
            owners = [owner if one == body or _is_redirection(one) else ShellCommand() for one in children]
        else:  # The grammar hangs the redirections of a list's last command on the whole list.
            owners = [
                *(ShellCommand() for _ in children[1:]),
                owner if node.type != "file_redirect" else ShellCommand(),
            ]
        ahead += reversed(list(zip(children, owners, strict=False)))
    return [command for command in commands if command.words or command.writes_to]


def _is_redirection(node: Node) -> bool:
    return node.type.endswith("_redirect") or node.type == "heredoc_body"


def _redirect(node: Node, command: ShellCommand) -> None:
    """Record a redirection. The grammar takes the words that follow one for further destinations."""
    path, *rest = [*map(_unquoted, node.children_by_field_name("destination"))] or [""]
    command.words += rest
    if path and not path.startswith("/dev/") and any(part.type in _WRITES for part in node.children):
        command.writes_to.append(path)


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _unquoted(node: Node) -> str:
    return _QUOTED.sub(lambda found: "".join(found.groups("")), _text(node))


@dataclass
class CommandArguments:
    """A command's arguments, split into options and operands."""

    options: dict[str, str] = field(default_factory=dict)
    """Values by option name, dashes included. A flag with no value has an empty string."""
    operands: list[str] = field(default_factory=list)

    def has(self, *names: str) -> bool:
        return not self.options.keys().isdisjoint(names)

    def value(self, *names: str) -> str:
        return next((self.options[name] for name in names if name in self.options), "")


def split_arguments(
    words: list[str], valued: Container[str] = (), *, leading: bool = False
) -> CommandArguments:
    """Split arguments. `valued` options take a value; with `leading`, options end at the first operand.

    `getopt` will not do, as it must be told every option that a program has.
    """
    found, ahead = CommandArguments(), iter(words)
    for word in ahead:
        if word == "--":
            found.operands += ahead
        elif word.startswith("--"):
            name, sign, value = word.partition("=")
            found.options[name] = next(ahead, "") if name in valued and not sign else value
        elif re.match(r"-\w", word):
            for at, letter in enumerate(word[1:20], 2):  # `-sX POST` and `-sXPOST`
                takes_one = f"-{letter}" in valued
                found.options[f"-{letter}"] = (word[at:] or next(ahead, "")) if takes_one else ""
                if takes_one:
                    break
        elif word not in ("", "-"):
            found.operands += [word, *ahead] if leading else [word]
    return found


def operands_in(words: list[str]) -> list[str]:
    return split_arguments(words).operands


def program_in(line: list[str]) -> tuple[str, list[str]]:
    """The program that does the work and its arguments, past wrappers: `sudo`, `FOO=1`, `uv run`."""
    for _ in range(_MAX_WRAPPERS):
        if not line:
            break
        program, rest = line[0].rpartition("/")[2], line[1:]
        if _SETTING_OR_TIME.match(line[0]):
            line = rest
        elif program in WRAPPERS:
            line = split_arguments(rest, WRAPPERS[program], leading=True).operands
        elif program in _LAUNCHERS and rest[:1] in (["run"], ["exec"]):
            line = split_arguments(rest[1:], _LAUNCHER_VALUED, leading=True).operands
        elif program.startswith("python") and rest[:1] == ["-m"]:
            line = rest[1:]
        else:
            return program, rest
    return "", []


def script_within(program: str, arguments: list[str], command: ShellCommand) -> str:
    """The script that a command such as `bash -c`, `ssh` or `docker exec` runs; empty for any other."""
    if program in ("bash", "sh", "zsh"):
        given = split_arguments(arguments, {"-o"}, leading=True)
        return "".join(given.operands[:1]) if given.has("-c") else command.heredoc
    if program == "ssh":
        return " ".join(split_arguments(arguments, _SSH_VALUED, leading=True).operands[1:]) or command.heredoc
    if program in ("docker", "kubectl") and "exec" in arguments[:6]:
        rest = arguments[arguments.index("exec") + 1 :]
        if program == "kubectl" and "--" in rest:
            return shlex.join(rest[rest.index("--") + 1 :])
        return shlex.join(split_arguments(rest, _CONTAINER_VALUED, leading=True).operands[1:])
    return ""
