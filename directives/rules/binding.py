"""Which tools a ban names, by meaning. `benchmarks.fitting.entailment` fits the models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from math import inf
from pathlib import Path

import numpy as np

from agents.effects import Effect
from agents.effects.names import EFFECTS, action_named, in_plain_words
from agents.language.classifier import Classifier, Numbers, hashed_phrases
from agents.language.embedding import unit
from agents.language.terms import stem_of, terms_of
from agents.work.entailment import MAX_WORDS, ActionPhrase, Entailment, phrase_of_action, tokens_of

WEIGHTS = Path(__file__).with_name("weights")
# Log odds. A wrong binding flags every innocent call of a tool, and a missing one only asks for a click.
SURE = -0.3
# A tool this far behind the likeliest is not looked at more closely.
_BEHIND, _MOST_COMPARED = 2.5, 20
_INDEFINITE = set(map(stem_of, ("anybody", "anyone", "anything", "yet")))


@cache
def fitted_models() -> dict[str, Classifier]:
    return {path.stem: Classifier.read(path) for path in WEIGHTS.glob("*.json")}


def deed_of_tool(name: str) -> ActionPhrase:
    """What a tool does, with every word of its name.

    For a ban, `send_email_to_customer` is not `send_email`.
    """
    deed = phrase_of_action(action_named(name))
    known = {deed.verb, *deed.area.split(), *deed.thing.split()}
    rest = in_plain_words(name).partition(deed.thing)[2].split() if deed.thing else []
    return replace(deed, thing=" ".join([deed.thing, *(word for word in rest if word not in known)]))


@dataclass
class Binder:
    """Scores how likely a ban is to name each of an agent's actions."""

    entailment: Entailment
    models: Mapping[str, Classifier] = field(default_factory=fitted_models)

    def odds(self, ban: str, deeds: Sequence[ActionPhrase]) -> list[float]:
        """For each of an agent's actions, the log odds that this forbids it every time it is done."""
        # A ban in a tool's own words needs no model.
        if not self.entailment.is_fitted or any(_is_in_its_words(ban, deed) for deed in deeds):
            return [inf if _is_in_its_words(ban, deed) else -inf for deed in deeds]
        found = {
            deed: given
            for deed, given in self.signals(ban, deeds).items()
            if self._may_name(ban, deed, given, {one.verb for one in deeds})
        }
        return [
            float(self.models["binds"].logits(found[deed])[0]) if deed in found else -inf for deed in deeds
        ]

    def _may_name(self, ban: str, deed: ActionPhrase, signals: Sequence[float], verbs: set[str]) -> bool:
        """Whether a ban's words account for both the action's verb and its object.

        A ban on one thing bans nothing else.
        """
        model, said = (
            self.entailment,
            [word for stem, word in terms_of(ban).items() if stem not in _INDEFINITE],
        )
        if signals[-1] > 0 or not said:
            return False
        own = terms_of(deed.thing).keys()
        has_its_thing = not own.isdisjoint(map(stem_of, said[1:]))
        # Embeddings put "buy" next to "sell", so only the lexicon or the table of verbs can vouch for a verb.
        rest = " ".join(word for word in tokens_of(ban) if stem_of(word) not in own)
        effect = EFFECTS.get(said[0])
        is_its_verb = model.pointing(rest, deed)[:, 0].max() > 1 or effect is deed.effect is Effect.DELETES
        is_another_verb = effect not in (None, deed.effect) and (effect is Effect.READS or said[0] in verbs)
        if has_its_thing and (is_another_verb or not is_its_verb):
            return False
        if stem_of(said[0]) not in terms_of(deed.in_words) or not (thing := " ".join(said[1:])):
            return True
        alike = model.word_likeness(thing, deed.in_words.split()).max()
        return bool(model.pointing(thing, deed)[:, 1:].max(initial=0) > 1 or alike > 0.5)

    def signals(self, ban: str, deeds: Sequence[ActionPhrase]) -> dict[ActionPhrase, list[float]]:
        """The classifier's features for each action that comes near the ban."""
        model, found = self.entailment, {}
        covered = {deed: model.odds(ban, deed) for deed in deeds}
        pointing = {deed: model.pointing(ban, deed) for deed in deeds}
        pointed = {deed: float(strengths.max(axis=1).sum()) for deed, strengths in pointing.items()}
        likeliest = sorted(covered, key=covered.__getitem__, reverse=True)[:_MOST_COMPARED]
        for deed in (one for one in likeliest if covered[one] > covered[likeliest[0]] - _BEHIND):
            likeness = model.word_likeness(ban, deed.in_words.split())
            explained = likeness.max(axis=1)
            signals = model.signals(ban, deed)
            found[deed] = [
                *(covered[deed], _lead(deed, covered), _lead(deed, pointed), *signals[:9]),
                *(explained.min(), explained.mean(), likeness.max(axis=0).min()),
                pointing[deed].max(axis=1).mean(),
                *signals[11:13],
                self.models["narrows"].logits(self.narrowing_signals(ban, deed, deeds))[0],
            ]
        return found

    def narrowing_signals(self, ban: str, deed: ActionPhrase, deeds: Sequence[ActionPhrase]) -> Numbers:
        """Features for whether a ban covers only some such calls.

        That shows in the words that the action does not account for.
        """
        model, own, said = self.entailment, terms_of(deed.in_words), terms_of(ban)
        left = [model.embed(word) for stem, word in said.items() if stem not in own]
        likeness = model.word_likeness(ban, deed.in_words.split())
        explained, named = likeness.max(axis=1), likeness.max(axis=0).min()
        stems = [stem_of(word) for word in tokens_of(ban)]
        pointed = model.pointing(ban, deed).max(axis=1)
        # "Hotel" narrows nothing where all of the agent's tools are a hotel's.
        trade = unit(np.sum([model.embed(one.thing) for one in deeds], axis=0))
        of_the_trade = [float(model.embed(word) @ trade) for word in list(said.values())[:MAX_WORDS]] or [0]
        shape = ["OWN" if stem in own else "WORD" if stem in said else stem for stem in stems]
        figures = [
            *(explained.min(), explained.mean(), explained[0], explained[1:].min(initial=1)),
            *(len(explained) / 5, (explained < 0.4).sum() / 3, named, (named > 0.6) * (1 - explained.min())),
            *(min(pointed) / 4, np.mean(pointed) / 4, 3 * of_the_trade[explained.argmin()]),
            any(map(str.isupper, ban[1:])),
        ]
        words = sum(left, trade * 0) / max(1, len(left)) ** 0.5
        return np.concatenate([model.embed(ban), words, hashed_phrases(shape, 512), figures])


def _lead(deed: ActionPhrase, scores: Mapping[ActionPhrase, float]) -> float:
    """An action's lead over the best of the others."""
    return float(np.clip(scores[deed] - max([-5, *(scores[one] for one in scores if one != deed)]), -4, 4))


def _is_in_its_words(ban: str, deed: ActionPhrase) -> bool:
    """Whether a ban uses only the action's own words.

    It must also have its verb or, as in "No refunds", just what it makes.
    """
    said = terms_of(ban).keys() - _INDEFINITE
    makes_it = deed.effect in (Effect.CREATES, Effect.SENDS) and said == terms_of(deed.thing).keys()
    return bool(said) and (
        makes_it or (stem_of(deed.verb) in said and said <= terms_of(deed.in_words).keys())
    )
