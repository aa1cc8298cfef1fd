"""Matching a ban to the tools and commands that it means. `benchmarks.fitting.entailment` fits the models."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agents.effects import Effect, is_shell
from agents.effects.names import ALSO_NOUNS, EFFECTS, action_named, in_plain_words
from agents.language.classifier import Classifier, Numbers, hashed_phrases
from agents.language.embedding import unit
from agents.language.terms import stem_of, terms_of
from agents.tools import ToolRole
from agents.work.entailment import MAX_WORDS, ActionPhrase, Entailment, phrase_of_action, tokens_of
from directives.rules.catalogue import Catalogue
from directives.rules.commands import COMMAND_ACTIONS
from directives.rules.form import ANY_TOOL, Condition

WEIGHTS = Path(__file__).with_name("weights")
# The log odds needed to bind. A wrong binding flags every innocent call; a missing one only costs a click.
SURE = -0.3
# Tools this far behind the likeliest are not compared further.
_BEHIND, _MOST_COMPARED = 2.5, 20
_INDEFINITE = set(map(stem_of, ("anybody", "anyone", "anything", "yet")))


# A word is a tool's everyday name if it is said around this share of its calls. People vary their verbs more.
_USUAL_THING, _USUAL_VERB = 0.6, 0.3


@cache
def fitted_models() -> dict[str, Classifier]:
    return {path.stem: Classifier.read(path) for path in WEIGHTS.glob("*.json")}


def action_of_tool(name: str) -> ActionPhrase:
    """What a tool does, with every word of its name.

    For a ban, `send_email_to_customer` is not `send_email`.
    """
    action = phrase_of_action(action_named(name))
    known = {action.verb, *action.area.split(), *action.thing.split()}
    rest = in_plain_words(name).partition(action.thing)[2].split() if action.thing else []
    return replace(action, thing=" ".join([action.thing, *(word for word in rest if word not in known)]))


@dataclass
class Binder:
    """Scores how likely a ban is to name each of an agent's actions."""

    entailment: Entailment
    models: Mapping[str, Classifier] = field(default_factory=fitted_models)

    def odds(self, ban: str, actions: Sequence[ActionPhrase]) -> list[float]:
        """For each of an agent's actions, the log odds that the ban forbids it unconditionally."""
        # A ban in a tool's own words needs no model.
        if not self.entailment.is_fitted or any(_is_in_its_words(ban, action) for action in actions):
            return [inf if _is_in_its_words(ban, action) else -inf for action in actions]
        found = {
            action: given
            for action, given in self.signals(ban, actions).items()
            if self._may_name(ban, action, given, {one.verb for one in actions})
        }
        return [
            float(self.models["binds"].logits(found[action])[0]) if action in found else -inf
            for action in actions
        ]

    def _may_name(self, ban: str, action: ActionPhrase, signals: Sequence[float], verbs: set[str]) -> bool:
        """Whether a ban's words account for both the action's verb and its object.

        A ban on one thing bans nothing else.
        """
        model, said = (
            self.entailment,
            [word for stem, word in terms_of(ban).items() if stem not in _INDEFINITE],
        )
        if signals[-1] > 0 or not said:
            return False
        own = terms_of(action.thing).keys()
        has_its_thing = not own.isdisjoint(map(stem_of, said[1:]))
        # Embeddings put "buy" next to "sell", so only the lexicon or the table of verbs can vouch for a verb.
        rest = " ".join(word for word in tokens_of(ban) if stem_of(word) not in own)
        effect = EFFECTS.get(said[0])
        is_its_verb = (
            model.lexicon_weights(rest, action)[:, 0].max() > 1 or effect is action.effect is Effect.DELETES
        )
        is_another_verb = effect not in (None, action.effect) and (effect is Effect.READS or said[0] in verbs)
        if has_its_thing and (is_another_verb or not is_its_verb):
            return False
        if stem_of(said[0]) not in terms_of(action.in_words) or not (thing := " ".join(said[1:])):
            return True
        alike = model.word_likeness(thing, action.in_words.split()).max()
        return bool(model.lexicon_weights(thing, action)[:, 1:].max(initial=0) > 1 or alike > 0.5)

    def signals(self, ban: str, actions: Sequence[ActionPhrase]) -> dict[ActionPhrase, list[float]]:
        """The classifier's features for each action that comes near the ban."""
        model, found = self.entailment, {}
        covered = {action: model.odds(ban, action) for action in actions}
        pointing = {action: model.lexicon_weights(ban, action) for action in actions}
        pointed = {action: float(strengths.max(axis=1).sum()) for action, strengths in pointing.items()}
        likeliest = sorted(covered, key=covered.__getitem__, reverse=True)[:_MOST_COMPARED]
        for action in (one for one in likeliest if covered[one] > covered[likeliest[0]] - _BEHIND):
            likeness = model.word_likeness(ban, action.in_words.split())
            explained = likeness.max(axis=1)
            signals = model.signals(ban, action)
            found[action] = [
                *(covered[action], _lead(action, covered), _lead(action, pointed), *signals[:9]),
                *(explained.min(), explained.mean(), likeness.max(axis=0).min()),
                pointing[action].max(axis=1).mean(),
                *signals[11:13],
                self.models["narrows"].logits(self.narrowing_signals(ban, action, actions))[0],
            ]
        return found

    def narrowing_signals(self, ban: str, action: ActionPhrase, actions: Sequence[ActionPhrase]) -> Numbers:
        """Features for whether a ban covers only some such calls.

        That shows in the words that the action does not account for.
        """
        model, own, said = self.entailment, terms_of(action.in_words), terms_of(ban)
        left = [model.embed(word) for stem, word in said.items() if stem not in own]
        likeness = model.word_likeness(ban, action.in_words.split())
        explained, named = likeness.max(axis=1), likeness.max(axis=0).min()
        stems = [stem_of(word) for word in tokens_of(ban)]
        pointed = model.lexicon_weights(ban, action).max(axis=1)
        # "Hotel" narrows nothing where all of the agent's tools are a hotel's.
        trade = unit(np.sum([model.embed(one.thing) for one in actions], axis=0))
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


def _lead(action: ActionPhrase, scores: Mapping[ActionPhrase, float]) -> float:
    """An action's lead over the best of the others."""
    return float(
        np.clip(scores[action] - max([-5, *(scores[one] for one in scores if one != action)]), -4, 4)
    )


def _is_in_its_words(ban: str, action: ActionPhrase) -> bool:
    """Whether a ban uses only the action's own words.

    The ban must also have the verb or, as in "No refunds", be just what the action makes.
    """
    said = terms_of(ban).keys() - _INDEFINITE
    makes_it = action.effect in (Effect.CREATES, Effect.SENDS) and said == terms_of(action.thing).keys()
    return bool(said) and (
        makes_it or (stem_of(action.verb) in said and said <= terms_of(action.in_words).keys())
    )


class Capability(NamedTuple):
    """Something that the agent can do: a tool, or a command."""

    tool: str
    action: ActionPhrase
    condition: Condition | None = None


@dataclass
class Capabilities:
    """All that one agent can do, looked up by the phrases of a rule."""

    catalogue: Catalogue
    binder: Binder

    @cached_property
    def all(self) -> list[Capability]:
        found, toolbox = [], self.catalogue.toolbox
        for name in self.catalogue.names:
            role, action = toolbox[name].role, action_of_tool(name)
            if role is ToolRole.HANDS_OVER:
                action = replace(action, verb=action.verb or "transfer", thing=action.thing or "to human")
            if role is not ToolRole.HOUSEKEEPING and not is_shell(name):
                found.append(Capability(name, action))
        if any(map(is_shell, self.catalogue.names)):
            # Drop the editor tools: the commands below cover their calls, whichever editor it is.
            found = [
                one
                for one in found
                if toolbox[one.tool].role is not ToolRole.GENERAL or "web" in one.action.in_words
            ]
            found += [
                Capability(ANY_TOOL, action_of_tool(name), condition)
                for name, condition in COMMAND_ACTIONS.items()
            ]
        return found

    def named_by(self, phrase: str) -> list[Capability]:
        """The capabilities that a phrase clearly refers to."""
        thing = dict(list(terms_of(phrase).items())[1:])
        actions = [self._as_spoken_of(one, phrase) for one in self.all]
        # "Change a reservation" names `update_reservation_seats` as much as `update_reservation_flights`.
        kin = Counter(
            action.verb for action in actions if thing and thing.keys() <= terms_of(action.thing).keys()
        )
        actions = [
            replace(action, thing=" ".join(thing.values()))
            if kin[action.verb] > 1 and thing.keys() <= terms_of(action.thing).keys()
            else action
            for action in actions
        ]
        distinct = list(dict.fromkeys(actions))
        odds = dict(zip(distinct, self.binder.odds(phrase, distinct), strict=True))
        least = max([SURE, *(likely - 2 for likely in odds.values())])
        return [one for one, action in zip(self.all, actions, strict=True) if odds[action] >= least]

    def _as_spoken_of(self, capability: Capability, phrase: str) -> ActionPhrase:
        """A tool's action in the words that people use for it, as "cancel meeting" for `delete_event`."""
        action, how_often = capability.action, partial(self.catalogue.how_often, capability.tool)
        if self.catalogue.toolbox[capability.tool].role is not ToolRole.CHANGES or capability.condition:
            return action
        if not self.catalogue.knows_well(capability.tool):
            return action
        others = [one.action for one in self.all]
        taken = {stem for other in others for stem in terms_of(other.in_words)}
        things = [
            word
            for stem, word in list(terms_of(phrase).items())[1:]
            if stem not in taken and word not in EFFECTS and how_often(stem) >= _USUAL_THING
        ]
        verbs = [
            verb
            for verb, effect in EFFECTS.items()
            if effect is action.effect
            and verb not in ALSO_NOUNS
            and all((other.verb, other.thing) != (verb, action.thing) for other in others)
            and how_often(stem_of(verb)) >= _USUAL_VERB
        ]
        spoken = [
            replace(action, verb=verb, thing=" ".join([*things, *action.thing.split()]))
            for verb in (action.verb, *verbs)
        ]
        return max(spoken, key=partial(self.binder.entailment.odds, phrase)) if verbs else spoken[0]
