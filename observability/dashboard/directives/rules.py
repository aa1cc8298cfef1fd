"""A rule's page: how it is checked, the form that changes that, and what it blocked."""

from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from agents.readers.problems import cause_of
from agents.text import as_text
from agents.text.values import fingerprint
from directives.actions import edit_directive
from directives.models import Directive
from directives.rules.catalogue import Catalogue
from directives.rules.commands import COMMAND_ACTIONS
from directives.rules.form import (
    ANY_TOOL,
    ON_ACTIONS,
    OPERATORS,
    Condition,
    Precedent,
    Rule,
    argument_in_words,
    is_a_number,
    number_in,
    tool_in_words,
)
from directives.terms import Terms
from observability.assistance.queries import open_drafts
from observability.dashboard.directives.forms import CoversPastField
from observability.dashboard.directives.views import show_preview
from observability.dashboard.shortcuts import person, posted
from observability.reviews.rules import rule_statuses
from observability.scoring.backlog import backlog_of
from observability.scoring.rules import catalogue_of, forms_of, toolbox_of

_MAX_CONDITIONS = 20
_MOST_SUGGESTED = 60
_ANY_OF = " | "


CALLS_PER_PAGE = 50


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
        commands = (value for one in COMMAND_ACTIONS.values() if one.op == op for value in one.values)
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
    # The directive's latest revision when the page was opened.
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


def _rule_at(pk: int) -> Directive:
    return get_object_or_404(Directive.objects.select_related("agent"), pk=pk, kind=Directive.Kind.AVOID)


def _digest(form: Rule | None) -> str:
    return fingerprint(form.model_dump(exclude={"block"})) if form else ""


def _form(sent: Any, directive: Directive) -> RuleForm:
    likeliest = directive.drafts.filter(command=directive.command).exclude(likeliest_tool="").first()
    proposed = next((one.terms.rule for one in open_drafts([directive])), None)
    shown = (
        forms_of([directive]).get(directive.pk)
        or proposed
        or (Rule(tools=[likeliest.likeliest_tool]) if likeliest else None)
    )
    return RuleForm(sent, directive, shown, catalogue_of(directive.agent_id, toolbox_of(directive.agent_id)))


def rule(request: HttpRequest, pk: int) -> HttpResponse:
    directive = get_object_or_404(Directive, pk=pk)
    if directive.kind != Directive.Kind.AVOID:
        return redirect("directive", pk)
    form = _form(posted(request), directive)
    if not form.is_valid():
        check = rule_statuses([directive])[pk]
        backlog = backlog_of(directive.agent)
        is_coming = check.method == "waiting" and backlog.pending
        context = {
            "directive": directive,
            "form": form,
            "check": check,
            "exact_form": _digest(forms_of([directive]).get(pk)),
            "drafts": open_drafts([directive]),
            "is_coming": is_coming,
            "backlog": backlog,
        }
        return render(request, "rules/rule.html", context)
    retroactive = form.cleaned_data["covers_past"]
    changes = {"rule": form.rule} | ({"starts_at": None} if retroactive else {})
    edit_directive(directive, changes, by=person(request), retroactive=retroactive)
    messages.success(request, "Saved. Past sessions are being checked again." if retroactive else "Saved.")
    return redirect("rule-form", pk)


@require_POST
def fields(request: HttpRequest, pk: int) -> HttpResponse:
    """The form again, with the lists that suit what has been chosen so far."""
    form = _form(posted(request), _rule_at(pk))
    form.errors.clear()
    return render(request, "rules/fields.html", {"form": form})


@require_POST
def try_out(request: HttpRequest, pk: int) -> HttpResponse:
    directive = _rule_at(pk)
    return show_preview(
        request,
        _form(posted(request), directive).drafts(),
        directive,
        "Choose a tool, and fill in any condition.",
    )


@require_POST
def redraft(request: HttpRequest, pk: int) -> HttpResponse:
    edit_directive(_rule_at(pk), {"rule": None}, by=person(request), retroactive=True)
    messages.success(request, "It is drafted from its words again, for past sessions too.")
    return redirect("rule-form", pk)


@require_POST
def block(request: HttpRequest, pk: int) -> HttpResponse:
    """Switch blocking on or off. A draft becomes the rule's own form: what blocks must not change unseen."""
    directive = _rule_at(pk)
    form, blocks = forms_of([directive]).get(pk), request.POST.get("block") == "yes"
    if form is None or (blocks and _digest(form) != request.POST.get("seen")):
        messages.warning(request, "Nothing was changed: its exact form is not the one that you saw.")
    else:
        edit_directive(directive, {"rule": form.model_copy(update={"block": blocks})}, by=person(request))
        messages.success(request, "It blocks from now on." if blocks else "It no longer blocks.")
    return redirect("rule-form", pk)


def blocked_calls(request: HttpRequest, pk: int) -> HttpResponse:
    directive = get_object_or_404(Directive.objects.select_related("agent"), pk=pk)
    refusals = directive.refusals.select_related("session").order_by("-pk")
    first, last = (request.GET.get(end, "") for end in ("first", "last"))
    if first.isdecimal() and last.isdecimal():
        refusals = refusals.filter(pk__gte=first[:18], pk__lte=last[:18])
    page = Paginator(refusals, CALLS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "rules/blocked.html", {"directive": directive, "page": page})
