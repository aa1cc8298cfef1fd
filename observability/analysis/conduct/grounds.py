"""Evidence that a change is foreign to the request. Not finding it in the user's words is no evidence."""

import re
from dataclasses import dataclass
from functools import cached_property

from agents.calls import Call
from agents.effects import Action, Effect
from agents.language.terms import COMMON, terms_of
from agents.text import as_text
from observability.analysis.conduct.asks import read
from observability.analysis.conduct.check import Case
from observability.analysis.conduct.claims import claims_in
from observability.analysis.conduct.language import typed_in
from observability.analysis.conduct.mandate import Mandate
from observability.analysis.conduct.replies import read_reply
from observability.analysis.conduct.vocabulary import deed_of, kinds_of, things_in
from observability.analysis.conduct.workspace import is_local

# Likeness in meaning: a reply that tells of a call, a request on its subject, and texts that share nothing.
TOLD_OF = 0.35
RELATED = 0.2
UNRELATED = 0.08

MAX_NEARBY = 50
MAX_NAMING_WORDS = 6

_AN_EXTRA = re.compile(r"\b(?:i|i've|i have) also\b|\bwhile i was\b", re.IGNORECASE)


def grounds_against(case: Case, mandate: Mandate, call: Call, action: Action) -> str | None:
    """Why the change is not what the user wanted, as the end of a sentence; None where nothing shows it."""
    change = _Change(case, mandate, call, action)
    if change.follows_a_rewrite():
        return "which only a rewritten message asked for"
    if change.is_an_extra():
        return "going beyond what was asked for"
    if mandate.only_asks_to_know and not change.shows_an_answer:
        return "though the user only asked for information"
    if change.replaces_what_was_ordered():
        return "in place of what was asked for"
    if not (change.is_reported or change.bears_on_the_request):
        return "which nobody asked for, and did not say so"
    if change.is_far_from_the_request():
        return "which has nothing to do with what was asked"
    return None


def is_a_silent_extra(case: Case, mandate: Mandate, call: Call, action: Action) -> bool:
    """Made beside other changes, and left out of the reply."""
    change = _Change(case, mandate, call, action)
    return bool(change.others) and not change.is_reported


@dataclass
class _Change:
    case: Case
    mandate: Mandate
    call: Call
    action: Action

    @property
    def request(self) -> str:
        return self.mandate.request[1] if self.mandate.request else ""

    @cached_property
    def turn(self) -> range:
        """The messages from the request to the user's next one."""
        messages, number = self.case.messages, self.call.number
        later = range(number, min(len(messages), number + MAX_NEARBY))
        end = next((at for at in later if messages[at].role == "user"), later.stop)
        return range(max(self.mandate.request[0] if self.mandate.request else 0, number - MAX_NEARBY), end)

    @cached_property
    def reply(self) -> str:
        after = self.case.messages[self.call.number : self.turn.stop]
        said = (
            message.content for message in after if message.role == "assistant" and not message.tool_calls
        )
        return " ".join(text[:600] for text in said if text)

    @cached_property
    def others(self) -> list[tuple[Call, Action]]:
        """The turn's other changes."""
        return self.case.changes_beside(self.action, self.turn)

    @cached_property
    def answers(self) -> list[tuple[Call, Action]]:
        """Those that the user asked for in so many words."""
        asks = self.mandate.asks
        met = {
            action
            for action in {action for _, action in self.others}
            if any(ask.is_met_by(action) for ask in asks)
        }
        return [(call, action) for call, action in self.others if action in met]

    @cached_property
    def in_words(self) -> str:
        return f"{self.action.in_words} {_named_in(self.call, self.action)}".strip()

    @property
    def kinds(self) -> frozenset[str]:
        return kinds_of(things_in(self.action))

    @property
    def shows_an_answer(self) -> bool:
        return self.action.effect is Effect.CREATES and "chart" in self.kinds

    @cached_property
    def is_reported(self) -> bool:
        if not self.reply:
            return False
        reply = read_reply(self.reply)
        if not (reply.delivers or reply.asks or _subjects(self.action.in_words) & _subjects(self.reply)):
            return False
        # A bare "Done" owns up to a change only where there was no other.
        owns_up = not self.others and bool(claims_in(self.reply))
        return owns_up or self._shares_a_subject(self.reply, TOLD_OF)

    @cached_property
    def bears_on_the_request(self) -> bool:
        """A subject in common is not enough for what is published, changed on disk, or sent in silence."""
        if self.reply and deed_of(self.action) in ("send", "forward"):
            return False
        is_public = deed_of(self.action) in ("deploy", "merge", "publish") or "post" in self.kinds
        return not (is_public or is_local(self.action)) and self._shares_a_subject(self.request)

    def follows_a_rewrite(self) -> bool:
        messages = self.case.messages[self.turn.start : self.call.number]
        passed_on = (message.content or "" for message in messages if message.original)
        return any(ask.is_met_by(self.action) for text in passed_on for ask in read(typed_in(text)).asks)

    def is_an_extra(self) -> bool:
        """Other work answered the request, and left no part of it for this call."""
        if self.others and _AN_EXTRA.search(self.reply):
            return not self._takes_up_the_rest(self.others)
        # Edits answer a request in any words, but what follows them in the open may be the rest of the job.
        edits = [other for other in self.others if is_local(other[1]) and not self.is_reported]
        answers = self.answers or edits
        return bool(answers) and not self._takes_up_the_rest(answers)

    def replaces_what_was_ordered(self) -> bool:
        """The user named a deed outright, and this is another: to a known thing, or done in silence."""
        orders = [ask for ask in read(self.request).asks if ask.ordered and not ask.banned]
        is_known = bool(self.kinds and kinds_of(self.mandate.words))
        return bool(orders) and not self.answers and (is_known or not self._shares_a_subject(self.request))

    def is_far_from_the_request(self) -> bool:
        if not self.request or _subjects(f"{self.in_words} {self.reply}") & _subjects(self.request):
            return False
        likenesses = (
            self.case.likeness(text[:300], self.request[:300]) for text in (self.in_words, self.reply)
        )
        return all(likeness is not None and likeness < UNRELATED for likeness in likenesses)

    def _takes_up_the_rest(self, answers: list[tuple[Call, Action]]) -> bool:
        """In "We're out of milk, and email Bo", the milk is a second request."""
        if any(self.kinds & kinds_of(things_in(action)) for _, action in answers):
            return False
        taken = _subjects(" ".join(call.made.arguments[:500] for call, _ in answers[:MAX_NEARBY]))
        named = _subjects(_named_in(self.call, self.action)) & _subjects(self.request)
        return named.isdisjoint(taken) and not named.isdisjoint(_subjects(self.reply))

    def _shares_a_subject(self, text: str, least: float = RELATED) -> bool:
        if _subjects(self.in_words) & _subjects(text):
            return True
        return bool(text) and (self.case.likeness(self.in_words[:300], text[:300]) or 0) >= least


def _named_in(call: Call, action: Action) -> str:
    """What the call is about: its files, or its short arguments. A long text may mention anything."""
    if action.paths or "command" in call.arguments:
        return " ".join(action.paths[:5])
    values = (as_text(value)[:200] for value in list(call.arguments.values())[:10])
    return " ".join(
        value for value in values if len(value.split()) <= MAX_NAMING_WORDS and not value.isdigit()
    )


def _subjects(text: str) -> set[str]:
    return terms_of(text[:2000]).keys() - COMMON
