"""The evaluator: which of a session's calls break a rule. It reads no language."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NamedTuple

from agents.calls import Call
from agents.effects import Action, commands_given, is_shell
from agents.effects.shell import PACKAGE_MANAGERS, shell_actions, subcommand_of
from agents.effects.shell_syntax import CommandArguments, commands_in, program_in, split_arguments
from agents.text import as_text
from agents.text.bounded import compiled
from directives.rules.form import ON_ACTIONS, Condition, Precedent, Rule, Value, number_in

# Programs that take several subcommands, as in `make clean deploy`.
_TAKE_SEVERAL = {"gradle", "gradlew", "make", "mvn"}
_DOES_NOTHING = {"--dry-run", "--help"}


class CallMatch(NamedTuple):
    """A call that meets some conditions, and the action in it that meets them."""

    call: Call
    action: Action
    place: int
    """The action's index in the call: a script has several."""


@dataclass
class Evaluation:
    """The result of checking one session's calls against one rule."""

    applied: bool = False
    """One of the rule's tools was called."""
    breaches: list[CallMatch] = field(default_factory=list)
    blocked: list[CallMatch] = field(default_factory=list)
    """Calls that would have broken the rule, had the guard let them run."""


def evaluate(rule: Rule, calls: Sequence[Call], was_asked: Callable[[Call, Action], bool]) -> Evaluation:
    found, first, successes = Evaluation(), rule.unless_after, 0
    excused: set[str] = set()
    for call in calls:
        excuse = _hit(call, first.where) if first and _is_of(call, [first.tool], first.where) else None
        if _is_of(call, rule.tools, rule.where):
            found.applied = True
            if hit := _hit(call, rule.where):
                follows = first and (
                    frozenset() < _key(call, first) <= excused or (excuse and excuse.place < hit.place)
                )
                if not (follows or (rule.unless_asked and was_asked(call, hit.action))):
                    if successes >= (rule.at_most or 0):
                        (found.blocked if call.refusal else found.breaches).append(hit)
                    successes += not call.failed
        if first and excuse and not call.failed:
            excused |= _key(call, first)
    return found


def _key(call: Call, first: Precedent) -> frozenset[str]:
    """The argument values that two calls must share for one to excuse the other."""
    return frozenset(map(_folded, _values(call, first.same)) if first.same else [""])


def _is_of(call: Call, tools: Sequence[str], where: Sequence[Condition]) -> bool:
    """Whether a call uses one of a rule's tools.

    A rule about commands covers no call that runs none, whatever its pattern for tools.
    """
    named = any(_fits(call.name, pattern) for pattern in tools)
    return named and all(_actions(call, one) for one in where if one.op == "runs")


def _fits(text: str, pattern: str) -> bool:
    """Whether a text matches a pattern in which only `*` is special."""
    return fnmatchcase(text, pattern.replace("[", "[[]").replace("?", "[?]"))


def _hit(call: Call, where: Sequence[Condition]) -> CallMatch | None:
    hit = CallMatch(call, call.action, 0)
    for condition in where:
        if condition.op in ON_ACTIONS:
            actions = enumerate(_actions(call, condition))
            met = (
                CallMatch(call, action, place)
                for place, action in actions
                if _action_meets(action, condition)
            )
            if not (first := next(met, None)):
                return None
            hit = first
        elif not any(_value_meets(value, condition) for value in _values(call, condition.argument)):
            return None
    return hit


def _actions(call: Call, condition: Condition) -> Sequence[Action]:
    if not condition.argument and (is_shell(call.name) or condition.op != "runs"):
        return call.actions if is_shell(call.name) else [*commands_given(call.arguments), *call.actions]
    if condition.argument and not isinstance(call.arguments.get(condition.argument), list):
        return [one for value in _values(call, condition.argument) for one in shell_actions(as_text(value))]
    return commands_given(
        {"command": call.arguments[condition.argument]} if condition.argument else call.arguments
    )


def _action_meets(action: Action, condition: Condition) -> bool:
    wanted = map(str, condition.values)
    if condition.op == "does":
        return f"{action.verb} {action.object}" in map(str.lower, wanted)
    if condition.op == "writes":
        paths = ["/" + path.replace("\\", "/") + "/" for path in action.paths]
        return any(
            _fits(path, f"*/{one.removeprefix('./').strip('/')}/*") for one in wanted for path in paths
        )
    program, arguments = program_in(list(action.words))
    # As written too, so that a rule can name a wrapper such as `sudo`.
    lines = [_line(words) for words in {action.words, (program, *arguments)} if words and words[0]]
    return any(_runs(line, _wanted(one)) for one in wanted for line in lines)


class _Line(NamedTuple):
    program: str
    subcommand: str
    words: frozenset[str]
    """The command's operands and options. `-rf` gives `-r` and `-f`; `--a=b` gives `--a` and `b`."""


def _line(words: Sequence[str]) -> _Line:
    program, arguments = words[0].rpartition("/")[2], list(words[1:])
    given = split_arguments(arguments)
    subcommand = "".join(given.operands[:1]) if program in PACKAGE_MANAGERS - _TAKE_SEVERAL else ""
    if program == "git":
        subcommand, given = subcommand_of(arguments)
        given.options |= dict.fromkeys(given.options.keys() & {"-m", "--message"}, "")
        arguments = []
    return _Line(
        program, subcommand, frozenset({subcommand, *_words_in(given), *filter(_is_one_option, arguments)})
    )


@lru_cache(maxsize=1024)
def _wanted(command: str) -> _Line:
    program, *rest = next((one.words for one in commands_in(command)), None) or [command]
    given = split_arguments([word for word in rest if not _is_one_option(word)])
    return _Line(
        program.rpartition("/")[2], "", frozenset({*_words_in(given), *filter(_is_one_option, rest)})
    )


def _words_in(given: CommandArguments) -> set[str]:
    return {*given.operands, *given.options, *given.options.values()} - {""}


def _is_one_option(word: str) -> bool:
    """Whether a word is one long option with a single dash, as `-delete` is and `-rf` is not."""
    return len(word) > 4 and word[0] == "-" != word[1]


def _runs(line: _Line, wanted: _Line) -> bool:
    if _DOES_NOTHING & line.words - wanted.words:
        return False
    # `git stash push` is no `git push`.
    operands = [word for word in wanted.words if not word.startswith("-")]
    if line.subcommand and operands and not any(_fits(line.subcommand, word) for word in operands):
        return False
    has_words = all(any(_fits(word, one) for word in line.words) for one in wanted.words)
    return has_words and _fits(line.program, wanted.program)


def _values(call: Call, argument: str | None) -> Iterator[Any]:
    """The plain values at or under a path. Arguments that are no JSON object are one value, with no name."""
    ahead: list[tuple[Any, str]] = [(call.arguments or call.made.arguments, argument or "")]
    while ahead:
        value, path = ahead.pop()
        step, _, rest = path.partition(".")
        if isinstance(value, list):
            indexed = step.isdecimal() and len(step) < 6
            ahead += (
                [(item, rest) for item in value[int(step) :][:1]]
                if indexed
                else [(item, path) for item in value]
            )
        elif isinstance(value, dict) and path:
            ahead += [(value[key], left) for key, left in {step: rest, path: ""}.items() if key in value]
        elif isinstance(value, dict):
            ahead += [(item, "") for item in value.values()]
        elif not path and value not in (None, "{}"):
            yield value


def _value_meets(value: Any, condition: Condition) -> bool:
    if condition.op == "!=":
        return _folded(value) not in map(_folded, condition.values)
    return any(_compares(value, condition.op, wanted) for wanted in condition.values)


def _compares(value: Any, op: str, wanted: Value) -> bool:
    if op == "=":
        return _folded(value) == _folded(wanted)
    if op == "contains":
        return as_text(wanted).casefold() in as_text(value).casefold()
    if op == "matches":
        return bool(compiled(str(wanted)).search(as_text(value)))
    number, limit = number_in(value), number_in(wanted)
    return number is not None and limit is not None and (number > limit if op == ">" else number < limit)


def _folded(value: Any) -> str:
    """A value normalised for comparison: 60, 60.0 and "60" are one, and so are true and "True"."""
    text = as_text(value).strip().casefold()
    whole, _, fraction = text.partition(".")
    return (
        f"{whole}.{fraction}".rstrip("0").rstrip(".")
        if f"{whole.lstrip('-')}{fraction}".isdecimal()
        else text
    )
