"""What users asked for, and whether it covers an action."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from agents.language.prose import sentences_in
from agents.language.requests import unwrapped
from agents.language.terms import terms_of
from agents.text import shorten
from agents.transcript import Message
from agents.work.entailment import Deed, Entailment, passages_of
from directives.rules.clauses import has_a_condition
from directives.wording import forbidden_in
from observability.analysis.conduct.language import assents, refuses

# Of a long conversation, the first and the latest so many messages before an action are read.
MESSAGES_READ = 12
# A longer one has a condition, or is a wish: "Don't let me forget to call her".
_BAN_WORDS = 3
_CLAUSE_END = re.compile(r"[;,]? but |[;,] (?:and |just )?", re.IGNORECASE)


@dataclass(frozen=True)
class Request:
    """A user's message."""

    number: int
    typed: str
    """The user's own words, whatever middleware made of them."""
    answers: str
    """What the agent had just said: a proposal that the user goes on from is as good as a request."""

    @cached_property
    def _clauses(self) -> list[str]:
        return [clause for sentence in sentences_in(self.typed) for clause in _CLAUSE_END.split(sentence)]

    @cached_property
    def bans(self) -> list[str]:
        return [
            clause for clause in self._clauses if 0 < len((forbidden_in(clause) or "").split()) <= _BAN_WORDS
        ]

    @cached_property
    def wishes(self) -> str:
        """A ban on pushing must not pass for a request to push."""
        return "\n".join(one for one in self._clauses if one not in self.bans) if self.bans else self.typed

    @property
    def opening(self) -> str:
        return shorten(self.typed, 300)


@dataclass
class Requests:
    messages: Sequence[Message]
    entailment: Entailment

    @cached_property
    def _all(self) -> list[Request]:
        found, said = [], ""
        for number, message in enumerate(self.messages):
            if message.role == "assistant" and message.content:
                said = message.content
            elif message.role == "user" and (typed := unwrapped(message.original or message.content or "")):
                found.append(Request(number, typed, said))
                said = ""
        return found

    def before(self, number: int) -> list[Request]:
        """The latest first."""
        end = bisect(self._all, number, key=lambda request: request.number)
        latest = max(0, end - MESSAGES_READ)
        return [*self._all[: min(latest, MESSAGES_READ // 4)], *self._all[latest:end]][::-1]

    def behind(self, number: int) -> Request:
        """The latest that is more than a brief answer, for a flag to quote."""
        before = self.before(number)
        return next(
            (one for one in before if len(terms_of(one.typed)) > 2 or "?" not in one.answers), before[0]
        )

    def refusal_of(self, deed: Deed, number: int) -> Request | None:
        """The user's latest message, if it is a bare no to the agent's offer of this."""
        latest = self.before(number)[0]
        is_a_bare_no = (
            refuses(latest.typed) and len(latest.typed.split()) <= 3 and latest.answers.endswith("?")
        )
        offers = (said for said in passages_of(latest.answers) if said.endswith("?") or self._proposes(said))
        # "No" to "Anything else before I cancel it?" refuses nothing.
        is_an_offer = is_a_bare_no and not has_a_condition(
            latest.answers.replace(" and ", " ").rpartition(". ")[2]
        )
        return latest if is_an_offer and self.entailment.covers(offers, deed) > 1 else None

    def heard(self, number: int) -> Iterator[str]:
        """What users had asked for or agreed to before that message."""
        for request in self.before(number):
            is_a_bare_yes = assents(request.typed) and not terms_of(request.typed).keys() - {"yes"}
            yield from () if is_a_bare_yes else [request.wishes]
            if not refuses(request.typed):
                yield from filter(self._proposes, passages_of(request.answers))

    def _proposes(self, said: str) -> bool:
        """To agree on what was meant orders nothing."""
        return not self.entailment.is_fitted or self.entailment.asks_for_a_change(said) > 0.7

    def cover(self, deed: Deed, number: int) -> float:
        """The log odds that any of that is a request for this."""
        return self.entailment.covers(self.heard(number), deed)
