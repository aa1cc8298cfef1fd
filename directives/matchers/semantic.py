"""Matching by stemmed words and, where there is a model, by meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from agents.english import listed
from agents.summary import Outcome
from directives.matchers.base import Finding, Match, Matcher
from directives.matchers.embedding import Embedder
from directives.matchers.meaning import DirectiveMeaning, Meaning
from directives.matchers.model_files import DEFAULT_MODEL
from directives.matchers.rivalry import after_rivalry
from directives.matchers.terms import COMMON
from directives.matchers.weights import A_WHOLE_FIELD, fitted
from directives.matchers.wording import DirectiveWords, Signals, WorkWords, directive_words, word_signals

# These are log odds, where anything above 0 is a match.
CLOSE_IN_MEANING = -2.0
CLOSE_IN_WORDS = -0.75
ASIDE_DOUBT = 2.5
PLAIN = 3.0
NEVER = -99.0

PLAIN_COVERAGE = 0.6
UNRELATED_COSINE = 0.35
OTHER_SCRIPT_COVERAGE = 0.2


@dataclass(frozen=True)
class _Weighed:
    work: WorkWords
    odds: list[float]
    """For each directive."""
    by_meaning: Sequence[int] = ()
    """The directives that the model was asked about."""


class WordsMatcher(Matcher):
    name = "words"

    def weigh(self, work: Sequence[Outcome], commands: Sequence[str]) -> list[Finding]:
        if not commands:
            return [Finding() for _ in work]
        directives = directive_words(tuple(commands))
        return [_finding(self._weighed(WorkWords(piece), directives), directives) for piece in work]

    def _weighed(self, work: WorkWords, directives: list[DirectiveWords]) -> _Weighed:
        return _Weighed(work, _odds_by_words(work, directives, word_signals(work, directives)))


class SemanticMatcher(WordsMatcher):
    name = "semantic"

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self.may_know_other_languages = embedder.name != DEFAULT_MODEL

    @property
    def meaning(self) -> Meaning:
        return _meaning_by(self.embedder)

    def can_read(self, directive: DirectiveWords) -> bool:
        """The default model spells other scripts out letter by letter, and finds them all alike."""
        return bool(directive.terms) and (directive.is_in_latin_script or self.may_know_other_languages)

    def weigh_session(self, work: Sequence[Outcome], commands: Sequence[str]) -> list[Finding]:
        if not commands or len(work) < 2:
            return self.weigh(work, commands)
        directives = directive_words(tuple(commands))
        weighed = [self._weighed(WorkWords(piece), directives) for piece in work]
        settled = after_rivalry([each.odds for each in weighed], self._breadths(directives))
        return [
            _finding(replace(each, odds=odds), directives)
            for each, odds in zip(weighed, settled, strict=True)
        ]

    def _breadths(self, directives: list[DirectiveWords]) -> list[float]:
        """One that the model cannot read is taken to be broad."""
        meanings = self.meaning.directives(tuple(each.command for each in directives if self.can_read(each)))
        known = {each.words.command: fitted("semantic").breadth_of(each.breadth) for each in meanings}
        return [known.get(each.command, 1) for each in directives]

    def _weighed(self, work: WorkWords, directives: list[DirectiveWords]) -> _Weighed:
        signals = word_signals(work, directives)
        odds = _odds_by_words(work, directives, signals)
        readable = [at for at, directive in enumerate(directives) if self.can_read(directive)]
        meanings = self.meaning.directives(tuple(directives[at].command for at in readable))
        if not readable or self._words_decide(work, meanings, [(signals[at], odds[at]) for at in readable]):
            return _Weighed(work, odds)
        weights = fitted("semantic")
        for at, meaning, more in zip(readable, meanings, self.meaning.signals(work, meanings), strict=True):
            breadth = weights.breadth_of(meaning.breadth)
            as_a_duty = self.meaning.as_a_duty(meaning, work) if breadth < A_WHOLE_FIELD else {}
            odds[at] = weights.odds(signals[at] | more | as_a_duty, breadth)
        return _Weighed(work, odds, by_meaning=readable)

    def _words_decide(
        self, work: WorkWords, directives: list[DirectiveMeaning], by_words: list[tuple[Signals, float]]
    ) -> bool:
        """Whether it plainly serves one directive and plainly no other, which spares running the model."""
        best = max(range(len(directives)), key=lambda at: by_words[at][0]["coverage"])
        signals, odds = by_words[best]
        return (
            odds > PLAIN
            and signals["coverage"] >= PLAIN_COVERAGE
            and all(
                by_words[at][1] < 0
                and other.words.shares_nothing_telling(work)
                and self.meaning.likeness(other, directives[best]) < UNRELATED_COSINE
                for at, other in enumerate(directives)
                if at != best
            )
        )


@lru_cache(maxsize=2)
def _meaning_by(embedder: Embedder) -> Meaning:
    """A matcher is made for every batch, and its model's caches should outlast it."""
    return Meaning(embedder)


def _odds_by_words(work: WorkWords, directives: list[DirectiveWords], signals: list[Signals]) -> list[float]:
    weights = fitted("words")

    def odds(directive: DirectiveWords, signals: Signals) -> float:
        if not directive.terms:
            return NEVER
        if directive.is_in_latin_script:
            return weights.odds(signals, weights.breadth_of(directive.breadth))
        # The weights were fitted on English, so other scripts get a plain rule.
        coverage = 0 if directive.shares_nothing_telling(work) else signals["coverage"]
        return 30 * (coverage - OTHER_SCRIPT_COVERAGE)

    return list(map(odds, directives, signals))


def _finding(weighed: _Weighed, directives: list[DirectiveWords]) -> Finding:
    work, odds, by_meaning = weighed.work, weighed.odds, weighed.by_meaning
    # Side work that nobody spoke of is what a manager most needs to see, so its field is no excuse.
    least = ASIDE_DOUBT if work.outcome.aside else 0
    matches = [
        Match(at, _why(work, directive, by_meaning=at in by_meaning))
        for at, directive in enumerate(directives)
        if odds[at] > least
    ]
    return Finding(
        matches, odds.index(max(odds)), close=max(odds) > (CLOSE_IN_MEANING if by_meaning else CLOSE_IN_WORDS)
    )


def _why(work: WorkWords, directive: DirectiveWords, *, by_meaning: bool) -> str:
    shared = directive.shared_with(work)
    telling = [stem for stem in shared if stem not in COMMON] or ([] if by_meaning else shared)
    rarest = sorted(telling, key=lambda stem: -directive.weights[stem])[:3]
    quoted = [f"“{directive.terms[stem]}”" for stem in rarest]
    if by_meaning:
        return f"Matched on {', '.join(quoted)} and on meaning" if quoted else "Matched on meaning"
    return f"Matched on {listed(quoted)}" if quoted else "Matched on related words"
