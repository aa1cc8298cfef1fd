"""Commands that only run another: `sudo`, `uv run`, `bash -c`, `ssh`, `docker exec`."""

import re
import shlex

from agents.effects.options import split_arguments
from agents.effects.shell_syntax import Command
from agents.english import words

# Each with those of its options that take a value.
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


def script_within(program: str, arguments: list[str], command: Command) -> str:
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
