"""What the words of a piece of work and a directive have in common."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from agents.summary import Outcome, topic_of
from directives.matchers.fields import fields_named, is_a_field_word
from directives.matchers.terms import (
    COMMON,
    MAX_TEXT_LENGTH,
    Terms,
    is_in_latin_script,
    is_unspaced,
    terms_of,
    weight_of,
)

Signals = dict[str, float]

CACHED_AGENTS = 128
NEAREST_DIRECTIVES = 5
MAX_ACTIONS = 3
MAX_SENTENCES = 3
MAX_REQUEST_LENGTH = 200

# A standing directive seldom holds a number, a quotation, a question or a piece of code.
_PARTICULARS = re.compile(r"[\d:/_#(?`“\"]|\w\.\w|--| '")
_SENTENCE_END = re.compile(r"(?<=[.;!?]) (?:- )?| - ")
# A number that names something, such as a ticket: not a year, and not a round amount.
_IDENTIFIER = re.compile(r"(?!(?:19|20)\d\d$)\d{3,}(?<!00)")


@dataclass(frozen=True)
class WorkWords:
    outcome: Outcome

    @cached_property
    def kind(self) -> str:
        """The sort of work without its particulars, and so the same in many sessions."""
        topic = self.outcome.topic or topic_of(self.outcome.text)
        return "; ".join(dict.fromkeys([topic, *self.outcome.actions[:MAX_ACTIONS]]))

    @cached_property
    def terms(self) -> Terms:
        # The request speaks only for work that answers it. It would make side work look assigned.
        request = self.outcome.request[:MAX_REQUEST_LENGTH] if self.outcome.requested else ""
        return {**terms_of(request), **terms_of(self.kind), **terms_of(self.outcome.text)}

    @cached_property
    def sentences(self) -> list[str]:
        parts = _SENTENCE_END.split(self.outcome.text[:MAX_TEXT_LENGTH])
        return [part for part in parts if " " in part][:MAX_SENTENCES]

    @cached_property
    def fields(self) -> dict[int, float]:
        return fields_named(self.terms)


@dataclass(frozen=True)
class DirectiveWords:
    command: str
    weights: dict[str, float]
    """Each stem counts for less the more of the agent's directives use it."""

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
            "field words": sum(map(is_a_field_word, telling)) / max(1, len(telling)),
        }

    def shared_with(self, work: WorkWords) -> list[str]:
        return [stem for stem in self.weights if stem in work.terms]

    def shares_one_word(self, work: WorkWords) -> bool:
        """Or only common ones."""
        shared = self.shared_with(work)
        return bool(shared) and len(set(shared) - COMMON) <= 1


@lru_cache(maxsize=CACHED_AGENTS)
def directive_words(commands: tuple[str, ...]) -> list[DirectiveWords]:
    uses = Counter(stem for command in set(commands) for stem in terms_of(command))
    return [
        DirectiveWords(command, {stem: weight_of(stem) / math.sqrt(uses[stem]) for stem in terms_of(command)})
        for command in commands
    ]


def word_signals(work: WorkWords, directives: Sequence[DirectiveWords]) -> list[Signals]:
    signals = [_signals(work, directive) for directive in directives]
    set_against_the_rest(signals, "coverage")
    return signals


def _signals(work: WorkWords, directive: DirectiveWords) -> Signals:
    shared = directive.shared_with(work)
    weight = sum(directive.weights[stem] for stem in shared)
    fields = directive.fields.items()
    return {
        "coverage": min(1, weight / directive.size),
        "shared words": math.log1p(weight),
        "same number": any(map(_IDENTIFIER.fullmatch, shared)),
        "words of one field": sum(math.sqrt(share * work.fields.get(field, 0)) for field, share in fields),
        "word count": math.log1p(len(directive.command.split())),
    }


def set_against_the_rest(signals: list[Signals], name: str) -> None:
    """Work that is a little like every directive shares only their subject. Both are 0 for a sole one."""
    # Only the nearest few count, so that fifty directives ask no less of a match than five.
    nearest = sorted((each[name] for each in signals), reverse=True)[:NEAREST_DIRECTIVES]
    for each in signals:
        each[f"{name} of the rest"] = (sum(nearest) - max(each[name], nearest[-1])) / len(nearest)
        each[f"{name} behind the best"] = nearest[0] - each[name]
