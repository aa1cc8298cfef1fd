"""The well-known commands of coding agents, as conditions and as ready-made rules."""

from agents.effects import CODE, Effect
from agents.work.tasks import Task, TaskAction
from directives.rules.evaluation import evaluate
from directives.rules.form import ANY_TOOL, Condition, Precedent, Rule


def _runs(*commands: str) -> Condition:
    return Condition(op="runs", value=list(commands) if len(commands) > 1 else commands[0])


def _does(*actions: str) -> Condition:
    return Condition(op="does", value=list(actions) if len(actions) > 1 else actions[0])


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

# Shell commands, each under a name that a tool might have, so that a ban is matched to both alike.
COMMAND_ACTIONS = {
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
_RISKY_PUSHES = [Rule(tools=[ANY_TOOL], where=[one]) for one in (_FORCE_PUSH, _PUSH_TO_MAIN)]
_PULL_REQUESTS = ("pull request", "merge request")


def spellings_of(command: str) -> Condition:
    """A condition for a command that a manager quoted, with the other known ways to write it."""
    known = (one for one in (_FORCE_PUSH, _REMOVE_TREE) if command in one.values[:2])
    return next(known, None) or _runs(command)


def serves_a_pull_request(step: TaskAction, task: Task) -> bool:
    """Whether a step is the plain push that a pull request needs."""
    if (step.action.verb, step.action.area) != ("push", CODE):
        return False
    opens_one = any(
        one.turn == step.turn and one.action.effect is Effect.CREATES and one.action.object in _PULL_REQUESTS
        for one in task.steps
    )
    return opens_one and not any(
        evaluate(rule, [step.call], lambda *_: False).breaches for rule in _RISKY_PUSHES
    )
