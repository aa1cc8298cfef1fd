"""The judges' model calls. Each is a row, so that no input is paid for twice."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial

from django.db import transaction
from django.db.models import Exists, OuterRef, Subquery
from django.utils import timezone

from agents.models import Session
from agents.redaction.sessions import redacted
from agents.safeguards.models import redactor_in_force
from agents.storage import transcript_of
from directives.history import DirectiveHistory
from observability.judges import kinds
from observability.judges.kinds.regex import read_rules
from observability.judges.limits import JudgeSpend, is_backing_off, is_paused, note_failure, resume, spent
from observability.judges.models import Call, Judge, Judgement
from observability.llm import (
    Answer,
    ModelError,
    Prompt,
    Reply,
    Runner,
    default_model,
    expected_usage,
    provider_for,
)

Calls = dict[Prompt, Call]


def evaluator_of(judge: Judge) -> kinds.BaseJudge:
    rules = read_rules(judge.rules) if judge.rules else []
    return kinds.judge_named(judge.kind, rules=rules, question=judge.question, flag_on=judge.flag_on)


def model_of(judge: Judge) -> str:
    return (judge.model or default_model()) if judge.uses_model else ""


def goes_by_batch(judge: Judge) -> bool:
    return judge.by_batch and provider_for(model_of(judge)).supports_batches


def wording_of(judge: Judge) -> str:
    return f"{evaluator_of(judge).prompt_version} {judge.flag_on}"


def case_of(session: Session, only_message: int | None = None) -> kinds.JudgeCase:
    # Redact again, since more may be redacted now than when it was stored.
    history = DirectiveHistory(session.agent_id)
    transcript = redacted(transcript_of(session), history.redactor)
    purpose = history.redactor.text(session.agent.purpose)
    return kinds.JudgeCase(
        transcript, purpose, history.in_force(session.started_at), only_message=only_message
    )


def calls_for(prompts: Sequence[Prompt], model: str, payer: Judge | None, own: Iterable[Call]) -> Calls:
    """A `Call` for each prompt: one of `own`, even if it failed; else any reusable one; else a new one."""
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


def verdicts_from(judging: kinds.Judging, calls: Calls) -> list[kinds.JudgeVerdict]:
    """The verdicts from finished calls.

    It marks the useless replies, so that a retry asks for those alone.
    """
    own = {prompt: calls[prompt] for prompt in judging.prompts}
    verdicts = judging.verdicts(answers_of(own))
    unread = [at for one in verdicts if one.error for at in one.replies if at not in one.read]
    Call.objects.filter(pk__in=[own[judging.prompts[at]].pk for at in unread]).update(unreadable=True)
    return verdicts


def settle_unwanted_calls() -> None:
    """Hand each call that its judge no longer wants to a judge that does, which then pays; or drop it."""
    waiting = Call.objects.queued()
    wanting = Judgement.objects.filter(calls=OuterRef("pk"), state=Judgement.State.ASKING)
    waiting.filter(~Exists(wanting)).delete()
    disowned = waiting.filter(~Exists(wanting.filter(judge=OuterRef("judge"))))
    if disowned.exists():
        disowned.update(judge=Subquery(wanting.order_by("pk").values("judge")[:1]))


def drop_calls_to_former_models() -> None:
    """Delete the calls that waited while the default model changed. Their judgements then ask the new one."""
    waiting = Call.objects.queued()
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
    waiting = judge.calls.queued().defer("prompt", "reply")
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
    if isinstance(answer, ModelError) and answer.budget_spent:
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
