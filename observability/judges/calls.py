"""The judges' model calls, live or by batch. Each is a row, so that no input is paid for twice."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, timedelta
from functools import partial
from itertools import islice

from django.db import transaction
from django.db.models import Exists, OuterRef, Subquery
from django.utils import timezone

from agents.models import Session
from agents.redaction.sessions import redacted
from agents.safeguards.models import redactor_in_force
from agents.storage import transcript_of
from directives.history import DirectiveHistory
from observability.judges import kinds
from observability.judges.budget import (
    JudgeSpend,
    is_backing_off,
    is_paused,
    note_failure,
    resume,
    spent,
    today,
)
from observability.judges.kinds.regex import read_rules
from observability.judges.models import Batch, Call, Judge, Judgement
from observability.llm import (
    Answer,
    Meter,
    ModelError,
    Prompt,
    Reply,
    Runner,
    Spend,
    default_model,
    expected_usage,
    provider_for,
)
from observability.llm.costs import OVER_BUDGET, estimate_spend, spend_on
from observability.llm.runner import BatchTracker

Calls = dict[Prompt, Call]


# How long a call waits for others to join it, and how long between looks at a batch.
GATHER_TIME = LOOK_EVERY = timedelta(minutes=1)
# Providers finish within a day. Meanwhile, a refusal to show a batch may only mean a key is changing.
GIVE_UP_AFTER = timedelta(days=3)
_CALLS_PER_BATCH = 1000


def evaluator_of(judge: Judge) -> kinds.Judge:
    rules = read_rules(judge.rules) if judge.rules else []
    return kinds.judge_named(judge.kind, rules=rules, question=judge.question, flag_on=judge.flag_on)


def model_of(judge: Judge) -> str:
    return (judge.model or default_model()) if judge.uses_model else ""


def goes_by_batch(judge: Judge) -> bool:
    return judge.by_batch and provider_for(model_of(judge)).supports_batches


def wording_of(judge: Judge) -> str:
    return f"{evaluator_of(judge).prompt_version} {judge.flag_on}"


def case_of(session: Session, only_message: int | None = None) -> kinds.Case:
    # Again, since more may be redacted now than when it was stored.
    history = DirectiveHistory(session.agent_id)
    transcript = redacted(transcript_of(session), history.redactor)
    purpose = history.redactor.text(session.agent.purpose)
    return kinds.Case(transcript, purpose, history.in_force(session.started_at), only_message=only_message)


def calls_for(prompts: Sequence[Prompt], model: str, payer: Judge | None, own: Iterable[Call]) -> Calls:
    """A call for each prompt: the asker's `own`, even if that failed; else anyone's; else a new one."""
    known = {call.digest: call for call in own}
    calls = {}
    for prompt in prompts:
        digest = prompt.digest(model)
        if digest not in known:
            estimate = expected_usage(model, [prompt]).cost_usd
            new = {"judge": payer, "model": model, "prompt": asdict(prompt), "estimate_usd": estimate}
            known[digest] = Call.objects.get_or_create(new, digest=digest, reusable=True)[0]
        calls[prompt] = known[digest]
    return calls


def answers_of(calls: Calls) -> dict[Prompt, Answer]:
    return {
        prompt: Reply(**one.reply) if one.reply else ModelError(one.error) for prompt, one in calls.items()
    }


def verdicts_from(judging: kinds.Judging, calls: Calls) -> list[kinds.Verdict]:
    """The verdicts from finished calls.

    It marks the useless replies, so that a retry asks for those alone.
    """
    own = {prompt: calls[prompt] for prompt in judging.prompts}
    verdicts = judging.verdicts(answers_of(own))
    unread = [at for one in verdicts if one.error for at in one.replies if at not in one.read]
    Call.objects.filter(pk__in=[own[judging.prompts[at]].pk for at in unread]).update(unreadable=True)
    return verdicts


def settle_unwanted_calls() -> None:
    """Give a call that its judge no longer wants to another judge that does, and its budget, or drop it."""
    waiting = Call.objects.filter(state=Call.State.WAITING, trials=None)
    wanting = Judgement.objects.filter(calls=OuterRef("pk"), state=Judgement.State.ASKING)
    waiting.filter(~Exists(wanting)).delete()
    disowned = waiting.filter(~Exists(wanting.filter(judge=OuterRef("judge"))))
    if disowned.exists():
        disowned.update(judge=Subquery(wanting.order_by("pk").values("judge")[:1]))


def drop_waiting_calls() -> None:
    """Delete the waiting calls, so that their judgements write their prompts afresh."""
    Call.objects.filter(state=Call.State.WAITING, trials=None).delete()


def drop_calls_to_former_models() -> None:
    """Delete the calls that waited while the default model changed. Their judgements then ask the new one."""
    waiting = Call.objects.filter(state=Call.State.WAITING, trials=None)
    for judge in Judge.objects.filter(model="", pk__in=waiting.values("judge")):
        waiting.filter(judge=judge).exclude(model=model_of(judge)).delete()


def start_calls(runner: Runner, calls: Iterator[Call]) -> int:
    """Start as many calls as the runner and the budget have room for."""
    started = 0
    while runner.room and not runner.meter.is_spent() and (call := next(calls, None)):
        if claim(call):
            ask = partial(runner.provider(call.model).answer, prompt_of(call))
            runner.start(ask, partial(end_call, call.pk))
            started += 1
    return started


def urgent_calls() -> Iterator[Call]:
    """The waiting calls of trials. A person is waiting for them, so no judge's own limits hold them."""
    urgent = Call.objects.filter(trials__isnull=False, state=Call.State.WAITING)
    yield from urgent.distinct().defer("prompt", "reply").order_by("pk")


def live_calls() -> Iterator[Call]:
    """The calls to make now, not by batch.

    The judge that has made the fewest today goes first, so that one backlog holds up no other.
    """
    waiting = Call.objects.filter(state=Call.State.WAITING)
    today = spent()
    judges = Judge.objects.filter(pk__in=waiting.values("judge"))
    for judge in sorted(judges, key=lambda one: today.get(one.pk, JudgeSpend()).calls):
        if not goes_by_batch(judge):
            yield from affordable(judge)


def affordable(judge: Judge, *, by_batch: bool = False) -> Iterator[Call]:
    """A judge's waiting calls that today's limits and any pause leave room for, new sessions' first."""
    spend = spent().get(judge.pk, JudgeSpend())
    fresh = Exists(Judgement.objects.filter(calls=OuterRef("pk"), fresh=True))
    waiting = judge.calls.filter(state=Call.State.WAITING, trials=None).defer("prompt", "reply")
    for call in () if is_backing_off(judge) else waiting.order_by(fresh.desc(), "pk"):
        if spend.allows(judge, estimate := call.expected_usd(by_batch=by_batch)):
            spend.usd, spend.calls = spend.usd + (estimate or 0), spend.calls + 1
            yield call
            if is_paused(judge):
                return


def claim(call: Call, *, by_batch: bool = False) -> bool:
    """Mark a waiting call as running. True for just one of the workers that try."""
    waiting = Call.objects.filter(pk=call.pk, state=Call.State.WAITING)
    cost = call.expected_usd(by_batch=by_batch)
    return bool(waiting.update(state=Call.State.RUNNING, started_at=timezone.now(), cost_usd=cost))


def prompt_of(call: Call) -> Prompt:
    """A call's prompt, redacted again, since more may be redacted now than when it began to wait."""
    return Prompt(**redactor_in_force().value(call.prompt or {}))


@transaction.atomic
def end_call(call_pk: int, answer: Answer) -> None:
    if isinstance(answer, ModelError) and answer.cause == OVER_BUDGET:
        Call.objects.filter(pk=call_pk).put_back()
        return
    store_answer(call_pk, answer)
    # A trial may be of another model, which says nothing about the judge's own.
    payer = Judge.objects.filter(pk__in=Call.objects.filter(pk=call_pk, trials=None).values("judge"))
    if isinstance(answer, ModelError):
        note_failure(payer, pause=answer.account_wide)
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
                # One call shows the cause and the rest wait, unless sending them again could pay twice.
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
