"""What each command of a shell script does: to files, to git, or to a remote service."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from agents.effects.action import CODE, FILES, Action, Effect
from agents.effects.names import ALSO_NOUNS, EFFECTS, action_named
from agents.effects.payloads import (
    file_action,
    file_name,
    patch_actions,
    program_action,
    request_action,
    sql_action,
)
from agents.effects.shell_syntax import (
    WRAPPERS,
    CommandArguments,
    commands_in,
    operands_in,
    program_in,
    script_within,
    split_arguments,
)
from agents.text.english import words

SERVICES = words("aws az docker gcloud gh glab helm kubectl service systemctl terraform")

_WHERE = words("-n -R --context --kubeconfig --namespace --profile --project --region --repo")
_CURL_BODIES = words("""
    -d -F -T --data --data-binary --data-raw --data-urlencode --form --form-string --json --upload-file
""")
_CURL_VALUED = _CURL_BODIES | words("-A -b -c -D -e -H -m -o -u -w -x -X --header --request")
_API_FIELDS = words("-f -F --field --input --raw-field")
# The parts of GitHub's and GitLab's REST routes that take a post, and what a post there does.
_POSTS = {
    "replies": ("answer", "review comment"),
    "comments": ("post", "comment"),
    "notes": ("post", "comment"),
    "reviews": ("post", "review"),
    "pulls": ("create", "pull request"),
    "issues": ("create", "issue"),
}
_NUMBERED = re.compile(r"\b(pulls|issues|merge_requests)/(\d{1,9})\b")
_NUMBERED_AS = {"pulls": "PR", "issues": "issue", "merge_requests": "MR"}


_READS = words("""
    blame cat-file check-ignore describe diff diff-tree fetch for-each-ref grep help log ls-files ls-remote
    ls-tree merge-base reflog rev-list rev-parse shortlog show show-ref status version
""")
# Git subcommands that only list, unless they are given something to set.
_LISTS = words("branch config remote tag worktree")
_LISTING_WORDS = words("get get-url list show")
_LISTING_OPTIONS = ("-l", "--list", "--get", "--get-all", "--contains", "--merged", "--no-merged")


_READS_FILES = Action(Effect.READS, "read", "files", FILES)
_RUNS_TESTS = Action(Effect.READS, "run", "tests", CODE)

_READERS = words("""
    ack ag awk base64 basename cat cd cmp column comm cut date df diff dig dirname du echo
    egrep exit false fd file free grep head hostname id jq less ls lsof man md5sum more nl od
    ping popd printenv printf ps pushd pwd read readlink realpath rg seq set sha256sum sleep sort source
    stat tac tail test top tr tree true type uname uniq uptime wait wc which whoami xxd
""")
_CHECKERS = words("eslint flake8 jest mocha mypy nox phpunit pylint pytest rspec tox tsc unittest vitest")
_BUILDERS = words("bun cargo dotnet go gradle gradlew make mvn npm pnpm yarn")
PACKAGE_MANAGERS = _BUILDERS | words("apt apt-get brew conda dnf gem pip pip3 poetry uv yum")
_SCRIPT_RUNNER = re.compile(r"python[\d.]*|node|ruby|php|perl")
_TEST_SCRIPT = re.compile(r"(?:^|[/_.-])(?:run)?tests?(?:$|[/_.:-])")
_IN_PLACE = re.compile(r"-[0aElnprsuwz]{0,4}i|--in-place")


def service_action(program: str, arguments: list[str]) -> Action:
    """The action of a service's CLI: `kubectl delete pod`, `gh pr create`, `aws ec2 terminate-instances`."""
    area = "github" if program == "gh" else program
    given = split_arguments(arguments, _WHERE | {"-X", "--method"})
    # GraphQL is posted whether it reads or writes.
    if program in ("gh", "glab") and given.operands[:1] == ["api"] and "graphql" not in given.operands:
        return _api_action(given, area)
    said = [word for operand in given.operands[:3] for word in operand[:60].split("-")]
    for position, word in enumerate(said):
        verb = {"rm": "remove", "rmi": "remove", "cp": "copy"}.get(word, word)
        if verb in ("ps", "logs", "status", "plan", "images", "top", "checks"):
            return Action(Effect.READS, "check", verb, area)
        if verb in EFFECTS and not (verb in ALSO_NOUNS and EFFECTS.keys() & said[position + 1 :]):
            near = said[position - 1] if program in ("gh", "glab") else "".join(said[position + 1 :][:1])
            known = {"pr": "pull request", "mr": "merge request"}.get(near, near)
            named = near.isalpha() and program in ("aws", "gh", "glab", "kubectl")
            return Action(EFFECTS[verb], verb, known if named else "resources", area)
    return Action(Effect.UNKNOWN, "run", "a command", area)


def _api_action(given: CommandArguments, area: str) -> Action:
    action = request_action(_method(given, "-X", "--method", bodies=_API_FIELDS), f"://{area}")
    route = next((operand for operand in given.operands if "/" in operand), "")
    if action.effect is Effect.SENDS and (post := _POSTS.get(route.rpartition("/")[2])):
        action = replace(action, verb=post[0], object=post[1])
    numbered = _NUMBERED.search(route)
    return replace(action, target=f"{_NUMBERED_AS[numbered[1]]} {numbered[2]}") if numbered else action


def curl_action(arguments: list[str]) -> Action:
    given = split_arguments(arguments, _CURL_VALUED)
    bodies = frozenset() if given.has("-G", "--get") else _CURL_BODIES
    return request_action(_method(given, "-X", "--request", bodies=bodies), _address(arguments))


def wget_action(arguments: list[str]) -> Action:
    given = split_arguments(arguments, {"--method"})
    method = _method(given, "--method", bodies=words("--post-data --post-file"))
    return request_action(method, _address(arguments))


def _method(given: CommandArguments, *options: str, bodies: frozenset[str]) -> str:
    return given.value(*options) or ("POST" if given.has(*bodies) else "GET")


def _address(arguments: list[str]) -> str:
    return next((argument for argument in arguments if "://" in argument[:10]), "")


def subcommand_of(arguments: list[str]) -> tuple[str, CommandArguments]:
    """A git subcommand and its arguments. A commit's message is an option's value, and so no operand."""
    verb, *rest = split_arguments(arguments, {"-C", "-c"}, leading=True).operands or ["status"]
    return verb, split_arguments(rest, {"-m", "--message"})


def git_action(arguments: list[str]) -> Action:
    verb, given = subcommand_of(arguments)
    if _only_looks(verb, given):
        return Action(Effect.READS, "read", "history", CODE)
    if verb in ("rm", "clean") and not given.has("--cached"):
        return file_action("delete", given.operands if verb == "rm" else [])
    if verb in ("branch", "push", "tag") and given.has("-d", "-D", "--delete"):
        return Action(Effect.DELETES, "delete", "tag" if verb == "tag" else "branch", CODE)
    if verb in ("push", "commit", "merge", "revert", "reset"):
        return Action(EFFECTS[verb], verb, "changes", CODE)
    if verb in ("apply", "am", "mv"):
        return Action(Effect.CHANGES, "edit", "code", CODE)
    return Action(Effect.CHANGES, "update", "working copy", CODE)


def _only_looks(verb: str, given: CommandArguments) -> bool:
    if verb in _READS or given.has("--dry-run", "--help") or (verb in ("clean", "push") and given.has("-n")):
        return True
    if verb in (*_LISTS, "stash") and _LISTING_WORDS.intersection(given.operands[:1]):
        return True
    sets_nothing = len(given.operands) <= (verb == "config") and not given.has("--unset")
    return verb in _LISTS and (sets_nothing or given.has(*_LISTING_OPTIONS))


def shell_actions(script: str, depth: int = 0) -> list[Action]:
    actions: list[Action] = []
    copied = None  # A here-document on its way to a file, as in `cat <<EOF | tee notes`.
    for command in commands_in(script):
        program, arguments = program_in(command.words)
        copied = (command.heredoc.removesuffix("\n") or copied) if program in ("cat", "tee") else None
        if depth < 3 and (inner := script_within(program, arguments, command)):
            actions += shell_actions(inner, depth + 1)
        elif program == "apply_patch":
            actions += patch_actions(command.heredoc or "\n".join(arguments))
        elif program:
            action = _action(program, arguments, command.heredoc)
            operands = (program, *action.operands, *(one for one in arguments if len(one.split()) == 1))
            line = " ".join([program, *arguments])
            actions.append(replace(action, command=line, words=tuple(command.words), operands=operands))
        if command.writes_to:
            actions.append(file_action("write", command.writes_to))
        if copied and actions[-1].paths:
            actions[-1], copied = replace(actions[-1], content=copied), None
    return actions


def is_a_known_program(name: str) -> bool:
    tables = (_READERS, _CHECKERS, PACKAGE_MANAGERS, _RULES, SERVICES, WRAPPERS)
    return any(name in table for table in tables) or bool(_SCRIPT_RUNNER.fullmatch(name))


def _action(program: str, arguments: list[str], heredoc: str) -> Action:
    if program in _READERS:
        return _READS_FILES
    if program in _RULES:
        return _RULES[program](arguments)
    operands = operands_in(arguments)
    if program in ("psql", "mysql", "sqlite3", "duckdb"):
        given = split_arguments(arguments, {"--command", "--execute"})
        return sql_action(";".join([given.value("--command", "--execute"), *given.operands, heredoc]))
    if program in SERVICES:
        return service_action(program, arguments)
    if program in PACKAGE_MANAGERS and {"install", "add", "uninstall", "remove"}.intersection(operands[:2]):
        verb = "install" if {"install", "add"}.intersection(operands[:2]) else "uninstall"
        return Action(EFFECTS[verb], verb, "packages", FILES)
    if program in PACKAGE_MANAGERS and operands[:1] == ["publish"] and "--dry-run" not in arguments:
        return Action(Effect.SENDS, "publish", "package", CODE)
    return _script(program, arguments, heredoc)


def _script(program: str, arguments: list[str], heredoc: str) -> Action:
    interpreted = _SCRIPT_RUNNER.fullmatch(program)
    if program == "perl" and any(map(_IN_PLACE.match, arguments)):
        return _sed(arguments)
    if interpreted and (heredoc or arguments[:1] in (["-c"], ["-e"])):
        return program_action(heredoc or " ".join(arguments[1:]))
    named = [program, *operands_in(arguments)[:2]] if interpreted or program in _BUILDERS else [program]
    # A project's own launcher may run a checker too: `./run pytest`.
    checks = not _CHECKERS.isdisjoint([program, *arguments[:1]]) and "--version" not in arguments
    if checks or any(map(_is_a_test, named)) or [program, *arguments] == ["make", "check"]:
        return _RUNS_TESTS
    return Action(Effect.UNKNOWN, "run", "a script" if interpreted else program[:40], FILES)


def _is_a_test(path: str) -> bool:
    """Whether a path names a test script. `delete_test_users.sh` does not."""
    name = file_name(path[:200]).partition(".")[0]
    deletes = not name.startswith("test") and action_named(name).effect is Effect.DELETES
    return bool(_TEST_SCRIPT.search(path[:200])) and not deletes


def _sed(arguments: list[str]) -> Action:
    if not any(map(_IN_PLACE.match, arguments)):
        return _READS_FILES
    scripts = {arguments[at + 1] for at, flag in enumerate(arguments[:-1]) if flag in ("-e", "-f")}
    operands = operands_in(arguments)
    return file_action(
        "edit", [path for path in operands if path not in scripts] if scripts else operands[1:]
    )


def _find(arguments: list[str]) -> Action:
    runs = {file_name(program) for flag, program in pairwise(arguments) if flag in ("-exec", "-execdir")}
    if "-delete" in arguments or runs & {"rm", "rmdir", "shred"}:
        return file_action("delete", [])
    if "sed" in runs and any(word == "-i" or word.startswith("-i.") for word in arguments):
        return file_action("edit", [])
    return _READS_FILES


def _tee(arguments: list[str]) -> Action:
    paths = [path for path in operands_in(arguments) if not path.startswith("/dev/")]
    return file_action("write", paths) if paths else _READS_FILES


def _on_files(verb: str, which: slice = slice(None)) -> Callable[[list[str]], Action]:
    return lambda arguments: file_action(verb, operands_in(arguments)[which])


_RULES: dict[str, Callable[[list[str]], Action]] = {
    "git": git_action,
    "sed": _sed,
    "find": _find,
    "curl": curl_action,
    "wget": wget_action,
    "patch": lambda _: Action(Effect.CHANGES, "edit", "code", CODE),
    "cp": _on_files("copy", slice(-1, None)),
    "mv": _on_files("move", slice(-1, None)),
    "tee": _tee,
    **dict.fromkeys(("rm", "rmdir", "shred", "unlink"), _on_files("delete")),
    **dict.fromkeys(("mkdir", "touch"), _on_files("create")),
    **dict.fromkeys(("chmod", "chown"), _on_files("change", slice(1, None))),
    **dict.fromkeys(("mail", "mutt", "sendmail"), lambda _: Action(Effect.SENDS, "send", "email", "email")),
    **dict.fromkeys(("scp", "rsync"), lambda _: Action(Effect.SENDS, "transfer", "files", FILES)),
    **dict.fromkeys(("kill", "killall", "pkill"), lambda _: Action(Effect.CHANGES, "stop", "process", FILES)),
}
