"""Each judge's status for the pages, in a constant number of queries."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Max, Min, Q

from agents.models import Agent
from observability.judges.calls import goes_by_batch, model_of
from observability.judges.kinds.regex import read_rules
from observability.judges.kinds.regression import Agreement, starting_cases
from observability.judges.limits import JudgeSpend, is_paused, spent
from observability.judges.models import BUILT_IN, Call, Judge, Judgement, Watch
from observability.judges.trials import agreements, is_proven, regression_results
from observability.llm.budget import budget_today

State = Judgement.State


@dataclass(frozen=True)
class JudgeStatus:
    """One judge's state, spending and counts, for its pages."""

    judge: Judge
    agents: list[Agent]
    model: str
    by_batch: bool
    today: JudgeSpend
    month: JudgeSpend
    held: bool
    """Calls are waiting, and today's budget or its own limits have room for none of them."""
    agreement: Agreement | None
    proven: bool
    """Its model passed the latest run of the regression set with its present wording."""
    flagged: int = 0
    read: int = 0
    waiting: int = 0
    skipped: int = 0
    not_scored: int = 0

    @property
    def state(self) -> str:
        if not self.agents:
            return "Off"
        return "Budget spent" if self.held else "Paused after failures" if is_paused(self.judge) else "On"

    @property
    def tone(self) -> str:
        return {"Off": "", "On": "good"}.get(self.state, "warning")

    @property
    def asks(self) -> str:
        if self.judge.built_in:
            return BUILT_IN[self.judge.kind][1]
        if self.judge.uses_model:
            return self.judge.question
        return "Rules for its output: " + "; ".join(rule.name for rule in read_rules(self.judge.rules))

    @property
    def sample(self) -> str:
        words = {"all": "every session", "flagged": "the flagged sessions"}
        return words.get(self.judge.sampling, f"{self.judge.share_percent}% of the sessions")

    @property
    def starting_cases(self) -> int:
        return sum(case.judge == self.judge.kind for case in starting_cases())

    @property
    def unproven(self) -> bool:
        return self.judge.uses_model and not self.proven


def statuses() -> list[JudgeStatus]:
    agents = defaultdict(list)
    for watch in Watch.objects.select_related("watched__agent").order_by("watched__agent__name"):
        agents[watch.judge_id].append(watch.watched.agent)
    rows: Iterable[Any] = Judgement.objects.values("judge").annotate(
        flagged=Count("pk", filter=Q(state=State.FLAGGED)),
        read=Count("pk", filter=Q(state__in=(State.FLAGGED, State.PASSED))),
        waiting=Count("pk", filter=Q(state__in=Judgement.UNFINISHED)),
        skipped=Count("pk", filter=Q(state=State.NOTHING_TO_JUDGE)),
        not_scored=Count("pk", filter=~Q(error="")),
    )
    counts = {row.pop("judge"): row for row in rows}
    waiting = Call.objects.queued()
    cheapest = dict(waiting.values_list("judge").annotate(Min("estimate_usd")))
    passed = regression_results()
    today, month, agreed = spent(), spent(days=30), agreements()
    all_spent = budget_today().is_spent

    def status(judge: Judge) -> JudgeStatus:
        model, by_batch, spend = model_of(judge), goes_by_batch(judge), today.get(judge.pk, JudgeSpend())
        next_cost = Call(estimate_usd=cheapest.get(judge.pk)).expected_usd(by_batch=by_batch)
        has_room = spend.allows(judge, next_cost) and not all_spent
        return JudgeStatus(
            judge=judge,
            agents=agents[judge.pk],
            model=model,
            by_batch=by_batch,
            today=spend,
            month=month.get(judge.pk, JudgeSpend()),
            held=bool(agents[judge.pk]) and judge.pk in cheapest and not has_room,
            agreement=agreed.get(judge.pk),
            proven=is_proven(judge, passed),
            **counts.get(judge.pk, {}),
        )

    return [status(judge) for judge in Judge.objects.all()]


def failures_of(judge: Judge) -> list[Any]:
    """The commonest causes of a judge's errors."""
    causes = judge.judgements.exclude(error="").values("error")
    return list(
        causes.annotate(sessions=Count("pk"), newest=Max("session")).order_by("-sessions", "-newest")[:8]
    )
