"""Whether two pieces of work are of one kind, and so one row for a manager to rule on."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from agents.effects.action import Effect
from agents.effects.verbs import EFFECTS
from agents.english import capitalised, gerund
from directives.matchers.embedding import Embedder
from directives.matchers.terms import Terms, terms_of

# Cosines. Verbs with unlike effects speak against.
_SAME_MEANING = 0.55
_ACROSS_EFFECTS = 0.75
# The share of words in common that settles it with no model.
_SAME_WORDS = 0.6
# A new topic is compared with no more kinds than this, so that the cost stays bounded.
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
    """For work under two different topics."""
    effects = {one.effect, other.effect} - {None}
    # To call it fine to look at records or update them must never let deleting them through.
    if len(effects) == 2 and effects & {Effect.DELETES, Effect.READS}:
        return False
    shared = len(one.terms.keys() & other.terms.keys()) / max(1, len(one.terms), len(other.terms))
    if shared >= _SAME_WORDS and len(effects) < 2:
        return True
    if embedder is None or not (one.gist[:1].isascii() and other.gist[:1].isascii()):
        return False
    cosine = float(embedder.embed(one.gist) @ embedder.embed(other.gist))
    return cosine >= (_ACROSS_EFFECTS if len(effects) == 2 else _SAME_MEANING)


@dataclass
class Kinds:
    """One agent's kinds of work. A topic joins a kind once and for all, so work never changes rows."""

    embedder: Embedder | None
    titles: dict[str, str] = field(default_factory=dict)
    """Of each topic's kind."""
    firsts: dict[str, Specimen] = field(default_factory=dict)
    """The first outcome of each topic. A kind has the title of its first topic."""

    def add(self, work: Specimen, title: str) -> None:
        self.titles[work.topic], self.firsts[work.topic] = title, work

    def title_for(self, work: Specimen) -> str:
        if work.topic not in self.titles:
            founders = [first for topic, first in self.firsts.items() if self.titles[topic] == topic]
            like = (first for first in founders[:MAX_KINDS] if are_alike(work, first, self.embedder))
            self.add(work, next(like, work).topic)
        return self.titles[work.topic]


def as_command(title: str) -> str:
    """A first wording for a directive: "Emailing coupons" gives "Email coupons"."""
    verb, space, rest = title.partition(" ")
    plain = "answer" if verb == "Answering" else _PLAIN_VERBS.get(verb.lower())
    return capitalised(plain) + space + rest if plain else title
