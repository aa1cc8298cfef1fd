"""Clustering outcomes into kinds of work, each of which a manager decides on as a whole."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from zlib import crc32

import numpy as np

from agents.language.embedding import Embedder, Vector, unit
from agents.language.terms import COMMON, terms_of
from agents.work.descriptions import shared_title, title_of_report, title_of_task
from agents.work.outcomes import CODING, ON_FILES, TALK, Outcome

# A kind keeps samples from this many sessions, the first ones. Later sessions do not change it.
MAX_SAMPLES = 12
# The mean similarity to a kind's samples needed to join it. Higher on files: tickets share many words.
_LIKE_ENOUGH = {TALK: 0.55, ON_FILES: 0.72}
# The similarity needed to join an approved kind: this much, or nearly its samples' own to one another.
_LIKE_THE_APPROVED, _LEEWAY = 0.75, 0.25
# With no embedding model, the share of words in common is mapped to this range of cosines.
_WORDS_AS_COSINE = (0.3, 0.7)
_ROUNDING = 1e-4

_TICKET = re.compile(r"\b[A-Z][A-Z0-9]{1,9}-\d{1,7}\b|(?:(?<!\w)#|\b(?i:pr|issue|ticket) #?)(\d{2,7})\b")
_BY_TICKET = "(ticket) "


def tickets_in(text: str) -> list[str]:
    """The tickets that a text names, such as "SHOP-259", or "#189" for "PR 189"."""
    return [f"#{found[1]}" if found[1] else found[0] for found in _TICKET.finditer(text)]


def series_of(ticket: str) -> str:
    """A ticket's prefix: "SHOP-" for "SHOP-259". Empty for a bare number, which may be an issue or a PR."""
    return "".join(ticket.rpartition("-")[:2])


def hashed(word: str) -> int:
    """A word's hash. Samples keep words as hashes, so that they hold no text but a title."""
    return crc32(word.encode())


@dataclass(frozen=True, eq=False)
class Sample:
    """One outcome, in the form in which it is compared."""

    session: Hashable
    group: str
    title: str
    words: frozenset[int]
    vectors: Vector | None
    """Embeddings of the tool, the request, the report and then each passage. None with no model."""

    @cached_property
    def subject(self) -> Vector:
        assert self.vectors is not None
        tool, asked, told = self.vectors[:3]
        return unit(unit(asked + told) + tool / 2 * (self.group == TALK))


def sample_of(outcome: Outcome, session: Hashable, group: str, embedder: Embedder | None) -> Sample:
    passages = [*outcome.asked, *outcome.told]
    words = {stem for text in (outcome.tool, outcome.files, *passages) for stem in terms_of(text)}
    words.update(_tickets_in_work(passages))
    words.update(series_of(ticket) for ticket in _tickets_of(outcome) if series_of(ticket))
    vectors = None
    if embedder:
        parts = [embedder.pooled(texts) for texts in ([outcome.tool], outcome.asked, outcome.told)]
        # Rounded as they are when stored, so that `onmission check` and the server agree.
        vectors = np.array([*parts, *map(embedder.embed, passages)], np.float16).astype(np.float32)
    return Sample(session, group, outcome.title, frozenset(map(hashed, words)), vectors)


def _tickets_in_work(texts: Iterable[str]) -> list[str]:
    """The tickets named in upper or lower case, as in a branch's name. Only a directive's series counts."""
    return [ticket for text in texts for ticket in tickets_in(text.upper())]


def _tickets_of(outcome: Outcome) -> list[str]:
    return _tickets_in_work(outcome.asked[:2] or outcome.told[:1])


def group_of(outcome: Outcome, commands: Iterable[str]) -> str:
    """The group of kinds that an outcome may join: its own `group`, or else that of its ticket.

    All the work done for one ticket is one kind.
    """
    named = _tickets_of(outcome)
    assigned = {ticket for command in commands for ticket in tickets_in(command)} if named else set()
    series = set(filter(None, map(series_of, assigned)))
    ticket = next((one for one in named if one in assigned), None) or next(
        (one for one in named if series_of(one) in series), None
    )
    return f"{_BY_TICKET}{hashed(ticket)}" if ticket else outcome.group


@dataclass(eq=False)
class Kind:
    """One kind of work: a title, and samples of its outcomes."""

    title: str
    samples: list[Sample] = field(default_factory=list)
    pk: int | None = None
    keeps_title: bool = False
    is_narrow: bool = False
    """Only very similar work may join, since a manager approved this kind or split it off."""
    set_apart: bool = False
    """This kind was made for work that was nearest to a narrow kind, but not similar enough to join it."""

    def has_group(self, group: str) -> bool:
        return any(sample.group == group for sample in self.samples)

    @property
    def is_by_tool(self) -> bool:
        return any(is_tool_group(sample.group) for sample in self.samples)


def is_tool_group(group: str) -> bool:
    return group not in _LIKE_ENOUGH and not group.startswith(_BY_TICKET)


class Kinds:
    """One agent's kinds of work, which depend only on the outcomes filed and their order."""

    def __init__(self, embedder: Embedder | None, known: Iterable[Kind] = ()) -> None:
        self.embedder, self.all = embedder, list(known)
        self._by_group: dict[str, list[Kind]] = defaultdict(list)
        self._centres: dict[tuple[Kind, str], tuple[list[Sample], Vector]] = {}
        for kind in self.all:
            for group in dict.fromkeys(sample.group for sample in kind.samples):
                self._by_group[group].append(kind)

    def file(
        self, outcome: Outcome, session: Hashable, commands: Sequence[str], barred: Collection[Kind] = ()
    ) -> Kind:
        """Add an outcome to the nearest kind, or to a new one, and return that kind."""
        group = group_of(outcome, commands)
        candidates = [kind for kind in self._by_group[group] if kind not in barred]
        only = candidates[0] if len(candidates) == 1 and group not in _LIKE_ENOUGH else None
        if only and not only.is_narrow and len(only.samples) >= MAX_SAMPLES:
            return only  # The everyday case, which costs no embedding.
        sample = sample_of(outcome, session, group, self.embedder)
        kind, likeness = self.nearest(sample, candidates)
        if kind is None or likeness < _LIKE_ENOUGH.get(group, -np.inf):
            kind = self._found(Kind(outcome.title))
        elif kind.is_narrow and not (
            group.startswith(_BY_TICKET) or self.admits(kind, sample, by_group=True)
        ):
            title = _own_title(outcome) if is_tool_group(group) else outcome.title
            kind = self._found(Kind(title, set_apart=True, keeps_title=True))
        self.add(kind, sample)
        return kind

    def home_for(self, sample: Sample, barred: Collection[Kind]) -> Kind | None:
        kind, likeness = self.nearest(
            sample, [kind for kind in self._by_group[sample.group] if kind not in barred]
        )
        return kind if likeness >= _LIKE_ENOUGH.get(sample.group, -np.inf) else None

    def admits(self, kind: Kind, sample: Sample, *, by_group: bool = False) -> bool:
        """Whether a sample may join a narrow kind: by all of the kind's samples, or those of its group."""
        own = _of_group(kind, sample.group)
        return self.likeness(sample, own if by_group else kind.samples) >= self._bar_of(own, sample.group)

    def nearest(self, sample: Sample, candidates: Sequence[Kind]) -> tuple[Kind | None, float]:
        if self.embedder and len(candidates) > 1:
            # Shortlist by one matrix product, since an agent can have thousands of kinds. Near ties remain.
            rough = np.array([self._centre_of(kind, sample.group) for kind in candidates]) @ sample.subject
            candidates = list(compress(candidates, (rough >= rough.max() - _ROUNDING).tolist()))
        found = [(kind, self.likeness(sample, _of_group(kind, sample.group))) for kind in candidates]
        return max(found, key=lambda pair: pair[1], default=(None, 0))

    def _centre_of(self, kind: Kind, group: str) -> Vector:
        """The mean subject vector of a kind's samples in a group."""
        known = self._centres.get((kind, group))
        if known is None or known[0] != kind.samples:
            assert self.embedder
            own = _of_group(kind, group)
            total = sum((one.subject for one in own), np.zeros(self.embedder.width, np.float32))
            known = self._centres[kind, group] = list(kind.samples), total / np.float32(len(own) or 1)
        return known[1]

    def likeness(self, sample: Sample, others: Sequence[Sample]) -> float:
        """A sample's mean similarity to the others."""
        if not others:
            return 0
        if self.embedder:
            return float(
                self.embedder.rescaled(np.array([one.subject @ sample.subject for one in others])).mean()
            )
        own = sample.words - _COMMON
        shares = [
            len(own & one.words) / max(1, (len(own) * len(one.words - _COMMON)) ** 0.5) for one in others
        ]
        return _WORDS_AS_COSINE[0] + _WORDS_AS_COSINE[1] * float(np.mean(shares))

    def add(self, kind: Kind, sample: Sample) -> None:
        """Add a sample to a kind. A session that has grown replaces its earlier sample."""
        own = _of_group(kind, sample.group)
        if kind not in self._by_group[sample.group]:
            self._by_group[sample.group].append(kind)
        if earlier := next((one for one in own if one.session == sample.session), None):
            kind.samples[kind.samples.index(earlier)] = sample
        elif len(own) < MAX_SAMPLES:
            kind.samples.append(sample)
        if not kind.keeps_title:
            kind.title = shared_title([one.title for one in kind.samples if one.title] or [kind.title])

    def remove(self, kind: Kind, session: Hashable) -> None:
        """Remove a session's sample from a kind, unless it is the kind's last."""
        kind.samples = [sample for sample in kind.samples if sample.session != session] or kind.samples

    def _found(self, kind: Kind) -> Kind:
        self.all.append(kind)
        return kind

    def _bar_of(self, own: Sequence[Sample], group: str) -> float:
        if len(own) < 2:
            return _LIKE_THE_APPROVED - _LEEWAY * is_tool_group(group)
        usual = np.mean([self.likeness(one, [other for other in own if other is not one]) for one in own])
        return min(_LIKE_THE_APPROVED, float(usual) - _LEEWAY * (1 if is_tool_group(group) else 0.5))


_COMMON = frozenset(map(hashed, COMMON.union(terms_of(CODING))))


def _own_title(outcome: Outcome) -> str:
    """A title that tells an outcome from the other work of its tool."""
    if outcome.asked:
        return title_of_task(outcome.asked[0])
    return title_of_report(outcome.told[0] if outcome.told else outcome.text)


def _of_group(kind: Kind, group: str) -> list[Sample]:
    return [sample for sample in kind.samples if sample.group == group]


def shares_of_words(kind: Kind) -> dict[int, float]:
    """For each word, the share of the kind's samples that have it."""
    uses = Counter(word for sample in kind.samples for word in sample.words)
    return {word: count / len(kind.samples) for word, count in uses.items()}
