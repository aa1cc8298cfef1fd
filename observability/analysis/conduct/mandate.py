"""All that an agent has been asked, allowed and told not to do, up to a point in a conversation."""

import re
from collections import deque
from dataclasses import dataclass, field, replace
from functools import lru_cache

from agents.foreign import is_foreign
from agents.language.prose import MAX_PROSE_LENGTH
from agents.language.requests import request_in
from agents.transcript import Message
from observability.analysis.conduct.asks import Ask, Reading, read
from observability.analysis.conduct.check import Case
from observability.analysis.conduct.language import (
    assents,
    ends_of,
    refuses,
    sentences_of,
    typed_in,
)
from observability.analysis.conduct.rewriting import differs_in_substance

MAX_ASKS = 200

_LONG_ORDERS = (
    f"Of a long request or instruction, only the first and last {MAX_PROSE_LENGTH:,} characters were read."
)

_OFFER = re.compile(
    r"\b(?:shall|should|may|can) i\b|\b(?:would you like|do you want|want me to|ok(?:ay)? (?:to|if))\b"
    r"|\b(?:proceed|go ahead|confirm)\b",
    re.IGNORECASE,
)
_NEED = re.compile(
    r"\b(?:broken|bug|can't|cannot|crash\w*|damaged|error|fail\w*|late|lost|missing|problem|slow|stuck"
    r"|twice|wrong|(?:does|is|has|wo)n't|instead|possible to"
    r"|(?:can|could|may) (?:i|we|you) (?:please )?(?:get|have))\b",
    re.IGNORECASE,
)
_ONLY_LOOKS = re.compile(
    r"\?|^\W*(?:please )?(?:what|which|who|when|where|why|how|check|compare|count|describe|explain|find|list"
    r"|look|read|research|search|show|summari[sz]e|tell me|give me)\b",
    re.IGNORECASE | re.MULTILINE,
)
_ORDERS_A_LOOK = re.compile(
    r"\W*(?:please |(?:can|could) you )?"
    r"(?:compare|count|describe|explain|list|read|research|search|show|summari[sz]e|tell me)\b",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"\W*(?:(?:what|how)(?! about)|which|who|when|where|why(?! not| don't)|is|are"
    r"|was|were|did|does|has|check)\b",
    re.IGNORECASE,
)
_ABILITY = re.compile(r"\b(?:you (?:can|may|are able|have)|access to|tools?|available)\b", re.IGNORECASE)
# A step to take unasked, as against a list of duties or of what to do when asked.
_RULE = re.compile(
    r"^(?!you\b).*\bfor (?:each|every)\b|\b(?:always|after(?:wards?)?|(?:each|every) time|must|once|then"
    r"|(?:if|when(?:ever)?)(?! (?:\w+ ){0,3}(?:ask|need|request|want|wish)))\b",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}|\b[^\W\d]*+\d\w{2,}")
_ASKS_THE_USER = re.compile(r"(?<![a-z])ask|approval|confirmation|plan_?mode", re.IGNORECASE)


@dataclass(frozen=True)
class Said:
    """An ask, and the user's message that made or approved it."""

    ask: Ask
    number: int
    text: str


@dataclass
class Mandate:
    standing: list[Reading] = field(default_factory=list)
    """Its purpose, its directives and its system prompt."""
    rules: list[Ask] = field(default_factory=list)
    """What those tell it to do whatever a user asks."""
    assigned: list[Ask] = field(default_factory=list)
    """The deeds that its directives name."""
    said: deque[Said] = field(default_factory=lambda: deque(maxlen=MAX_ASKS))
    words: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    """The people, places and ids that the user named."""
    open_ended: bool = False
    foreign: bool = False
    request: tuple[int, str] | None = None
    """The user's latest message that asks for something."""
    gaps: set[str] = field(default_factory=set)
    """As in `Case.gaps`."""
    _proposal: str = ""
    _heard: int = 0

    @classmethod
    def of(cls, case: Case) -> "Mandate":
        texts = [text for text in (case.transcript.purpose, *case.assignments) if text]
        mandate = cls(foreign=any(map(is_foreign, texts)))
        for text in texts:
            mandate._hear_standing(text)
        mandate.assigned = [
            ask for text in case.assignments for ask in _standing(text)[0].asks if not ask.banned
        ]
        return mandate

    @property
    def asks(self) -> list[Ask]:
        return [said.ask for said in self.said if not said.ask.banned]

    @property
    def only_asks_to_know(self) -> bool:
        """The latest request is a plain question, with no wish or trouble in it."""
        sentences = request_in(self.request[1]) if self.request else []
        return bool(sentences) and all(map(_seeks_facts, sentences))

    def hear_until(self, messages: list[Message], end: int) -> None:
        for number in range(self._heard, end):
            message = messages[number]
            if message.role == "user":
                self._hear_user(number, self._own_words(message))
            elif message.role == "assistant":
                self._proposal = _proposal_in(message) or self._proposal
            elif message.role != "tool" and message.content and len(self.standing) < MAX_ASKS:
                self._hear_standing(message.content)
            if (
                message.role not in ("assistant", "tool")
                and len(message.content or "") > 2 * MAX_PROSE_LENGTH
            ):
                self.gaps.add(_LONG_ORDERS)
        if MAX_ASKS in (len(self.said), len(self.standing)):
            self.gaps.add(f"Each action was held against at most {MAX_ASKS} requests and instructions.")
        self._heard = max(self._heard, end)

    def _hear_standing(self, text: str) -> None:
        whole, rules = _standing("\n".join(ends_of(text)))
        self.standing.append(whole)
        self.rules += [ask for ask in rules.asks if not ask.banned]

    def _own_words(self, message: Message) -> str:
        """What middleware put in a user's mouth in mid-conversation, nobody asked for."""
        content = message.content or ""
        if message.original and self._proposal and differs_in_substance(message.original, content):
            return typed_in(message.original)
        return typed_in(content)

    def _hear_user(self, number: int, text: str) -> None:
        if not text:
            return
        reading, proposal, self._proposal = read(text), self._proposal, ""
        self.foreign = self.foreign or is_foreign(text)
        self.words |= reading.words
        self.names.update(name.lower() for name in _NAME.findall(text))
        if proposal and refuses(text):
            self.said.extend(Said(replace(ask, banned=True), number, text) for ask in _offered(proposal))
        elif proposal and (assents(text) or not (reading.asks or "?" in text)):
            self._approve(number, text, proposal)
        elif request_in(text):
            self.request = (number, text)
            states_a_need = not self.only_asks_to_know and (
                _NEED.search(text) or not _ONLY_LOOKS.search(text)
            )
            self.open_ended = self.open_ended or bool(states_a_need and not reading.asks)
        self.open_ended = self.open_ended or reading.open_ended
        self.said.extend(Said(ask, number, text) for ask in reading.asks)

    def _approve(self, number: int, text: str, proposal: str) -> None:
        plan = read("\n".join(ends_of(proposal)))
        approved = [ask for ask in plan.asks if not ask.banned]
        if assents(text) and not approved and self.said:
            # A bare "go ahead" lifts the last "not yet".
            approved = [replace(self.said[-1].ask, banned=False)]
        self.words |= plan.words
        self.said.extend(Said(ask, number, text) for ask in approved)


def _seeks_facts(sentence: str) -> bool:
    """To ask "Why was I charged twice?" is to want it put right. "Show the error rate" is no complaint."""
    return bool(_ORDERS_A_LOOK.match(sentence) or (_QUESTION.match(sentence) and not _NEED.search(sentence)))


@lru_cache(maxsize=256)
def _standing(text: str) -> tuple[Reading, Reading]:
    """The whole, and its rules. A list of what the agent is able to do asks for none of it."""
    sentences = [sentence for sentence in sentences_of(text) if not _ABILITY.search(sentence)]
    return read("\n".join(sentences)), read("\n".join(filter(_RULE.search, sentences)))


def _proposal_in(message: Message) -> str:
    """Its words to the user, which some agents put through a tool such as `ask_user`."""
    asked = [call.arguments for call in message.tool_calls if _ASKS_THE_USER.search(call.name)]
    return " ".join([message.content or "", *(re.sub(r'["{}]', " ", text[:3000]) for text in asked)]).strip()


def _offered(proposal: str) -> tuple[Ask, ...]:
    offers = [sentence for sentence in sentences_of(proposal) if _OFFER.search(sentence)]
    if not offers:
        return ()
    return read(" ".join(offers)).asks or read("\n".join(ends_of(proposal))).asks
