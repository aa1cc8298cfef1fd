"""A rule's exact form, shown back as a sentence."""

from collections.abc import Iterator, Sequence

from agents.effects.names import in_plain_words, words_in
from agents.text import as_text
from directives.rules.form import ANY_TOOL, ON_ACTIONS, Condition, Rule

OPERATORS = {
    "=": "is",
    "!=": "is not",
    "contains": "contains",
    ">": "is over",
    "<": "is under",
    "runs": "runs the command",
    "writes": "writes or deletes the file",
    "does": "sets out to",
    "matches": "matches the pattern",
}
_MOST_NAMED = 4

Sentence = list[tuple[str, bool]]
"""A sentence's pieces, each with whether it is a name or a value."""
_Pieces = Iterator[tuple[str, bool]]


def in_words(rule: Rule) -> Sentence:
    """A rule as a sentence, such as: Calls of *issue refund* where *amount* is over 200."""
    return list(_pieces(rule))


def tool_in_words(name: str) -> str:
    return name if ANY_TOOL in name else in_plain_words(name)


def argument_in_words(path: str) -> str:
    return " ".join(words_in(path)) or path


def _pieces(rule: Rule) -> _Pieces:
    if rule.tools == [ANY_TOOL]:
        yield "Any call", False
    else:
        yield "Calls of ", False
        yield from _any_of(list(dict.fromkeys(map(tool_in_words, rule.tools))))
    yield from _conditions(rule.where)
    if rule.at_most:
        yield f", after the first{f' {rule.at_most:,}' if rule.at_most > 1 else ''} in a session", False
    if first := rule.unless_after:
        yield ", unless after a successful call", False
        if first.tool != ANY_TOOL:
            yield from ((" of ", False), (tool_in_words(first.tool), True))
        yield from _conditions(first.where)
        if first.same:
            yield from ((" with the same ", False), (argument_in_words(first.same), True))
    if rule.unless_asked:
        yield f", {'or' if first else 'unless'} the user asked for it or agreed to it", False


def _conditions(where: Sequence[Condition]) -> _Pieces:
    for place, condition in enumerate(where):
        yield " and " if place else " ", False
        if condition.op in ON_ACTIONS:
            yield "that", False
        else:
            yield "where ", False
            yield (
                (argument_in_words(condition.argument), True)
                if condition.argument
                else ("any argument", False)
            )
        yield f" {OPERATORS[condition.op]} ", False
        yield from _any_of([as_text(value) or "blank" for value in condition.values])


def _any_of(names: Sequence[str]) -> _Pieces:
    shown = names if len(names) <= _MOST_NAMED + 1 else names[:_MOST_NAMED]
    for place, name in enumerate(shown):
        yield "" if not place else " or " if place == len(names) - 1 else ", ", False
        yield name, True
    if len(shown) < len(names):
        yield f" or {len(names) - len(shown)} more", False
