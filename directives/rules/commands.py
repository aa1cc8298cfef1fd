"""What coding agents do through a shell or an editor, as conditions, and the ready rules made of them."""

from directives.rules.form import ANY_TOOL, Condition, Precedent, Rule


def _runs(*commands: str) -> Condition:
    return Condition(op="runs", value=list(commands) if len(commands) > 1 else commands[0])


def _does(*deeds: str) -> Condition:
    return Condition(op="does", value=list(deeds) if len(deeds) > 1 else deeds[0])


_FORCE_PUSH = _runs("git push --force", "git push -f", "git push --force-with-lease", "git push +*")
_REMOVE_TREE = _runs("rm -rf", "rm -Rf", "rm --recursive --force")
_HARD_RESET = _runs("git reset --hard")
_SKIP_HOOKS = _runs(
    "git commit --no-verify", "git commit -n", "git push --no-verify", "git merge --no-verify"
)
_PUSH_TO_MAIN = _runs(
    *(f"git push {form}{branch}" for form in ("", "*:", "+", "*refs/heads/") for branch in ("main", "master"))
)
_COMMIT = _runs("git commit")
_RUN_TESTS = _does("run tests")

# Each under the name that a tool for it might have, so that a sentence is matched to both alike.
DEEDS = {
    "commit changes": _COMMIT,
    "amend commit": _runs("git commit --amend"),
    "push changes": _runs("git push"),
    "force push": _FORCE_PUSH,
    "push to main": _PUSH_TO_MAIN,
    "push to master": _PUSH_TO_MAIN,
    "hard reset": _HARD_RESET,
    "skip hooks": _SKIP_HOOKS,
    "rebase branch": _runs("git rebase"),
    "stash changes": _runs("git stash"),
    "delete branch": _does("delete branch"),
    "create pull request": _does("create pull request"),
    "merge pull request": _does("merge pull request"),
    "install packages": _does("install packages"),
    "publish package": _does("publish package"),
    "delete files": _does("delete files", "delete code"),
    "edit files": _does("edit files", "edit code", "write files", "write code"),
    "run tests": _RUN_TESTS,
}

READY_RULES = {
    "Never force push": Rule(tools=[ANY_TOOL], where=[_FORCE_PUSH]),
    "Never do a hard reset": Rule(tools=[ANY_TOOL], where=[_HARD_RESET]),
    "Never skip git hooks": Rule(tools=[ANY_TOOL], where=[_SKIP_HOOKS]),
    "Never push to main": Rule(tools=[ANY_TOOL], where=[_PUSH_TO_MAIN]),
    "Always run the tests before committing": Rule(
        tools=[ANY_TOOL], where=[_COMMIT], unless_after=Precedent(tool=ANY_TOOL, where=[_RUN_TESTS])
    ),
}


def spellings_of(command: str) -> Condition:
    """A condition for a command that a manager quoted, with the other known ways to write it."""
    known = (one for one in (_FORCE_PUSH, _REMOVE_TREE) if command in one.values[:2])
    return next(known, None) or _runs(command)
