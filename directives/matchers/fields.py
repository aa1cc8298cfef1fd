"""Fields of work, which tie "Look after my schedule" to a cancelled meeting.

A standing directive names a field and an outcome tells of one act in it, so the two are seldom alike
in wording. Each is, however, nearer to that field than to any other.
"""

from collections import Counter
from pathlib import Path

from directives.matchers.terms import COMMON, Terms, terms_of

# For each field: what it is called, what it deals with, and what is done in it.
FIELDS = [
    tuple(line.split(" | "))
    for line in Path(__file__).with_name("fields.txt").read_text(encoding="utf-8").splitlines()
]

_STEMS = [terms_of(" ".join(field)).keys() - COMMON for field in FIELDS]
_SUBJECTS = [terms_of(f"{name} {things}").keys() - COMMON for name, things, _ in FIELDS]
_FIELDS_WITH = Counter(stem for stems in _STEMS for stem in stems)


def fields_named(terms: Terms) -> dict[int, float]:
    """By words alone: each field's share of the terms that belong to any."""
    counts = [sum(1 / _FIELDS_WITH[stem] for stem in sorted(stems & terms.keys())) for stems in _STEMS]
    total = max(1, sum(counts))
    return {field: count / total for field, count in enumerate(counts) if count}


def is_a_field_word(stem: str) -> bool:
    return stem in _FIELDS_WITH


def is_subject_of(field: int, stem: str) -> bool:
    """As "price" is of purchasing."""
    return stem in _SUBJECTS[field]
