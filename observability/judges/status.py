"""How each judge is doing, in a number of queries that does not grow."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.db.models import Count, Max, Min

from agents.models import Agent
from observability.judges import kinds
from observability.judges.models import BUILT_IN, Call, Judge, Judgement, Watch
from observability.judges.opinions import agreements
from observability.judges.pauses import is_paused
from observability.judges.proof import is_proven, regression_results
from observability.judges.reading import goes_by_batch, model_of
from observability.judges.spending import Spend, spent

State = Judgement.State


@dataclass(frozen=True)
class JudgeStatus:
    judge: Judge
    agents: list[Agent]
    model: str
    by_batch: bool
    counts: Counter[str]
    not_scored: int
    today: Spend
    month: Spend
    held: bool
    """Calls are waiting, and today's limits have room for none of them."""
    agreement: kinds.Agreement | None
    proven: bool
    """Its model passed the latest run of the regression set with its present wording."""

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
        return "Rules for its output: " + "; ".join(rule.name for rule in kinds.read_rules(self.judge.rules))

    @property
    def sample(self) -> str:
        words = {"all": "every session", "flagged": "the flagged sessions"}
        return words.get(self.judge.sampling, f"{self.judge.share_percent}% of the sessions")

    @property
    def flagged(self) -> int:
        return self.counts[State.FLAGGED]

    @property
    def read(self) -> int:
        return self.flagged + self.counts[State.PASSED]

    @property
    def waiting(self) -> int:
        return self.counts[State.WAITING] + self.counts[State.ASKING]

    @property
    def skipped(self) -> int:
        return self.counts[State.NOTHING_TO_JUDGE]

    @property
    def starting_cases(self) -> int:
        return _starting_counts()[self.judge.kind]

    @property
    def unproven(self) -> bool:
        return self.judge.uses_model and not self.proven


def statuses() -> list[JudgeStatus]:
    agents, counts = defaultdict(list), defaultdict[int, Counter[str]](Counter)
    for watch in Watch.objects.select_related("watched__agent").order_by("watched__agent__name"):
        agents[watch.judge_id].append(watch.watched.agent)
    for judge_pk, state, count in Judgement.objects.values_list("judge", "state").annotate(Count("pk")):
        counts[judge_pk][state] = count
    failed = dict(Judgement.objects.exclude(error="").values_list("judge").annotate(Count("pk")))
    waiting = Call.objects.filter(state=Call.State.WAITING, trials=None)
    cheapest = dict(waiting.values_list("judge").annotate(Min("estimate_usd")))
    passed = regression_results()
    today, month, agreed = spent(), spent(days=30), agreements()

    def status(judge: Judge) -> JudgeStatus:
        model, by_batch, spend = model_of(judge), goes_by_batch(judge), today.get(judge.pk, Spend())
        next_cost = Call(estimate_usd=cheapest.get(judge.pk)).expected_usd(by_batch=by_batch)
        return JudgeStatus(
            judge=judge,
            agents=agents[judge.pk],
            model=model,
            by_batch=by_batch,
            counts=counts[judge.pk],
            not_scored=failed.get(judge.pk, 0),
            today=spend,
            month=month.get(judge.pk, Spend()),
            held=bool(agents[judge.pk]) and judge.pk in cheapest and not spend.allows(judge, next_cost),
            agreement=agreed.get(judge.pk),
            proven=is_proven(judge, passed),
        )

    return [status(judge) for judge in Judge.objects.all()]


def failures_of(judge: Judge) -> list[Any]:
    """The commonest causes."""
    causes = judge.judgements.exclude(error="").values("error")
    return list(
        causes.annotate(sessions=Count("pk"), newest=Max("session")).order_by("-sessions", "-newest")[:8]
    )


@cache
def _starting_counts() -> Counter[str]:
    return Counter(case.judge for case in kinds.starting_cases())
