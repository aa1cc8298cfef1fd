"""Turning prompts into calls, so that no input is paid for twice, and calls back into answers."""

from collections.abc import Iterable, Sequence

from observability.judges import kinds
from observability.judges.models import Call, Judge
from observability.llm import Answer, ModelError, Prompt, Reply, estimate_cost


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


def answer_of(call: Call) -> Answer:
    return Reply.from_record(call.reply) if call.reply else ModelError(call.error)


def verdicts_from(reader: kinds.Judge, case: kinds.Case, calls: Sequence[Call]) -> list[kinds.Verdict]:
    """It also notes which replies were of no use, so that a retry asks for those alone."""
    verdicts = reader.verdicts(case, [answer_of(call) for call in calls])
    for verdict in verdicts:
        if verdict.error:
            own = [calls[index] for index in verdict.replies]
            broken = [
                call for call in own if not call.reply or call.reply["cut_off"] or call.reply["refused"]
            ]
            Call.objects.filter(pk__in=[call.pk for call in broken or own]).update(unreadable=True)
    return verdicts
