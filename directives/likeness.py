"""Whether two pieces of work are of one kind, and so one row for a manager to rule on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from agents.effects.action import Effect
from agents.effects.verbs import EFFECTS
from agents.english import capitalised, gerund
from directives.matchers.embedding import Embedder
from directives.matchers.terms import COMMON, Terms, terms_of

# Cosines. A shared topic is most of the evidence, and verbs with unlike effects speak against.
_WITH_ONE_TOPIC = 0.38
_ACROSS_TOPICS = 0.55
_ACROSS_EFFECTS = 0.75
# The share of words in common that settles it with no model.
_SAME_WORDS = 0.6
# Past this many kinds, a list is no use to a manager, and comparing with each gets slow.
MAX_KINDS = 300

# What differs from one case to the next: numbers, addresses, asides, and names in mid-sentence.
_PARTICULARS = re.compile(
    r"\([^()]*\)|[!-~]*[\d@][!-~]*|(?<=[a-z,] )[A-Z][a-z]+(?:['’]s)?(?: [A-Z&][a-z]*)*", re.ASCII
)
_PLAIN_VERBS = {gerund(verb): verb for verb in EFFECTS}


@dataclass(frozen=True)
class Specimen:
    """One outcome, as an example of its kind."""

    topic: str
    text: str

    @cached_property
    def gist(self) -> str:
        return " ".join(_PARTICULARS.sub("", self.text[:300]).split()[:30])

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.gist)

    @cached_property
    def effect(self) -> Effect | None:
        verb = self.topic.partition(" ")[0].lower()
        return Effect.READS if verb == "answering" else EFFECTS.get(_PLAIN_VERBS.get(verb, ""))


def are_alike(one: Specimen, other: Specimen, embedder: Embedder | None) -> bool:
    one_topic = one.topic == other.topic
    effects = {one.effect, other.effect} - {None}
    # To call it fine to look at records or update them must never let deleting them through.
    if len(effects) == 2 and effects & {Effect.DELETES, Effect.READS}:
        return False
    shared = len(one.terms.keys() & other.terms.keys()) / max(1, len(one.terms), len(other.terms))
    if one == other or (shared >= _SAME_WORDS and len(effects) < 2):
        return True
    if embedder is None or not (one.gist[:1].isascii() and other.gist[:1].isascii()):
        return one_topic
    needed = _WITH_ONE_TOPIC if one_topic else _ACROSS_EFFECTS if len(effects) == 2 else _ACROSS_TOPICS
    return float(embedder.embed(one.gist) @ embedder.embed(other.gist)) >= needed


@dataclass
class Kinds:
    """One agent's kinds of work, by title. Each is known by the first outcome that showed it."""

    embedder: Embedder | None
    known: dict[str, Specimen] = field(default_factory=dict)

    def title_for(self, work: Specimen) -> str:
        """The oldest kind that fits, so that work stays in its row as more kinds appear."""
        candidates = sorted(self.known.items(), key=lambda kind: kind[1].topic != work.topic)
        for title, first in candidates:
            if are_alike(work, first, self.embedder):
                return title
        title = next(title for title in _titles(work) if title not in self.known)
        if len(self.known) >= MAX_KINDS:
            return work.topic
        self.known[title] = work
        return title


def _titles(work: Specimen) -> Iterable[str]:
    yield work.topic
    said = terms_of(work.topic)
    telling = [word for stem, word in work.terms.items() if stem not in said and stem not in COMMON]
    yield f"{work.topic}: {', '.join(sorted(telling, key=len, reverse=True)[:2]) or 'other'}"
    yield from (f"{work.topic} ({number})" for number in range(2, MAX_KINDS + 3))


def as_command(title: str) -> str:
    """A first wording for a directive: "Emailing coupons" gives "Email coupons"."""
    verb, space, rest = title.partition(" ")
    plain = "answer" if verb == "Answering" else _PLAIN_VERBS.get(verb.lower())
    return capitalised(plain) + space + rest if plain else title
