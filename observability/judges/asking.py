"""Turning prompts into calls, so that no input is paid for twice, and calls back into answers."""

from collections.abc import Iterable, Sequence

from observability.judges import kinds
from observability.judges.models import Call, Judge
from observability.llm import Answer, ModelError, Prompt, Reply, estimate_cost

_WITHHELD = ModelError("This reply was withheld.")


def calls_for(prompts: Sequence[Prompt], model: str, payer: Judge | None, own: Iterable[Call]) -> list[Call]:
    """One for each prompt: the asker's `own`, even if that failed; else anyone's; else a new one."""
    known = {call.digest: call for call in own}
    calls = []
    for prompt in prompts:
        digest = prompt.digest(model)
        if digest not in known:
            estimate = estimate_cost(model, [prompt])
            new = {"judge": payer, "model": model, "prompt": prompt.as_record(), "estimate_usd": estimate}
            known[digest] = Call.objects.get_or_create(new, digest=digest, reusable=True)[0]
        calls.append(known[digest])
    return calls


def live_calls_for(
    prompts: Sequence[Prompt], model: str, payer: Judge | None, own: Iterable[Call]
) -> list[Call]:
    """For a person who is waiting. A batch can take a day, so what is in one is asked again."""
    digests = [prompt.digest(model) for prompt in prompts]
    Call.objects.filter(digest__in=digests, state=Call.State.BATCHED).update(reusable=False)
    return calls_for(prompts, model, payer, (call for call in own if call.state != Call.State.BATCHED))


def answer_of(call: Call) -> Answer:
    return Reply.from_record(call.reply) if call.reply else ModelError(call.error)


def verdicts_from(reader: kinds.Judge, case: kinds.Case, calls: Sequence[Call]) -> list[kinds.Verdict]:
    """It also notes which replies were of no use, so that a retry asks for those alone."""
    answers = [answer_of(call) for call in calls]
    verdicts = reader.verdicts(case, answers)
    unreadable = [
        calls[index].pk
        for position, verdict in enumerate(verdicts)
        if verdict.error
        for index in verdict.replies
        if len(verdict.replies) == 1 or not _is_readable(reader, case, answers, index, position)
    ]
    Call.objects.filter(pk__in=unreadable).update(unreadable=True)
    return verdicts


def _is_readable(
    reader: kinds.Judge, case: kinds.Case, answers: Sequence[Answer], index: int, position: int
) -> bool:
    """Whether the verdict at `position` gets anything from the reply at `index`, given that one alone."""
    if isinstance(answers[index], ModelError):
        return False
    alone = [answer if at == index else _WITHHELD for at, answer in enumerate(answers)]
    verdict = reader.verdicts(case, alone)[position]
    # With no part read, the error is one bare cause. With one, it says how much was read, and then why.
    error = verdict.error or ""
    return verdict.label is not None or (_WITHHELD.cause in error and error != _WITHHELD.cause)
