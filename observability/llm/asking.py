"""Many prompts, a few at a time."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from observability.llm.exchange import Answer, ModelError, Prompt
from observability.llm.outage import Outage
from observability.llm.provider import Provider

_FAILURES_IN_A_ROW = 12


def ask_all(
    provider: Provider,
    prompts: Sequence[Prompt],
    *,
    at_once: int = 4,
    on_answer: Callable[[], object] = lambda: None,
) -> list[Answer]:
    """An answer for each, in order. Equal prompts are asked once."""
    outage = Outage(failures_in_a_row=_FAILURES_IN_A_ROW)

    def ask(prompt: Prompt) -> Answer:
        if given_up := outage.reason_not_to_ask():
            return given_up
        try:
            answer: Answer = provider.ask(prompt)
        except ModelError as error:
            answer = error
        outage.note(answer)
        return answer

    distinct = list(dict.fromkeys(prompts))
    answers = {}
    with ThreadPoolExecutor(at_once) as pool:
        for prompt, answer in zip(distinct, pool.map(ask, distinct), strict=True):
            answers[prompt] = answer
            on_answer()
    return [answers[prompt] for prompt in prompts]
