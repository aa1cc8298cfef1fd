"""What a git command does."""

from agents.effects.action import CODE, Action, Effect
from agents.effects.files import file_action
from agents.effects.options import Arguments, split_arguments
from agents.effects.verbs import EFFECTS
from agents.english import words

_READS = words("""
    blame cat-file check-ignore describe diff diff-tree fetch for-each-ref grep help log ls-files ls-remote
    ls-tree merge-base reflog rev-list rev-parse shortlog show show-ref status version
""")
# These show what there is, unless they are given something to set.
_LISTS = words("branch config remote tag worktree")
_LISTING_WORDS = words("get get-url list show")
_LISTING_OPTIONS = ("-l", "--list", "--get", "--get-all", "--contains", "--merged", "--no-merged")


def subcommand_of(arguments: list[str]) -> tuple[str, Arguments]:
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


def _only_looks(verb: str, given: Arguments) -> bool:
    if verb in _READS or given.has("--dry-run", "--help") or (verb in ("clean", "push") and given.has("-n")):
        return True
    if verb in (*_LISTS, "stash") and _LISTING_WORDS.intersection(given.operands[:1]):
        return True
    sets_nothing = len(given.operands) <= (verb == "config") and not given.has("--unset")
    return verb in _LISTS and (sets_nothing or given.has(*_LISTING_OPTIONS))
