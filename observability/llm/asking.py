"""Many prompts, a few at a time."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock

from observability.llm.exchange import Answer, ModelError, Prompt
from observability.llm.provider import Provider

# Each failure has already been retried, so going on against a provider that is down could take hours.
_FAILURES_IN_A_ROW = 12


def ask_all(
    provider: Provider,
    prompts: Sequence[Prompt],
    *,
    at_once: int = 4,
    on_answer: Callable[[], object] = lambda: None,
) -> list[Answer]:
    """An answer for each, in order. Equal prompts are asked once."""
    outage: list[ModelError] = []
    lock = Lock()

    def ask(prompt: Prompt) -> Answer:
        with lock:
            if len(outage) >= _FAILURES_IN_A_ROW or any(error.account_wide for error in outage):
                return ModelError(
                    f"Not asked, as the calls before it all failed: {outage[-1]}", retryable=True
                )
        try:
            reply = provider.ask(prompt)
        except ModelError as error:
            with lock:
                outage.extend([error] if error.retryable or error.account_wide else [])
            return error
        with lock:
            outage.clear()
        return reply

    distinct = list(dict.fromkeys(prompts))
    answers = {}
    with ThreadPoolExecutor(at_once) as pool:
        for prompt, answer in zip(distinct, pool.map(ask, distinct), strict=True):
            answers[prompt] = answer
            on_answer()
    return [answers[prompt] for prompt in prompts]
