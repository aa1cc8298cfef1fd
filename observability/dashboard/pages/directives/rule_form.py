"""The form in which a manager puts a rule's exact form together from lists."""

from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from pydantic import ValidationError

from agents.readers.problems import cause_of
from agents.text import as_text
from directives.models import Directive
from directives.rules.catalogue import Catalogue
from directives.rules.commands import DEEDS
from directives.rules.form import ANY_TOOL, ON_ACTIONS, Condition, Precedent, Rule, is_a_number, number_in
from directives.rules.plain_words import OPERATORS, argument_in_words, tool_in_words
from directives.terms import Terms
from observability.dashboard.pages.directives.forms import CoversPastField

_MAX_CONDITIONS = 20
_MOST_SUGGESTED = 60
_ANY_OF = " | "


class ConditionRow:
    """One condition's three fields, and the values to choose from."""

    def __init__(self, form: "RuleForm", prefix: str, tools: Sequence[str]) -> None:
        self.prefix, self._form = prefix, form
        chosen = form.shown(f"{prefix}-argument")
        known = form.arguments_of(tools)
        names = [
            ("", "Any argument"),
            *((path, argument_in_words(path)) for path in sorted({*known, chosen} - {"", None})),
        ]
        # Of a tool that was never called, no argument is known.
        typed = forms.TextInput({"id": f"{prefix}-typed", "placeholder": "Any argument", "hx-preserve": True})
        widget = typed if form.shown("new_tool") else forms.Select(choices=names)
        form.fields |= {
            f"{prefix}-argument": forms.CharField(label="Argument", required=False, widget=widget),
            f"{prefix}-op": forms.ChoiceField(label="Test", choices=OPERATORS.items(), required=False),
            f"{prefix}-value": forms.CharField(
                label="Value",
                required=False,
                widget=forms.TextInput({"list": f"{prefix}-values", "autocomplete": "off"}),
            ),
        }
        op = form.shown(f"{prefix}-op")
        commands = (value for one in DEEDS.values() if one.op == op for value in one.values)
        values = commands if op in ON_ACTIONS else known.get(chosen, [])
        self.suggestions = sorted(set(map(as_text, values)))[:_MOST_SUGGESTED]

    @property
    def fields(self) -> list[forms.BoundField]:
        return [self._form[f"{self.prefix}-{name}"] for name in ("argument", "op", "value")]

    def cleaned(self) -> Condition | None:
        argument, op, text = (self._form.cleaned_data.get(field.name, "") for field in self.fields)
        if not text:
            if argument:
                self._form.add_error(
                    f"{self.prefix}-value", "Give a value, or choose Any argument to drop this."
                )
            return None
        value: Any = text.split(_ANY_OF) if op in ON_ACTIONS and _ANY_OF in text else text
        if op in (">", "<") and is_a_number(text) and (number := number_in(text)) is not None:
            value = int(number) if number.is_integer() else number
        try:
            return Condition(argument=argument or None, op=op or "=", value=value)
        except ValidationError as error:
            self._form.add_error(f"{self.prefix}-value", cause_of(error.errors()[-1]).capitalize())
            return None


class RuleForm(forms.Form):
    """A rule's exact form, put together from lists of the agent's tools and their arguments."""

    tools = forms.MultipleChoiceField(
        label="It is broken by a call of", widget=forms.CheckboxSelectMultiple, required=False
    )
    new_tool = forms.CharField(
        label="Or of a tool that it has not used yet, by name", max_length=200, required=False
    )
    at_most = forms.IntegerField(
        label="Allow this many such calls in a session", min_value=0, max_value=1_000_000, required=False
    )
    first = forms.ChoiceField(label="Allow it after a successful call of", required=False)
    same = forms.CharField(label="With the same", required=False, widget=forms.Select)
    unless_asked = forms.BooleanField(
        label="Allow it if the user asked for it or agreed to it", required=False
    )
    covers_past = CoversPastField()
    # The directive's latest when the page was opened.
    revision = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, sent: Any, directive: Directive, shown: Rule | None, catalogue: Catalogue) -> None:
        self.directive, self._catalogue, self._block = directive, catalogue, bool(shown and shown.block)
        self._revision = directive.revisions.latest("pk")
        super().__init__(sent, initial={"revision": self._revision.pk, **_initial(shown)})
        tools = sent.getlist("tools") if sent else self.initial.get("tools", [])
        first = [self.shown("first")] if self.shown("first") else []
        self.fields["tools"].choices = self._tool_choices(tools)  # type: ignore[attr-defined]
        self.fields["first"].choices = [("", "Nothing"), *self._tool_choices(first)]  # type: ignore[attr-defined]
        shared = {
            *(self.arguments_of(tools).keys() & self.arguments_of(first).keys()),
            self.shown("same"),
        } - {""}
        self.fields["same"].widget.choices = [
            ("", "Any arguments"),
            *((one, argument_in_words(one)) for one in sorted(shared)),
        ]
        self.where, self.first_where = self._rows("where", tools), self._rows("first", first) if first else []
        # The lists are drawn again as choices are made. What is being typed or ticked meanwhile must stay.
        for name, field in self.fields.items():
            field.widget.attrs |= (
                {} if name.endswith(("argument", "same", "tools")) else {"hx-preserve": True}
            )

    def shown(self, name: str) -> str:
        return str((self.data if self.is_bound else self.initial).get(name) or "")

    def arguments_of(self, tools: Iterable[str]) -> dict[str, list[Any]]:
        names = self._catalogue.names if any(ANY_TOOL in one for one in tools) else tools
        found: dict[str, list[Any]] = {}
        for path, values in (pair for name in names for pair in self._catalogue.arguments_of(name).items()):
            found.setdefault(path, []).extend(values)
        return found

    def _tool_choices(self, chosen: Sequence[str]) -> list[tuple[str, str]]:
        """The tools to offer. Two that read alike show their names; a chosen one stays, even unseen."""
        names = [name for name in {*self._catalogue.names, *chosen} if name != ANY_TOOL]
        plain = list(map(tool_in_words, names))
        labels = [
            (name, label if plain.count(label) == 1 else name)
            for name, label in zip(names, plain, strict=True)
        ]
        return [*sorted(labels, key=lambda pair: pair[1]), (ANY_TOOL, "Any tool")]

    def _rows(self, prefix: str, tools: Sequence[str]) -> list[ConditionRow]:
        """The rows of conditions up to the last that is in use, and one blank row."""
        used = [
            at
            for at in range(_MAX_CONDITIONS)
            if self.shown(f"{prefix}{at}-value") or self.shown(f"{prefix}{at}-argument")
        ]
        return [
            ConditionRow(self, f"{prefix}{at}", tools)
            for at in range(min(_MAX_CONDITIONS, max(used, default=-1) + 2))
        ]

    def clean_revision(self) -> None:
        if self.cleaned_data["revision"] != self._revision.pk:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["revision"] = self._revision.pk
            self.add_error(
                None, f"Meanwhile {self._revision.author} changed this rule. Save again to replace that."
            )

    def clean(self) -> None:
        where, first_where = (
            [one for row in rows if (one := row.cleaned())] for rows in (self.where, self.first_where)
        )
        sent = self.cleaned_data
        tools = [*sent.get("tools", []), *filter(None, [sent.get("new_tool")])]
        if not (tools or self.errors):
            self.add_error("tools", "Choose at least one tool.")
        if tools == [ANY_TOOL] and not (where or sent.get("at_most") or self.errors):
            self.add_error("tools", "Any call would break this. Choose a tool, or add a condition.")
        if not self.errors:
            try:
                first = sent["first"] and Precedent(
                    tool=sent["first"], where=first_where, same=sent["same"] or None
                )
                self.rule = Rule(
                    tools=tools,
                    where=where,
                    unless_after=first or None,
                    unless_asked=sent["unless_asked"],
                    at_most=sent["at_most"] or None,
                    block=self._block,
                )
            except ValidationError as error:
                self.add_error(None, cause_of(error.errors()[0]).capitalize())

    def drafts(self) -> list[tuple[str, Terms]]:
        return (
            [(self.directive.agent.name, self.directive.terms.changed({"rule": self.rule}))]
            if self.is_valid()
            else []
        )


def _initial(rule: Rule | None) -> dict[str, Any]:
    if rule is None:
        return {}
    first = rule.unless_after
    initial: dict[str, Any] = {
        "tools": rule.tools,
        "at_most": rule.at_most,
        "unless_asked": rule.unless_asked,
    }
    initial |= {"first": first.tool, "same": first.same} if first else {}
    for prefix, where in (("where", rule.where), ("first", first.where if first else [])):
        for at, condition in enumerate(where):
            parts = {
                "argument": condition.argument,
                "op": condition.op,
                "value": _ANY_OF.join(map(as_text, condition.values)),
            }
            initial |= {f"{prefix}{at}-{name}": value for name, value in parts.items()}
    return initial
