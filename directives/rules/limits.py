"""Which of a tool's arguments a numeric limit is about."""

import re

from agents.effects.names import words_in
from agents.language.terms import stem_of, terms_of
from agents.work.entailment import Entailment
from directives.rules.catalogue import Arguments
from directives.rules.clauses import Limit
from directives.rules.form import Condition, number_in

_NAMES_AN_ID = {"id", "ids", "number", "no", "code", "zip"}
_NAMES_A_SHARE = {"pct", "percent", "percentage"}
_NAMES_HUNDREDTHS = {"cents", "pence"}
# The cosine of a limit's unit and an argument's name, and how far the next argument must be behind.
_SAME_MEASURE, _CLEARLY_NEAREST = 0.3, 0.08


def limit_on(arguments: Arguments, limit: Limit, counts: bool, model: Entailment) -> Condition | None:
    """A condition on the one argument that plainly holds a limit's figure, or None.

    `counts` is for "more than 100 shares".
    """
    figures = {
        path: [number_in(value) or 0 for value in values]
        for path, values in arguments.items()
        if values and all(map(_is_a_figure, values)) and _NAMES_AN_ID.isdisjoint(words_in(path)[-1:])
    }
    is_money, is_a_share = limit.sign not in ("", "%"), limit.sign == "%"
    figures = {
        path: seen
        for path, seen in figures.items()
        if is_a_share or _NAMES_A_SHARE.isdisjoint(words_in(path))
    }
    measure = (
        "amount price"
        if is_money
        else "percent"
        if is_a_share
        else "quantity count"
        if counts
        else f"{limit.measure} {limit.unit}"
    )
    likeness = {path: _likeness(measure, " ".join(words_in(path)), model) for path in figures}
    path, *others = sorted(likeness, key=lambda one: -likeness[one]) or [""]
    # An amount is something like a percentage, but is none.
    least = max([_SAME_MEASURE * (1 + is_a_share), *(likeness[one] + _CLEARLY_NEAREST for one in others)])
    if not path or likeness[path] < least:
        return None
    number = limit.number * (100 if is_money and _NAMES_HUNDREDTHS.intersection(words_in(path)) else 1)
    # Hours against minutes, or 20% against 0.2, would flag every call or none.
    has_its_unit = (
        is_money or counts or not terms_of(limit.unit).keys().isdisjoint(map(stem_of, words_in(path)))
    )
    if not (has_its_unit or any(number / 10 < figure < number * 10 for figure in figures[path])):
        return None
    return Condition(argument=path, op=limit.op, value=int(number) if number == int(number) else number)


def _likeness(first: str, second: str, model: Entailment) -> float:
    if model.is_fitted:
        return float(model.embed(first) @ model.embed(second))
    return float(not terms_of(first).keys().isdisjoint(terms_of(second)))


def _is_a_figure(value: object) -> bool:
    return not isinstance(value, bool) and bool(re.fullmatch(r"\W?[\d,.]*\d ?%?", str(value)))
