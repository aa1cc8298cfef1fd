"""How near a piece of work and a directive are in meaning, by the embedding model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from directives.matchers.duties import deletes_unbidden, only_answers
from directives.matchers.embedding import Embedder, Reading, Vector, unit
from directives.matchers.fields import FIELDS, is_subject_of
from directives.matchers.model_files import DEFAULT_MODEL
from directives.matchers.terms import terms_of, weight_of
from directives.matchers.weights import A_DUTY, BELONGS_ELSEWHERE, RESTS_ON_ONE_WORD, SAME_FIELD, SAME_SUBJECT
from directives.matchers.wording import (
    CACHED_AGENTS,
    DirectiveWords,
    Signals,
    WorkWords,
    directive_words,
    set_against_the_rest,
)

FIELD_SHARPNESS = 25
DEFAULT_MODEL_SPREAD = 0.76
"""The mean cosine distance between fields, in the model that the weights were fitted with."""
FAINT_ECHO = 0.3
ANOTHER_FIELD = 0.2
MUCH_THE_SAME_FIELD = 0.5
THE_VERY_FIELD = 0.9
CLEARLY_BEHIND = 0.06
BRIEF = 120

_ANY_JOB = ("Handle the work", "Look after things for us", "Keep everything in order", "Provide support")


@dataclass(frozen=True, eq=False)
class DirectiveMeaning:
    words: DirectiveWords
    reading: Reading
    token_weights: Vector
    fields: Vector
    breadth: Signals


class Meaning:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._fields = np.array([self._middle_of(field) for field in FIELDS])
        self._any_job = self._middle_of(_ANY_JOB)
        # Some models put all texts close together. Stretching their distances keeps the weights usable.
        spread = float(1 - (self._fields @ self._fields.T).mean())
        self._stretch = 1 if embedder.name == DEFAULT_MODEL else DEFAULT_MODEL_SPREAD / max(spread, 0.01)
        self.directives = lru_cache(maxsize=CACHED_AGENTS)(self._directives)

    def _directives(self, commands: tuple[str, ...]) -> list[DirectiveMeaning]:
        readings = {command: self._embedder.read(command) for command in commands}
        uses = Counter(token for reading in readings.values() for token in set(reading.tokens))
        directives = [
            self._directive(each, readings[each.command], uses) for each in directive_words(commands)
        ]
        for directive in directives:
            # Where a manager has split a field into several duties, none of them stands for all of it.
            others = (other for other in directives if other.reading is not directive.reading)
            overlaps = sorted(float(other.fields @ directive.fields) for other in others)
            directive.breadth["shares its field"] = sum(overlap**2 for overlap in overlaps[-2:]) / 2
        return directives

    def _directive(self, words: DirectiveWords, reading: Reading, uses: Counter[str]) -> DirectiveMeaning:
        weights = np.array([_weight_of(token) / uses[token] for token in reading.tokens], np.float32) + 1e-3
        breadth = words.breadth | {
            "names a field": float(self._cosine(self._fields, reading.vector).max()),
            "sounds like a job": float(self._cosine(self._any_job, reading.vector)),
        }
        return DirectiveMeaning(words, reading, weights, self._fields_of(reading.vector), breadth)

    def likeness(self, one: DirectiveMeaning, other: DirectiveMeaning) -> float:
        return float(self._cosine(one.reading.vector, other.reading.vector))

    def signals(self, work: WorkWords, directives: Sequence[DirectiveMeaning]) -> list[Signals]:
        text, kind = self._embedder.read(work.outcome.to_match), self._embedder.read(work.kind)
        gist = unit(text.vector + kind.vector)
        fields = self._fields_of(gist)
        signals = [
            self._likeness_to_work(directive, work, text, kind)
            | {
                "gist": float(self._cosine(gist, directive.reading.vector)),
                SAME_FIELD: float(fields @ directive.fields),
            }
            for directive in directives
        ]
        set_against_the_rest(signals, "gist")
        best = max(range(len(signals)), key=lambda at: signals[at]["echo"] + signals[at]["cosine"])
        for at, directive in enumerate(directives):
            signals[at]["like the best"] = 0 if at == best else self.likeness(directive, directives[best])
            signals[at] |= _rules(signals[at], directive, work)
        return signals

    def as_a_duty(self, directive: DirectiveMeaning, work: WorkWords) -> Signals:
        """Further signals, which cost another run of the model."""
        # An agent's own report, if it is long, has words enough to be matched closely.
        if not (directive.words.is_a_duty and (work.outcome.request or len(work.outcome.text) <= BRIEF)):
            return {}
        context, command = self._embedder.read(work.context), directive.words.command
        echoes, weights = self._echoes(directive, context), directive.token_weights
        return {
            A_DUTY: True,
            "context": float(self._cosine(context.vector, directive.reading.vector)),
            "echo in context": float(echoes @ weights / weights.sum()),
            "acts, and was to answer": bool(work.outcome.deed) and only_answers(command),
            "deletes unbidden": deletes_unbidden(work.topic, command),
        }

    def _likeness_to_work(
        self, directive: DirectiveMeaning, work: WorkWords, text: Reading, kind: Reading
    ) -> Signals:
        weights = directive.token_weights
        readings = [text, *self._sentence_on(directive, work)]
        cosine = max(float(self._cosine(each.vector, directive.reading.vector)) for each in readings)
        echoes = max((self._echoes(directive, each) for each in readings), key=lambda e: float(e @ weights))
        with_kind = np.maximum(echoes, self._echoes(directive, kind))
        unshared = weights * [
            terms_of(token).keys().isdisjoint(work.terms) for token in directive.reading.tokens
        ]
        # Drawn towards a half, so that a directive with no other word is not held to one.
        other_words = float((echoes @ unshared + 0.1) / (unshared.sum() + 0.2))
        return {
            "cosine": cosine,
            "cosine by length": cosine * directive.breadth["length"],
            "echo": float(echoes @ weights / weights.sum()),
            "best echo": float((with_kind * (weights > weights.max() / 3)).max()),
            "echo of other words": other_words,
        }

    def _sentence_on(self, directive: DirectiveMeaning, work: WorkWords) -> list[Reading]:
        """A report may tell of several tasks. Its parts cost a run each, so words choose which to read."""
        sentences = work.sentences
        shared = [len(terms_of(part).keys() & directive.words.terms.keys()) for part in sentences]
        if len(sentences) < 2 or max(shared) < 2:
            return []
        return [self._embedder.read(sentences[shared.index(max(shared))])]

    def _echoes(self, directive: DirectiveMeaning, reading: Reading) -> Vector:
        """For each token of the directive, the cosine of the one most like it in the work."""
        best: Vector = self._cosine(directive.reading.token_vectors, reading.token_vectors.T).max(axis=1)
        return best

    def _fields_of(self, vector: Vector) -> Vector:
        """The roots of its shares in each field, so that a dot product tells how far two overlap."""
        nearness = self._cosine(self._fields, vector)
        return unit(np.exp(FIELD_SHARPNESS * (nearness - nearness.max()) / 2))

    def _middle_of(self, texts: Sequence[str]) -> Vector:
        return unit(np.sum([self._embedder.embed(text) for text in texts], axis=0))

    def _cosine(self, these: Vector, those: Vector) -> Vector:
        return np.asarray(1 - self._stretch * (1 - these @ those), np.float32)


def _rules(signals: Signals, directive: DirectiveMeaning, work: WorkWords) -> Signals:
    words, field = directive.words, signals[SAME_FIELD]
    little_else = signals["echo of other words"] < FAINT_ECHO or field < ANOTHER_FIELD
    # "Prices" is what purchasing is about, while a "list" can be of anything.
    own_field = int(directive.fields.argmax())
    names_its_subject = any(is_subject_of(own_field, stem) for stem in words.shared_with(work))
    return {
        RESTS_ON_ONE_WORD: little_else and words.shares_one_word(work),
        SAME_SUBJECT: names_its_subject and field > MUCH_THE_SAME_FIELD and not work.outcome.aside,
        BELONGS_ELSEWHERE: field < THE_VERY_FIELD and _is_only_near(signals, words, work),
    }


def _is_only_near(signals: Signals, directive: DirectiveWords, work: WorkWords) -> bool:
    """Whether work in a neighbouring field forfeits the benefit of the doubt."""
    if not directive.shares_nothing_telling(work):
        return work.outcome.aside and directive.shares_one_word(work)
    another_deed = directive.orders_one_deed and signals["best echo"] < FAINT_ECHO
    return work.outcome.aside or another_deed or signals["gist behind the best"] > CLEARLY_BEHIND


def _weight_of(token: str) -> float:
    return max(map(weight_of, terms_of(token)), default=0)
