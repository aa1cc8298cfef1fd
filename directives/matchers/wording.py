"""What the words of a piece of work and a directive have in common."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile

from agents.effects import Effect
from agents.effects.verbs import EFFECTS
from agents.english import is_plural
from agents.foreign import is_in_latin_script
from agents.summary import Outcome, topic_of
from directives.matchers.duties import which_are_duties
from directives.matchers.fields import fields_named, is_a_field_word
from directives.matchers.terms import (
    COMMON,
    MAX_TEXT_LENGTH,
    Terms,
    is_unspaced,
    stem_of,
    terms_of,
    weight_of,
)
from directives.matchers.weights import BELONGS_ELSEWHERE, RESTS_ON_ONE_WORD, SAME_DEED, SAME_FIELD
from directives.matchers.words import split_words

Signals = dict[str, float]

CACHED_AGENTS = 128
NEAREST_DIRECTIVES = 5
MUCH_OF_A_DIRECTIVE = 0.4
MAX_ACTIONS = 3
MAX_SENTENCES = 3
MAX_REQUEST_LENGTH = 200
MAX_REPORT_LENGTH = 160

# A standing directive seldom holds a number, a quotation, a question or a piece of code.
_PARTICULARS = re.compile(r"[\d:/_#(?`“\"]|\w\.\w|--| '")
_SENTENCE_END = re.compile(r"(?<=[.;!?]) (?:- )?| - ")
# A number that names something, such as a ticket: not a year, and not a round amount.
_IDENTIFIER = re.compile(r"(?!(?:19|20)\d\d$)\d{3,}(?<!00)")


@dataclass(frozen=True)
class WorkWords:
    outcome: Outcome

    @cached_property
    def topic(self) -> str:
        return self.outcome.topic or topic_of(self.outcome.text)

    @cached_property
    def deed(self) -> tuple[str, str]:
        """The stems of its verb and object."""
        stems = list(terms_of(self.topic)) or [""]
        return stems[0], stems[-1]

    @cached_property
    def kind(self) -> str:
        """The sort of work without its particulars, and so the same in many sessions."""
        return "; ".join(dict.fromkeys([self.topic, *self.outcome.actions[:MAX_ACTIONS]]))

    @cached_property
    def terms(self) -> Terms:
        # The request speaks only for work that answers it. It would make side work look assigned.
        request = self.outcome.request[:MAX_REQUEST_LENGTH] if self.outcome.requested else ""
        return {**terms_of(request), **terms_of(self.kind), **terms_of(self.outcome.to_match)}

    @property
    def context(self) -> str:
        """Its kind, the request and the report. Side work has no claim on the request."""
        outcome = self.outcome
        request = "" if outcome.aside else outcome.request[:MAX_REQUEST_LENGTH]
        return " ".join(
            filter(None, (self.kind, request, outcome.report[:MAX_REPORT_LENGTH] or outcome.to_match))
        )

    @cached_property
    def sentences(self) -> list[str]:
        parts = _SENTENCE_END.split(self.outcome.to_match[:MAX_TEXT_LENGTH])
        return [part for part in parts if " " in part][:MAX_SENTENCES]

    @cached_property
    def fields(self) -> dict[int, float]:
        return fields_named(self.terms)


@dataclass(frozen=True)
class DirectiveWords:
    command: str
    weights: dict[str, float]
    """Each stem counts for less the more of the agent's directives use it."""
    is_a_duty: bool

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.command)

    @cached_property
    def size(self) -> float:
        # Of the overlapping pairs in Chinese and Japanese, about every other one is a word.
        return max(1, sum(weight / (2 if is_unspaced(stem) else 1) for stem, weight in self.weights.items()))

    @cached_property
    def is_in_latin_script(self) -> bool:
        return is_in_latin_script(self.command)

    @cached_property
    def fields(self) -> dict[int, float]:
        return fields_named(self.terms)

    @cached_property
    def breadth(self) -> Signals:
        """Signs that it names a whole field of work rather than one task."""
        telling = self.terms.keys() - COMMON
        return {
            "length": math.log1p(sum(map(weight_of, self.terms))),
            "particulars": bool(_PARTICULARS.search(self.command)),
            "capitals": any(map(str.isupper, self.command[1:])),
            "grammar": 1 - len(self.terms) / max(1, len(self.terms), len(self.command.split())),
            "field words": sum(map(is_a_field_word, telling)) / max(1, len(telling)),
        }

    @cached_property
    def deeds(self) -> set[tuple[str, str]]:
        """A verb and its bare plural: "Book demos for leads" orders any demo, "Book the demo" only one."""
        verb, *rest = split_words(self.command)[:3] or [""]
        if self.breadth["particulars"] or stem_of(verb) in COMMON:
            return set()
        return {(stem_of(verb), stem_of(word)) for word in takewhile(terms_of, rest) if is_plural(word)}

    @cached_property
    def orders_one_deed(self) -> bool:
        """As "Refund late orders" does, and "Look after shoppers" does not."""
        verb = "".join(split_words(self.command)[:1])
        return EFFECTS.get(verb, Effect.READS) is not Effect.READS and stem_of(verb) not in COMMON

    def shared_with(self, work: WorkWords) -> list[str]:
        return [stem for stem in self.weights if stem in work.terms]

    def shares_one_word(self, work: WorkWords) -> bool:
        """Of several that tell, or else only common ones. "Tend the hives" has just the one to share."""
        shared = set(self.shared_with(work))
        telling = len(shared - COMMON)
        return len(self.terms.keys() - COMMON) > 1 if telling == 1 else bool(shared) and not telling

    def shares_nothing_telling(self, work: WorkWords) -> bool:
        return COMMON.issuperset(self.shared_with(work))


@lru_cache(maxsize=CACHED_AGENTS)
def directive_words(commands: tuple[str, ...]) -> list[DirectiveWords]:
    uses = Counter(stem for command in set(commands) for stem in terms_of(command))
    weights = [{stem: weight_of(stem) / math.sqrt(uses[stem]) for stem in terms_of(one)} for one in commands]
    duties = which_are_duties(commands, [bool(_PARTICULARS.search(command)) for command in commands])
    return list(map(DirectiveWords, commands, weights, duties))


def word_signals(work: WorkWords, directives: Sequence[DirectiveWords]) -> list[Signals]:
    signals = [_signals(work, directive) for directive in directives]
    set_against_the_rest(signals, "coverage")
    return signals


def _signals(work: WorkWords, directive: DirectiveWords) -> Signals:
    shared = directive.shared_with(work)
    weight = sum(directive.weights[stem] for stem in shared)
    coverage = min(1, weight / directive.size)
    field = sum(math.sqrt(share * work.fields.get(at, 0)) for at, share in directive.fields.items())
    return {
        "coverage": coverage,
        SAME_DEED: work.deed in directive.deeds,
        RESTS_ON_ONE_WORD: directive.shares_one_word(work) and coverage < MUCH_OF_A_DIRECTIVE,
        BELONGS_ELSEWHERE: False,
        "same number": any(map(_IDENTIFIER.fullmatch, shared)),
        SAME_FIELD: field,
        "word count": math.log1p(len(directive.command.split())),
    }


def set_against_the_rest(signals: list[Signals], name: str) -> None:
    """Work that is a little like every directive shares only their subject. Both are 0 for a sole one."""
    # Only the nearest few count, so that fifty directives ask no less of a match than five.
    nearest = sorted((each[name] for each in signals), reverse=True)[:NEAREST_DIRECTIVES]
    for each in signals:
        each[f"{name} of the rest"] = (sum(nearest) - max(each[name], nearest[-1])) / len(nearest)
        each[f"{name} behind the best"] = nearest[0] - each[name]
