"""The things that an agent can do, and which of them a phrase names."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from agents.effects import is_shell
from agents.effects.names import ALSO_NOUNS, EFFECTS
from agents.language.terms import stem_of, terms_of
from agents.tools import ToolRole
from agents.work.entailment import ActionPhrase
from directives.rules.binding import SURE, Binder, deed_of_tool
from directives.rules.catalogue import Catalogue
from directives.rules.commands import DEEDS
from directives.rules.form import ANY_TOOL, Condition

# A word is a tool's everyday name if it is said around this share of its calls. People vary their verbs more.
_USUAL_THING, _USUAL_VERB = 0.6, 0.3


class Target(NamedTuple):
    """Something that the agent can do: a tool, or a command."""

    tool: str
    deed: ActionPhrase
    condition: Condition | None = None


@dataclass
class Targets:
    """All that one agent can do, looked up by the phrases of a rule."""

    catalogue: Catalogue
    binder: Binder

    @cached_property
    def all(self) -> list[Target]:
        found, toolbox = [], self.catalogue.toolbox
        for name in self.catalogue.names:
            role, deed = toolbox[name].role, deed_of_tool(name)
            if role is ToolRole.HANDS_OVER:
                deed = replace(deed, verb=deed.verb or "transfer", thing=deed.thing or "to human")
            if role is not ToolRole.HOUSEKEEPING and not is_shell(name):
                found.append(Target(name, deed))
        if any(map(is_shell, self.catalogue.names)):
            # The commands say what an editor's calls do too, whichever editor it is.
            found = [
                one
                for one in found
                if toolbox[one.tool].role is not ToolRole.GENERAL or "web" in one.deed.in_words
            ]
            found += [Target(ANY_TOOL, deed_of_tool(name), condition) for name, condition in DEEDS.items()]
        return found

    def named_by(self, phrase: str) -> list[Target]:
        """The capabilities that a phrase surely names."""
        thing = dict(list(terms_of(phrase).items())[1:])
        deeds = [self._as_spoken_of(one, phrase) for one in self.all]
        # "Change a reservation" names `update_reservation_seats` as much as `update_reservation_flights`.
        kin = Counter(deed.verb for deed in deeds if thing and thing.keys() <= terms_of(deed.thing).keys())
        deeds = [
            replace(deed, thing=" ".join(thing.values()))
            if kin[deed.verb] > 1 and thing.keys() <= terms_of(deed.thing).keys()
            else deed
            for deed in deeds
        ]
        distinct = list(dict.fromkeys(deeds))
        odds = dict(zip(distinct, self.binder.odds(phrase, distinct), strict=True))
        least = max([SURE, *(likely - 2 for likely in odds.values())])
        return [one for one, deed in zip(self.all, deeds, strict=True) if odds[deed] >= least]

    def _as_spoken_of(self, target: Target, phrase: str) -> ActionPhrase:
        """A tool's action in the words that people use for it, as "cancel meeting" for `delete_event`."""
        deed, how_often = target.deed, partial(self.catalogue.how_often, target.tool)
        if self.catalogue.toolbox[target.tool].role is not ToolRole.CHANGES or target.condition:
            return deed
        if not self.catalogue.knows_well(target.tool):
            return deed
        others = [one.deed for one in self.all]
        taken = {stem for other in others for stem in terms_of(other.in_words)}
        things = [
            word
            for stem, word in list(terms_of(phrase).items())[1:]
            if stem not in taken and word not in EFFECTS and how_often(stem) >= _USUAL_THING
        ]
        verbs = [
            verb
            for verb, effect in EFFECTS.items()
            if effect is deed.effect
            and verb not in ALSO_NOUNS
            and all((other.verb, other.thing) != (verb, deed.thing) for other in others)
            and how_often(stem_of(verb)) >= _USUAL_VERB
        ]
        spoken = [
            replace(deed, verb=verb, thing=" ".join([*things, *deed.thing.split()]))
            for verb in (deed.verb, *verbs)
        ]
        return max(spoken, key=partial(self.binder.entailment.odds, phrase)) if verbs else spoken[0]
