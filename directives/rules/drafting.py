"""Drafting a rule's exact form from a manager's sentence and an agent's tools, where that is sure."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from pydantic import ValidationError

from agents.effects.names import EFFECTS, words_in
from agents.effects.shell import is_a_known_program
from agents.language.terms import split_words, stem_of, terms_of
from agents.text.english import is_plural
from agents.work.descriptions import RECIPIENTS
from agents.work.entailment import Entailment
from directives.rules.binding import (
    Binder,
    Capabilities,
    Capability,
    action_of_tool,
)
from directives.rules.catalogue import Arguments, Catalogue
from directives.rules.clauses import Clauses, NumericLimit, alternatives_in, clauses_in, has_a_condition
from directives.rules.commands import COMMAND_ACTIONS, READY_RULES, spellings_of
from directives.rules.form import ANY_TOOL, Condition, Precedent, Rule, is_one_command, number_in

_NAMES_AN_ID = {"id", "ids", "number", "no", "code", "zip"}
_NAMES_A_SHARE = {"pct", "percent", "percentage"}
_NAMES_HUNDREDTHS = {"cents", "pence"}
# The cosine of a limit's unit and an argument's name, and how far the next argument must be behind.
_SAME_MEASURE, _CLEARLY_NEAREST = 0.3, 0.08


# A command in quotation marks, or written out to the end of the sentence.
_COMMAND = re.compile(
    r"""(?:(?:(?P<runs>run|execut)|us|call|do)(?:e|n?ing)? )?"""
    r"""(?:[`"“'](?P<quoted>[^`]+)[`"”']|(?P<bare>.+))""",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"(?P<action>[^@]+?)(?: to)? (?P<address>[\w.+-]*@[\w.-]+)")
_OPTION = re.compile(
    r"(?P<action>.+?) (?:with |using )?(?:the )?`?(?P<option>--?[a-z][\w-]*)`?(?: flag| option)?"
)
_PATH = re.compile(
    r"(?P<action>.+?) (?:(?:the |any )?files? |anything )?(?:in |under |to )?"
    r"`?(?P<path>[\w*-]*[./][\w./*-]*)`?"
)


def limit_on(arguments: Arguments, limit: NumericLimit, counts: bool, model: Entailment) -> Condition | None:
    """A condition on the one argument that clearly holds a limit's figure, or None.

    `counts` means that the limit is a quantity, as in "more than 100 shares".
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
    # "Amount" is fairly similar to "percent", so a percentage needs a closer match.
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


@dataclass
class Drafter:
    """Drafts the exact forms of one agent's rules. It gives None where it is not sure."""

    catalogue: Catalogue
    binder: Binder

    def draft(self, command: str) -> Rule | None:
        try:
            rule = self._draft(command)
            return rule and Rule.model_validate(rule.model_dump())
        except ValidationError:  # Past a limit of the form, such as its number of tools.
            return None

    def _draft(self, command: str) -> Rule | None:
        if ready := READY_RULES.get(command.strip().rstrip(".")):
            return ready
        clauses = clauses_in(command)
        if not clauses or not (rule := self._ban(clauses)):
            return None
        if clauses.first:
            first = self._bound(clauses.first)
            if not first or len(first.tools) > 1 or first == rule:
                return None
            rule = rule.model_copy(update={"unless_after": Precedent(tool=first.tools[0], where=first.where)})
        return rule.model_copy(update={"unless_asked": clauses.unless_asked})

    def likeliest_tool(self, command: str) -> str | None:
        """The tool for a manager to start from, where no draft is sure."""
        phrase = clauses.action if (clauses := clauses_in(command)) else command
        tools = (one for one in self._capabilities.all if not one.condition)
        odds = {one.tool: self.binder.entailment.odds(phrase, one.action) for one in tools}
        return max((tool for tool in odds if odds[tool] > 1), key=odds.__getitem__, default=None)

    @cached_property
    def _capabilities(self) -> Capabilities:
        return Capabilities(self.catalogue, self.binder)

    def _ban(self, clauses: Clauses) -> Rule | None:
        if clauses.limit:
            return self._with_limit(clauses.action, clauses.limit)
        return self._bound(clauses.action)

    def _bound(self, phrase: str) -> Rule | None:
        """A rule for the calls that a phrase names."""
        if condition := _command_in(phrase) or self._with_option(phrase) or self._on_a_path(phrase):
            return Rule(tools=[ANY_TOOL], where=[condition])
        if (
            (found := _ADDRESS.fullmatch(phrase))
            and (rule := self._bound(found["action"]))
            and not rule.where
        ):
            given = set.intersection(*(set(self.catalogue.arguments_of(tool)) for tool in rule.tools))
            to = next(iter(sorted(given & RECIPIENTS)), None)
            where = [Condition(argument=to, op="contains", value=found["address"])]
            return rule.model_copy(update={"where": where}) if to else None
        if has_a_condition(phrase):
            return None
        if named := list(self._values_in(phrase)):
            rules = [
                Rule(tools=[tool], where=[condition])
                for tool, condition, rest in named
                if rest and [one.tool for one in self._capabilities.named_by(rest)] == [tool]
            ]
            # A value of the banned tool's own argument narrows the ban, though we cannot tell how.
            if rules or any(
                one.tool == tool for one in self._capabilities.named_by(phrase) for tool, _, _ in named
            ):
                return rules[0] if len(rules) == 1 else None
        parts = list(map(self._capabilities.named_by, alternatives_in(phrase)))
        # Every alternative must be bound: half of a rule must not pass for all of it.
        capabilities = [capability for part in parts for capability in part] if all(parts) else []
        conditions = [one.condition for one in capabilities if one.condition]
        if not conditions:
            return Rule(tools=sorted({one.tool for one in capabilities})) if capabilities else None
        if any(one.op != conditions[0].op for one in conditions) or len(conditions) < len(capabilities):
            return self._by_effect(capabilities)
        values = list(dict.fromkeys(str(value) for one in conditions for value in one.values))
        # `git push` says all that `git push --force` does.
        values = [one for one in values if not any(one.startswith(f"{other} ") for other in values)]
        return Rule(
            tools=[ANY_TOOL],
            where=[Condition(op=conditions[0].op, value=values if values[1:] else values[0])],
        )

    def _by_effect(self, capabilities: list[Capability]) -> Rule | None:
        """One `does` rule that finds both a tool and a command that do the same thing."""
        actions = {
            value
            for one in capabilities
            if one.condition and one.condition.op == "does"
            for value in one.condition.values
        }
        if any(one.condition and one.condition.op != "does" for one in capabilities):
            return None
        actions |= {f"{one.action.verb} {one.action.thing}" for one in capabilities if not one.condition}
        return Rule(tools=[ANY_TOOL], where=[Condition(op="does", value=sorted(map(str, actions)))])

    def _values_in(self, phrase: str) -> Iterator[tuple[str, Condition, str]]:
        """Each known argument value in a phrase: its tool, a condition, and any words leading up to it."""
        said = " ".join(split_words(phrase))
        for capability in self._capabilities.all:
            own = terms_of(capability.action.in_words).keys()
            for path, values in self.catalogue.arguments_of(capability.tool).items():
                for value in (one for one in values if isinstance(one, str)):
                    words = " ".join(word for word in words_in(value) if not word.isdecimal())
                    if len(words) > 2 and f" {words} " in f" {said} " and not terms_of(words).keys() <= own:
                        tail = "|".join(map(re.escape, words_in(path)))
                        rest = re.fullmatch(
                            rf"(.+) (?:to|in|into|on|as)(?: the| an?)? {re.escape(words)}(?: (?:{tail}))*",
                            said,
                        )
                        is_whole = not any(map(str.isdecimal, words_in(value)))
                        yield (
                            capability.tool,
                            Condition(argument=path, op="=", value=value),
                            rest[1] if rest and is_whole else "",
                        )

    def _with_option(self, phrase: str) -> Condition | None:
        """A condition for a command with an option, as in "commit with --no-verify"."""
        if found := _OPTION.fullmatch(phrase):
            named = [one.condition for one in self._capabilities.named_by(found["action"]) if one.condition]
            if len(named) == 1 and named[0].op == "runs" and isinstance(named[0].value, str):
                return spellings_of(f"{named[0].value} {found['option']}")
        return None

    def _on_a_path(self, phrase: str) -> Condition | None:
        """A condition for writing to a path, as in "edit anything in migrations/"."""
        found = _PATH.fullmatch(phrase)
        if not found or " " in found["action"]:
            return None
        named = [one.condition for one in self._capabilities.named_by(f"{found['action']} files")]
        return (
            Condition(op="writes", value=found["path"]) if named == [COMMAND_ACTIONS["edit files"]] else None
        )

    def _with_limit(self, action: str, limit: NumericLimit) -> Rule | None:
        """A rule that limits an argument, or else the number of calls."""
        if has_a_condition(limit.unit) or len(limit.unit.split()) > 2:
            return None
        counts = not limit.sign and limit.measure == "more" and " " not in action
        rule = self._bound(f"{action} {limit.unit}".strip() if counts else action)
        if not rule or (rule.where and not limit.per_session):
            return None
        if (
            not limit.per_session
            and len(rule.tools) == 1
            and (
                where := limit_on(
                    self.catalogue.arguments_of(rule.tools[0]), limit, counts, self.binder.entailment
                )
            )
        ):
            return rule.model_copy(update={"where": [where]})
        takes_several = any(is_plural(action_of_tool(tool).thing) for tool in rule.tools if tool != ANY_TOOL)
        if (
            limit.per_session
            and not (limit.sign or takes_several)
            and (counts or not limit.unit)
            and limit.op == ">"
        ):
            return rule.model_copy(update={"at_most": int(limit.number)})
        return None


def _command_in(phrase: str) -> Condition | None:
    found = _COMMAND.fullmatch(phrase)
    if not found or not is_one_command(command := found["quoted"] or found["bare"]):
        return None
    program, *rest = command.split()
    if found["quoted"]:
        is_one = is_a_known_program(program) or (
            bool(rest or found["runs"]) and phrase.endswith("`") and program.islower()
        )
    else:  # Words after `git push` or `find` may be English, but options are not.
        is_one = is_a_known_program(program) and (
            program not in EFFECTS or bool(rest[:1] and rest[0].startswith("-"))
        )
        is_one = is_one and all(word.startswith("-") for word in rest[1:])
    return spellings_of(command) if is_one else None
