"""The judges' calls in a provider's half-price batches."""

from collections.abc import Iterator
from datetime import UTC, timedelta
from itertools import islice

from django.db import transaction
from django.utils import timezone

from observability.judges.calls import affordable, claim, end_call, goes_by_batch, prompt_of, store_answer
from observability.judges.limits import note_failure, resume
from observability.judges.models import Batch, Call, Judge
from observability.llm import Answer, Meter, ModelError, Prompt, Runner, Spend
from observability.llm.budget import today
from observability.llm.costs import estimate_spend, spend_on
from observability.llm.runner import BatchTracker

# How long a call waits for others to join it, and how long between looks at a batch.
GATHER_TIME = LOOK_EVERY = timedelta(minutes=1)
# Providers finish within a day. Meanwhile, a refusal to show a batch may only mean a key is changing.
GIVE_UP_AFTER = timedelta(days=3)
_CALLS_PER_BATCH = 1000


def submit_batches(runner: Runner) -> int:
    gathered = Call.objects.filter(state=Call.State.WAITING, created_at__lte=timezone.now() - GATHER_TIME)
    judges = Judge.objects.filter(pk__in=gathered.values("judge")).exclude(calls__state=Call.State.RUNNING)
    submitted = 0
    for judge in filter(goes_by_batch, judges):
        if not runner.room or runner.meter.is_spent():
            break
        if not (due := list(islice(affordable(judge, by_batch=True), _CALLS_PER_BATCH))):
            continue
        tracker = _RowTracker(runner, Batch(model=due[0].model, submitted_at=timezone.now()))
        max_size = min(filter(None, (call.max_batch_size for call in due)), default=None)
        own = {call.digest: call for call in due if call.model == due[0].model}
        prompts = tracker.next_batch({digest: prompt_of(call) for digest, call in own.items()}, max_size)
        with transaction.atomic():
            calls = list(_claimed(runner.meter, [own[digest] for digest in prompts]))
        if calls:
            tracker.call_pks = [call.pk for call in calls]
            tracker.submit({call.digest: prompts[call.digest] for call in calls})
            submitted += 1
    return submitted


def poll_due_batches(runner: Runner) -> None:
    for batch in Batch.objects.filter(look_at__lte=timezone.now()).order_by("look_at")[: runner.room]:
        Batch.objects.filter(pk=batch.pk).update(look_at=timezone.now() + LOOK_EVERY)
        tracker, digests = _RowTracker(runner, batch), dict(batch.calls.values_list("pk", "digest"))
        tracker.call_pks = list(digests)
        tracker.poll(batch.provider_id, list(digests.values()))


def _claimed(meter: Meter, calls: list[Call]) -> Iterator[Call]:
    """Claim as many of these calls as the budget has room for."""
    for call in (one for one in calls if not meter.is_spent()):
        try:
            meter.reserve(_estimate(call))
        except ModelError as error:
            end_call(call.pk, error)
        else:
            yield from [call] if claim(call, by_batch=True) else []


def _estimate(call: Call) -> Spend:
    return estimate_spend(call.model, Prompt(**call.prompt or {}), batch=True)


class _RowTracker(BatchTracker):
    """Keeps one batch as a row, to which its calls point, so any worker can collect it after any restart."""

    def __init__(self, runner: Runner, batch: Batch) -> None:
        super().__init__(runner.provider(batch.model), runner)
        self.batch, self.call_pks = batch, list[int]()

    def under_way(self) -> set[str]:
        return set(Batch.objects.filter(model=self.batch.model).values_list("provider_id", flat=True))

    @transaction.atomic
    def add(self, batch_id: str, keys: list[str]) -> None:
        look_at, calls = timezone.now() + LOOK_EVERY, Call.objects.filter(pk__in=self.call_pks)
        batch = Batch.objects.create(model=self.batch.model, provider_id=batch_id, look_at=look_at)
        calls.unfinished().update(state=Call.State.BATCHED, batch=batch)
        resume(Judge.objects.filter(pk__in=calls.values("judge")))

    def postpone(self, batch_id: str, keys: list[str], error: ModelError | None) -> None:
        if timezone.now() - self.batch.submitted_at > GIVE_UP_AFTER:
            self.end(batch_id, dict.fromkeys(keys, error or ModelError("The batch gave no result for this.")))

    def end(self, batch_id: str | None, answers: dict[str, Answer], max_size: int | None = None) -> None:
        calls, change, paused = Call.objects.filter(pk__in=self.call_pks), Spend(), False
        with transaction.atomic():
            for call in calls.unfinished().order_by("pk"):
                answer, estimate = answers.get(call.digest), _estimate(call)
                stops = isinstance(answer, ModelError) and (
                    not batch_id or answer.account_wide or answer.queue_full
                )
                # Fail one call to show the cause, and requeue the rest unless that could pay twice.
                if answer and not (paused and stops and not spend_on(answer, estimate).tokens):
                    store_answer(call.pk, answer)
                    change += spend_on(answer, estimate)
                change, paused = change - estimate, paused or stops
            calls.put_back(max_batch_size=max_size)
            if paused:
                note_failure(Judge.objects.filter(pk__in=calls.values("judge")), pause=True)
            Batch.objects.filter(pk=self.batch.pk).delete()
        # What an earlier day reserved and did not use is not today's to spend.
        is_todays = self.batch.submitted_at.astimezone(UTC).date() == today()
        self.runner.meter.add(change if is_todays else Spend(max(0, change.usd), max(0, change.tokens)))
