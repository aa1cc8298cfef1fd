"""Calls at half price. A batch is a row, so any worker can collect it, after any restart."""

from datetime import timedelta
from functools import partial
from itertools import islice

from django.db import transaction
from django.utils import timezone

from observability.judges.calling import affordable, claim, prompt_of, store_answer
from observability.judges.flights import Flights
from observability.judges.models import Batch, Call, Judge
from observability.judges.pauses import FAILURES_TO_PAUSE, note_failures, resume
from observability.judges.reading import goes_by_batch
from observability.llm import Answer, ModelError

# How long a call waits for others to join it, and how long between looks at a batch.
GATHER_TIME = LOOK_EVERY = timedelta(minutes=1)
# Providers finish within a day. Meanwhile, a refusal to show a batch may only mean a key is changing.
GIVE_UP_AFTER = timedelta(days=3)
_CALLS_PER_BATCH = 1000


def submit_batches(flights: Flights) -> int:
    gathered = Call.objects.filter(state=Call.State.WAITING, created_at__lte=timezone.now() - GATHER_TIME)
    submitted = 0
    for judge in filter(goes_by_batch, Judge.objects.filter(pk__in=gathered.values("judge"))):
        due = list(islice(affordable(judge, by_batch=True), _CALLS_PER_BATCH)) if flights.room else []
        if not due:
            continue
        model = due[0].model
        provider = flights.provider(model)
        own = {call.digest: prompt_of(call) for call in due if call.model == model}
        prompts = provider.in_batches(own)[0]
        with transaction.atomic():
            calls = [call for call in due if call.digest in prompts and claim(call, by_batch=True)]
        if calls:
            submit = partial(provider.submit_batch, {call.digest: prompts[call.digest] for call in calls})
            flights.start(submit, partial(_note_submitted, judge.pk, model, [call.pk for call in calls]))
            submitted += 1
    return submitted


@transaction.atomic
def _note_submitted(judge_pk: int, model: str, call_pks: list[int], provider_id: str | ModelError) -> None:
    payer = Judge.objects.filter(pk=judge_pk)
    if isinstance(provider_id, ModelError):
        # One call shows the cause and the rest wait, unless sending them again could pay twice.
        for pk in call_pks if provider_id.may_be_billed else call_pks[:1]:
            store_answer(pk, provider_id)
        Call.objects.filter(pk__in=call_pks).put_back()
        note_failures(payer, FAILURES_TO_PAUSE)
        return
    batch = Batch.objects.create(model=model, provider_id=provider_id, look_at=timezone.now() + LOOK_EVERY)
    Call.objects.unfinished().filter(pk__in=call_pks).update(state=Call.State.BATCHED, batch=batch)
    resume(payer)


def collect_due_batches(flights: Flights) -> None:
    for batch in Batch.objects.filter(look_at__lte=timezone.now()).order_by("look_at")[: flights.room]:
        Batch.objects.filter(pk=batch.pk).update(look_at=timezone.now() + LOOK_EVERY)
        collect = partial(flights.provider(batch.model).collect_batch, batch.provider_id)
        flights.start(collect, partial(_store_results, batch))


@transaction.atomic
def _store_results(batch: Batch, results: dict[str, Answer] | ModelError | None) -> None:
    if not isinstance(results, dict) and timezone.now() - batch.submitted_at < GIVE_UP_AFTER:
        return
    answers = results if isinstance(results, dict) else {}
    missing = results if isinstance(results, ModelError) else ModelError("The batch gave no result for this.")
    for pk, digest in batch.calls.values_list("pk", "digest"):
        store_answer(pk, answers.get(digest, missing))
    batch.delete()
