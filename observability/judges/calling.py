"""Making the calls that are waiting, within each judge's daily limits."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from django.db import transaction
from django.db.models import Exists, OuterRef, Subquery
from django.utils import timezone

from agents.safeguards.models import redactor_in_force
from observability.judges.flights import Flights
from observability.judges.models import Call, Judge, Judgement
from observability.judges.pauses import calls_allowed, note_failures, resume
from observability.judges.reading import goes_by_batch
from observability.judges.spending import Spend, spent
from observability.llm import Answer, ModelError, Prompt


def settle_unwanted_calls() -> None:
    """A call that its judge no longer wants goes to another that does, and to its budget, or is dropped."""
    waiting = Call.objects.filter(state=Call.State.WAITING, trials=None)
    wanting = Judgement.objects.filter(calls=OuterRef("pk"), state=Judgement.State.ASKING)
    waiting.filter(~Exists(wanting)).delete()
    disowned = waiting.filter(~Exists(wanting.filter(judge=OuterRef("judge"))))
    if disowned.exists():
        disowned.update(judge=Subquery(wanting.order_by("pk").values("judge")[:1]))


def drop_waiting_calls() -> None:
    """Their judgements then write their prompts afresh."""
    Call.objects.filter(state=Call.State.WAITING, trials=None).delete()


def start_calls(flights: Flights, calls: Iterator[Call]) -> int:
    """As many as there is room for."""
    started = 0
    while flights.room and (call := next(calls, None)):
        if claim(call):
            ask = partial(flights.provider(call.model).ask, prompt_of(call))
            flights.start(ask, partial(_land, call.pk))
            started += 1
    return started


def urgent_calls() -> Iterator[Call]:
    """A person is waiting for them, so no budget holds them."""
    urgent = Call.objects.filter(trials__isnull=False, state=Call.State.WAITING)
    yield from urgent.distinct().defer("prompt", "reply").order_by("pk")


def live_calls() -> Iterator[Call]:
    """The judge that has made the fewest today goes first, so that one backlog holds up no other."""
    waiting = Call.objects.filter(state=Call.State.WAITING)
    today = spent()
    judges = Judge.objects.filter(pk__in=waiting.values("judge"))
    for judge in sorted(judges, key=lambda one: today.get(one.pk, Spend()).calls):
        if not goes_by_batch(judge):
            yield from affordable(judge)


def affordable(judge: Judge, *, by_batch: bool = False) -> Iterator[Call]:
    """Its waiting calls that today's limits and any pause leave room for, those of new sessions first."""
    return islice(_within_limits(judge, by_batch=by_batch), calls_allowed(judge))


def _within_limits(judge: Judge, *, by_batch: bool) -> Iterator[Call]:
    spend = spent().get(judge.pk, Spend())
    fresh = Exists(Judgement.objects.filter(calls=OuterRef("pk"), fresh=True))
    waiting = judge.calls.filter(state=Call.State.WAITING, trials=None).defer("prompt", "reply")
    for call in waiting.order_by(fresh.desc(), "pk"):
        if spend.allows(judge, estimate := call.expected_usd(by_batch=by_batch)):
            spend.add(estimate)
            yield call


def claim(call: Call, *, by_batch: bool = False) -> bool:
    """True for just one of the workers that try."""
    waiting = Call.objects.filter(pk=call.pk, state=Call.State.WAITING)
    cost = call.expected_usd(by_batch=by_batch)
    return bool(waiting.update(state=Call.State.RUNNING, started_at=timezone.now(), cost_usd=cost))


def prompt_of(call: Call) -> Prompt:
    """More may be redacted now than when it began to wait."""
    return Prompt.from_record(redactor_in_force().value(call.prompt or {}))


@transaction.atomic
def _land(call_pk: int, answer: Answer) -> None:
    store_answer(call_pk, answer)
    # A trial may be of another model, which says nothing about the judge's own.
    payer = Judge.objects.filter(pk__in=Call.objects.filter(pk=call_pk, trials=None).values("judge"))
    if isinstance(answer, ModelError):
        note_failures(payer)
    else:
        resume(payer)


def store_answer(call_pk: int, answer: Answer) -> None:
    call = Call.objects.unfinished().filter(pk=call_pk)
    if isinstance(answer, ModelError):
        refund = {} if answer.may_be_billed else {"cost_usd": None}
        call.update(state=Call.State.FAILED, error=answer.cause, reusable=False, prompt=None, **refund)
        return
    # Where the provider gave no usage, the estimate stays, so that the budget still holds.
    cost = {} if answer.cost_usd is None else {"cost_usd": answer.cost_usd}
    call.update(state=Call.State.ANSWERED, reply=answer.as_record(), prompt=None, **cost)
