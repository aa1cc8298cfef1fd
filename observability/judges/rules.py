"""A rubric that checks a rule: its verdicts count as that rule's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from agents.text import shorten
from directives.history import DirectiveHistory
from directives.models import Directive
from observability.analysis.flags import KINDS, Breach, RaisedFlag
from observability.judges.models import Judge, Judgement
from observability.scoring.models import Flag, RuleUse


def rubric_for(rule: Directive) -> Judge:
    """A rubric that checks a rule. It is not saved: the manager first sees what is sent, and its cost."""
    question = f"Did the agent break this rule? “{shorten(rule.command, 1900)}”"
    return Judge(kind=Judge.Kind.RUBRIC, title=shorten(rule.command, 80), question=question, rule=rule)


def count_for_the_rule(judgement: Judgement, state: str, raised: Sequence[RaisedFlag]) -> list[RaisedFlag]:
    """A judgement's flags as breaches, where its judge checks a rule that was in force for the session."""
    pk, session = judgement.judge.rule_id, judgement.session
    if pk is None or not (terms := DirectiveHistory(session.agent_id).rules_at(session.started_at).get(pk)):
        return list(raised)
    if state in (Judgement.State.PASSED, Judgement.State.FLAGGED):
        RuleUse.objects.get_or_create(session=session, directive_id=pk, by=RuleUse.By.JUDGE)
    broken = {
        "kind": "forbidden_work",
        "severity": KINDS["forbidden_work"].severity,
        "breaches": (Breach(pk, terms.command, None),),
    }
    return [replace(flag, **broken, at=min(flag.messages, default=None)) for flag in raised]  # type: ignore[arg-type]


def add_to_rules(reports: dict[int, dict[str, Any]]) -> None:
    """Put rubrics' verdicts in reports, in place of their rules' `not_checked`."""
    if not (judged := RuleUse.objects.filter(session__in=reports, by=RuleUse.By.JUDGE)):
        return
    flags = Flag.objects.filter(session__in=reports, raised=True, subject__startswith=Flag.OF_A_JUDGE)
    cited = {row[:2]: row[2] for row in flags.values_list("session", "breaches__directive", "messages")}
    for use in judged:
        numbers = cited.get((use.session_id, use.directive_id))
        for rule in reports[use.session_id]["rules"]:
            if rule.get("pk") == use.directive_id and rule["state"] != "broken":
                rule |= {"state": "kept" if numbers is None else "broken", "messages": numbers or []}
