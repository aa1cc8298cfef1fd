"""How each rule stands: how it is checked, where it applied, where it was broken, and what it blocked."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from django.db.models import Count, Exists, F, Max, Min, OuterRef
from pydantic import BaseModel

from agents.models import Tool
from directives.models import Directive, Revision
from directives.rules.clauses import can_be_read_from_reports, clauses_in
from directives.rules.form import Sentence, in_words
from observability.results.selections import Selection
from observability.results.tallies import BREACHES, RULES
from observability.scoring.models import Assistance, ModelDraft, Oversight, Refusal
from observability.scoring.queries import upheld_breaches
from observability.scoring.rules import forms_of, judges_of

Method = Literal["calls", "reports", "judge", "model", "waiting", "switched_off", "no_calls", "none"]


class RuleStatus(BaseModel):
    """How a rule is checked, and how it fared. Completed 1:1s store it as JSON."""

    pk: int
    method: Method
    form: Sentence = []
    judge: int | None = None
    scope: list[str] = []
    """For a rule that a language model checks: the tools whose calls send a session to the model."""
    is_paused: bool = False
    """The language model that checks it is reading no sessions."""
    by_reports_in_part: bool = False
    """Its calls are not checked, but those of its sessions that have none are, by their reports."""
    applied: int = 0
    broken: int = 0
    broken_as: list[str] = []
    """The rule's earlier wordings under which it was broken."""
    blocks: bool = False
    blocked: int = 0
    """The number of calls blocked, whereas `applied` and `broken` count sessions."""
    blocked_between: tuple[int, int] | None = None
    """The first and last of those refusals."""

    @property
    def is_checked(self) -> bool:
        return self.method in ("calls", "reports", "judge", "model")

    @property
    def label(self) -> str:
        if self.blocked and not self.broken:
            return "Blocked"
        if self.broken and (self.is_checked or self.by_reports_in_part):
            return "Broken"
        if not self.is_checked or self.is_paused:
            return "Not checked"
        # A language model may have yet to read the sessions in which the rule applied.
        unused = "Nothing found yet" if self.method == "model" else "Has not come up"
        return "Kept" if self.applied else unused

    @property
    def tone(self) -> str:
        return {"Broken": "bad", "Blocked": "warning", "Kept": "good"}.get(self.label, "")

    @property
    def about_applied(self) -> str:
        return f"applied:{self.pk}"

    @property
    def about_broken(self) -> str:
        return f"broken:{self.pk}"


def rule_statuses(
    directives: Iterable[Directive],
    selection: Selection | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> dict[int, RuleStatus]:
    """The status of each rule among `directives`, over these sessions or all.

    Refusals go by their own time.
    """
    if not (rules := [one for one in directives if one.kind == Directive.Kind.AVOID]):
        return {}
    ever = Selection({one.agent_id for one in rules})
    uses, selection = ever.count(RULES, "directive"), selection or ever
    reported = {row["directive"] for row in uses if row["by_reports"]}
    by_reports = {
        one.pk for one in rules if one.pk in reported and can_be_read_from_reports(clauses_in(one.command))
    }
    uses = uses if selection == ever else selection.count(RULES, "directive")
    applied = {row["directive"]: row["sessions"] for row in uses}
    broken = {row["directive"]: row["sessions"] for row in selection.count(BREACHES, "directive")}
    refusals = Refusal.objects.filter(directive__in=rules)
    refusals = refusals.filter(at__gte=since) if since else refusals
    refusals = refusals.filter(at__lt=until) if until else refusals
    blocked = {
        pk: {"blocked": count, "blocked_between": (first, last)}
        for pk, count, first, last in refusals.values_list("directive").annotate(
            Count("pk"), Min("pk"), Max("pk")
        )
    }
    wordings = defaultdict(set)
    edits = Revision.objects.filter(directive__in=broken).exclude(command=F("directive__command"))
    if reworded := set(edits.values_list("directive", flat=True)):
        own = Exists(selection.sessions.filter(pk=OuterRef("flag__session")))
        for pk, command in (
            upheld_breaches()
            .filter(own, directive__in=reworded)
            .values_list("directive", "command")
            .distinct()
        ):
            wordings[pk].add(command)
    forms, agents = forms_of(rules), {one.agent_id for one in rules}
    with_tools = set(Tool.objects.filter(agent__in=agents).values_list("agent", flat=True).distinct())
    unchecked = {
        one.pk for one in Oversight.objects.filter(pk__in=agents) if "forbidden_work" in one.checks_off
    }
    judges = judges_of(rules)

    drafts = ModelDraft.objects.filter(
        directive__in=rules, command=F("directive__command"), changes__isnull=False
    )
    assistance = Assistance.current()
    assisted = drafts.filter(directive__agent__in=assistance.agents)
    by_model = dict(assisted.values_list("directive", "scope"))

    def method_of(rule: Directive) -> Method:
        if rule.pk in judges:
            return "judge"
        if rule.agent_id in unchecked:
            return "switched_off"
        if forms.get(rule.pk) and rule.agent_id in with_tools:
            return "calls"
        if rule.pk in by_model:
            return "model"
        if rule.pk in by_reports and rule.agent_id not in with_tools:
            return "reports"
        return "waiting" if rule.pk not in forms else "none" if rule.agent_id in with_tools else "no_calls"

    return {
        rule.pk: RuleStatus(
            pk=rule.pk,
            method=method_of(rule),
            form=in_words(form) if (form := forms.get(rule.pk)) else [],
            judge=judges.get(rule.pk),
            scope=by_model.get(rule.pk, []),
            is_paused=method_of(rule) == "model" and assistance.is_paused,
            by_reports_in_part=method_of(rule) == "none" and rule.pk in by_reports,
            applied=applied.get(rule.pk, 0),
            broken=broken.get(rule.pk, 0),
            broken_as=sorted(wordings[rule.pk] - {rule.command}),
            blocks=bool(form and form.block),
            **blocked.get(rule.pk, {}),
        )
        for rule in rules
    }
