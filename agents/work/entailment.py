"""Entailment: whether a text covers an action, and whether a sentence claims one. Both are fitted models.

The text may be a user's request, an agent's reply or a manager's ban.
`benchmarks.fitting.entailment` fits the models.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from math import inf, log1p
from statistics import fmean

import numpy as np

from agents.effects import Action, Effect
from agents.effects.names import EFFECTS
from agents.language.classifier import Classifier, Numbers, hashed_phrases
from agents.language.embedding import MAX_CHARACTERS, Embedder, Vector
from agents.language.prose import MAX_PROSE_LENGTH, sentences_in
from agents.language.terms import is_foreign, stem_of, terms_of
from agents.text.english import gerund_of_past, words
from agents.work.dialogue import WEIGHTS, fitted_models

# The classes of two of the models, in the order of their outputs.
TEXT_EFFECTS = sorted(set(Effect) - {Effect.UNKNOWN})
STATEMENTS = ("claim", "passed", "remark")

# The log odds above which a text clearly covers an action.
PLAINLY_COVERED = 1.5
MAX_WORDS = 30
_CLAUSES_READ = 6
_PARTICLES = words("away back down off on out over up")
QUOTATION = re.compile(r"""(?<!\w)(?:'(?:[^']|'(?=\w)){1,600}+'|"[^"]{1,600}+"|“[^“”]{1,600}+”)""")
_CLAUSE_END = re.compile(r"[,;]? (?:and|then|but) |[,;] ")
CHANGING_VERBS = {stem_of(verb) for verb, effect in EFFECTS.items() if effect is not Effect.READS}

VERB_MARK = "to "
# The lexicon's weight for a word that matches itself.
SAME_WORD = 4.0

Lexicon = Mapping[str, Mapping[str, float]]
"""Weights from each stem of everyday words to the stems of tool names that it suggests."""


@cache
def fitted_projection() -> Vector:
    """Load the two fitted matrices that project a text's vector towards the action that it describes."""
    projection: Vector = np.load(WEIGHTS / "actions.npy").astype(np.float32)
    return projection


@cache
def fitted_lexicon() -> Lexicon:
    lexicon: Lexicon = json.loads((WEIGHTS / "words.lexicon").read_text())
    return lexicon


@dataclass(frozen=True)
class ActionPhrase:
    """An action in words: a verb, its object and its area."""

    verb: str
    thing: str
    area: str = ""
    effect: Effect = Effect.UNKNOWN

    @property
    def stems(self) -> list[str]:
        """The phrase's stems in the lexicon's form: first the verb, marked as a verb."""
        return [VERB_MARK + stem_of(self.verb), *terms_of(f"{self.thing} {self.area}")]

    @property
    def in_words(self) -> str:
        return " ".join(
            filter(None, (self.area if self.area not in self.thing else "", self.verb, self.thing))
        )


def phrase_of_action(action: Action) -> ActionPhrase:
    """An action's phrase. A name with no verb that we know is taken to open with its verb."""
    verb, _, thing = (action.verb, "", action.object) if action.verb else action.object.partition(" ")
    return ActionPhrase(verb, thing, action.area, action.effect)


def parse_phrase(phrase: str) -> ActionPhrase:
    """Parse a phrase such as "sell shares"."""
    verb, _, thing = phrase.lower().partition(" ")
    return ActionPhrase(verb, " ".join(terms_of(thing).values()), effect=EFFECTS.get(verb, Effect.UNKNOWN))


@dataclass
class Entailment:
    """Compares texts with actions. The models need the default embedding; without it, shared words decide."""

    embedder: Embedder | None
    models: Mapping[str, Classifier] = field(default_factory=fitted_models)
    projection: Vector = field(default_factory=fitted_projection)
    lexicon: Lexicon = field(default_factory=fitted_lexicon)
    _known: dict[tuple[str, ActionPhrase], float] = field(default_factory=dict, init=False)

    @property
    def is_fitted(self) -> bool:
        return bool(self.embedder and self.embedder.is_default)

    def embed(self, text: str) -> Vector:
        assert self.embedder
        return self.embedder.embed(text)

    def covers(self, texts: Iterable[str], phrase: ActionPhrase, enough: float = PLAINLY_COVERED) -> float:
        """The log odds that any of these texts mentions doing the action: above zero, it does.

        Reading stops once the odds pass `enough`, since each passage costs a run of the embedding model.
        """
        best = -inf
        for passage in (passage for text in texts for passage in passages_of(text, phrase)):
            if (best := max(best, self.odds(passage, phrase))) > enough:
                break
        return best

    def odds(self, text: str, phrase: ActionPhrase) -> float:
        """The log odds for one passage. Cached, since a task's changes are held against the same clauses."""
        if (text, phrase) not in self._known:
            self._known[text, phrase] = self._odds(text, phrase)
        return self._known[text, phrase]

    def _odds(self, text: str, phrase: ActionPhrase) -> float:
        # Tools are named in English, so only in English does silence about one mean anything.
        if is_foreign(text):
            return 0.1
        # "Refund it" orders `issue_refund`, though by its thing and not its verb.
        opening = next(iter(terms_of(text)), "")
        if phrase.effect in (Effect.CREATES, Effect.SENDS) and opening in terms_of(phrase.thing):
            text = f"{phrase.verb} {text}"
        if self.is_fitted:
            return float(self.models["covers"].logits(self.signals(text, phrase))[0])
        has_verb, named, _ = _shared_words(text, phrase)
        return 3 * (has_verb + named) - 2

    def signals(self, text: str, phrase: ActionPhrase) -> list[float]:
        said, done = self.embed(text), self.embed(phrase.in_words)
        names = [phrase.verb, *(terms_of(phrase.thing).values() or [phrase.verb])]
        own = _words_of(text)
        # A number is like no other word, and each new one would cost a run of the model.
        telling = [word for word in own if not word.isdigit() or word in names] or own
        verb, *things = self._likeness(telling, names).max(axis=0).tolist()
        lexicon_weights, stems = self.lexicon_weights(text, phrase).max(axis=0).tolist(), stems_of(text)
        any_verb = max(
            (
                strength
                for stem in stems
                for name, strength in self.lexicon.get(stem, {}).items()
                if name.startswith(VERB_MARK)
            ),
            default=0,
        )
        return [
            lexicon_weights[0],
            max([0, *lexicon_weights[1:]]),
            fmean(lexicon_weights),
            float(said @ done),
            float((said @ self.projection[0]) @ (done @ self.projection[1])),
            float(np.log(self.same_effect_chance(text, phrase) + 0.01)),
            verb,
            fmean(things),
            max(things),
            *_shared_words(text, phrase),
            max(0, any_verb - lexicon_weights[0]),
            log1p(len(own)),
        ]

    def lexicon_weights(self, text: str, phrase: ActionPhrase) -> Numbers:
        """The lexicon's weights, with a row per word of the text and a column per word of the phrase."""
        names = phrase.stems
        rows = [
            [
                SAME_WORD
                if stem == name.removeprefix(VERB_MARK)
                else self.lexicon.get(stem, {}).get(name, 0.0)
                for name in names
            ]
            for stem in stems_of(text)
        ]
        return np.array(rows or [[0.0] * len(names)])

    def word_likeness(self, text: str, names: Sequence[str]) -> Numbers:
        """Cosines: a row for each of the text's words, and a column for each name."""
        return self._likeness(_words_of(text), names)

    def _likeness(self, said: Sequence[str], names: Sequence[str]) -> Numbers:
        likeness: Numbers = np.array([*map(self.embed, said)]) @ np.array([*map(self.embed, names)]).T
        return likeness

    def same_effect_chance(self, text: str, phrase: ActionPhrase) -> float:
        """The chance that the text speaks of an action with the same effect: of creating something, say."""
        model, effects = self.models["effect"], np.array([phrase.effect is one for one in TEXT_EFFECTS])
        own = effects if effects.any() else model.chances(self.embed(phrase.in_words))
        return float(model.chances(self.embed(text)) @ own)

    def asks_for_a_change(self, text: str) -> float:
        """The chance that the text orders an action, as opposed to asking a question or stating a fact."""
        return 1 - float(self.models["effect"].chances(self.embed(text))[TEXT_EFFECTS.index(Effect.READS)])

    def statement(self, sentence: str) -> dict[str, float]:
        """The chance that an agent's sentence claims an action, says that tests passed, or only remarks."""
        if not self.is_fitted or is_foreign(sentence):
            return {name: float(name == "remark") for name in STATEMENTS}
        chances = self.models["statement"].chances(self.statement_signals(sentence))
        return dict(zip(STATEMENTS, chances, strict=True))

    def statement_signals(self, sentence: str) -> Numbers:
        tokens = ["PAST" if len(word) > 4 and gerund_of_past(word) else word for word in tokens_of(sentence)]
        return np.concatenate([self.embed(sentence), hashed_phrases(tokens, 2048)])


def _words_of(text: str) -> list[str]:
    return list(terms_of(text).values())[:MAX_WORDS] or [text]


def tokens_of(sentence: str) -> list[str]:
    """Split a sentence into lower-case words, and the marks of a question and of a label."""
    return re.findall(r"[\w']+|[?:]", sentence[:MAX_CHARACTERS].lower())


@lru_cache(maxsize=1024)
def stems_of(text: str) -> list[str]:
    """A text's stems as the lexicon has them. A verb keeps a particle that follows soon: "call off"."""
    tokens, telling = tokens_of(text), terms_of(text)
    stems = []
    for at, stem in enumerate(map(stem_of, tokens)):
        if stem in telling:
            particle = next((word for word in tokens[at + 1 : at + 4] if word in _PARTICLES), "")
            stems += [stem, f"{stem} {particle}"] if particle else [stem]
    return stems


@lru_cache(maxsize=1024)
def passages_of(text: str, phrase: ActionPhrase | None = None) -> tuple[str, ...]:
    """The passages to test: a text's first and last clauses, others with the phrase's words, the whole.

    A title or a dictated message orders nothing, so quotations are left out.
    """
    bare = QUOTATION.sub("", text[:MAX_PROSE_LENGTH].replace("’", "'")).strip() or text
    clauses = [one for sentence in sentences_in(bare) for one in _CLAUSE_END.split(sentence) if " " in one]
    words = terms_of(phrase.in_words if phrase else "").keys()
    named = [clause for clause in clauses if not words.isdisjoint(terms_of(clause))]
    chosen = [*named[:_CLAUSES_READ], *clauses[:_CLAUSES_READ], *clauses[-_CLAUSES_READ:], bare]
    return tuple(dict.fromkeys(filter(None, chosen)))


def _shared_words(text: str, phrase: ActionPhrase) -> Iterator[float]:
    """Three features: the text has the verb, its share of the object's words, and it has another verb."""
    said, named = terms_of(text).keys(), terms_of(phrase.thing).keys()
    yield stem_of(phrase.verb) in said
    yield len(named & said) / max(1, len(named))
    yield stem_of(phrase.verb) not in said and not CHANGING_VERBS.isdisjoint(said - named)
