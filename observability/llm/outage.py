"""When to stop calling. Each failure was already retried, so going on in an outage could take hours."""

from threading import Lock

from observability.llm.exchange import Answer, ModelError


class Outage:
    def __init__(self, *, failures_in_a_row: int) -> None:
        self._limit = failures_in_a_row
        self._failures: list[ModelError] = []
        self._lock = Lock()

    def note(self, answer: Answer) -> None:
        with self._lock:
            if not isinstance(answer, ModelError):
                self._failures.clear()
            elif answer.is_an_outage:
                self._failures.append(answer)

    def reason_not_to_ask(self) -> ModelError | None:
        with self._lock:
            if len(self._failures) < self._limit and not any(one.account_wide for one in self._failures):
                return None
            cause = f"Not asked, as the calls before it all failed: {self._failures[-1]}"
        return ModelError(cause, retryable=True)
