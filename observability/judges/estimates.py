"""What judging the past would cost, before anything is spent."""

from dataclasses import dataclass
from datetime import timedelta
from math import ceil

from django.utils import timezone

from agents.models import Session, SessionQuerySet
from observability.judges.models import Call, Judge
from observability.judges.reading import case_of, goes_by_batch, model_of, reader_of
from observability.judges.sampling import sampled
from observability.llm import estimate_cost

_SAMPLE = 20


@dataclass(frozen=True)
class Estimate:
    sessions: int
    sampled: int
    model: str
    calls: int
    usd: float | None
    days: int
    """How long the daily limits will make it take."""


def past_sessions(judge: Judge, days: int) -> SessionQuerySet:
    """Of the agents that it is on for. With 0 days, all of them."""
    sessions = Session.objects.filter(agent__in=judge.watches.values("watched"))
    if days:
        sessions = sessions.filter(started_at__gte=timezone.now() - timedelta(days=days))
    return sampled(judge, sessions)


def estimate(judge: Judge, sessions: SessionQuerySet) -> Estimate:
    # Evenly spread from short to long, since length is what costs.
    pks = list(sessions.order_by("message_count", "pk").values_list("pk", flat=True))
    step = max(1, ceil(len(pks) / _SAMPLE))
    sample = pks[step // 2 :: step] if judge.uses_model else []
    reader, model = reader_of(judge), model_of(judge)
    prompts = {
        prompt.digest(model): prompt
        for session in Session.objects.filter(pk__in=sample).select_related("agent")
        for prompt in reader.prompts(case_of(session))
    }
    paid = set(Call.objects.filter(digest__in=prompts, reusable=True).values_list("digest", flat=True))
    new = [prompt for digest, prompt in prompts.items() if digest not in paid]
    scale = len(pks) / max(1, len(sample))
    cost = estimate_cost(model, new, batch=goes_by_batch(judge)) if new else 0
    usd, calls = None if cost is None else cost * scale, round(len(new) * scale)
    days = max(calls / judge.daily_calls, (usd or 0) / judge.daily_budget_usd)
    return Estimate(len(pks), len(sample), model, calls, usd, ceil(days))
