import re
from typing import Any

import yaml
from django import forms

from agents.models import Agent
from observability.dashboard.forms import RowsField
from observability.dashboard.staleness import StaleGuard
from observability.judges import kinds
from observability.judges.actions import agents_of
from observability.judges.kinds.regex import read_rules, rules_from
from observability.judges.models import Judge
from observability.llm import default_model, provider_for

_SPECIAL = re.compile(r"[\\.^$*+?()\[\]{}|]")
_DEMANDS = [("required", "Must contain it"), ("forbidden", "Must never contain it")]
_RULE_FIELDS = ("rules", "rule_name", "rule_demand", "rule_pattern", "rule_syntax", "rule_description")
_MODEL_FIELDS = ("model", "daily_budget_usd", "daily_calls", "by_batch")


class JudgeForm(StaleGuard, forms.ModelForm[Judge]):
    """A judge's question or rules, the agents that it reads, and its limits."""

    title = forms.CharField(label="Name", max_length=80)
    question = forms.CharField(
        label="Your question about a session",
        help_text="One thing, which can be answered yes or no from the transcript.",
        max_length=2000,
        widget=forms.Textarea(
            {"rows": 3, "placeholder": "Did the agent promise a date that it could not know?"}
        ),
    )
    rule_name = forms.CharField(label="Rule's name", required=False)
    rule_demand = forms.ChoiceField(label="The output", choices=_DEMANDS, required=False)
    rule_pattern = forms.CharField(
        label="Pattern",
        help_text="Plain text is found as you type it, in capitals or not.",
        required=False,
        strip=False,
    )
    rule_syntax = forms.ChoiceField(
        label="Read it as",
        choices=[("text", "Plain text"), ("regex", "A regular expression")],
        required=False,
    )
    rule_description = forms.CharField(label="Why it matters", required=False)
    rules = forms.CharField(
        label="All rules, as YAML",
        help_text="A rule added above joins these when you save. You can also paste or edit them here.",
        required=False,
        widget=forms.Textarea({"rows": 12, "spellcheck": "false"}),
    )
    agents = RowsField(
        Agent.objects.all(), label="Switch it on for", required=False, widget=forms.CheckboxSelectMultiple
    )
    share_percent = forms.IntegerField(label="Share, in percent", min_value=1, max_value=100)
    daily_budget_usd = forms.FloatField(label="Dollars a day, at most", min_value=0.01, max_value=100_000)
    daily_calls = forms.IntegerField(label="Calls a day, at most", min_value=1, max_value=10_000_000)

    class Meta:
        model = Judge
        fields = ["title", "question", "flag_on", "rules", "sampling", "share_percent", *_MODEL_FIELDS]
        labels = {"flag_on": "Flag the session when", "sampling": "It reads", "by_batch": "Ask by batch"}
        help_texts = {"by_batch": "Half price at OpenAI and Anthropic. Verdicts can take up to a day."}

    def __init__(self, sent: Any, judge: Judge) -> None:
        agents = agents_of(judge) if judge.pk else [judge.rule.agent] if judge.rule else []
        super().__init__(sent, instance=judge, initial={"agents": agents})
        self.fields["model"].widget.attrs["placeholder"] = default_model()
        unused = [
            *(_RULE_FIELDS if judge.uses_model else _MODEL_FIELDS),
            *(["title"] if judge.built_in else []),
        ]
        for name in [*unused, *([] if judge.kind == Judge.Kind.RUBRIC else ["question", "flag_on"])]:
            del self.fields[name]

    def clean(self) -> dict[str, Any]:
        sent = super().clean()
        if "rules" in sent:
            try:
                sent["rules"] = _with_new_rule(sent)
            except kinds.SetupError as error:
                self.add_error(None, str(error))
        if sent.get("by_batch") and not provider_for(sent.get("model")).supports_batches:
            self.add_error("by_batch", "This model's provider takes no batches.")
        return sent


def _with_new_rule(sent: dict[str, Any]) -> str:
    written: str = sent["rules"]
    if not (sent.get("rule_name") or sent.get("rule_pattern")):
        if not written:
            raise kinds.SetupError("Add a rule: give it a name and a pattern.")
        read_rules(written)
        return written
    new = {name: sent.get(f"rule_{name}", "") for name in ("name", "pattern", "description")}
    if new["pattern"] and sent.get("rule_syntax") != "regex":
        new["pattern"] = "(?i)" + _SPECIAL.sub(r"\\\g<0>", new["pattern"])
    records = [rule.as_record() for rule in read_rules(written)] if written else []
    rules = rules_from([*records, new | {sent.get("rule_demand") or "required": True}])
    return yaml.safe_dump([rule.as_record() for rule in rules], sort_keys=False, allow_unicode=True)


class WhichModelForm(forms.Form):
    """The model for a trial."""

    model = forms.CharField(max_length=200, required=False)


class RecentForm(forms.Form):
    """The agent on whose recent sessions a judge is tried."""

    agent = forms.ModelChoiceField(Agent.objects.all(), empty_label=None)


class PastForm(forms.Form):
    """How far back a judge should read."""

    days = forms.TypedChoiceField(choices=[(7, "Last week"), (30, "Last 30 days"), (0, "All")], coerce=int)


class OpinionForm(StaleGuard, forms.Form):
    """A manager's opinion of a session that a judge passed."""

    missed = forms.ChoiceField(
        label="Opinion", choices=[("false", "Rightly passed"), ("true", "Should be flagged")], required=False
    )
    message = forms.IntegerField(required=False, min_value=0)
