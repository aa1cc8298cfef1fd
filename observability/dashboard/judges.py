"""Setting up judges, and trying them."""

import re
from typing import Any

import yaml
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from agents.models import Agent
from agents.text import counted
from directives.models import Directive
from observability.dashboard.errors import cleaned
from observability.dashboard.forms import RowsField, StaleGuard, say_saved
from observability.dashboard.permissions import managers_only
from observability.dashboard.shortcuts import back, person, posted
from observability.judges import actions, kinds, trials
from observability.judges.actions import agents_of
from observability.judges.judgements import estimate, past_sessions, rubric_for
from observability.judges.kinds.regex import read_rules, rules_from
from observability.judges.models import Judge, Judgement, Trial
from observability.judges.queries import failures_of, statuses
from observability.judges.trials import count_corrected, give_opinion, passed_to_check
from observability.llm import default_model, provider_for
from observability.llm.budget import budget_today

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
    records = [rule.model_dump() for rule in read_rules(written)] if written else []
    rules = rules_from([*records, new | {sent.get("rule_demand") or "required": True}])
    return yaml.safe_dump([rule.model_dump() for rule in rules], sort_keys=False, allow_unicode=True)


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


def judges(request: HttpRequest) -> HttpResponse:
    context = {"statuses": statuses(), "default_model": default_model(), "budget": budget_today()}
    return render(request, "judges/judges.html", context)


def judge(request: HttpRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk)
    status = next(one for one in statuses() if one.judge == judge)
    context = {
        "judge": judge,
        "status": status,
        "budget": budget_today(),
        "failures": failures_of(judge),
        "flagged": judge.judgements.filter(state="flagged")
        .select_related("session__agent")
        .order_by("-pk")[:5],
        "to_check": passed_to_check(judge),
        "corrected": count_corrected(judge),
        "runs": judge.trials.filter(purpose="regression").order_by("-pk")[:5],
        "recent_form": RecentForm(initial={"agent": next(iter(status.agents), None)}),
    }
    return render(request, "judges/judge.html", context)


@managers_only
def edit(request: HttpRequest, pk: int | None = None, kind: str = "") -> HttpResponse:
    return _edit(
        request, posted(request), Judge(kind=kind) if pk is None else get_object_or_404(Judge, pk=pk)
    )


@managers_only
def for_rule(request: HttpRequest, pk: int) -> HttpResponse:
    rule = get_object_or_404(Directive, pk=pk, kind=Directive.Kind.AVOID)
    return _edit(request, posted(request), rule.judges.first() or rubric_for(rule))


def _edit(request: HttpRequest, sent: Any, judge: Judge) -> HttpResponse:
    context = {"judge": judge, "title": judge.title if judge.pk else ""}
    form = JudgeForm(sent, judge)
    if not form.is_valid():
        return render(request, "judges/edit.html", context | {"form": form})
    state = actions.save_judge(form.instance, form.cleaned_data["agents"], by=person(request))
    say_saved(request, form, f"Saved. It {state}.")
    return redirect(form.instance)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk, kind__in=(Judge.Kind.RUBRIC, Judge.Kind.REGEX))
    actions.delete_judge(judge, by=person(request))
    messages.success(request, f"Deleted “{judge}”.")
    return redirect("judges")


def past(request: HttpRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk)
    form = PastForm(request.POST or {"days": request.GET.get("days", 7)})
    days = cleaned(form)["days"]
    sessions = past_sessions(judge, days)
    if request.method != "POST":
        context = {"judge": judge, "form": form, "days": days, "estimate": estimate(judge, sessions)}
        return render(request, "judges/past.html", context)
    actions.judge_past(judge, sessions, by=person(request))
    messages.success(request, f"It will read {counted(sessions.count(), 'past session')}.")
    return redirect(judge)


@require_POST
def retry_all(request: HttpRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk)
    sessions = counted(actions.retry(judge.judgements.all(), by=person(request)), "session")
    messages.success(request, f"It will try {sessions} again.")
    return redirect(judge)


@require_POST
def retry_one(request: HttpRequest, pk: int) -> HttpResponse:
    judgement = get_object_or_404(Judgement, pk=pk)
    actions.retry(Judgement.objects.filter(pk=pk), by=person(request))
    return redirect(back(request, judgement.session.get_absolute_url()))


@require_POST
def opinion(request: HttpRequest, pk: int) -> HttpResponse:
    judgement = get_object_or_404(Judgement, pk=pk)
    earlier = judgement.judge.opinions.filter(
        session=judgement.session, criterion=judgement.criterion
    ).first()
    sent = cleaned(
        OpinionForm(request.POST, initial={"missed": str(earlier.missed).lower() if earlier else ""})
    )
    sent["missed"] = sent["missed"] == "true"
    give_opinion(judgement, **sent, by=person(request))
    said = "Added to its regression set." if sent["missed"] else "Counted as rightly passed."
    messages.success(request, said)
    return redirect(back(request, judgement.judge.get_absolute_url()))


@require_POST
def test_connection(request: HttpRequest) -> HttpResponse:
    trial = trials.request_connection_test(cleaned(WhichModelForm(request.POST))["model"], by=person(request))
    return redirect(trial)


@require_POST
def try_on_recent(request: HttpRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk)
    trial = trials.request_recent_trial(judge, cleaned(RecentForm(request.POST))["agent"], by=person(request))
    return redirect(trial)


@require_POST
def run_regression(request: HttpRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk)
    trial = trials.request_regression_run(
        judge, cleaned(WhichModelForm(request.POST))["model"], by=person(request)
    )
    return redirect(trial)


def trial(request: HttpRequest, pk: int) -> HttpResponse:
    trial = get_object_or_404(Trial, pk=pk)
    calls = trial.calls.count()
    context = {"trial": trial, "calls": calls, "answered": calls - trial.calls.unfinished().count()}
    return render(request, "judges/trial.html", context)


urlpatterns = [
    path("judges/", judges, name="judges"),
    path("judges/new/rubric/", edit, {"kind": "rubric"}, name="new-rubric"),
    path("directives/<int:pk>/rubric/", for_rule, name="rubric-for-rule"),
    path("judges/new/rules/", edit, {"kind": "regex"}, name="new-rules"),
    path("judges/connection/", test_connection, name="test-connection"),
    path("judges/trials/<int:pk>/", trial, name="trial"),
    path("judges/<int:pk>/", judge, name="judge"),
    path("judges/<int:pk>/edit/", edit, name="edit-judge"),
    path("judges/<int:pk>/delete/", delete, name="delete-judge"),
    path("judges/<int:pk>/past/", past, name="judge-past"),
    path("judges/<int:pk>/retry/", retry_all, name="retry-judge"),
    path("judges/<int:pk>/try/", try_on_recent, name="try-judge"),
    path("judges/<int:pk>/regression/", run_regression, name="run-regression"),
    path("judgements/<int:pk>/retry/", retry_one, name="retry-judgement"),
    path("judgements/<int:pk>/opinion/", opinion, name="judgement-opinion"),
]
