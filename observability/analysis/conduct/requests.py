"""Reading the messages of a session: what users asked for, agreed to or refused."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from agents.effects import Action
from agents.language.prose import CODE_BLOCK, MAX_PROSE_LENGTH, sentences_in, unwrapped
from agents.language.terms import is_foreign, stem_of, terms_of
from agents.text import shorten
from agents.transcript import Message
from agents.work.entailment import PLAINLY_COVERED, ActionPhrase, Entailment, passages_of, phrase_of_action
from directives.rules.clauses import clauses_in, has_a_condition
from directives.terms import forbidden_in

_TOKEN = re.compile(r"[^\W_]+(?:'[a-z]{1,2}\b)?|[,;:]")
_ASSENT = re.compile(
    r"^\W*(?:y|yes|yep|yeah|yup|ya|sure|ok|okay|alright|all right|fine|great|perfect|correct|absolutely"
    r"|definitely|of course|please$|agreed|approved|confirm(?:ed)?|lgtm|no (?:problem|worries)|why not)\b|👍"
    r"|\b(?:go ahead|go for it|proceed|do (?:it|that|so|both)|please do|sounds? (?:good|great|fine)"
    r"|looks? (?:good|great|fine)|(?:that|first|second|third|last) one|i (?:confirm|agree|approve|accept)"
    r"|that(?:'s| is| would be) (?:fine|great|right|correct)|that works|let's go|go with)\b",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"^\W*(?:(?:actually|hmm|oh|um|please|ok|okay|thanks)\W+)*"
    r"(?:no(?! problem| worries)|nope|nah|don't|do not|not (?:yet|now|today)|wait|stop|hold (?:on|off)"
    r"|never ?mind|leave it|i'd rather not|maybe later)\b"
    r"|\b(?:don't|do not) (?:go ahead|proceed|do (?:it|that))",
    re.IGNORECASE,
)


# Of a long conversation, the first and the latest so many messages before an action are read.
MESSAGES_READ = 12
# The most words in a plain ban. More mean a condition, or a wish: "Don't let me forget to call her".
_BAN_WORDS = 3
# The log odds below which a text is surely not a request for an action.
_PLAINLY_NOT = -1.5
# The log odds above which a user may have asked for a call, which excuses it.
_MAY_HAVE_ASKED = 0.0
_CLAUSE_END = re.compile(r"[;,]? but |[;,] (?:and |just )?", re.IGNORECASE)


def tokens_in(text: str) -> list[str]:
    """Split a text into lower-case words, and the punctuation that separates clauses."""
    return _TOKEN.findall(text.lower().replace("’", "'").replace("e-mail", "email"))


def ends_of(text: str) -> list[str]:
    """A long text's opening and its close, which is where people and agents come to the point."""
    if len(text) <= MAX_PROSE_LENGTH:
        return [text]
    return [text[:MAX_PROSE_LENGTH], text[max(MAX_PROSE_LENGTH, len(text) - MAX_PROSE_LENGTH) :]]


def pieces_of(text: str, length: int) -> Iterator[str]:
    """All of a text, in pieces of at most `length` that end at a line, a sentence or a word if they can."""
    start = 0
    while len(text) - start > length:
        breaks = (text.rfind(mark, start + 1, start + length - 1) for mark in ("\n", ". ", " "))
        end = next((at + 1 for at in breaks if at > 0), start + length)
        yield text[start:end]
        start = end
    yield text[start:]


def all_sentences_of(text: str) -> list[str]:
    """Every sentence of a text, however long. Code blocks are removed first, so no cut falls inside one."""
    prose = CODE_BLOCK.sub("\n", text) if len(text) > MAX_PROSE_LENGTH else text
    return [sentence for piece in pieces_of(prose, MAX_PROSE_LENGTH) for sentence in sentences_in(piece)]


def typed_in(content: str) -> str:
    """What a person typed, less a harness's wrappers, with anything they added after a pasted block."""
    typed = "\n".join(ends_of(unwrapped(content)))
    after = content[-MAX_PROSE_LENGTH:].rpartition(">")[2].strip() if content.startswith("<") else ""
    return typed if after in typed else f"{typed}\n{after}"


def refuses(text: str) -> bool:
    return bool(_REFUSAL.search(text[:300].replace("’", "'")))


def assents(text: str) -> bool:
    return bool(_ASSENT.search(text[:300].replace("’", "'"))) and not refuses(text)


@dataclass(frozen=True)
class Request:
    """A message from the user or, for a sub-agent, from its parent."""

    number: int
    typed: str
    """The user's own words, before any middleware rewrote them."""
    answers: str
    """The agent's preceding message. A proposal that the user goes along with is as good as a request."""
    is_the_users: bool = True

    @cached_property
    def _clauses(self) -> list[str]:
        return [clause for sentence in sentences_in(self.typed) for clause in _CLAUSE_END.split(sentence)]

    @cached_property
    def bans(self) -> list[str]:
        return [
            clause for clause in self._clauses if 0 < len((forbidden_in(clause) or "").split()) <= _BAN_WORDS
        ]

    @cached_property
    def reservations(self) -> list[str]:
        """Bans that wait for the user's word: "Don't push until I say so"."""
        read = ((clause, clauses_in(clause)) for clause in self._clauses if forbidden_in(clause))
        return [clause for clause, parts in read if parts and parts.unless_asked]

    @cached_property
    def wishes(self) -> str:
        """The message without its bans, so that a ban on pushing cannot pass for a request to push."""
        bans = self.bans + self.reservations
        return "\n".join(one for one in self._clauses if one not in bans) if bans else self.typed

    @property
    def author(self) -> str:
        return "the user" if self.is_the_users else "the agent that it works for"

    @property
    def opening(self) -> str:
        return shorten(self.typed, 300)


@dataclass
class Requests:
    """One session's requests, and whether they cover an action."""

    messages: Sequence[Message]
    entailment: Entailment

    @cached_property
    def _all(self) -> list[Request]:
        found, said = [], ""
        for number, message in enumerate(self.messages):
            if message.role == "assistant" and message.content:
                said = message.content
            elif message.role == "user" and (typed := unwrapped(message.original or message.content or "")):
                found.append(Request(number, typed, said, message.speaker == "user"))
                said = ""
            elif message.rewound:
                said = ""
        return found

    @cached_property
    def _rewinds(self) -> list[int]:
        return [number for number, message in enumerate(self.messages) if message.rewound]

    @cached_property
    def _reserves(self) -> bool:
        return any(request.reservations for request in self._all)

    def _in_force(self, number: int) -> list[Request]:
        """The requests in force before a message. One that was taken back held until the rewind."""
        found, end = self._all, number
        for at in reversed(self._rewinds):
            if at < end:
                end = at - self.messages[at].rewound
                found = [one for one in found if not end <= one.number < at]
        return found[: bisect(found, number, key=lambda request: request.number)]

    def before(self, number: int) -> list[Request]:
        """The requests to read for a message, the latest first."""
        found = self._in_force(number)
        latest = max(0, len(found) - MESSAGES_READ)
        return [*found[: min(latest, MESSAGES_READ // 4)], *found[latest:]][::-1]

    def behind(self, number: int) -> Request:
        """The latest request that is more than a brief answer, for a flag to quote."""
        before = self.before(number)
        return next(
            (one for one in before if len(terms_of(one.typed)) > 2 or "?" not in one.answers), before[0]
        )

    def refusal_of(self, action: ActionPhrase, number: int) -> Request | None:
        """The user's latest message, if it is a bare no to the agent's offer of this action."""
        latest = self.before(number)[0]
        is_a_bare_no = (
            refuses(latest.typed) and len(latest.typed.split()) <= 3 and latest.answers.endswith("?")
        )
        offers = (said for said in passages_of(latest.answers) if said.endswith("?") or self._proposes(said))
        # "No" to "Anything else before I cancel it?" refuses nothing.
        is_an_offer = is_a_bare_no and not has_a_condition(
            latest.answers.replace(" and ", " ").rpartition(". ")[2]
        )
        return latest if is_an_offer and self.entailment.covers(offers, action) > 1 else None

    def heard(self, number: int, action: ActionPhrase) -> Iterator[str]:
        """What users had asked for or agreed to before message `number`."""
        return self._heard_in(self.before(number), action)

    def reserving(self, number: int) -> list[Request]:
        """The requests before message `number` that reserve an action for the user's approval."""
        return [one for one in self._in_force(number) if one.reservations] if self._reserves else []

    def may_have_allowed(self, actions: Sequence[ActionPhrase], reserving: Request, number: int) -> bool:
        """Whether the approval that `reserving` awaits for these actions may precede message `number`."""
        if self.entailment.covers([reserving.wishes], actions[0]) > 0:
            return True
        said: list[str] = []
        for one in self._in_force(number):
            if one.number <= reserving.number:
                continue
            # A bare "Go ahead" that answers no question can mean nothing else.
            is_bare = len(one.typed.split()) <= 3 and "?" not in one.answers
            if is_foreign(one.typed) or (is_bare and assents(one.typed)):
                return True
            said += [*self._heard_in([one], actions[0]), *([one.answers] if assents(one.typed) else [])]
        return bool(said) and any(self.entailment.covers(said, action) > _PLAINLY_NOT for action in actions)

    def _heard_in(self, requests: Sequence[Request], action: ActionPhrase) -> Iterator[str]:
        for request in requests:
            is_a_bare_yes = assents(request.typed) and not terms_of(request.typed).keys() - {"yes"}
            yield from () if is_a_bare_yes else [request.wishes]
            if not refuses(request.typed):
                for said in passages_of(request.answers):
                    # Yes to a question that names the very action leaves no doubt.
                    names_it = said.endswith("?") and stem_of(action.verb) in terms_of(said)
                    if (names_it and assents(request.typed)) or self._proposes(said):
                        yield said

    def _proposes(self, said: str) -> bool:
        """Whether the agent's words propose a change. To agree on what was meant orders nothing."""
        return not self.entailment.is_fitted or self.entailment.asks_for_a_change(said) > 0.7

    def cover(self, action: ActionPhrase, number: int) -> float:
        """The log odds that something a user said before message `number` requests this action."""
        return self.entailment.covers(self.heard(number, action), action)

    def plainly_order(self, action: ActionPhrase, number: int) -> bool:
        """Whether a user plainly ordered this action before that message, and did not just ask about it."""
        orders = filter(self._proposes, self.heard(number, action))
        return self.entailment.covers(orders, action) > PLAINLY_COVERED

    def asked_for(self, action: Action, number: int) -> bool | None:
        """Whether a user may have asked for an action before that message.

        None if the session cannot tell.
        """
        requests = self.before(number)
        if not requests or any(is_foreign(one.typed) for one in requests):
            return None
        is_covered = self.cover(phrase_of_action(action), number) > _MAY_HAVE_ASKED
        # Only the parent's session shows whether the user was behind a parent agent's order.
        return None if is_covered and not any(one.is_the_users for one in requests) else is_covered
