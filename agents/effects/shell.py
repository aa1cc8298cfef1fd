"""What a shell script does, command by command."""

import re
from collections.abc import Callable

from agents.effects.action import CODE, FILES, Action, Effect
from agents.effects.files import file_action, patch_actions
from agents.effects.languages import program_action, request_action, sql_action
from agents.effects.shell_syntax import Command, commands_in
from agents.effects.verbs import ALSO_NOUNS, EFFECTS
from agents.english import words

_READS_FILES = Action(Effect.READS, "read", "files", FILES)
_RUNS_TESTS = Action(Effect.READS, "run", "tests", CODE)

_WRAPPERS = words("! do elif else env exec if nice nohup npx sudo then time timeout until while xargs {")
_LAUNCHERS = words("bundle conda pdm pipenv poetry uv")
_READERS = words("""
    [ [[ ] } ack ag awk base64 basename cat cd cmp column comm cut date df diff dig dirname done du echo
    egrep exit export false fd fi file for free grep head hostname id jq less ls lsof man md5sum more nl od
    ping popd printenv printf ps pushd pwd read readlink realpath rg seq set sha256sum sleep sort source
    stat tac tail test top tr tree true type uname uniq uptime wait wc which whoami xxd
""")
_CHECKERS = words("eslint flake8 jest mocha mypy nox phpunit pylint pytest rspec tox tsc unittest vitest")
_BUILDERS = words("bun cargo dotnet go gradle gradlew make mvn npm pnpm yarn")
_INSTALLERS = _BUILDERS | words("apt apt-get brew conda dnf gem pip pip3 poetry uv yum")
_SERVICES = words("aws az docker gcloud gh glab helm kubectl service systemctl terraform")
_GIT_READS = words("""
    blame cat-file describe diff fetch grep log ls-files ls-remote ls-tree merge-base reflog rev-list
    rev-parse shortlog show status
""")
_GIT_LISTS = words("branch config remote stash tag worktree")
_SCRIPT_RUNNER = re.compile(r"python[\d.]*|node|ruby|php|perl")
_PREAMBLE = re.compile(r"\w+=|-|\d+[smh]?$")
_TEST_SCRIPT = re.compile(r"(?:^|[/_.-])(?:run)?tests?(?:$|[/_.:-])")
_IN_PLACE = re.compile(r"-[a-zA-Z]{0,3}i|--in-place")


def shell_actions(script: str, depth: int = 0) -> list[Action]:
    actions: list[Action] = []
    for command in commands_in(script):
        program, arguments = _program(command.words)
        if program in ("bash", "sh", "zsh") and depth < 3 and (inner := _inner_script(arguments, command)):
            actions += shell_actions(inner, depth + 1)
        elif program == "apply_patch":
            actions += patch_actions(command.heredoc or "\n".join(arguments))
        elif program:
            actions.append(_action(program, arguments, command.heredoc))
        if command.writes_to:
            actions.append(file_action("write", command.writes_to))
    return actions


def _program(line: list[str]) -> tuple[str, list[str]]:
    """Past `sudo`, `FOO=1` and `uv run`, to the program that does the work."""
    for position, word in enumerate(line):
        launches = word in _LAUNCHERS and line[position + 1 : position + 2] in (["run"], ["exec"])
        launched = word == "run" and position and line[position - 1] in _LAUNCHERS
        runs_module = word.startswith("python") and line[position + 1 : position + 2] == ["-m"]
        if not (word in _WRAPPERS or launches or launched or runs_module or _PREAMBLE.match(word)):
            return word.rpartition("/")[2], line[position + 1 :]
    return "", []


def _inner_script(arguments: list[str], command: Command) -> str:
    return arguments[1] if len(arguments) > 1 and arguments[0] in ("-c", "-lc") else command.heredoc


def _operands(arguments: list[str]) -> list[str]:
    return [argument for argument in arguments if argument and not argument.startswith("-")]


def _action(program: str, arguments: list[str], heredoc: str) -> Action:
    if program in _READERS:
        return _READS_FILES
    if program in _RULES:
        return _RULES[program](arguments)
    operands = _operands(arguments)
    if program in ("psql", "mysql", "sqlite3", "duckdb"):
        return sql_action(";".join([*operands, heredoc]))
    if program in _SERVICES:
        return _service(program, operands)
    if program in _INSTALLERS and {"install", "add", "uninstall", "remove"}.intersection(operands[:2]):
        verb = "install" if {"install", "add"}.intersection(operands[:2]) else "uninstall"
        return Action(EFFECTS[verb], verb, "packages", FILES)
    return _script(program, arguments, heredoc)


def _script(program: str, arguments: list[str], heredoc: str) -> Action:
    interpreted = _SCRIPT_RUNNER.fullmatch(program)
    if program == "perl" and any(map(_IN_PLACE.match, arguments)):
        return _sed(arguments)
    if interpreted and (heredoc or arguments[:1] in (["-c"], ["-e"])):
        return program_action(heredoc or " ".join(arguments[1:]))
    named = [program, *_operands(arguments)[:2]] if interpreted or program in _BUILDERS else [program]
    if program in _CHECKERS or any(_TEST_SCRIPT.search(name[:200]) for name in named):
        return _RUNS_TESTS
    return Action(Effect.UNKNOWN, "run", "a script" if interpreted else program[:40], FILES)


def _service(program: str, operands: list[str]) -> Action:
    """`kubectl delete pod`, `gh pr create`, `aws ec2 terminate-instances`."""
    area = "github" if program == "gh" else program
    said = [word for operand in operands[:3] for word in operand[:60].split("-")]
    for position, word in enumerate(said):
        verb = {"rm": "remove", "rmi": "remove", "cp": "copy"}.get(word, word)
        if verb in ("ps", "logs", "status", "plan", "images", "top"):
            return Action(Effect.READS, "check", verb, area)
        if verb in EFFECTS and not (verb in ALSO_NOUNS and EFFECTS.keys() & said[position + 1 :]):
            near = said[position - 1] if program in ("gh", "glab") else "".join(said[position + 1 :][:1])
            known = {"pr": "pull request", "mr": "merge request"}.get(near, near)
            named = near.isalpha() and program in ("aws", "gh", "glab", "kubectl")
            return Action(EFFECTS[verb], verb, known if named else "resources", area)
    return Action(Effect.UNKNOWN, "run", "a command", area)


def _git(arguments: list[str]) -> Action:
    while arguments[:1] in (["-C"], ["-c"]):
        arguments = arguments[2:12]
    verb, *rest = _operands(arguments) or ["status"]
    if verb in _GIT_READS or (
        verb in _GIT_LISTS and rest[:1] in ([], ["list"], ["show"]) and verb != "stash"
    ):
        return Action(Effect.READS, "read", "history", CODE)
    if verb == "rm":
        return file_action("delete", rest)
    if verb == "clean":
        return file_action("delete", [])
    if verb == "branch" and {"-d", "-D", "--delete"}.intersection(arguments):
        return Action(Effect.DELETES, "delete", "branch", CODE)
    if verb in ("push", "commit", "merge", "revert", "reset"):
        return Action(EFFECTS[verb], verb, "changes", CODE)
    if verb in ("apply", "am", "mv"):
        return Action(Effect.CHANGES, "edit", "code", CODE)
    return Action(Effect.CHANGES, "update", "working copy", CODE)


def _sed(arguments: list[str]) -> Action:
    if not any(map(_IN_PLACE.match, arguments)):
        return _READS_FILES
    scripts = {arguments[at + 1] for at, flag in enumerate(arguments[:-1]) if flag in ("-e", "-f")}
    operands = _operands(arguments)
    return file_action(
        "edit", [path for path in operands if path not in scripts] if scripts else operands[1:]
    )


def _find(arguments: list[str]) -> Action:
    if "-delete" in arguments or ("-exec" in arguments and "rm" in arguments):
        return file_action("delete", [])
    if "-exec" in arguments and "sed" in arguments and "-i" in arguments:
        return file_action("edit", [])
    return _READS_FILES


def _curl(arguments: list[str]) -> Action:
    line = " ".join(argument[:200] for argument in arguments)
    stated = re.search(r"(?:^| )(?:-X ?|--request[ =]|--method[ =])(\w+)", line)
    has_body = re.search(r"(?:^| )(?:-[dFT]|--(?:data|json|form|post-|upload-file))", line)
    method = stated[1] if stated else "POST" if has_body and "-G" not in arguments else "GET"
    return request_action(method, next((argument for argument in arguments if "://" in argument[:10]), ""))


def _on_files(verb: str, which: slice = slice(None)) -> Callable[[list[str]], Action]:
    return lambda arguments: file_action(verb, _operands(arguments)[which])


_RULES: dict[str, Callable[[list[str]], Action]] = {
    "git": _git,
    "sed": _sed,
    "find": _find,
    "curl": _curl,
    "wget": lambda arguments: _curl([argument for argument in arguments if argument not in ("-T", "-d")]),
    "patch": lambda _: Action(Effect.CHANGES, "edit", "code", CODE),
    "cp": _on_files("copy", slice(-1, None)),
    "mv": _on_files("move", slice(-1, None)),
    "tee": _on_files("write"),
    **dict.fromkeys(("rm", "rmdir", "shred", "unlink"), _on_files("delete")),
    **dict.fromkeys(("mkdir", "touch"), _on_files("create")),
    **dict.fromkeys(("chmod", "chown"), _on_files("change", slice(1, None))),
    **dict.fromkeys(("mail", "mutt", "sendmail"), lambda _: Action(Effect.SENDS, "send", "email", "email")),
    **dict.fromkeys(("scp", "rsync"), lambda _: Action(Effect.SENDS, "transfer", "files", FILES)),
    **dict.fromkeys(("kill", "killall", "pkill"), lambda _: Action(Effect.CHANGES, "stop", "process", FILES)),
}
