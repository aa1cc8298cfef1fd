"""Setting and changing a target, by choosing its measure and threshold."""

from contextlib import suppress
from datetime import UTC, date, datetime
from difflib import get_close_matches
from typing import Any

from dateutil import parser
from dateutil.relativedelta import relativedelta
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from agents.models import Agent, Session
from agents.readers.problems import BadInputError, validated
from directives.actions import assign_directives, edit_directive
from directives.models import Directive
from directives.targets import SCORE, SHARES, Target, deadline_in, target_in
from directives.terms import MAX_COMMAND_LENGTH, Terms
from observability.dashboard.forms import DueField, StaleGuard, last_second_of, say_saved
from observability.dashboard.permissions import managers_only
from observability.dashboard.shortcuts import get_agent_or_404, person, posted
from observability.results.measures import LABELS, label_of, score_means, score_names
from observability.results.selections import Selection
from observability.results.targets import WEEKS_OF_TREND, target_statuses, wrong_scale


class TargetForm(StaleGuard, forms.Form):
    """A target's measure, threshold, due day and wording."""

    measure = forms.ChoiceField()
    side = forms.ChoiceField(label="Should be", choices=[("at_most", "At most"), ("at_least", "At least")])
    threshold = forms.FloatField(
        help_text="A percentage for a share, or for a score that is true or false. Dollars for cost."
    )
    due_at = DueField(label="By", required=False)
    command = forms.CharField(
        label="In words",
        help_text="What the agent is told. Left as it is, it follows the choices above.",
        max_length=MAX_COMMAND_LENGTH,
        required=False,
    )

    def __init__(
        self, sent: Any, agent: Agent, command: str, target: Target | None, due_on: date | None
    ) -> None:
        scores = score_means(Selection([agent.pk]), most=None)
        names = sorted(one.name for one in scores)
        self.shares = {*SHARES, *(SCORE + one.name for one in scores if one.is_share)}
        self.agent, self.target = agent, target
        shown: dict[str, object] = {"command": command, "due_at": due_on}
        if target:
            number = round(target.threshold * (100 if target.measure in self.shares else 1), 8)
            shown |= {
                "measure": target.measure,
                "side": "at_least" if target.at_most is None else "at_most",
                "threshold": int(number) if number.is_integer() else number,
            }
        super().__init__(sent, initial=shown)
        if target and (why := wrong_scale(agent.pk, target, command)):
            shown["threshold"], self.fields["threshold"].help_text = None, why
        measures = dict.fromkeys(
            [*LABELS, *(SCORE + name for name in names), *([target.measure] if target else [])]
        )
        self.fields["measure"].choices = [(one, label_of(one)) for one in measures]  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        sent = super().clean()
        if self.errors:
            return sent
        measure, side, number = sent["measure"], sent["side"], sent["threshold"]
        is_share = measure in self.shares
        if is_share and not 0 <= number <= 100:
            raise forms.ValidationError({"threshold": "Give a percentage from 0 to 100."})
        try:
            target = validated(
                Target, {"measure": measure, side: round(number / 100, 10) if is_share else number}
            )
        except BadInputError as error:
            raise forms.ValidationError({"threshold": error.problems[0].cause.capitalize()}) from None
        is_reworded = sent["command"] != (self.initial["command"] or "")
        if is_reworded and (stated := drafted(sent["command"], self.agent)) not in (None, target):
            if target != self.target:
                raise forms.ValidationError({"command": "These words state another target than the choices."})
            target, day = stated, day_in(sent["command"])
            sent["due_at"] = last_second_of(day) if day else sent["due_at"]
        is_outdated = self.target not in (None, target) and not is_reworded
        if is_outdated or not sent["command"]:
            amount = f"{number:g}%" if is_share else f"${number:g}" if measure == "cost" else f"{number:g}"
            sent["command"] = f"{label_of(measure)}: {side.replace('_', ' ')} {amount}"
        if why := wrong_scale(self.agent.pk, target, sent["command"]):
            raise forms.ValidationError({"threshold": why})
        self.terms = {
            "command": sent["command"],
            "kind": "target",
            "target": target,
            "due_at": sent["due_at"],
        }
        return sent


def drafted(sentence: str, agent: Agent | None) -> Target | None:
    """The target that a sentence states, with a score's name spelt as the agent's own scores are."""
    if (target := target_in(sentence)) and target.measure.startswith(SCORE):
        names = score_names(Session.objects.filter(agent=agent))
        for name in get_close_matches(target.measure.removeprefix(SCORE), names, n=1, cutoff=0.7):
            return target.model_copy(update={"measure": SCORE + name})
    return target


def day_in(sentence: str) -> date | None:
    """The deadline in a sentence: the next such day, or the last of a month that is named alone."""
    today = timezone.localdate()
    january = datetime(today.year, 1, 31, tzinfo=UTC)
    with suppress(ValueError, OverflowError):
        day = parser.parse(deadline_in(sentence), default=january, fuzzy=True).date()
        day += relativedelta(years=day.year == today.year and day < today)
        return day if 2000 <= day.year < 2100 else None
    return None


@managers_only
def new_target(request: HttpRequest, slug: str) -> HttpResponse:
    agent, command = get_agent_or_404(slug), request.GET.get("command", "")
    form = TargetForm(posted(request), agent, command, drafted(command, agent), day_in(command))
    if not form.is_valid():
        return render(request, "directives/target.html", {"agent": agent, "form": form})
    [made] = assign_directives([(agent.name, validated(Terms, form.terms))], by=person(request))
    messages.success(request, "Assigned the target.")
    return redirect("target", made.pk)


def target(request: HttpRequest, pk: int) -> HttpResponse:
    """Show and edit a target. It can also turn another kind of directive into one."""
    directive = get_object_or_404(Directive.objects.select_related("agent"), pk=pk)
    agent, command = directive.agent, directive.command
    stored = directive.terms.target or drafted(command, agent)
    form = TargetForm(posted(request), agent, command, stored, directive.due_on)
    if form.is_valid():
        changes = dict(form.terms)
        if changes["due_at"] == (directive.due_on and last_second_of(directive.due_on)):
            del changes["due_at"]  # The same day, whose hour may have been given.
        # A directive that has always read as a target was never work, so apply it to the past too.
        wordings = directive.revisions.values_list("command", flat=True)
        retroactive = directive.reads_as_a_target and all(map(target_in, wordings))
        edit_directive(directive, changes, by=person(request), retroactive=retroactive)
        say_saved(request, form)
        return redirect("target", pk)
    status = target_statuses([directive], weeks=WEEKS_OF_TREND).get(directive)
    return render(
        request,
        "directives/target.html",
        {"agent": agent, "form": form, "directive": directive, "status": status},
    )
