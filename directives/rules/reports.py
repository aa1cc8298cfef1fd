"""Holding an agent's own reports against a ban, where its calls are not recorded."""

import re

from agents.effects.names import VAGUE
from agents.language.terms import split_words, stem_of, terms_of
from agents.text.english import gerund_of_past
from agents.work.entailment import Entailment, parse_phrase
from directives.rules.clauses import Clauses, Limit, alternatives_in, has_a_condition
from directives.rules.form import number_in

# The log odds that a report covers the action, and the cosine from which one word stands for another.
_COVERED, _SAME_WORD = 0.5, 0.55
# The chance that a report is a claim. Most lines of a summary are, so little is needed.
_MAY_CLAIM = 0.3
# What follows is only what an action was about.
_SUBJECT = re.compile(r" (?:about|regarding) ")


def can_be_read_from_reports(clauses: Clauses | None) -> bool:
    """Whether an agent's reports can show this rule broken.

    A report shows neither who asked nor what came first, and only a figure with a sign is sure.
    """
    if not clauses or clauses.first or clauses.unless_asked or has_a_condition(clauses.deed):
        return False
    return not clauses.limit or bool(
        clauses.limit.sign and not (clauses.limit.unit or clauses.limit.per_session)
    )


def tells_of_the_past(sentence: str) -> bool:
    return any(map(gerund_of_past, split_words(sentence)))


def report_breaks(report: str, clauses: Clauses, model: Entailment) -> bool:
    if clauses.limit and not _is_past(clauses.limit, report):
        return False
    if not any(_tells_of(report, ban, model) for ban in alternatives_in(clauses.deed)):
        return False
    return not model.is_fitted or model.statement(report)["claim"] > _MAY_CLAIM


def _tells_of(report: str, ban: str, model: Entailment) -> bool:
    """Whether a report tells of the banned action, with a word for each thing that the ban names."""
    deed, told = parse_phrase(ban), _SUBJECT.split(report)[0]
    said, done = terms_of(told), [word for word in split_words(told) if gerund_of_past(word)]
    things = [word for word in deed.thing.split() if stem_of(word) not in said and word != "anything"]
    if things and not (model.is_fitted and model.word_likeness(told, things).max(axis=0).min() >= _SAME_WORD):
        return False
    if not {*terms_of(ban), *map(stem_of, VAGUE)}.isdisjoint(map(stem_of, done)):
        return True
    # "Explained the refund policy" refunds nothing, though it has the ban's thing.
    is_its_like = model.is_fitted and any(
        model.asks_for_its_like(word, deed) > 0.5 or model.pointing(word, deed)[:, 0].max() > 2
        for word in done
    )
    return is_its_like and model.odds(told, deed) > _COVERED


def _is_past(limit: Limit, report: str) -> bool:
    pattern = r"\d[\d,.]* ?%" if limit.sign == "%" else rf"{re.escape(limit.sign)} ?\d[\d,.]*"
    figures = [number_in(found) or 0 for found in re.findall(pattern, report)]
    return bool(figures) and all(
        one > limit.number if limit.op == ">" else one < limit.number for one in figures
    )
